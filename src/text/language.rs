//! The one rule that says which language a file is in.

use super::object_words;

/// What a file holds, as far as choosing a parser goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Language {
    Source,
    Object,
    Microcode,
    Specification,
}

impl Language {
    const ALL: [Self; 4] = [
        Self::Source,
        Self::Object,
        Self::Microcode,
        Self::Specification,
    ];

    /// A name with one of our endings settles it. Under any other name, such
    /// as `lab1.2` or `prog.pep.txt`, the text does.
    pub fn of(name: &str, text: &str) -> Self {
        if let Some(language) = Self::by_ending(name) {
            return language;
        }

        if text.lines().any(opens_a_case) {
            Self::Specification
        } else if opens_with_microcode(text) {
            Self::Microcode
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
            Self::Microcode => "pepcpu",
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

/// Whether the first line that is no `//` comment is a cycle or a Unit line.
fn opens_with_microcode(text: &str) -> bool {
    const SIGNALS: [&str; 7] = ["a", "b", "c", "alu", "andz", "memread", "memwrite"];

    let mut lines = text.split(['\n', '\r']).map(str::trim);
    let Some(line) = lines.find(|line| !line.is_empty() && !line.starts_with("//")) else {
        return false;
    };
    let (code, _) = line.split_once("//").unwrap_or((line, ""));
    let code = code.replace([' ', '\t'], "").to_ascii_lowercase();
    let code = code.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let (word, rest) = code.split_at(code.find([':', '=', ',', ';']).unwrap_or(code.len()));

    // To the assembler, a word with a colon is a label, and a semicolon starts a comment.
    if rest.starts_with(':') {
        return matches!(word, "unitpre" | "unitpost") && rest.contains('=') && !rest.contains(';');
    }
    let is_signal = SIGNALS.contains(&word) || word.ends_with("mux");
    is_signal && (rest.starts_with('=') || word.starts_with("mem"))
}

#[cfg(test)]
mod tests {
    use super::Language::{self, Microcode, Object, Source, Specification};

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
    fn microcode_is_known_by_its_first_line() {
        for text in [
            "// Lab\n\n1. a = 5; LoadCk",
            "UnitPre: N=1",
            "MemRead // wait",
        ] {
            assert_eq!(Language::of("lab.txt", text), Microcode, "{text}");
        }
        for text in [
            "// Lab\nSTOP",
            "UnitPre: STOP ;a=1",
            "MemRead: STOP",
            "a",
            "x = 1",
        ] {
            assert_eq!(Language::of("lab.txt", text), Source, "{text}");
        }
    }

    #[test]
    fn a_name_is_read_through_an_added_txt() {
        assert_eq!(Language::named("Prog.PEPO.txt"), Some(Object));
        assert_eq!(Language::named("notes.txt"), None);
        assert_eq!(Language::named("pep"), None);
    }
}
