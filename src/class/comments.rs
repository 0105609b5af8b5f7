//! The teacher's comment, as the student reads it.

use std::sync::Arc;

use super::search::base_name;
use crate::diagnostic::Source;

/// `12: text`, or for one of several programs `sort.pep:12: text`.
struct LineComment<'c> {
    /// Empty for the first program.
    file: &'c str,
    number: usize,
    text: &'c str,
}

impl<'c> LineComment<'c> {
    fn read(line: &'c str) -> Option<Self> {
        let (first, rest) = line.trim().split_once(':')?;
        let (file, (number, text)) = match first.parse::<usize>() {
            Ok(_) => ("", (first, rest)),
            Err(_) => (first, rest.split_once(':')?),
        };
        Some(Self {
            file,
            number: number.parse().ok()?,
            text: text.trim(),
        })
    }

    /// Nothing, if there is no such line.
    fn with_its_line(&self, programs: &[Arc<Source>]) -> Option<String> {
        let is_meant = |it: &&Arc<Source>| ["", &it.name, base_name(&it.name)].contains(&self.file);
        let program = programs.iter().find(is_meant)?;
        let code = program.text().lines().nth(self.number.checked_sub(1)?)?;
        Some(format!(
            "  {}, line {}: {}\n      {}\n",
            program.name,
            self.number,
            self.text,
            code.trim()
        ))
    }
}

/// `programs` is asked only if some line needs them.
pub fn text(comment: &str, programs: impl FnOnce() -> Vec<Arc<Source>>) -> String {
    if comment.is_empty() {
        return String::new();
    }
    let is_about_lines = comment
        .lines()
        .any(|line| LineComment::read(line).is_some());
    let programs = if is_about_lines {
        programs()
    } else {
        Vec::new()
    };

    let mut text = String::from("\nFrom your teacher:\n");
    for line in comment.lines() {
        let quoting = LineComment::read(line).and_then(|it| it.with_its_line(&programs));
        text += &quoting.unwrap_or_else(|| format!("  {line}\n"));
    }
    text
}
