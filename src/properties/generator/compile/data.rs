//! Globals, strings, the names of cells, and the heap.

use super::Compiler;
use crate::properties::generator::Mistake;
use crate::properties::generator::listing::Line;
use crate::properties::generator::plan::{FIELDS, LENGTH, Type, Variable};
use crate::properties::generator::style::Terminator;

impl Compiler<'_> {
    fn declare(&mut self, label: &str, text: String) -> &mut Line {
        self.data.push(Line::new(Some(label.into()), text));
        self.data.last_mut().unwrap()
    }

    pub fn declare_global(&mut self, variable: &Variable) {
        let tags = self.tagged(&tags_of(variable));
        self.declare(&variable.name, format!(".BLOCK {}{tags}", variable.size()));
    }

    /// A global word of the compiler's own, which is declared when it is first needed.
    pub fn scratch(&mut self, name: &str) -> String {
        if !self
            .data
            .iter()
            .any(|line| line.label.as_deref() == Some(name))
        {
            let tags = self.tagged("#2h");
            self.declare(name, format!(".BLOCK 2{tags}"));
        }
        name.into()
    }

    pub fn declare_cell(&mut self, variable: &Variable, offset: u16) {
        self.offsets.insert(variable.name.clone(), offset);
        self.declare_offset(&variable.name, offset, &tags_of(variable));
    }

    /// The names that every routine may use: the fields, and the cell of a pushed temporary.
    pub fn declare_common_names(&mut self) {
        self.declare_offset("waiting", 0, "#2d");
        for field in FIELDS {
            self.declare_offset(field.name, field.offset, &tags_of_type(field.ty));
        }
    }

    fn declare_offset(&mut self, name: &str, offset: u16, tags: &str) {
        if self.has_equates() {
            let tags = self.tagged(tags);
            self.declare(name, format!(".EQUATE {offset}{tags}"));
        }
    }

    /// Gives the string's label.
    pub fn declare_text(&mut self, text: &str) -> String {
        let label = self.new_label("msg");
        match self.style.terminator {
            Terminator::Escape => {
                let line = self.declare(&label, format!(r#".ASCII "{text}\x00""#));
                line.may_have(Mistake::NoTerminator, r"\x00", "");
            }
            Terminator::Line(zero) => {
                self.declare(&label, format!(r#".ASCII "{text}""#));
                self.data.push(Line::new(None, zero));
            }
        }
        label
    }

    pub fn allocate(&mut self, pointer: &Variable) {
        self.has_heap = true;
        let tags = self.tagged(&tags_of_type(pointer.ty));
        self.emit(format!("LDWA {},i", pointer.ty.size()));
        self.emit(format!("CALL malloc{tags}"));

        let cell = self.cell(pointer);
        self.emit(format!("STWX {cell}"));
    }
}

/// The last lines of a program that has a heap.
pub fn allocator() -> [Line; 6] {
    [
        Line::new(Some("malloc".into()), "ADDA free,d"),
        Line::new(None, "LDWX free,d"),
        Line::new(None, "STWA free,d"),
        Line::new(None, "RET"),
        Line::new(Some("free".into()), ".ADDRSS heap"),
        Line::new(Some("heap".into()), ".BLOCK 1"),
    ]
}

fn tags_of(variable: &Variable) -> String {
    if variable.is_pointer {
        "#2h".into()
    } else {
        tags_of_type(variable.ty)
    }
}

fn tags_of_type(ty: Type) -> String {
    match ty {
        Type::Word => "#2d".into(),
        Type::Character => "#1c".into(),
        Type::Words => format!("#2d{LENGTH}a"),
        Type::Characters => format!("#1c{LENGTH}a"),
        Type::Record => FIELDS.map(|field| format!("#{}", field.name)).join(" "),
    }
}
