use crate::sandbox::Sandbox;

const SPEC: &str = "program = 'p.pep'\n[[case]]\noutput = '1'";

#[test]
fn a_failed_assembly_changes_no_file() {
    let sandbox = Sandbox::with("oops");
    sandbox.write("p.pepo", "old");
    sandbox.run("asm p.pep").exits(1);
    sandbox.program("p.pep", "STOP");
    sandbox
        .run("asm p.pep --listing missing/p.pepl")
        .exits(2)
        .says("missing/p.pepl");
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
    assert_eq!(
        [
            sandbox.read("p.pep"),
            sandbox.read("in"),
            sandbox.read("t.toml")
        ],
        ["DECO 1,i\n.END\n", "5", SPEC]
    );
}

#[test]
fn no_other_output_replaces_a_source_or_a_specification() {
    let sandbox = Sandbox::with("DECO 1,i");
    sandbox.write("t.toml", SPEC);
    sandbox.run("asm p.pep");
    let kept = [
        ("a.pep", "oops"),
        ("A.PEP", "STOP\n.END"),
        ("a.txt", "LDWA 1,i\nSTOP"),
        ("b.toml", "x"),
        ("spec", SPEC),
        ("a.docx", "PK\x03\x04"),
    ];
    let commands = [
        "test t.toml p.pep --csv",
        "test t.toml p.pep --junit",
        "test t.toml p.pep --gradescope",
        "asm p.pep -o",
        "asm p.pep --listing",
        "run p.pep -o",
        "hanoi -o",
    ];
    for (name, content) in kept {
        sandbox.write(name, content);
        commands.iter().for_each(|command| {
            _ = sandbox
                .run(&format!("{command} {name}"))
                .exits(2)
                .says("would be lost")
        });
        for command in [
            "term asm -s p.pep -o",
            "term asm -s p.pep -o o -e",
            "term run -s p.pepo -o",
        ] {
            sandbox
                .run(&format!("{command} {name}"))
                .exits(255)
                .says("would be lost");
        }
        assert_eq!(sandbox.read(name), content);
    }
    sandbox
        .run("test t.toml p.pep --csv p.pepo")
        .exits(2)
        .says("object code");
    for (index, command) in commands.iter().enumerate() {
        (0..2).for_each(|_| _ = sandbox.run(&format!("{command} out{index}")).exits(0));
    }
    sandbox.run("disasm p.pepo -o a.pep").exits(0);
}

