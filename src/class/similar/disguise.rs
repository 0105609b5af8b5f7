//! Makes a copy look like another program, for the tests. It works on the text,
//! and shares no code with what it tests.

use std::collections::HashMap;

use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trick {
    Rename,
    Comment,
    Hex,
    Reword,
    SwapRegisters,
    TurnBranches,
    Reorder,
    Nops,
    DeadCode,
    /// Instructions that run, and whose results are used: adding a variable
    /// that holds 0. Nothing takes these out, so they show how the share falls.
    LiveCode,
}

impl Trick {
    pub const ALL: [Self; 10] = [
        Self::Rename,
        Self::Comment,
        Self::Hex,
        Self::Reword,
        Self::SwapRegisters,
        Self::TurnBranches,
        Self::Reorder,
        Self::Nops,
        Self::DeadCode,
        Self::LiveCode,
    ];
}

#[derive(Clone, Default)]
struct Line {
    label: String,
    mnemonic: String,
    operand: String,
    /// With its comma.
    mode: String,
    comment: String,
}

impl Line {
    /// Reads a line that has no comment.
    fn parse(text: &str) -> Self {
        let (first, rest) = first_word(text);
        let (label, text) = match first.strip_suffix(':') {
            Some(label) => (label, rest),
            None => ("", text),
        };
        let (mnemonic, operand) = first_word(text);
        let comma = operand.rfind(',').filter(|_| !mnemonic.starts_with('.'));
        let (operand, mode) = operand.split_at(comma.unwrap_or(operand.len()));

        Self {
            label: label.into(),
            mnemonic: mnemonic.into(),
            operand: operand.into(),
            mode: mode.into(),
            comment: String::new(),
        }
    }

    fn is_instruction(&self) -> bool {
        !self.mnemonic.starts_with('.')
    }

    fn ends_a_path(&self) -> bool {
        ["BR", "RET", "STOP"].contains(&self.mnemonic.as_str())
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
    (word, rest.trim())
}

pub fn disguise(source: &str, tricks: &[Trick], seed: u64) -> String {
    let lines = source.lines().map(Line::parse);
    let mut copy = Copier {
        lines: lines.filter(|it| it.mnemonic != ".END").collect(),
        random: Rng::with_seed(seed),
        labels: 0,
    };
    for trick in tricks {
        match trick {
            Trick::Rename => copy.rename(),
            Trick::Comment => copy.comment(),
            Trick::Hex => copy.write_in_hex(),
            Trick::Reword => copy.reword(),
            Trick::SwapRegisters => copy.swap_registers(),
            Trick::TurnBranches => copy.turn_branches(),
            Trick::Reorder => copy.reorder(),
            Trick::Nops => copy.add_nops(),
            Trick::DeadCode => copy.add_dead_code(),
            Trick::LiveCode => copy.add_live_code(),
        }
    }

    let mut text = String::new();
    for line in copy.lines {
        let colon = if line.label.is_empty() { "" } else { ":" };
        text += &format!("{}{colon}\t{} ", line.label, line.mnemonic);
        text += &format!("{}{}{}\n", line.operand, line.mode, line.comment);
    }
    text + ".END\n"
}

struct Copier {
    lines: Vec<Line>,
    random: Rng,
    labels: usize,
}

impl Copier {
    fn new_label(&mut self) -> String {
        self.labels += 1;
        format!("{}_{}", self.random.lowercase(), self.labels)
    }

    fn rename(&mut self) {
        let mut names = HashMap::new();
        for index in 0..self.lines.len() {
            if !self.lines[index].label.is_empty() {
                let name = self.new_label();
                names.insert(
                    std::mem::replace(&mut self.lines[index].label, name.clone()),
                    name,
                );
            }
        }
        for line in &mut self.lines {
            if let Some(name) = names.get(&line.operand) {
                line.operand = name.clone();
            }
        }
    }

    fn comment(&mut self) {
        for line in &mut self.lines {
            let remarks = ["", " ;my own idea", "\n", "\n\n;the next part"];
            line.comment = remarks[self.random.usize(..remarks.len())].into();
        }
    }

    fn write_in_hex(&mut self) {
        for line in &mut self.lines {
            if let Ok(number) = line.operand.parse::<i16>() {
                line.operand = format!("0x{number:04X}");
            }
        }
    }

