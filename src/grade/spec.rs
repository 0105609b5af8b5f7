//! A test specification, with all that it refers to gathered.

use std::sync::Arc;

use super::call::RoutineCall;
use super::expect::Expectation;
use super::hanoi::HanoiRule;
use super::matcher::{Matcher, Style};
use super::microcode::MicrocodeSpec;
use super::spec_file::{Requirements, SubmissionKind, Text, Visibility};
use crate::diagnostic::{Diagnostic, Source};
use crate::image::Setup;
use crate::isa::{Instruction, Mode};
use crate::text::Language;

pub struct Spec {
    pub(super) source: Arc<Source>,
    pub(super) program: Option<Text>,
    pub setup: Setup,
    pub(super) require: Requirements,
    pub cases: Vec<Case>,
    pub checks: Vec<Check>,
    pub manuals: Vec<Worth>,
    pub submission: Option<SubmissionKind>,
    /// With it, the cases and the checks hold only what they are worth.
    pub(super) microcode: Option<MicrocodeSpec>,
    /// Which of a student's files to take.
    pub file: Option<String>,
    /// The file that every student began from.
    pub starter: Option<Arc<Source>>,
    /// One that has parts has no cases or checks of its own.
    pub parts: Vec<Spec>,
    /// Its name, if it is a part of another.
    pub part: Option<String>,
    /// What seems wrong with it, though it can be used.
    pub warnings: Vec<Diagnostic>,
}

/// What a case, a check or a manual mark counts for.
pub struct Worth {
    pub name: String,
    pub points: f64,
    pub bonus: bool,
    pub visibility: Visibility,
}

pub struct Case {
    pub worth: Worth,
    /// One, unless the input is random.
    pub trials: Vec<Trial>,
    pub(super) style: Style,
    pub(super) ignores_prompts: bool,
    pub(super) max_steps: u64,
    /// What is set before the run, and what must hold after it.
    pub(super) scene: Vec<Expectation>,
    pub(super) expect: Vec<Expectation>,
    pub(super) call: Option<RoutineCall>,
    /// What runs under a submitted operating system.
    pub(super) program: Option<Arc<Source>>,
}

impl Case {
    pub(super) const DEFAULT_MAX_STEPS: u64 = 10_000_000;

    /// A case for microcode, which has no input and no output.
    pub(super) fn without_a_run(worth: Worth) -> Self {
        Self {
            worth,
            trials: Vec::new(),
            style: Style {
                matching: Default::default(),
                ignores_case: false,
            },
            ignores_prompts: false,
            max_steps: 0,
            scene: Vec::new(),
            expect: Vec::new(),
            call: None,
            program: None,
        }
    }

    /// The routine that it calls alone, if it does.
    pub fn routine(&self) -> Option<&str> {
        self.call.as_ref().map(|call| call.name.as_str())
    }

    /// Whether it only runs the submitted program on its input.
    pub fn is_plain_run(&self) -> bool {
        let is_set_up = self.call.is_some() || !self.scene.is_empty() || self.program.is_some();
        !is_set_up && !self.trials.is_empty()
    }

    pub(super) fn states_output(&self) -> bool {
        !self.trials[0].outputs.is_empty()
    }
}

pub struct Trial {
    pub input: Vec<u8>,
    /// Any one will do. With none, the output does not matter.
    pub(super) outputs: Vec<Matcher>,
    /// How much of its output the reference printed before its last read.
    pub(super) prompt_len: usize,
}

impl Trial {
    pub(super) fn accepts(&self, output: &str) -> bool {
        self.outputs.is_empty() || self.outputs.iter().any(|it| it.accepts(output))
    }
}

pub struct Check {
    pub worth: Worth,
    pub(super) rules: Vec<Rule>,
}

pub enum Rule {
    /// Whether some routine re-enters itself.
    Recursion(bool),
    Recursive(String),
    Calls(String),
    Uses(Pattern),
    Forbids(Pattern),
    MaxBytes(usize),
    Clean,
    Lint,
    Hanoi(HanoiRule),
}

impl Rule {
    /// Whether it is judged by what the cases' runs do, which slows them.
    pub fn needs_watching(&self) -> bool {
        !matches!(self, Self::MaxBytes(_) | Self::Lint | Self::Hanoi(_))
    }

    /// Whether it cannot be judged without those runs.
    pub fn needs_cases(&self) -> bool {
        self.needs_watching() && !matches!(self, Self::Forbids(_))
    }

    pub fn is_kept_by_doing_nothing(&self) -> bool {
        match self {
            Self::Recursion(is_wanted) => !is_wanted,
            Self::Forbids(_) | Self::MaxBytes(_) | Self::Clean | Self::Lint => true,
            Self::Recursive(_) | Self::Calls(_) | Self::Uses(_) | Self::Hanoi(_) => false,
        }
    }

    pub fn as_hanoi(&self) -> Option<HanoiRule> {
        match self {
            Self::Hanoi(rule) => Some(*rule),
            _ => None,
        }
    }
}

/// An instruction, a mode, or an instruction in a mode.
pub struct Pattern {
    pub text: String,
    pub instruction: Option<&'static Instruction>,
    pub mode: Option<Mode>,
}

impl Pattern {
    pub fn matches(&self, instruction: &Instruction, mode: Mode) -> bool {
        self.instruction.is_none_or(|wanted| wanted == instruction)
            && self
                .mode
                .is_none_or(|wanted| wanted == mode && !instruction.is_unary())
    }
}

impl Spec {
    /// The language that is asked for, or the usual one.
    pub fn language(&self) -> Language {
        match self.submission {
            Some(SubmissionKind::Object) => Language::Object,
            Some(SubmissionKind::Microcode) => Language::Microcode,
            _ => Language::Source,
        }
    }

    /// The bus that a specification for microcode asks for, if it does.
    pub fn bus(&self) -> Option<crate::micro::Bus> {
        self.microcode.as_ref()?.bus
    }

    /// The specification of each program: its parts, or else itself.
    pub fn programs(&self) -> &[Spec] {
        if self.parts.is_empty() {
            std::slice::from_ref(self)
        } else {
            &self.parts
        }
    }

    /// `text`, with the name of the part in front if this is one.
    pub fn in_part(&self, text: &str) -> String {
        match &self.part {
            Some(part) => format!("{part}: {text}"),
            None => text.into(),
        }
    }

    /// The cases, then the checks.
    pub fn worths(&self) -> impl Iterator<Item = &Worth> {
        self.cases
            .iter()
            .map(|case| &case.worth)
            .chain(self.checks.iter().map(|check| &check.worth))
    }

    /// Without bonuses and manual marks.
    pub fn max_score(&self) -> f64 {
        self.worths()
            .filter(|worth| !worth.bonus)
            .map(|worth| worth.points)
            .sum()
    }

    pub(super) fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.checks.iter().flat_map(|check| &check.rules)
    }
}

impl Requirements {
    pub(super) fn rules(&self) -> Vec<Rule> {
        let mut rules = Vec::new();
        rules.extend(self.max_bytes.map(Rule::MaxBytes));
        rules.extend(self.recursion.map(Rule::Recursion));
        rules.extend(self.calls.iter().cloned().map(Rule::Calls));
        if self.clean {
            rules.push(Rule::Clean);
        }
        rules
    }
}
