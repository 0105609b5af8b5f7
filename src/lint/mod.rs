//! Mistakes that can be seen without running. Each file reads the analyses and looks for one family of them.
//!
//! A warning is almost surely a mistake, and a hint may be one. Where a lint cannot know, it says nothing.

mod addresses;
mod arguments;
mod balance;
mod bases;
mod bounds;
mod calls;
mod control;
mod frame;
mod halves;
mod indexes;
mod kind;
mod loops;
mod modes;
mod names;
mod overwritten;
mod pointers;
mod registers;
mod strings;
mod unused;
mod widths;

use std::collections::HashSet;

pub use kind::Kind;

use crate::asm::{Program, Statement};
use crate::diagnostic::{Diagnostic, Fix, Report, Severity};
use crate::flow::cells::{StackCells, parameters};
use crate::flow::contents::{Contents, Variable};
use crate::flow::frames::Access;
use crate::flow::values::{Held, Values};
use crate::flow::{Flow, MAIN, Meaning, Object, Use, depth};
use crate::isa::{MemoryMap, Mode, Operation, Parts, Register};
use crate::text::excerpt;

/// Causes come before their effects, since only the first finding about a line, a symbol or a frame is kept.
const LINTS: [fn(&Facts, &mut Vec<Suspect>); 19] = [
    control::find,
    modes::find,
    balance::find,
    calls::find,
    frame::find,
    names::find,
    widths::find,
    halves::find,
    addresses::find,
    pointers::find,
    strings::find,
    indexes::find,
    bounds::find,
    arguments::find,
    overwritten::find,
    registers::find,
    bases::find,
    loops::find,
    unused::find,
];

/// In the order of the source. A comment with `allow KIND` silences that kind on its line.
pub fn find_mistakes(
    program: &Program,
    flow: &Flow,
    map: MemoryMap,
    allowed: &[Kind],
) -> Vec<Diagnostic> {
    let values = &Values::of(program, flow, map);
    let (cells, contents) = (
        StackCells::of(program, flow),
        Contents::of(program, flow, values),
    );
    let facts = Facts {
        program,
        flow,
        map,
        values,
        cells,
        contents,
    };
    let mut suspects = Vec::new();
    LINTS.iter().for_each(|lint| lint(&facts, &mut suspects));
    suspects.sort_by_key(|suspect| suspect.diagnostic.severity == Severity::Hint);

    let (mut explained, mut troubled) = (HashSet::new(), HashSet::new());
    suspects.retain(|suspect| {
        let routine = flow.routines.owner(suspect.at);
        let is_fallout = match suspect.kind {
            Kind::UnreachableCode => explained.contains(&Topic::Control),
            Kind::UnusedResult | Kind::EndlessLoop => troubled.contains(&routine),
            _ => false,
        };
        if is_fallout
            || suspect
                .topics
                .iter()
                .any(|topic| *topic != Topic::Control && explained.contains(topic))
        {
            return false;
        }
        explained.extend(suspect.topics.iter().copied());
        troubled.extend((suspect.kind != Kind::UnusedResult).then_some(routine));
        !allowed.contains(&suspect.kind)
            && !is_silenced(program, &program.statements[suspect.at], suspect.kind)
    });
    suspects.sort_by_key(|suspect| suspect.at);
    suspects
        .into_iter()
        .map(|suspect| suspect.diagnostic)
        .collect()
}

/// Joins the assembler's warnings to the mistakes. Leaving trace tags out is no fault of the program, so it is a hint.
pub fn with_mistakes(mut warnings: Report, mistakes: Vec<Diagnostic>) -> Report {
    let blamed: HashSet<u32> = mistakes
        .iter()
        .flat_map(|it| &it.labels)
        .map(|label| label.position().0)
        .collect();
    for warning in warnings
        .shown
        .iter_mut()
        .filter(|it| ["missing-tags", "untraced-mode"].contains(&it.code))
    {
        warning.severity = Severity::Hint;
    }
    warnings
        .shown
        .retain(|it| it.severity != Severity::Hint || !blamed.contains(&it.position().0));
    warnings.shown.extend(mistakes);
    warnings
        .shown
        .sort_by_key(|diagnostic| diagnostic.labels.first().map(|label| label.span.start));
    warnings
}

