use crate::run::conform;
use crate::sandbox::Sandbox;

const OS: &str = include_str!("../../asm/os.pep");

#[test]
fn our_system_gives_the_output_of_the_built_in_traps() {
    for options in ["--os os.pep", "--os os.pep --quirks"] {
        assert!(conform(options).iter().all(|(_, code)| *code == 0));
    }
}

#[test]
fn our_system_has_the_standard_vectors() {
    let rom = Sandbox::new()
        .feed("asm --rom -", OS)
        .exits(0)
        .out
        .replace('\n', " ");
    assert!(
        rom.ends_with("FB 8F FC 0F FC 15 FC 16 FC 17 FC 52 zz "),
        "{rom}"
    );
    Sandbox::new().feed("asm -", OS).exits(1).says("--rom");
}

#[test]
fn our_loader_copies_object_text_to_address_zero() {
    let sandbox = Sandbox::with("BR 0xFC17");
    sandbox.write("os.pep", OS);
    sandbox.write("in", "d0 00 4A\nF1 zz");
    sandbox
        .run_words(
            &[
                "debug", "p.pep", "--os", "os.pep", "-i", "in", "-e", "c", "-e", "x 0 5",
            ],
            "",
        )
        .shows("D0 00 4A F1 00");
}

#[test]
fn the_header_of_our_system_says_all_that_a_new_instruction_needs() {
    let (header, _) = OS.split_once("=======").unwrap();
    for advice in ["--trap NOP=MULA:i,d,s", "`allowed`", "0x000B"] {
        assert!(header.contains(advice), "{advice}");
    }

    let sandbox = Sandbox::with("MULA n,i / MULA n,d / MULA 0,s / DECO 1,i / STOP / n: .WORD 3");
    let changed = OS.replace("allowed: .WORD   0x0001", "allowed: .WORD   0x000B");
    sandbox.write("os.pep", changed);

    let ran = sandbox.run("run p.pep --os os.pep --trap NOP=MULA:i,d,s");
    assert_eq!(ran.exits(0).out, "1");
}

#[test]
fn a_handler_that_leaves_the_stack_unbalanced_is_blamed_itself() {
    let sandbox = Sandbox::with("NOP0 / DECO 1,i / STOP");
    let line = OS.lines().position(|it| it == "doNOP0:  RETTR").unwrap() + 2;

    for (instruction, words) in [
        ("SUBSP 2,i", "RETTR finds 2 bytes still on the stack"),
        ("ADDSP 4,i", "RETTR finds that 4 bytes too many"),
    ] {
        let handler = format!("doNOP0:  {instruction}\nRETTR");
        sandbox.write("os.pep", OS.replace("doNOP0:  RETTR", &handler));
        sandbox
            .run("run p.pep --os os.pep --check --max-steps 1000")
            .says(words)
            .says(&format!("--> os.pep:{line}:"));
    }
}

#[test]
fn ram_is_laid_out_backward_from_the_rom() {
    let sandbox = Sandbox::with("a: .BLOCK 1 / .ALIGN 4 / b: .BYTE 7 / .BURN 0xFFFF / v: .WORD 1");
    assert_eq!(
        sandbox.run("asm --rom p.pep -o - --listing p.pepl").out,
        "00 01 zz\n"
    );
    for entry in ["a         FFFB", "b         FFFD", "v         FFFE"] {
        assert!(sandbox.read("p.pepl").contains(entry), "{entry}");
    }
    Sandbox::with(".BURN 0x0001 / .BLOCK 3")
        .run("asm --rom p.pep")
        .exits(1)
        .says("too large");
    Sandbox::with("STOP")
        .run("asm --rom p.pep")
        .exits(1)
        .says(".BURN");
}

#[test]
fn a_smaller_memory_moves_the_ports_and_faults_above_its_top() {
    let sandbox = Sandbox::with("DECO 42,i / LDBA '!',i / STBA charOut,d / LDWA 0x7FFF,d");
    sandbox.write("os.pep", OS.replace(".BURN   0xFFFF", ".BURN   0x7FFF"));
    assert_eq!(
        sandbox
            .run("run p.pep --os os.pep")
            .exits(3)
            .says("0x8000")
            .says("p.pep:4")
            .out,
        "42!"
    );
}

#[test]
fn a_system_needs_ports_and_vectors() {
    let sandbox = Sandbox::with("STOP");
    sandbox.program("os.pep", ".BURN 0xFFFF / .BLOCK 12");
    sandbox.run("run p.pep --os os.pep").exits(1).says("charIn");
    sandbox.program("os.pep", ".BURN 0xFFFF / .BLOCK 11");
    sandbox
        .run("run p.pep --os os.pep")
        .exits(1)
        .says("vectors");
}

#[test]
fn a_renamed_trap_has_only_its_new_name_and_modes() {
    let assemble = |program: &str| {
        Sandbox::with(program).run("asm p.pep -o - --trap NOP0=ASL2 --trap nop=mula:i,d,s")
    };
    assert_eq!(assemble("asl2 / MULA 2,s").out, "26 2B 00 02 zz\n");
    assemble("NOP0").exits(1);
    assemble("MULA 2,x").exits(1).says("MULA allows i, d, s");
    for bad in [
        "LDWA=X",
        "NOP0=ADDA",
        "NOP0=A:i",
        "NOP=9A",
        "NOP=A:q",
        "NOP0=A --trap NOP0=B",
    ] {
        Sandbox::with("STOP")
            .run(&format!("asm p.pep --trap {bad}"))
            .exits(2);
    }
}
