use crate::sandbox::Sandbox;

const SPEC: &str = "program = 'p.pep'\n[[case]]\noutput = '1'";

#[test]
fn a_failed_assembly_changes_no_file() {
    let sandbox = Sandbox::with("oops");
    sandbox.write("p.pepo", "old");
    sandbox.run("asm p.pep").exits(1);
    sandbox.program("p.pep", "STOP");
    sandbox.run("asm p.pep --listing missing/p.pepl").exits(2).says("missing/p.pepl");
    assert_eq!(sandbox.read("p.pepo"), "old");
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 2);
}

#[test]
fn an_output_that_is_an_input_is_refused() {
    let sandbox = Sandbox::with("DECO 1,i");
    sandbox.write("t.toml", SPEC);
    sandbox.write("in", "5");
    std::fs::hard_link(sandbox.path("p.pep"), sandbox.path("alias")).unwrap();
    let commands = [
        "asm p.pep -o ./p.pep",
        "asm p.pep --listing alias",
        "asm p.pep -o new --listing ./new",
        "run p.pep -o p.pep",
        "run p.pep -i in -o in",
        "disasm p.pep -o p.pep",
        "test t.toml --csv t.toml",
        "test t.toml --junit p.pep",
    ];
    for command in commands {
        sandbox.run(command).exits(2).says("will not write");
    }
    assert_eq!([sandbox.read("p.pep"), sandbox.read("in"), sandbox.read("t.toml")], ["DECO 1,i\n.END\n", "5", SPEC]);
}

#[test]
fn a_missing_file_a_folder_and_a_huge_file_are_named() {
    let sandbox = Sandbox::with("STOP");
    sandbox.write("folder/x", "");
    sandbox.write("huge", vec![b'\n'; (8 << 20) + 1]);
    for command in ["asm", "run", "debug", "fmt", "disasm", "test", "hanoi verify", "run p.pep --os", "debug p.pep -x"]
    {
        for (name, words) in [("none", "cannot read none"), ("folder", "it is a folder"), ("huge", "8 MiB")] {
            sandbox.run(&format!("{command} {name}")).exits(2).says(words);
        }
    }
    sandbox.run("asm p.pep -o folder").exits(2).says("folder");
    sandbox.run("run p.pep -i folder").exits(2).says("folder");
}

#[test]
fn paths_may_have_spaces_and_any_letters() {
    let sandbox = Sandbox::new();
    sandbox.program("übung 1/größe zwei.txt", "DECO 2,i");
    sandbox.run_words(&["asm", "übung 1/größe zwei.txt"], "").exits(0);
    for name in ["übung 1/größe zwei.txt", "übung 1/größe zwei.pepo"] {
        assert_eq!(sandbox.run_words(&["run", name], "").exits(0).out, "2");
    }
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let sandbox = Sandbox::with("stop");
    let mut permissions = sandbox.path("p.pep").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(sandbox.path("p.pep"), permissions).unwrap();
    sandbox.run("fmt p.pep").exits(2).says("read-only");
    assert_eq!(sandbox.read("p.pep"), "stop\n.END\n");
}

#[cfg(target_os = "linux")]
mod linux {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Stdio;

    use crate::sandbox::{PEP9, Sandbox};

    #[test]
    fn a_closed_pipe_is_quiet_and_a_full_disk_is_an_error() {
        let sandbox = Sandbox::with("DECO 1,i");
        sandbox.program("flood.pep", "again: DECO 1,i / BR again");
        sandbox.write("t.toml", super::SPEC);
        let commands = [
            "run flood.pep",
            "asm p.pep -o -",
            "disasm p.pep",
            "debug flood.pep -e continue",
            "test t.toml",
            "hanoi",
            "hanoi play",
            "hanoi solve --discs 64 --moves",
            "example hanoi",
            "explain",
            "completions bash",
            "man",
            "--help",
        ];
        for command in commands {
            let run = |stdout: Stdio| {
                let output = sandbox
                    .command(PEP9)
                    .args(command.split(' '))
                    .stdin(Stdio::null())
                    .stdout(stdout)
                    .output()
                    .unwrap();
                (output.status.code(), String::from_utf8(output.stderr).unwrap())
            };
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            assert_eq!(run(writer.into()), (Some(0), String::new()), "{command}");
            let (code, message) = run(std::fs::File::create("/dev/full").unwrap().into());
            assert!(code == Some(2) && message.contains("No space left"), "{command}: {code:?} {message}");
        }
        for command in ["asm p.pep -o", "run p.pep -o", "test t.toml --csv"] {
            sandbox.run(&format!("{command} /dev/full")).exits(2).says("cannot write /dev/full");
        }
    }

    #[test]
    fn redirections_lose_nothing() {
        let sandbox = Sandbox::with("DECO 1,i");
        sandbox.write("log", "old");
        let shell = |line: &str| sandbox.command("sh").args(["-c", line, PEP9]).output().unwrap().status.code();
        assert_eq!(shell("\"$0\" asm - -o p.pep < p.pep"), Some(2));
        assert_eq!(shell("\"$0\" run p.pep -o log < log"), Some(2));
        assert_eq!(shell("\"$0\" run p.pep -o /dev/stdout >> log"), Some(0));
        assert_eq!(sandbox.read("log"), "old1");
    }

    #[test]
    fn an_endless_source_is_refused() {
        Sandbox::new().run("run /dev/zero").exits(2).says("8 MiB");
    }

    #[test]
    fn rewriting_keeps_links_and_permissions() {
        let sandbox = Sandbox::with("stop");
        std::fs::set_permissions(sandbox.path("p.pep"), PermissionsExt::from_mode(0o640)).unwrap();
        symlink("p.pep", sandbox.path("link")).unwrap();
        sandbox.run("fmt link").exits(0);
        assert!(sandbox.path("link").is_symlink() && sandbox.read("p.pep").contains("STOP"));
        assert_eq!(sandbox.path("p.pep").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}