#[test]
fn two_outputs_are_never_one_file() {
    let sandbox = Sandbox::with("STOP");
    for options in ["-o out.pepl", "-o out -e out", "-o out.pepo -e out.pepl"] {
        sandbox
            .run(&format!("term asm -s p.pep {options}"))
            .exits(255)
            .says("another output");
    }
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn a_missing_file_a_folder_and_a_huge_file_are_named() {
    let sandbox = Sandbox::with("STOP");
    sandbox.write("folder/x", "");
    sandbox.write("huge", vec![b'\n'; (8 << 20) + 1]);
    for command in [
        "asm",
        "run",
        "debug",
        "fmt",
        "disasm",
        "test",
        "hanoi verify",
        "run p.pep --os",
        "debug p.pep -x",
    ] {
        for (name, words) in [
            ("none", "cannot read none"),
            ("folder", "it is a folder"),
            ("huge", "8 MiB"),
        ] {
            sandbox
                .run(&format!("{command} {name}"))
                .exits(2)
                .says(words);
        }
    }
    sandbox.run("asm p.pep -o folder").exits(2).says("folder");
    sandbox.run("run p.pep -i folder").exits(2).says("folder");
}

#[test]
fn paths_may_have_spaces_and_any_letters() {
    let sandbox = Sandbox::new();
    sandbox.program("übung 1/größe zwei.txt", "DECO 2,i");
    sandbox
        .run_words(&["asm", "übung 1/größe zwei.txt"], "")
        .exits(0);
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
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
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
                (
                    output.status.code(),
                    String::from_utf8(output.stderr).unwrap(),
                )
            };
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            assert_eq!(run(writer.into()), (Some(0), String::new()), "{command}");
            let (code, message) = run(std::fs::File::create("/dev/full").unwrap().into());
            assert!(
                code == Some(2) && message.contains("No space left"),
                "{command}: {code:?} {message}"
            );
        }
        for command in ["asm p.pep -o", "run p.pep -o", "test t.toml --csv"] {
            sandbox
                .run(&format!("{command} /dev/full"))
                .exits(2)
                .says("cannot write /dev/full");
        }
    }

    #[test]
    fn redirections_lose_nothing() {
        let sandbox = Sandbox::with("DECO 1,i");
        sandbox.write("log", "old");
        let shell = |line: &str| {
            sandbox
                .command("sh")
                .args(["-c", line, PEP9])
                .output()
                .unwrap()
                .status
                .code()
        };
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
    fn a_rewritten_file_stays_the_same_file() {
        let sandbox = Sandbox::with("stop");
        std::fs::hard_link(sandbox.path("p.pep"), sandbox.path("twin")).unwrap();
        // Only the superuser can give a file away.
        _ = std::os::unix::fs::chown(sandbox.path("p.pep"), Some(4242), Some(4242));
        let identity = || {
            sandbox
                .path("p.pep")
                .metadata()
                .map(|it| (it.ino(), it.uid(), it.gid(), it.nlink()))
                .unwrap()
        };
        let before = identity();
        sandbox.run("fmt p.pep").exits(0);
        assert!(identity() == before && sandbox.read("twin").contains("STOP"));

        symlink("second", sandbox.path("first")).unwrap();
        symlink("end", sandbox.path("second")).unwrap();
        sandbox
            .run("asm p.pep -o first --listing end")
            .exits(2)
            .says("another output");
        sandbox.run("asm p.pep -o first").exits(0);
        assert!(sandbox.path("second").is_symlink() && sandbox.read("end") == "00 zz\n");
    }

    #[test]
    fn what_the_user_may_not_read_or_write_is_said() {
        let sandbox = Sandbox::with("deco 1,i");
        sandbox.write("t.toml", super::SPEC);
        sandbox.program("class/a/p.pep", "DECO 1,i");
        sandbox.program("class/b/p.pep", "DECO 1,i");
        for (name, mode) in [("", 0o555), ("p.pep", 0o464), ("class/b", 0)] {
            std::fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(mode)).unwrap();
        }
        sandbox
            .run_unprivileged("fmt p.pep")
            .exits(2)
            .says("cannot write p.pep");
        sandbox
            .run_unprivileged("asm p.pep")
            .exits(2)
            .says("cannot write p.pepo");
        sandbox
            .run_unprivileged("test t.toml class")
            .exits(1)
            .shows("cannot read class/b")
            .shows("1 of 2");
        ["", "class/b"].iter().for_each(|name| {
            std::fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(0o755)).unwrap()
        });
    }

    #[test]
    fn rewriting_keeps_links_and_permissions() {
        let sandbox = Sandbox::with("stop");
        std::fs::set_permissions(sandbox.path("p.pep"), PermissionsExt::from_mode(0o640)).unwrap();
        symlink("p.pep", sandbox.path("link")).unwrap();
        sandbox.run("fmt link").exits(0);
        assert!(sandbox.path("link").is_symlink() && sandbox.read("p.pep").contains("STOP"));
        assert_eq!(
            sandbox
                .path("p.pep")
                .metadata()
                .unwrap()
                .permissions()
                .mode()
                & 0o777,
            0o640
        );
    }
}

#[test]
fn a_teachers_records_are_replaced_by_nothing_else() {
    let sandbox = Sandbox::with("DECO 1,i");
    sandbox.write("t.toml", SPEC);
    sandbox.write("export.csv", "Student;ID;Lab\nPoints Possible;;10\n");
    sandbox.write("marks.csv", "student,name,late,file,score\nann,,,a.pep,3\n");
    sandbox.write("class.zip", crate::class::zipped(&[("ann.pep", "STOP")]));
    sandbox.write("note.txt", "STOP ;ERROR: cannot happen\n.END");
    for name in ["export.csv", "marks.csv", "class.zip", "note.txt"] {
        for command in ["test t.toml --csv", "run p.pep -o", "gradescope t.toml -o"] {
            sandbox
                .run(&format!("{command} {name}"))
                .exits(2)
                .says("would be lost");
        }
    }
}

#[test]
fn a_command_may_replace_its_own_earlier_output() {
    let equates: String = (0..30)
        .map(|number| format!("e{number}: .EQUATE {number} / "))
        .collect();
    for text in ["Call 911", ".end"] {
        let sandbox = Sandbox::with(&format!(
            "{equates}STRO t,d / STOP / t: .ASCII \"{text}\\x00\""
        ));
        for command in ["term asm -s p.pep -o p.pepo", "term run -s p.pepo -o o.txt"].repeat(2) {
            sandbox.run(command).exits(0);
        }
    }
}
