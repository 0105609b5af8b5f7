//! Judges the rules of `[require]` and of a `[[check]]`.

use std::cell::OnceCell;
use std::sync::Arc;

use super::conduct::Conduct;
use super::hanoi::{self, HanoiRule};
use super::privacy::Privacy;
use super::spec::{Pattern, Rule};
use crate::asm::Program;
use crate::diagnostic::{Diagnostic, Report, Severity};
use crate::hanoi::verify::{Failure, Reason};
use crate::image::Image;
use crate::isa::{Address, decode};
use crate::lint::{find_mistakes, with_mistakes};
use crate::text::excerpt;

/// What was handed in: a program, or the system that `image` runs under.
pub struct Judge<'j> {
    image: &'j Arc<Image>,
    is_system: bool,
    /// The assembler's.
    warnings: &'j Report,
    /// All that will be asked about, since they are judged together.
    hanoi_rules: Vec<HanoiRule>,
    hanoi_failures: OnceCell<Vec<Option<Failure>>>,
}

impl<'j> Judge<'j> {
    pub fn new(
        image: &'j Arc<Image>,
        is_system: bool,
        warnings: &'j Report,
        hanoi_rules: Vec<HanoiRule>,
    ) -> Self {
        Self {
            image,
            is_system,
            warnings,
            hanoi_rules,
            hanoi_failures: OnceCell::new(),
        }
    }

    /// How `rule` is broken, if it is.
    pub fn breach(&self, rule: &Rule, conduct: &Conduct) -> Option<Diagnostic> {
        match rule {
            Rule::MaxBytes(most) => self.excess_size(*most),
            Rule::Recursion(true) if conduct.recursions.is_empty() => Some(Diagnostic::error(
                "recursion is required, but no call re-entered a live routine",
            )),
            Rule::Recursion(true) => None,
            Rule::Recursion(false) => self.forbidden_recursion(conduct),
            Rule::Recursive(name) => {
                let recursed = |routine| conduct.recursions.contains_key(&routine);
                let why = self.why_not(name, recursed, "it never re-entered itself")?;
                let message = format!("`{}` must be recursive, but {why}", excerpt(name));
                Some(Diagnostic::error(message))
            }
            Rule::Calls(name) => {
                let was_called = |routine| conduct.called.contains(&routine);
                let why = self.why_not(name, was_called, "it never was")?;
                let message = format!("`{}` must be called, but {why}", excerpt(name));
                Some(Diagnostic::error(message))
            }

            Rule::Uses(pattern) if executed(pattern, conduct).is_some() => None,
            Rule::Uses(pattern) => {
                let message = format!("`{}` must be used, but it never ran", pattern.text);
                Some(Diagnostic::error(message))
            }
            Rule::Forbids(pattern) => self.forbidden_instruction(pattern, conduct),
            Rule::Clean => conduct.finding.clone(),
            Rule::Lint => self.first_warning(),
            Rule::Hanoi(rule) => self.hanoi_breach(rule),
        }
    }

    /// The student's, unless it is object code.
    fn source(&self) -> Option<&Program> {
        if self.is_system {
            Some(&self.image.setup.system.as_ref()?.program)
        } else {
            self.image.program.as_ref()
        }
    }

    fn at(&self, address: Address, message: String) -> Diagnostic {
        let mut error = Diagnostic::error(message);
        error.labels.extend(self.image.label(address, ""));
        error
    }

    /// Nothing, if `holds` for the routine of that name.
    fn why_not(
        &self,
        name: &str,
        holds: impl Fn(Address) -> bool,
        otherwise: &'static str,
    ) -> Option<&'static str> {
        match self.source().and_then(|program| program.address_of(name)) {
            Some(routine) if holds(routine) => None,
            Some(_) => Some(otherwise),
            None => Some("the program has no such label"),
        }
    }

    fn excess_size(&self, most: usize) -> Option<Diagnostic> {
        let size = self
            .source()
            .map_or(self.image.bytes.len(), |it| it.bytes.len());
        if size <= most {
            return None;
        }
        let message = format!("the program has {size} bytes, and max-bytes allows {most}");
        Some(Diagnostic::error(message))
    }

    fn forbidden_recursion(&self, conduct: &Conduct) -> Option<Diagnostic> {
        let (&routine, &site) = conduct.recursions.first_key_value()?;
        let name = self.image.name_at(routine).unwrap_or("a routine");
        let message = format!("recursion is not allowed, but `{name}` is called while it is live");
        Some(self.at(site, message))
    }

    /// It may be written in the source, or hidden in data that runs.
    fn forbidden_instruction(&self, pattern: &Pattern, conduct: &Conduct) -> Option<Diagnostic> {
        let code = self.source().or(self.image.model().map(|it| it.program))?;
        let written = code.statements.iter().find(|statement| {
            let instruction = statement.instruction();
            instruction.is_some_and(|it| pattern.matches(it, statement.mode))
        });

        let site = written
            .map(|it| it.address())
            .or(executed(pattern, conduct))?;
        Some(self.at(site, format!("`{}` is not allowed", pattern.text)))
    }

    fn first_warning(&self) -> Option<Diagnostic> {
        if self.source().is_none() {
            let message = "this is object code, so there is no source for `pep9 check` to check";
            return Some(Diagnostic::error(message));
        }

        let mut mistakes = Vec::new();
        if let Some(model) = self.image.model().filter(|_| !self.is_system) {
            let program = without_allowances(model.program);
            mistakes = find_mistakes(&program, model.flow, self.image.setup.map(), &[]);
        }
        let all = with_mistakes(self.warnings.clone(), mistakes);
        all.shown
            .into_iter()
            .find(|it| it.severity != Severity::Hint)
    }

    /// The input on which `rule` is broken, if it tries inputs of its own.
    pub fn failed_input(&self, rule: &Rule) -> Option<String> {
        let failure = self.hanoi_failure(&rule.as_hanoi()?)?;
        Some(failure.answers.typed().join("\n") + "\n")
    }

    fn hanoi_failure(&self, rule: &HanoiRule) -> Option<&Failure> {
        let judge_all = || hanoi::first_failures(self.image, &self.hanoi_rules);
        let index = self.hanoi_rules.iter().position(|it| it == rule)?;
        self.hanoi_failures.get_or_init(judge_all)[index].as_ref()
    }

    fn hanoi_breach(&self, rule: &HanoiRule) -> Option<Diagnostic> {
        let failure = self.hanoi_failure(rule)?;
        let privacy = Privacy {
            image: self.image,
            is_system: self.is_system,
        };
        let reason = match &failure.reason {
            Reason::Crashed(crash) => privacy.withhold((**crash).clone()).to_string(),
            other => other.to_string(),
        };
        let input = failure.answers.typed().join(" ");
        let message = format!("it differs from the reference for the input {input}");
        Some(Diagnostic::error(message).note(reason))
    }
}

/// A student's `;allow` may quieten their own editor, but earns no points.
fn without_allowances(program: &Program) -> Program {
    let mut stripped = program.clone();
    for statement in &mut stripped.statements {
        let allows = |span| program.source.slice(span).to_lowercase().contains("allow");
        statement.comment = statement.comment.filter(|&span| !allows(span));
    }
    stripped
}

fn executed(pattern: &Pattern, conduct: &Conduct) -> Option<Address> {
    conduct.executed.iter().find_map(|(&opcode, &site)| {
        let decoded = decode(opcode);
        pattern
            .matches(decoded.instruction, decoded.mode)
            .then_some(site)
    })
}
