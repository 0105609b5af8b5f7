//! Completion of commands and symbols.

use super::command::{COMMANDS, Command, Verb};
use crate::asm::is_name_char;
use crate::image::Image;
use crate::inspect::CpuPart;

pub struct Vocabulary {
    symbols: Vec<String>,
}

impl Vocabulary {
    pub fn of(image: &Image) -> Self {
        Self {
            symbols: image
                .programs()
                .flat_map(|program| program.symbols.keys())
                .cloned()
                .collect(),
        }
    }

    /// Where the last word of `line` starts, and the ways to finish it.
    pub fn complete(&self, line: &str) -> (usize, Vec<String>) {
        let start = line.trim_end_matches(is_name_char).len();
        let commands = || COMMANDS.iter().map(Command::name).collect();
        let (start, words): (usize, Vec<&str>) = match line.trim_start().split_once(' ') {
            None => (line.len() - line.trim_start().len(), commands()),
            Some((word, rest)) => match Command::find(word).map(|command| command.verb) {
                Ok(Verb::Help) => (line.len() - rest.trim_start().len(), commands()),
                Ok(Verb::Info) => (
                    start,
                    vec![
                        "breakpoints",
                        "display",
                        "registers",
                        "locals",
                        "args",
                        "frame",
                    ],
                ),
                Ok(Verb::Check | Verb::Addresses) => (start, vec!["on", "off"]),
                _ if line[..start].ends_with('$') => {
                    (start, CpuPart::NAMES.map(|(name, _)| name).into())
                }
                _ => (start, self.symbols.iter().map(String::as_str).collect()),
            },
        };
        (
            start,
            words
                .into_iter()
                .filter(|word| word.starts_with(&line[start..]))
                .map(String::from)
                .collect(),
        )
    }
}
