//! Places and expressions. A value is worked out in A, and X serves only to reach a place.

use super::{Compiler, width_letter};
use crate::properties::generator::Mistake;
use crate::properties::generator::listing::Line;
use crate::properties::generator::plan::{Expression, Index, LENGTH, Part, Place, Type, Variable};
use crate::properties::generator::style::Temporaries;

impl Compiler<'_> {
    fn is_on_stack(&self, variable: &Variable) -> bool {
        self.offsets.contains_key(&variable.name)
    }

    /// A name fits its cell only while nothing is pushed on top of the frame.
    fn specifier(&self, variable: &Variable) -> String {
        match self.offsets.get(&variable.name) {
            Some(offset) if self.pushed > 0 || !self.has_equates() => {
                (offset + self.pushed).to_string()
            }
            _ => variable.name.clone(),
        }
    }

    /// The operand for a variable's own cell, even if that holds a pointer.
    pub fn cell(&self, variable: &Variable) -> String {
        let mode = if self.is_on_stack(variable) { "s" } else { "d" };
        format!("{},{mode}", self.specifier(variable))
    }

    /// The mode that reaches what a variable stands for, or with X a part of that.
    fn mode(&self, variable: &Variable, is_indexed: bool) -> &'static str {
        match (self.is_on_stack(variable), variable.is_pointer, is_indexed) {
            (false, false, false) => "d",
            (false, true, false) => "n",
            (false, _, true) => "x",
            (true, false, false) => "s",
            (true, true, false) => "sf",
            (true, false, true) => "sx",
            (true, true, true) => "sfx",
        }
    }

    /// The operand for the part of a variable that is X bytes in. No mode follows a global pointer
    /// and then adds X, so that pointer is added to X.
    pub fn indexed(&mut self, variable: &Variable) -> String {
        if variable.is_pointer && !self.is_on_stack(variable) {
            self.emit(format!("ADDX {},d", variable.name));
            return "0,x".into();
        }
        format!("{},{}", self.specifier(variable), self.mode(variable, true))
    }

    /// Emits an instruction whose operand is a place, after whatever sets X for it.
    pub fn on_place(&mut self, mnemonic: &str, place: &Place) -> &mut Line {
        let variable = &place.variable;
        let operand = match &place.part {
            Part::Whole => format!(
                "{},{}",
                self.specifier(variable),
                self.mode(variable, false)
            ),
            Part::Element(index) => {
                self.load_index(index);
                if place.ty() == Type::Word {
                    self.double_index(index, Mistake::IndexNotDoubled);
                }
                self.indexed(variable)
            }
            Part::Field(field) => {
                let offset = if self.has_equates() {
                    field.name.into()
                } else {
                    field.offset.to_string()
                };
                self.emit(format!("LDWX {offset},i"));
                self.indexed(variable)
            }
        };

        let line = self.emit(format!("{mnemonic} {operand}"));
        note_wrong_modes(line, mnemonic, &operand);
        line
    }

    pub fn load_index(&mut self, index: &Index) {
        match index {
            Index::Fixed(number) => _ = self.emit(format!("LDWX {number},i")),
            Index::Counter(counter) => _ = self.on_place("LDWX", &Place::whole(counter)),
            Index::Masked(word) => {
                self.on_place("LDWX", &Place::whole(word));
                self.emit(format!("ANDX {},i", LENGTH - 1));
            }
        }
    }

    pub fn double_index(&mut self, index: &Index, mistake: Mistake) {
        let line = self.emit("ASLX");
        if !matches!(index, Index::Fixed(_)) {
            line.may_be_left_out(mistake, 1);
        }
    }

    pub fn store(&mut self, place: &Place) {
        if place.ty() == Type::Word {
            self.on_place("STWA", place)
                .may_have(Mistake::ByteForWord, "STWA", "STBA");
        } else {
            self.on_place("STBA", place)
                .may_have(Mistake::WordForByte, "STBA", "STWA");
        }
    }

    /// Emits an instruction whose operand is a number, a letter or a place.
    pub fn on_operand(&mut self, mnemonic: &str, operand: &Expression) {
        match operand {
            Expression::Number(number) => {
                let line = self.emit(format!("{mnemonic} {number},i"));
                line.may_have(Mistake::ConstantAsAddress, ",i", ",d");
            }
            Expression::Letter(letter) => _ = self.emit(format!("{mnemonic} '{letter}',i")),
            Expression::Read(place) => _ = self.on_place(mnemonic, place),
            _ => unreachable!("the plan has only simple operands here"),
        }
    }

    /// Puts a value in A, to be used as a word or as a character.
    pub fn load(&mut self, value: &Expression, ty: Type) {
        match value {
            Expression::Unary(mnemonic, operand) => {
                self.load(operand, ty);
                self.emit(*mnemonic);
            }
            Expression::Binary(mnemonic, left, right) if is_word_operand(right) => {
                self.load(left, ty);
                self.on_operand(mnemonic, right);
            }
            Expression::Binary(mnemonic, left, right) => self.with_temporary(mnemonic, left, right),
            Expression::Read(place) if place.ty() != ty => {
                self.emit("LDWA 0,i");
                self.on_place("LDBA", place);
            }
            _ => self.on_operand(&format!("LD{}A", width_letter(ty)), value),
        }
    }

    /// The right operand is worked out first, and waits in memory.
    fn with_temporary(&mut self, mnemonic: &str, left: &Expression, right: &Expression) {
        self.load(right, Type::Word);

        self.temporaries += 1;
        let is_pushed = self.style.temporaries == Temporaries::Pushed;
        let temporary = match self.style.temporaries {
            Temporaries::Pushed => "0,s".into(),
            Temporaries::BelowSp => format!("-{},s", 2 * self.temporaries),
            Temporaries::Global => {
                format!("{},d", self.scratch(&format!("temp{}", self.temporaries)))
            }
        };
        if is_pushed {
            self.push(2, "#waiting");
        }
        self.emit(format!("STWA {temporary}"));

        self.load(left, Type::Word);
        self.emit(format!("{mnemonic} {temporary}"));
        if is_pushed {
            self.pop(2, "#waiting");
        }
        self.temporaries -= 1;
    }

    /// Puts the address of what a variable stands for in A.
    pub fn load_address(&mut self, variable: &Variable) {
        if variable.is_pointer {
            let cell = self.cell(variable);
            self.emit(format!("LDWA {cell}"));
        } else if self.is_on_stack(variable) {
            self.emit("MOVSPA");
            self.emit(format!("ADDA {},i", self.specifier(variable)));
        } else {
            let line = self.emit(format!("LDWA {},i", variable.name));
            line.may_have(Mistake::ValueForAddress, ",i", ",d");
        }
    }

    pub fn push(&mut self, bytes: u16, tags: &str) {
        self.pushed += bytes;
        if bytes > 0 {
            self.emit(format!("SUBSP {bytes},i{}", self.tagged(tags)));
        }
    }

    pub fn pop(&mut self, bytes: u16, tags: &str) {
        self.pushed -= bytes;
        if bytes > 0 {
            self.emit(format!("ADDSP {bytes},i{}", self.tagged(tags)));
        }
    }
}

fn is_word_operand(value: &Expression) -> bool {
    match value {
        Expression::Number(_) => true,
        Expression::Read(place) => place.ty() == Type::Word,
        _ => false,
    }
}

fn note_wrong_modes(line: &mut Line, mnemonic: &str, operand: &str) {
    let (_, mode) = operand.split_once(',').unwrap();
    match mode {
        "d" => line.may_have(Mistake::GlobalAsLocal, ",d", ",s"),
        "s" => line.may_have(Mistake::LocalAsGlobal, ",s", ",d"),
        "n" => line.may_have(Mistake::PointerNotFollowed, ",n", ",d"),
        "sf" | "sfx" => line.may_have(Mistake::PointerNotFollowed, ",sf", ",s"),
        _ => {}
    }

    let stores = mnemonic.starts_with("ST") || mnemonic == "DECI";
    if mode == "d" && !stores {
        line.may_have(Mistake::AddressForValue, ",d", ",i");
    }
}