fn is_silenced(program: &Program, statement: &Statement, kind: Kind) -> bool {
    let comment = statement
        .comment
        .map_or("", |span| program.source.slice(span));
    let words = comment.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    words
        .skip_while(|word| word.trim_start_matches('-') != "allow")
        .any(|word| word == kind.name())
}

/// What a finding explains.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Topic {
    Line(usize),
    /// By the index of its definition.
    Symbol(usize),
    Frame(usize),
    Variable(Variable),
    /// That nothing has loaded it.
    Register(Register),
    /// Control goes astray, so code may only seem unreachable.
    Control,
}

struct Suspect {
    at: usize,
    kind: Kind,
    topics: Vec<Topic>,
    diagnostic: Diagnostic,
}

impl Suspect {
    fn related(
        mut self,
        facts: &Facts,
        index: impl Into<Option<usize>>,
        text: impl Into<String>,
    ) -> Self {
        let is_new = |&index: &usize| {
            self.diagnostic
                .labels
                .iter()
                .all(|label| label.span != facts.at(index).span)
        };
        if let Some(index) = index.into().filter(is_new) {
            self.diagnostic = self
                .diagnostic
                .at(&facts.program.source, facts.at(index).span, text);
        }
        self
    }

    fn defined(self, facts: &Facts) -> Self {
        let (definition, name) = (facts.at(self.at).definition(), facts.operand(self.at));
        self.related(facts, definition, format!("`{name}` is defined here"))
    }

    fn help(mut self, text: impl Into<String>) -> Self {
        self.diagnostic.help.push(text.into());
        self
    }

    fn fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.diagnostic.fixes.extend(fix.into());
        self
    }

    fn about(mut self, topic: impl Into<Option<Topic>>) -> Self {
        self.topics.extend(topic.into());
        self
    }

    fn about_symbol(self, facts: &Facts) -> Self {
        let symbol = facts.at(self.at).definition().map(Topic::Symbol);
        self.about(symbol)
    }

    fn about_frame(self, facts: &Facts) -> Self {
        let frame = facts.flow.routines.owner(self.at).map(Topic::Frame);
        self.about(frame)
    }

    fn only_a_hint_if(mut self, is_doubtful: bool) -> Self {
        if is_doubtful {
            self.diagnostic.severity = Severity::Hint;
        }
        self
    }
}

struct Facts<'f> {
    program: &'f Program,
    flow: &'f Flow,
    map: MemoryMap,
    values: &'f Values,
    cells: StackCells,
    contents: Contents<'f>,
}

