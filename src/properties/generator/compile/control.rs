//! Choices, loops and switches.

use super::{Compiler, width_letter};
use crate::properties::generator::Mistake;
use crate::properties::generator::listing::{Line, distance};
use crate::properties::generator::plan::{
    Expression, Index, LENGTH, Place, Statement, Test, Type, Variable,
};
use crate::properties::generator::style::{Branches, Loops, SweepBy};

impl Compiler<'_> {
    pub fn choice(&mut self, test: &Test, then: &[Statement], otherwise: &[Statement]) {
        let [yes, no, end] = ["then", "else", "endIf"].map(|prefix| self.new_label(prefix));
        self.load(&test.left, test.ty);
        self.on_operand(&format!("CP{}A", width_letter(test.ty)), &test.right);

        let (holds, fails) = (test.relation.holds, test.relation.fails);
        match self.style.branches {
            Branches::Inverted => _ = self.emit(format!("{fails} {no}")),
            Branches::WithJump => {
                self.emit(format!("{holds} {yes}"));
                self.emit(format!("BR {no}"));
            }
            Branches::Both => {
                self.emit(format!("{holds} {yes}"));
                self.emit(format!("{fails} {no}"));
                // Never reached, and so harmless.
                self.emit("BR main");
            }
            Branches::ByTruthValue => {
                self.load_truth(holds);
                self.emit("CPWA 0,i");
                self.emit(format!("BREQ {no}"));
            }
        }

        self.put_label(&yes);
        self.block(then);
        if !otherwise.is_empty() {
            self.emit(format!("BR {end}"));
        }
        self.put_label(&no);
        if !otherwise.is_empty() {
            self.block(otherwise);
            self.put_label(&end);
        }
    }

    /// Puts 1 in A if this branch would be taken, and 0 if not.
    fn load_truth(&mut self, branch: &str) {
        let [yes, end] = ["true", "known"].map(|prefix| self.new_label(prefix));
        self.emit(format!("{branch} {yes}"));
        self.emit("LDWA 0,i");
        self.emit(format!("BR {end}"));
        self.put_label(&yes);
        self.emit("LDWA 1,i");
        self.put_label(&end);
    }

    /// A loop that goes on while `compare` finds less. It runs at least once.
    fn repeat(&mut self, compare: impl Fn(&mut Self), turn: impl Fn(&mut Self)) {
        let [top, test, end] = ["loop", "test", "done"].map(|prefix| self.new_label(prefix));
        if self.style.loops == Loops::TestFirst {
            self.put_label(&top);
            compare(self);
            self.emit(format!("BRGE {end}"));
            turn(self);
            self.emit(format!("BR {top}"));
            self.put_label(&end);
            return;
        }

        if self.style.loops == Loops::BranchToTest {
            self.emit(format!("BR {test}"));
        }
        self.put_label(&top);
        turn(self);
        self.put_label(&test);
        compare(self);
        self.emit(format!("BRLT {top}"));
    }

    pub fn counted_loop(&mut self, counter: &Variable, body: &[Statement]) {
        let place = Place::whole(counter);
        self.emit("LDWA 0,i");
        self.store(&place);
        let set = self.code.len() - 1;

        let compare = |compiler: &mut Self| {
            compiler.on_place("LDWA", &place);
            compiler.emit(format!("CPWA {LENGTH},i"));
        };
        self.repeat(compare, |compiler| {
            compiler.block(body);
            compiler.on_place("LDWA", &place);
            compiler.emit("ADDA 1,i");
            compiler.on_place("STWA", &place);
        });

        // A counter that is not set shows where it is first read, and one that is not stored
        // shows at the branch that closes the loop.
        let cell = self.cell(counter);
        let names_it = |line: &Line| line.text.ends_with(&format!(" {cell}"));
        let first_read = 1 + self.code[set + 1..].iter().position(names_it).unwrap();
        if cell.ends_with(",s") {
            self.code[set].may_be_left_out(Mistake::CounterNotSet, first_read as isize);
        }

        let is_store = |line: &Line| line.text == format!("STWA {cell}");
        let store = self.code.iter().rposition(is_store).unwrap();
        let closing = self.last_line_of("BR");
        self.code[store].may_be_left_out(Mistake::CounterNotStored, distance(store, closing));
    }

    /// The last line of code that starts with this text.
    pub fn last_line_of(&self, start: &str) -> usize {
        self.code
            .iter()
            .rposition(|line| line.text.starts_with(start))
            .unwrap()
    }

    /// Stores `value` in each element of an array, or else prints each.
    pub fn sweep(&mut self, array: &Variable, value: Option<&Expression>) {
        let element = array.ty.element().unwrap();
        let visit = |compiler: &mut Self, operand: &str| match value {
            Some(value) => {
                compiler.load(value, element);
                compiler.emit(format!("ST{}A {operand}", width_letter(element)));
            }
            None if element == Type::Word => _ = compiler.emit(format!("DECO {operand}")),
            None => {
                compiler.emit(format!("LDBA {operand}"));
                compiler.emit("STBA charOut,d");
            }
        };

        let is_global_pointer = array.is_pointer && self.cell(array).ends_with(",d");
        if self.style.sweeps == SweepBy::Pointer || is_global_pointer {
            self.sweep_by_pointer(array, visit);
        } else {
            self.sweep_by_index(array, visit);
        }

        let (right, wrong) = match self.style.loops {
            Loops::TestFirst => ("BRGE", "BRGT"),
            _ => ("BRLT", "BRLE"),
        };
        let branch = self.last_line_of(right);
        self.code[branch].may_have_showing_at(Mistake::OneTurnTooMany, right, wrong, -1);
    }

    fn sweep_by_index(&mut self, array: &Variable, visit: impl Fn(&mut Self, &str)) {
        let size = array.ty.size() / LENGTH;
        let is_doubled = self.style.sweeps == SweepBy::Element && size == 2;
        let step = if is_doubled { 1 } else { size };

        self.emit("LDWX 0,i");
        let compare = |compiler: &mut Self| _ = compiler.emit(format!("CPWX {},i", LENGTH * step));
        self.repeat(compare, |compiler| {
            if is_doubled {
                compiler.emit("ASLX");
            }
            let operand = compiler.indexed(array);
            visit(compiler, &operand);
            if is_doubled {
                compiler.emit("ASRX");
            }
            compiler.emit(format!("ADDX {step},i"));
        });
    }

    fn sweep_by_pointer(&mut self, array: &Variable, visit: impl Fn(&mut Self, &str)) {
        let [walk, limit] = ["walk", "limit"].map(|name| self.scratch(name));
        self.load_address(array);
        self.emit(format!("STWA {walk},d"));
        self.emit(format!("ADDA {},i", array.ty.size()));
        self.emit(format!("STWA {limit},d"));

        let compare = |compiler: &mut Self| {
            compiler.emit(format!("LDWA {walk},d"));
            compiler.emit(format!("CPWA {limit},d"));
        };
        self.repeat(compare, |compiler| {
            visit(compiler, &format!("{walk},n"));
            compiler.emit(format!("LDWA {walk},d"));
            compiler.emit(format!("ADDA {},i", array.ty.size() / LENGTH));
            compiler.emit(format!("STWA {walk},d"));
        });
    }

    pub fn switch(&mut self, index: &Index, cases: &[Vec<Statement>]) {
        let labels: Vec<String> = cases.iter().map(|_| self.new_label("case")).collect();
        let [table, end] = ["cases", "endSw"].map(|prefix| self.new_label(prefix));

        self.load_index(index);
        if self.style.has_jump_tables {
            self.double_index(index, Mistake::CaseNotDoubled);
            self.emit(format!("BR {table},x"));
            self.waiting_label = Some(table);
            for label in &labels {
                self.emit(format!(".ADDRSS {label}"));
            }
        } else {
            // The first case is reached when no other fits.
            for (number, label) in labels.iter().enumerate().skip(1) {
                self.emit(format!("CPWX {number},i"));
                self.emit(format!("BREQ {label}"));
            }
        }

        for (label, case) in labels.iter().zip(cases) {
            self.put_label(label);
            self.block(case);
            self.emit(format!("BR {end}"));
        }
        self.put_label(&end);
    }
}
