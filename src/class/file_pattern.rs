//! The specification's `file`, and which names fit it.

use glob::{MatchOptions, Pattern};

use super::ClassError;
use super::search::{OtherFile, base_name};
use crate::diagnostic::Source;
use crate::grade::Spec;
use crate::text::Language;

pub struct FilePattern {
    /// Without one, any name will do.
    pub pattern: Option<Pattern>,
    /// Those of all the parts, this one too.
    patterns: Vec<Pattern>,
}

/// What the specification's `file` makes of a name.
#[derive(Clone, Copy, PartialEq)]
pub enum Wish {
    AskedFor,
    ForAnotherPart,
    Unasked,
}

impl FilePattern {
    pub fn for_each(parts: &[Spec]) -> Result<Vec<Self>, ClassError> {
        let each: Vec<_> = parts.iter().map(pattern_of).collect::<Result<_, _>>()?;
        let patterns: Vec<Pattern> = each.iter().flatten().cloned().collect();
        let of_part = |pattern| Self {
            pattern,
            patterns: patterns.clone(),
        };
        Ok(each.into_iter().map(of_part).collect())
    }

    pub fn asks_for(&self, path: &str) -> bool {
        self.pattern.as_ref().is_none_or(|it| fits(it, path))
    }

    /// For a file that goes by any of `names`.
    pub fn wish_for(&self, names: &[&str]) -> Wish {
        if names.iter().any(|name| self.asks_for(name)) {
            Wish::AskedFor
        } else if names
            .iter()
            .any(|name| self.patterns.iter().any(|it| fits(it, name)))
        {
            Wish::ForAnotherPart
        } else {
            Wish::Unasked
        }
    }

    /// With `file = "sum.pep"`, `sort.pep` is no rival, but `sum (1).pep` is.
    pub fn is_for_another_task(&self, file: &OtherFile, chosen: &Source) -> bool {
        self.pattern.is_some()
            && Language::named(&file.name).is_some()
            && !stem(&file.name).contains(&stem(&chosen.name))
    }
}

/// In lower case, without folders and endings.
pub fn stem(path: &str) -> String {
    let stem = base_name(path).split('.').next().unwrap_or_default();
    stem.to_lowercase()
}

/// Also if an editor added `.txt`, or put it in place of our ending.
fn fits(pattern: &Pattern, path: &str) -> bool {
    let options = MatchOptions {
        case_sensitive: false,
        ..MatchOptions::new()
    };

    let mut forms = Vec::new();
    for name in [path, base_name(path)].map(str::to_lowercase) {
        if let Some(stem) = name.strip_suffix(".txt") {
            forms.push(stem.to_owned());
            let languages = [Language::Source, Language::Object, Language::Microcode];
            forms.extend(languages.map(|it| format!("{stem}.{}", it.ending())));
        }
        forms.push(name);
    }
    forms.iter().any(|name| pattern.matches_with(name, options))
}

fn pattern_of(spec: &Spec) -> Result<Option<Pattern>, ClassError> {
    let Some(written) = &spec.file else {
        return Ok(None);
    };
    let pattern = Pattern::new(written).map_err(|error| ClassError::BadFilePattern {
        written: written.clone(),
        cause: error.msg,
    })?;
    Ok(Some(pattern))
}
