//! Every transcript and program in the manual must be real.

use crate::sandbox::{PEP9, Sandbox, cases, finish, project, text};

fn blocks<'p>(page: &'p str, language: &str) -> Vec<&'p str> {
    page.split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split_once("```").unwrap().0)
        .collect()
}

/// Each block that follows the words "Save this as `NAME`:", with that name.
fn files_to_save(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("Save this as `").skip(1).map(|rest| {
        let (name, rest) = rest.split_once('`').unwrap();
        (name, blocks(rest, "toml")[0])
    })
}

#[test]
fn each_page_can_be_followed_from_an_empty_folder() {
    let folder = std::path::Path::new(PEP9).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let mut commands = 0;
    for page in cases("docs", ".md", 17)
        .into_iter()
        .chain([project("README.md")])
        .map(text)
    {
        let sandbox = Sandbox::new();
        for (name, content) in files_to_save(&page) {
            sandbox.write(name, content);
        }
        for exchange in blocks(&page, "console")
            .concat()
            .split_inclusive('\n')
            .fold(Vec::<String>::new(), group)
        {
            let (command, expected) = exchange[2..].split_once('\n').unwrap();
            let ran = finish(
                sandbox
                    .command("sh")
                    .arg("-c")
                    .arg(format!("exec 2>&1; {command}"))
                    .env("PATH", &path),
                b"",
            );
            assert_eq!(
                ran.out.lines().map(str::trim_end).collect::<Vec<_>>(),
                expected.lines().collect::<Vec<_>>(),
                "{command}"
            );
            commands += 1;
        }
        for program in blocks(&page, "pep") {
            assert_eq!(sandbox.feed("asm -", program).exits(0).err, "");
        }
    }
    assert!(commands > 25);
}

/// Gathers each command with the lines after it.
fn group(mut exchanges: Vec<String>, line: &str) -> Vec<String> {
    match exchanges.last_mut() {
        Some(last) if !line.starts_with("$ ") => last.push_str(line),
        _ => exchanges.push(line.into()),
    }
    exchanges
}
