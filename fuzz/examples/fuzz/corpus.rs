//! The files that mutation starts from.

use std::path::{Path, PathBuf};

pub struct Corpus {
    pub sources: Vec<Vec<u8>>,
    pub objects: Vec<Vec<u8>>,
    pub microcode: Vec<Vec<u8>>,
    pub specs: Vec<Vec<u8>>,
    /// The files that the specifications name.
    pub companions: Vec<(String, Vec<u8>)>,
}

fn files_in(path: PathBuf) -> Vec<PathBuf> {
    match std::fs::read_dir(&path) {
        Ok(entries) => entries
            .flatten()
            .flat_map(|entry| files_in(entry.path()))
            .collect(),
        Err(_) => vec![path],
    }
}

impl Corpus {
    pub fn read() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let mut paths: Vec<_> = ["asm", "fixtures"]
            .into_iter()
            .flat_map(|folder| files_in(root.join(folder)))
            .collect();
        paths.sort();
        let [sources, objects, microcode, specs] =
            ["pep", "pepo", "pepcpu", "toml"].map(|ending| {
                let chosen = paths
                    .iter()
                    .filter(|path| path.extension().is_some_and(|it| it == ending));
                chosen
                    .map(|path| std::fs::read(path).expect("a fixture can be read"))
                    .collect()
            });
        let named = |path: PathBuf| {
            Some((
                path.file_name()?.to_str()?.into(),
                std::fs::read(&path).ok()?,
            ))
        };
        let companions = files_in(root.join("fixtures/released/files"))
            .into_iter()
            .filter_map(named)
            .collect();
        Self {
            sources,
            objects,
            microcode,
            specs,
            companions,
        }
    }
}
