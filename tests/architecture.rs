//! Holds the modules to the order that `docs/architecture.md` gives them.

use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| sources(&entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path.into()],
    }
}

/// Each module with the number of its row.
fn rows() -> Vec<(usize, &'static str)> {
    let table = include_str!("../docs/architecture.md")
        .split("## Modules")
        .nth(1)
        .unwrap()
        .split("\n## ")
        .next()
        .unwrap();
    let cells = table
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split(" | ").next());
    cells
        .enumerate()
        .flat_map(|(row, cell)| {
            cell.split('`')
                .step_by(2)
                .filter(|name| !name.is_empty())
                .map(move |name| (row, name))
        })
        .collect()
}

#[test]
fn each_module_uses_only_the_rows_above_it() {
    let (root, rows, mut uses) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), rows(), 0);
    let row = |module: &str| {
        rows.iter()
            .find(|(_, name)| *name == module)
            .unwrap_or_else(|| panic!("`{module}` is not in the table"))
            .0
    };
    for path in sources(&root) {
        let module = Path::new(path.strip_prefix(&root).unwrap().iter().next().unwrap())
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap();
        let is_test = path.ends_with("tests.rs") || path.parent().unwrap().ends_with("tests");
        if ["lib", "main", "properties"].contains(&module) || is_test {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        for used in text
            .split("crate::")
            .skip(1)
            .map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next().unwrap())
        {
            assert!(
                used == module || row(used) < row(module),
                "{path:?} uses `{used}`"
            );
            uses += 1;
        }
        let reaches_out = [
            "fs::",
            "thread::",
            "process::",
            "env::",
            "Instant",
            "SystemTime",
            "print!",
            "println!",
            "stdout()",
            "stdin()",
        ];
        assert!(
            module == "cli" || !reaches_out.iter().any(|word| text.contains(word)),
            "{path:?} needs an operating system"
        );
    }
    assert!(uses > 100);
}
