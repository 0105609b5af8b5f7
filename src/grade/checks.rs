//! Judges the rules of `[require]` and of a `[[check]]`.

use std::cell::OnceCell;
use std::sync::Arc;

use super::conduct::Conduct;
use super::spec::{Pattern, Rule};
use super::spec_file::HanoiLayout;
use crate::asm::Program;
use crate::diagnostic::{Diagnostic, Report, Severity};
use crate::hanoi::assignment::Layout;
use crate::hanoi::verify::{self, Failure, Transcript};
use crate::image::Image;
use crate::isa::{Address, decode};
use crate::lint::{find_mistakes, with_mistakes};
use crate::text::excerpt;

/// What was handed in: a program, or the system that `image` runs under.
pub struct Judge<'j> {
    pub image: &'j Arc<Image>,
    pub is_system: bool,
    /// The assembler's.
    pub warnings: &'j Report,
    /// The first failure with either layout, the horizontal and the vertical.
    pub hanoi: OnceCell<[Option<Failure>; 3]>,
}

impl Judge<'_> {
    fn source(&self) -> Option<&Program> {
        if self.is_system {
            self.image
                .setup
                .system
                .as_ref()
                .map(|system| &system.program)
        } else {
            self.image.program.as_ref()
        }
    }

    fn at(&self, address: Address, message: String) -> Diagnostic {
        Diagnostic {
            labels: self.image.label(address, "").into_iter().collect(),
            ..Diagnostic::error(message)
        }
    }

    pub fn breach(&self, rule: &Rule, conduct: &Conduct) -> Option<Diagnostic> {
        let routine = |name: &str| self.source()?.address_of(name);
        let unless = |holds: bool, message: String| (!holds).then(|| Diagnostic::error(message));
        let why_not = |name: &str, why: &'static str| {
            if routine(name).is_some() {
                why
            } else {
                "the program has no such label"
            }
        };
        match rule {
            Rule::MaxBytes(most) => {
                let size = self
                    .source()
                    .map_or(self.image.bytes.len(), |program| program.bytes.len());
                unless(
                    size <= *most,
                    format!("the program has {size} bytes, and max-bytes allows {most}"),
                )
            }
            Rule::Recursion(true) => unless(
                !conduct.recursions.is_empty(),
                "recursion is required, but no call re-entered a live routine".into(),
            ),
            Rule::Recursion(false) => {
                conduct
                    .recursions
                    .first_key_value()
                    .map(|(&routine, &site)| {
                        let name = self.image.name_at(routine).unwrap_or("a routine");
                        self.at(
                            site,
                            format!(
                                "recursion is not allowed, but `{name}` is called while it is live"
                            ),
                        )
                    })
            }
            Rule::Recursive(name) => unless(
                routine(name).is_some_and(|routine| conduct.recursions.contains_key(&routine)),
                format!(
                    "`{}` must be recursive, but {}",
                    excerpt(name),
                    why_not(name, "it never re-entered itself")
                ),
            ),
            Rule::Calls(name) => unless(
                routine(name).is_some_and(|routine| conduct.called.contains(&routine)),
                format!(
                    "`{}` must be called, but {}",
                    excerpt(name),
                    why_not(name, "it never was")
                ),
            ),
            Rule::Uses(pattern) => unless(
                executed(pattern, conduct).is_some(),
                format!("`{}` must be used, but it never ran", pattern.text),
            ),
            Rule::Forbids(pattern) => {
                let code = self
                    .source()
                    .or(self.image.model().map(|model| model.program));
                let written = code?.statements.iter().find(|it| {
                    it.instruction()
                        .is_some_and(|instruction| pattern.matches(instruction, it.mode))
                });
                let site = written
                    .map(|statement| statement.address())
                    .or(executed(pattern, conduct))?;
                Some(self.at(site, format!("`{}` is not allowed", pattern.text)))
            }
            Rule::Clean => conduct.finding.clone(),
            Rule::Lint => {
                let model = self
                    .image
                    .model()
                    .filter(|_| !self.is_system && self.image.program.is_some());
                let mistakes =
                    model.map(|it| find_mistakes(it.program, it.flow, self.image.setup.map(), &[]));
                let all = with_mistakes(self.warnings.clone(), mistakes.unwrap_or_default());
                all.shown
                    .into_iter()
                    .find(|it| it.severity != Severity::Hint)
            }
            Rule::Hanoi(layout) => self.hanoi.get_or_init(|| verify_layouts(self.image))
                [*layout as usize]
                .as_ref()
                .map(|failure| {
                    let message = format!(
                        "`pep9 hanoi verify` fails for the input {}",
                        failure.answers.typed().join(" ")
                    );
                    Diagnostic::error(message).note(failure.reason.to_string())
                }),
        }
    }
}

fn executed(pattern: &Pattern, conduct: &Conduct) -> Option<Address> {
    conduct
        .executed
        .iter()
        .find(|&(&opcode, _)| pattern.matches(decode(opcode).instruction, decode(opcode).mode))
        .map(|(_, &site)| site)
}

/// One run of each case serves all three layouts.
fn verify_layouts(image: &Image) -> [Option<Failure>; 3] {
    let mut failures = [None, None, None];
    for answers in verify::cases() {
        let transcript = Transcript::of(image, answers);
        for (failure, layout) in failures
            .iter_mut()
            .zip([None, Some(Layout::Horizontal), Some(Layout::Vertical)])
            .filter(|(it, _)| it.is_none())
        {
            *failure = transcript
                .as_ref()
                .map_err(Failure::clone)
                .and_then(|it| it.compare(layout, false))
                .err();
        }
        if failures[HanoiLayout::Either as usize].is_some() {
            break;
        }
    }
    failures
}
