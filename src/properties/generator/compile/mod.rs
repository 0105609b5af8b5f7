//! Writes a plan out as assembly language, in one style.

mod calls;
mod control;
mod data;
mod values;

use std::collections::HashMap;

use super::listing::Line;
use super::plan::{Plan, Statement, Type};
use super::style::Names;
use super::{Listing, Style};

impl Plan {
    pub fn compile(&self, style: Style) -> Listing {
        let mut compiler = Compiler {
            plan: self,
            style,
            code: Vec::new(),
            data: Vec::new(),
            waiting_label: None,
            labels: 0,
            offsets: HashMap::new(),
            pushed: 0,
            temporaries: 0,
            has_heap: false,
        };

        compiler.declare_common_names();
        for global in &self.globals {
            compiler.declare_global(global);
        }
        for routine in &self.routines {
            compiler.routine(routine);
        }
        compiler.finish()
    }
}

struct Compiler<'p> {
    plan: &'p Plan,
    style: Style,
    code: Vec<Line>,
    data: Vec<Line>,
    /// For the next line of code.
    waiting_label: Option<String>,
    /// How many have been made up.
    labels: usize,
    /// Of each variable in the frame of the routine in hand. Any other is a global.
    offsets: HashMap<String, u16>,
    /// The bytes on the stack on top of that frame.
    pushed: u16,
    /// How many halves of expressions are waiting.
    temporaries: u16,
    has_heap: bool,
}

impl Compiler<'_> {
    fn emit(&mut self, text: impl Into<String>) -> &mut Line {
        self.code.push(Line::new(self.waiting_label.take(), text));
        self.code.last_mut().unwrap()
    }

    fn new_label(&mut self, prefix: &str) -> String {
        self.labels += 1;
        format!("{prefix}{}", self.labels)
    }

    fn put_label(&mut self, label: &str) {
        if self.waiting_label.is_some() {
            self.emit("NOP0");
        }
        self.waiting_label = Some(label.into());
        if self.style.has_labels_on_nops {
            self.emit("NOP0");
        }
    }

    fn has_equates(&self) -> bool {
        matches!(self.style.names, Names::SymbolsAndTags | Names::Symbols)
    }

    /// A comment with these trace tags, if the style has any.
    fn tagged(&self, tags: &str) -> String {
        match self.style.names {
            Names::SymbolsAndTags => format!(" ;{tags}"),
            _ => String::new(),
        }
    }

    fn block(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Assign(place, value) => {
                self.load(value, place.ty());
                self.store(place);
            }
            Statement::Input(place) if place.ty() == Type::Word => _ = self.on_place("DECI", place),
            Statement::Input(place) => {
                self.emit("LDBA charIn,d");
                self.store(place);
            }
            Statement::Output(place) if place.ty() == Type::Word => {
                _ = self.on_place("DECO", place)
            }
            Statement::Output(place) => {
                self.on_place("LDBA", place);
                self.emit("STBA charOut,d");
            }
            Statement::Say(text) => {
                let label = self.declare_text(text);
                self.emit(format!("STRO {label},d"));
            }
            Statement::Allocate(pointer) => self.allocate(pointer),
            Statement::Fill(array, value) => self.sweep(array, Some(value)),
            Statement::Show(array) => self.sweep(array, None),
            Statement::If {
                test,
                then,
                otherwise,
            } => self.choice(test, then, otherwise),
            Statement::For { counter, body } => self.counted_loop(counter, body),
            Statement::Switch { index, cases } => self.switch(index, cases),
            Statement::Call {
                routine,
                arguments,
                result,
            } => self.call(&self.plan.routines[*routine], arguments, result.as_ref()),
        }
    }

    fn finish(mut self) -> Listing {
        let mut lines = vec![Line::new(None, "BR main")];
        if self.style.has_data_first {
            lines.append(&mut self.data);
        }
        lines.append(&mut self.code);
        lines.append(&mut self.data);
        if self.has_heap {
            lines.extend(data::allocator());
        }
        lines.push(Line::new(None, ".END"));

        Listing {
            lines,
            keeps_symbols: self.style.names != Names::NumbersOnly,
        }
    }
}

/// `W` or `B`, as in LDWA and LDBA.
fn width_letter(ty: Type) -> char {
    if ty == Type::Character { 'B' } else { 'W' }
}
