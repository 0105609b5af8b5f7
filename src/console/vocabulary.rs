//! Completion of commands and symbols.

use super::command::{COMMANDS, Command, Verb};
use crate::asm::is_name_char;
use crate::image::Image;
use crate::inspect::CpuPart;

const INFO_TOPICS: [&str; 6] = [
    "breakpoints",
    "display",
    "registers",
    "locals",
    "args",
    "frame",
];

pub struct Vocabulary {
    symbols: Vec<String>,
}

impl Vocabulary {
    pub fn of(image: &Image) -> Self {
        let names = image.programs().flat_map(|program| program.symbols.keys());
        Self {
            symbols: names.cloned().collect(),
        }
    }

    /// Where the last word of `line` starts, and the ways to finish it.
    pub fn complete(&self, line: &str) -> (usize, Vec<String>) {
        let (start, words) = self.candidates(line);
        let typed = &line[start..];
        let fitting = words.into_iter().filter(|word| word.starts_with(typed));
        (start, fitting.map(String::from).collect())
    }

    /// Where the last word of `line` starts, and every word that may stand there.
    fn candidates(&self, line: &str) -> (usize, Vec<&str>) {
        let commands = || COMMANDS.iter().map(Command::name).collect();
        let start_of = |tail: &str| line.len() - tail.trim_start().len();
        let Some((word, rest)) = line.trim_start().split_once(' ') else {
            return (start_of(line), commands());
        };

        let start = line.trim_end_matches(is_name_char).len();
        let is_register = line[..start].ends_with('$');
        let words = match Command::find(word).map(|command| command.verb) {
            Ok(Verb::Help) => return (start_of(rest), commands()),
            Ok(Verb::Info) => INFO_TOPICS.to_vec(),
            Ok(Verb::Check | Verb::Addresses) => vec!["on", "off"],
            _ if is_register => CpuPart::NAMES.map(|(name, _)| name).to_vec(),
            _ => self.symbols.iter().map(String::as_str).collect(),
        };
        (start, words)
    }
}
