//! Decides which mistakes are worth telling, so that one mistake gives one finding.

use std::collections::HashSet;

use super::{Finding, Mistake};
use crate::asm::Literal;
use crate::image::{Image, Model};
use crate::isa::{Address, Mode, Operation};
use crate::lint::Kind;

#[derive(Clone)]
pub struct Reports {
    allowed: Vec<Kind>,
    pub heeds_comments: bool,
    told: HashSet<Subject>,
    /// Once control or the stack has gone astray, all that follows is noise.
    is_derailed: bool,
}

/// What has been told of, and so is not told of again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Statement(Address, Kind),
    /// A symbol that was misused, by the line that defines it.
    Symbol {
        line: u32,
    },
    /// An address that was counted by hand.
    Number(Address),
    /// A SUBSP whose cells a routine and its caller do not agree on.
    Arguments(Address),
}

impl Reports {
    pub fn new(allowed: &[Kind]) -> Self {
        Self {
            allowed: allowed.into(),
            heeds_comments: false,
            told: HashSet::new(),
            is_derailed: false,
        }
    }

    /// The finding for a mistake that the instruction at `pc` showed, if it is news.
    #[cold]
    pub fn admit(&mut self, image: &Image, pc: Address, mistake: Mistake) -> Option<Finding> {
        let kind = mistake.kind();
        if self.is_derailed || self.allowed.contains(&kind) {
            return None;
        }

        if self.follows_from_wrong_offsets(image, mistake) {
            return None;
        }

        let at = mistake.blamed().unwrap_or(pc);
        if self.heeds_comments && kind.is_allowed_by(comment_at(image, at)) {
            return None;
        }

        let statement = image.locate(at).map_or(at, |line| line.statement.address());
        let is_new_statement = self.told.insert(Subject::Statement(statement, kind));
        let is_new_symbol = match variable_used_at(image, at) {
            Some(symbol) => self.told.insert(symbol),
            None => true,
        };

        // The last finding of a run is always told, since it explains how the run ends.
        self.is_derailed = mistake.derails();
        let is_news = is_new_statement && is_new_symbol;
        (is_news || self.is_derailed).then_some(Finding { at, mistake })
    }

    /// A routine that reads its argument from the wrong cell also leaves its result in a wrong one.
    fn follows_from_wrong_offsets(&mut self, image: &Image, mistake: Mistake) -> bool {
        match mistake {
            Mistake::UnsetByCaller { pushed_by, .. } => {
                self.told.extend(pushed_by.map(Subject::Arguments));
                false
            }
            Mistake::ReadsReturnAddress { call, .. } => {
                self.told
                    .extend(push_for(image, call).map(Subject::Arguments));
                false
            }
            Mistake::UnsetOnStack { pushed_by } => {
                pushed_by.is_some_and(|push| self.told.contains(&Subject::Arguments(push)))
            }
            _ => false,
        }
    }
}

/// The last SUBSP before a CALL.
fn push_for(image: &Image, call: Address) -> Option<Address> {
    let (Model { program, flow }, call) = image.model_at(call)?;
    let push = flow.depths.pushes_at(call).next()?.site;

    Some(program.statements[push].address())
}

fn comment_at(image: &Image, at: Address) -> &str {
    let line = image.locate(at);
    let comment = line.and_then(|line| Some(line.program.source.slice(line.statement.comment?)));
    comment.unwrap_or_default()
}

fn variable_used_at(image: &Image, at: Address) -> Option<Subject> {
    let line = image.locate(at)?;
    if line.statement.operation().is_some_and(Operation::jumps) {
        return None;
    }

    let is_hex = matches!(line.statement.operand, Some((Literal::Hex(_), _)));
    let target = line.statement.target();
    if is_hex && line.statement.mode == Mode::Direct && image.locate(target).is_some() {
        return Some(Subject::Number(target));
    }

    let definition = line.program.definition_of(line.statement)?;
    Some(Subject::Symbol {
        line: definition.line,
    })
}
