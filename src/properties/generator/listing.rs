//! The lines of a generated program, each with the mistakes that could be made in it.

use std::collections::BTreeSet;

use super::{Dice, Mistake};
use crate::asm::{Dot, Program};
use crate::diagnostic::Source;
use crate::image::Setup;

#[derive(Clone, Default)]
pub struct Line {
    pub label: Option<String>,
    /// All but the label.
    pub text: String,
    slips: Vec<Slip>,
}

#[derive(Clone)]
struct Slip {
    mistake: Mistake,
    /// What the line becomes. `None` if it is left out.
    text: Option<String>,
    /// Another line that may fairly be named for it, by how far below this one it lies. A line that
    /// is left out needs one, and a branch has its comparison.
    shows_at: isize,
}

/// How far line `to` lies below line `from`.
pub fn distance(from: usize, to: usize) -> isize {
    to as isize - from as isize
}

impl Line {
    pub fn new(label: Option<String>, text: impl Into<String>) -> Self {
        Self {
            label,
            text: text.into(),
            slips: Vec::new(),
        }
    }

    /// Notes a mistake that puts `wrong` for the last `right` in the line.
    pub fn may_have(&mut self, mistake: Mistake, right: &str, wrong: &str) {
        self.may_have_showing_at(mistake, right, wrong, 0);
    }

    pub fn may_have_showing_at(
        &mut self,
        mistake: Mistake,
        right: &str,
        wrong: &str,
        shows_at: isize,
    ) {
        let (before, after) = self.text.rsplit_once(right).unwrap();
        let text = Some(format!("{before}{wrong}{after}"));
        self.slips.push(Slip {
            mistake,
            text,
            shows_at,
        });
    }

    pub fn may_be_left_out(&mut self, mistake: Mistake, shows_at: isize) {
        self.slips.push(Slip {
            mistake,
            text: None,
            shows_at,
        });
    }
}

#[derive(Clone)]
pub struct Listing {
    pub lines: Vec<Line>,
    /// Otherwise each symbol is replaced by its value.
    pub keeps_symbols: bool,
}

pub struct Planted {
    pub mistake: Mistake,
    pub source: String,
    /// A finding should point at one of these, which count from 1.
    pub lines: [u32; 2],
}

impl Listing {
    pub fn source(&self) -> String {
        let mut source = String::new();
        for line in &self.lines {
            let label = line
                .label
                .as_ref()
                .map_or(String::new(), |label| format!("{label}:"));
            source += &format!("{label:9}{}\n", line.text);
        }
        if self.keeps_symbols {
            return source;
        }

        let assembled = Setup::default().assemble(&Source::new("p.pep", &source));
        let (image, _) = assembled.unwrap_or_else(|error| panic!("{error}\n{source}"));
        without_symbols(image.model().unwrap().program)
    }

    /// Every kind of mistake that the program has room for is as likely as any other.
    pub fn plant(&self, dice: &mut Dice) -> Planted {
        let slips = || self.lines.iter().flat_map(|line| &line.slips);
        let kinds: BTreeSet<Mistake> = slips().map(|slip| slip.mistake).collect();
        let mistake = dice.pick(&Vec::from_iter(kinds));

        let mut sites = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            let fitting = line.slips.iter().filter(|slip| slip.mistake == mistake);
            sites.extend(fitting.map(|slip| (index, slip)));
        }
        let (index, slip) = dice.pick(&sites);

        // A NOP0 takes the place of what is left out, and keeps its label.
        let mut wrong = self.clone();
        wrong.lines[index].text = slip.text.clone().unwrap_or("NOP0".into());
        Planted {
            mistake,
            source: wrong.source(),
            lines: [0, slip.shows_at].map(|distance| (index as isize + distance + 1) as u32),
        }
    }
}

/// The same program line for line, with every address in hex.
fn without_symbols(program: &Program) -> String {
    let mut source = String::new();
    for statement in &program.statements {
        let mut text = program.text_of(statement);
        if let Some(name) = program.operand_name(statement) {
            text = text.replacen(&format!(" {name}"), &format!(" {}", statement.target()), 1);
        }
        if statement.is(Dot::Addrss) {
            text = text.replace(".ADDRSS", ".WORD");
        }
        source += &format!("{text}\n");
    }
    source
}