impl Facts<'_> {
    fn at(&self, index: usize) -> &Statement {
        &self.program.statements[index]
    }

    fn operation(&self, index: usize) -> Operation {
        self.at(index).operation().unwrap_or_default()
    }

    /// The instructions that can run and whose effect is known.
    fn instructions(&self) -> impl Iterator<Item = usize> {
        self.flow
            .graph
            .reachable()
            .filter(|&index| !depth::is_opaque(self.program, self.at(index)))
    }

    fn warn(&self, at: usize, kind: Kind, message: impl Into<String>) -> Suspect {
        let diagnostic = kind.diagnostic(Severity::Warning, message).at(
            &self.program.source,
            self.at(at).span,
            "",
        );
        Suspect {
            at,
            kind,
            topics: vec![Topic::Line(at)],
            diagnostic,
        }
    }

    fn hint(&self, at: usize, kind: Kind, message: impl Into<String>) -> Suspect {
        self.warn(at, kind, message).only_a_hint_if(true)
    }

    fn mnemonic(&self, index: usize) -> &str {
        self.at(index).head.name(&self.program.mnemonics)
    }

    fn operand(&self, index: usize) -> String {
        excerpt(self.program.operand_text(self.at(index)))
    }

    /// The operand with its mode.
    fn written(&self, index: usize) -> String {
        format!(
            "{},{}",
            self.program.operand_text(self.at(index)),
            self.at(index).mode
        )
    }

    fn routine_name(&self, id: usize) -> String {
        let entry = self.at(self.flow.routines.all[id].entry).address();
        match self.program.label_at(entry) {
            _ if id == MAIN => "the main program".into(),
            Some(name) => format!("`{name}`"),
            None => format!("the routine at {entry}"),
        }
    }

    fn with_mode(&self, index: usize, mode: Mode) -> Option<Fix> {
        let statement = self.at(index);
        let is_legal = self
            .program
            .mnemonics
            .modes(statement.instruction()?)
            .contains(mode);
        let operand = format!("{},{mode}", self.program.operand_text(statement));
        is_legal.then(|| {
            self.program
                .rewrite(statement, self.mnemonic(index), &operand)
        })
    }

    fn with_mnemonic(&self, index: usize, mnemonic: &str) -> Fix {
        self.program
            .rewrite(self.at(index), mnemonic, &self.written(index))
    }

    /// The data whose label is the operand.
    fn global(&self, index: usize) -> Option<&Object> {
        let Meaning::Global(object) = self.flow.meanings[index] else {
            return None;
        };
        self.flow.data.objects.get(usize::from(object))
    }

    fn is_used(&self, index: usize, ways: &[Use]) -> bool {
        self.at(index)
            .definition()
            .is_some_and(|definition| self.flow.usage.any(definition, ways))
    }

    fn first_use(&self, index: usize, way: Use) -> Option<usize> {
        self.flow.usage.first(self.at(index).definition()?, way)
    }

    /// Whether two instructions have the same variable as their operand.
    fn same_operand(&self, one: usize, other: usize) -> bool {
        let (one, other) = (self.at(one), self.at(other));
        one.mode != Mode::Immediate && (one.mode, one.value) == (other.mode, other.value)
    }

    /// The register that an instruction stores or computes with, and what it holds.
    fn input(&self, index: usize) -> Option<(Register, Held)> {
        let (Operation::Compute(_, register) | Operation::Store(register, _)) =
            self.operation(index)
        else {
            return None;
        };
        let is_read = self
            .at(index)
            .instruction()?
            .reads(Mode::Immediate)
            .meets(Parts::low(register));
        is_read.then(|| (register, self.values.before(index, register)))
    }

    /// Whether an instruction sends a byte to the output port.
    fn prints(&self, index: usize) -> bool {
        let statement = self.at(index);
        self.operation(index).stores()
            && statement.mode == Mode::Direct
            && statement.target() == self.map.char_out
    }

    /// Whether `access` is to a cell that was pushed for a CALL.
    fn is_in_call(&self, access: &Access) -> bool {
        let mut pushes = self.flow.depths.pushes_at(access.at).take(32);
        let push = pushes.find(|push| (-push.to..-push.from).contains(&access.position));
        push.is_some_and(|push| self.flow.frames.call_prepared_by(push.site).is_some())
    }

    /// Whether the routine that was called just before `access` stores in its cell.
    fn is_result(&self, access: &Access) -> bool {
        let (flow, graph) = (self.flow, &self.flow.graph);
        let call = graph
            .straight_before(access.at)
            .take(32)
            .find(|&at| graph.nodes[at].is_call);
        call.and_then(|call| Some((call, flow.depths.at(call)?)))
            .is_some_and(|(call, depth)| {
                let mut cells = flow
                    .routines
                    .callees(graph, call)
                    .take(4)
                    .flat_map(|id| parameters(flow, id));
                cells.any(|it| it.writes && it.position - 2 - depth == access.position)
            })
    }

    /// Whether nothing reads what an instruction leaves in registers and flags.
    fn is_dead(&self, index: usize) -> bool {
        let writes = self
            .at(index)
            .instruction()
            .map(|instruction| instruction.writes())
            .unwrap_or_default();
        matches!(self.operation(index), Operation::Compute(..))
            && !writes.is_empty()
            && !self
                .flow
                .liveness
                .live_after(&self.flow.graph, index)
                .meets(writes)
    }
}
