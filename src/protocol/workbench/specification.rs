//! The files that a specification names. The page has no folders, so only a path's last part counts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use toml::Spanned;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Reference {
    name: String,
    role: Role,
}

/// What a file is to the specification that names it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Role {
    /// The program that it tests.
    Subject,
    /// The program whose output is right.
    Solution,
    /// An operating system, or a program that tries one out.
    Support,
    /// A case's input or output.
    Data,
}

type Path = Option<Spanned<String>>;

/// Only the keys that hold paths, so that a mistake in another key hides none of them.
#[derive(Default, Deserialize)]
struct Paths {
    program: Path,
    reference: Path,
    os: Path,
    #[serde(default)]
    case: Vec<CasePaths>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct CasePaths {
    program: Path,
    input_file: Path,
    output_file: Path,
}

struct Mention {
    path: Spanned<String>,
    role: Role,
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// In the order of the text. One that is not TOML has none.
fn mentions(text: &str) -> Vec<Mention> {
    let paths: Paths = toml::from_str(text).unwrap_or_default();
    let mut found = Vec::new();
    let mut note = |path: Path, role: Role| found.extend(path.map(|path| Mention { path, role }));

    note(paths.program, Role::Subject);
    note(paths.reference, Role::Solution);
    note(paths.os, Role::Support);
    for case in paths.case {
        note(case.program, Role::Support);
        note(case.input_file, Role::Data);
        note(case.output_file, Role::Data);
    }

    found.sort_by_key(|mention| mention.path.span().start);
    found
}

pub fn references(text: &str) -> Vec<Reference> {
    let reference = |Mention { path, role }| Reference {
        name: file_name(path.get_ref()).into(),
        role,
    };
    mentions(text).into_iter().map(reference).collect()
}

/// `text` with the new name in the place of each path whose file was renamed. All else stays.
pub fn relink(text: &str, renamed: &BTreeMap<String, String>) -> String {
    let mut relinked = text.to_owned();
    for Mention { path, .. } in mentions(text).iter().rev() {
        if let Some(name) = renamed.get(file_name(path.get_ref())) {
            let quoted = toml::Value::from(name.as_str()).to_string();
            relinked.replace_range(path.span(), &quoted);
        }
    }
    relinked
}

#[test]
fn relinking_changes_paths_and_nothing_else() {
    let text = "reference = 'sol/model.pep' # model.pep\nos = \"os.pep\"\n\
        [[case]]\ninput-file = \"a.in\"\noutput = \"model.pep\"\n";
    let renamed = [("model.pep", "model-2.pep"), ("a.in", "a-2.in")];
    let renamed = renamed.map(|(old, new)| (old.into(), new.into())).into();

    assert_eq!(
        relink(text, &renamed),
        "reference = \"model-2.pep\" # model.pep\nos = \"os.pep\"\n\
        [[case]]\ninput-file = \"a-2.in\"\noutput = \"model.pep\"\n"
    );
}
