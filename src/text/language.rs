//! The one rule that says which language a file is in.

use super::object_words;

/// What a file holds, as far as choosing a parser goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Language {
    Source,
    Object,
    Specification,
}

impl Language {
    const ALL: [Self; 3] = [Self::Source, Self::Object, Self::Specification];

    /// A name with one of our endings settles it. Under any other name, such
    /// as `lab1.2` or `prog.pep.txt`, the text does.
    pub fn of(name: &str, text: &str) -> Self {
        if let Some(language) = Self::by_ending(name) {
            return language;
        }

        if text.lines().any(opens_a_case) {
            Self::Specification
        } else if object_words::resembles_object(text) {
            Self::Object
        } else {
            Self::Source
        }
    }

    /// What a name alone claims. Editors on Windows and macOS add `.txt`
    /// unasked, so that ending is seen through.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        Self::by_ending(name.strip_suffix(".txt").unwrap_or(&name))
    }

    /// The ending of such a file's name, without the dot.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Source => "pep",
            Self::Object => "pepo",
            Self::Specification => "toml",
        }
    }

    fn by_ending(name: &str) -> Option<Self> {
        let (_, ending) = name.rsplit_once('.')?;
        Self::ALL
            .into_iter()
            .find(|language| ending.eq_ignore_ascii_case(language.ending()))
    }
}

fn opens_a_case(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with("[[") && line.replace([' ', '\t'], "").starts_with("[[case]]")
}

#[cfg(test)]
mod tests {
    use super::Language::{self, Object, Source, Specification};

    #[test]
    fn our_endings_outweigh_the_text() {
        assert_eq!(Language::of("A.PEP", "00 zz"), Source);
        assert_eq!(Language::of("a.pepo", "STOP\n.END"), Object);
        assert_eq!(Language::of("a.toml", ""), Specification);
    }

    #[test]
    fn under_another_name_the_text_decides() {
        assert_eq!(Language::of("lab1.2", "STOP\n.END"), Source);
        assert_eq!(Language::of("prog.pep.txt", "38 00 07 00 zz"), Object);
        assert_eq!(Language::of("tests", " [[ case ]]\n"), Specification);
        assert_eq!(Language::of("", ""), Source);
    }

    #[test]
    fn a_name_is_read_through_an_added_txt() {
        assert_eq!(Language::named("Prog.PEPO.txt"), Some(Object));
        assert_eq!(Language::named("notes.txt"), None);
        assert_eq!(Language::named("pep"), None);
    }
}