    fn reword(&mut self) {
        for line in self.lines.iter_mut().filter(|it| it.mnemonic == ".ASCII") {
            line.operand = format!("\" {} \\x00\"", "so ".repeat(self.random.usize(1..6)));
        }
    }

    /// Only X can index, so a program that does cannot be treated so.
    fn swap_registers(&mut self) {
        if self.lines.iter().any(|it| it.mode.ends_with('x')) {
            return;
        }
        for line in self.lines.iter_mut().filter(|it| it.is_instruction()) {
            if let Some(stem) = line.mnemonic.strip_suffix('A') {
                line.mnemonic = format!("{stem}X");
            } else if let Some(stem) = line.mnemonic.strip_suffix('X') {
                line.mnemonic = format!("{stem}A");
            }
        }
    }

    /// `BRLT there` becomes `BRGE here` and `BR there`.
    fn turn_branches(&mut self) {
        let opposites = [["BRLT", "BRGE"], ["BRLE", "BRGT"], ["BREQ", "BRNE"]];
        for mut line in std::mem::take(&mut self.lines) {
            let pair = opposites
                .iter()
                .find(|it| it.contains(&line.mnemonic.as_str()));
            let Some(&[one, other]) = pair else {
                self.lines.push(line);
                continue;
            };

            let here = self.new_label();
            let there = std::mem::replace(&mut line.operand, here.clone());
            line.mnemonic = if line.mnemonic == one { other } else { one }.into();
            self.lines.push(line);
            self.push(&[&format!("BR {there}"), &format!("{here}: NOP0")]);
        }
    }

    /// Shuffles the routines, the data, and the stretches that nothing falls into.
    fn reorder(&mut self) {
        let start = self.new_label();
        let (code, data): (Vec<Line>, Vec<Line>) =
            self.lines.drain(..).partition(Line::is_instruction);

        let mut blocks: Vec<Vec<Line>> = code
            .split_inclusive(Line::ends_a_path)
            .map(Vec::from)
            .collect();
        blocks[0].insert(0, Line::parse(&format!("{start}: NOP0")));
        blocks.extend(
            data.chunk_by(|_, next| next.label.is_empty())
                .map(Vec::from),
        );
        self.random.shuffle(&mut blocks);

        self.push(&[&format!("BR {start}")]);
        self.lines.extend(blocks.into_iter().flatten());
    }

    fn add_nops(&mut self) {
        for line in std::mem::take(&mut self.lines) {
            let goes_on = line.is_instruction() && !line.ends_a_path();
            self.lines.push(line);
            if goes_on && self.random.usize(..3) == 0 {
                let nops: [&[&str]; 4] = [&["NOP0"], &["NOP1"], &["NOP 7,i"], &["ADDSP 0,i"]];
                let nop = nops[self.random.usize(..nops.len())];
                self.push(nop);
            }
        }
    }

    /// Code that nothing reaches, loads that are overwritten, and stores that nothing reads.
    fn add_dead_code(&mut self) {
        let spare = self.new_label();
        for mut line in std::mem::take(&mut self.lines) {
            if line.mnemonic.starts_with("LDW") && !line.mode.ends_with('x') && self.random.bool() {
                let label = std::mem::take(&mut line.label);
                let register = &line.mnemonic[3..];
                let load = Line::parse(&format!("LDW{register} {},i", self.random.u8(..)));
                self.lines.push(Line { label, ..load });
                self.push(&[&format!("STW{register} {spare},d")]);
                self.push(&[&format!("LDW{register} {spare},d")]);
            }

            let ends_a_path = line.ends_a_path();
            self.lines.push(line);
            if ends_a_path {
                self.push(&[
                    "LDWA 3,s", "ASLA", "ADDA 9,i", "STWA 5,s", "DECO 5,s", "RET",
                ]);
            }
        }
        self.push(&[&format!("{spare}: .BLOCK 2")]);
    }

    fn add_live_code(&mut self) {
        let spare = self.new_label();
        for line in std::mem::take(&mut self.lines) {
            let register = line.mnemonic.strip_prefix("LDW").map(String::from);
            self.lines.push(line);
            if let Some(register) = register
                && self.random.usize(..5) == 0
            {
                self.push(&[&format!("ADD{register} {spare},d")]);
            }
        }
        self.push(&[&format!("{spare}: .BLOCK 2")]);
    }

    fn push(&mut self, lines: &[&str]) {
        self.lines.extend(lines.iter().map(|it| Line::parse(it)));
    }
}
