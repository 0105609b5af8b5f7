//! The public interface. It wraps the internals, because all of it is promised for good.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::asm::{self, object};
use crate::check::{Attention, Checker};
use crate::diagnostic::{self, Report, Source};
use crate::image::{Image, LoadError, Setup};
use crate::inspect::Value;
use crate::isa::Address;
use crate::run::{self, Limits, Progress, Run};

/// A run that prints more than this is stopped, so that a flood cannot fill the host's memory.
const MOST_OUTPUT: u64 = 64 << 20;

/// Assembles the text of a program.
///
/// ```
/// let program = pep9::assemble("DECO 42,i\nSTOP\n.END")?;
/// assert_eq!(program.object_code(), [0x38, 0x00, 0x2A, 0x00]);
///
/// let errors = pep9::assemble("STOP\nBR nowhere\n.END").unwrap_err();
/// let first = &errors.diagnostics()[0];
/// assert_eq!((first.code(), first.line(), first.column()), ("undefined-symbol", 2, 4));
/// # Ok::<(), pep9::AssemblyError>(())
/// ```
pub fn assemble(text: &str) -> Result<Program, AssemblyError> {
    let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
    let source = Source::new("program", text);

    match Setup::default().assemble(&source) {
        Ok((image, warnings)) => Ok(Program {
            image: Arc::new(image),
            warnings: public_diagnostics(warnings),
        }),
        Err(LoadError::Rejected(errors)) => Err(AssemblyError(public_diagnostics(errors))),
        Err(other) => {
            let error = diagnostic::Diagnostic::error(other.to_string());
            Err(AssemblyError(vec![Diagnostic(error)]))
        }
    }
}

fn public_diagnostics(report: Report) -> Vec<Diagnostic> {
    report.shown.into_iter().map(Diagnostic).collect()
}

/// An error or a warning. It prints with its source line, as the `pep9` command shows it.
#[derive(Clone, Debug)]
pub struct Diagnostic(diagnostic::Diagnostic);

impl Diagnostic {
    /// Its kind, such as `unknown-mnemonic`.
    pub fn code(&self) -> &str {
        self.0.code
    }

    /// What is wrong. The wording may change from one release to the next.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The line that it is about, counting from 1.
    pub fn line(&self) -> u32 {
        let (line, _) = self.0.position();
        line
    }

    /// The character on that line, counting from 1.
    pub fn column(&self) -> u32 {
        let (_, column) = self.0.position();
        column
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

/// Why a text is not a program.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n\n"))]
pub struct AssemblyError(Vec<Diagnostic>);

impl AssemblyError {
    /// The first 50 errors, in the order of the source. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

/// An assembled program.
#[derive(Clone, Debug)]
pub struct Program {
    image: Arc<Image>,
    warnings: Vec<Diagnostic>,
}

impl Program {
    /// The bytes that are loaded from address 0 upward.
    pub fn object_code(&self) -> &[u8] {
        &self.image.bytes
    }

    /// The text of a `.pepo` file.
    pub fn object_text(&self) -> String {
        object::write(&self.image.bytes)
    }

    /// The text of a `.pepl` file.
    pub fn listing(&self) -> String {
        self.image
            .program
            .as_ref()
            .map(asm::Program::listing)
            .unwrap_or_default()
    }

    /// What the assembler warned of.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Runs it on `input` for at most `max_steps` instructions. Input and output are Latin-1, and
    /// no CR is read.
    ///
    /// ```
    /// let twice = pep9::assemble("DECI 99,d\nLDWA 99,d\nASLA\nSTWA 99,d\nDECO 99,d\nSTOP\n.END")?;
    /// let outcome = twice.run(b"21", 1000);
    /// assert_eq!((outcome.ending, &outcome.output[..]), (pep9::Ending::Halted, &b"42"[..]));
    /// assert_eq!(twice.run(b"21", 3).ending, pep9::Ending::StepLimit);
    /// # Ok::<(), pep9::AssemblyError>(())
    /// ```
    pub fn run(&self, input: &[u8], max_steps: u64) -> Outcome {
        let mut run = self.begin(input, max_steps);
        let ending = public_ending(run.finish(crate::machine::Machine::run));
        Outcome {
            ending,
            output: run.take_output(),
            steps: run.machine.state.steps,
        }
    }

    /// A machine that has this program loaded and `input` waiting, to be stepped.
    ///
    /// ```
    /// let program = pep9::assemble("LDWA 7,i\nSTWA total,d\nSTOP\ntotal: .BLOCK 2 ;#2d\n.END")?;
    /// let mut machine = program.start(b"");
    /// machine.step();
    /// assert_eq!((machine.registers().a, machine.line()), (7, Some(2)));
    /// while machine.step().is_none() {}
    /// assert_eq!((machine.variable("total"), machine.byte(8)), (Some(7), 7));
    /// # Ok::<(), pep9::AssemblyError>(())
    /// ```
    pub fn start(&self, input: &[u8]) -> Machine {
        Machine {
            run: self.begin(input, u64::MAX),
            checker: Checker::new(&self.image, &[]),
            output: Vec::new(),
        }
    }

    fn begin(&self, input: &[u8], max_steps: u64) -> Run {
        let mut input = input.to_vec();
        input.retain(|&byte| byte != b'\r');

        let limits = Limits {
            steps: max_steps,
            output: MOST_OUTPUT,
            ..Limits::NONE
        };
        Run::on_input(self.image.machine(), &input, limits)
    }
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It executed STOP.
    Halted,
    /// The machine could not go on, for the reason given.
    Fault(String),
    /// It was still running after the last step that it was allowed.
    StepLimit,
    /// It printed more than 64 MiB.
    OutputLimit,
}

/// A whole run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// How it ended.
    pub ending: Ending,
    /// All that it printed.
    pub output: Vec<u8>,
    /// The instructions that it executed. A trap is one.
    pub steps: u64,
}

/// The registers and flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Registers {
    /// The accumulator.
    pub a: u16,
    /// The index register.
    pub x: u16,
    /// The stack pointer.
    pub sp: u16,
    /// The program counter.
    pub pc: u16,
    /// The flags, packed as `0000NZVC`.
    pub flags: u8,
}

/// A run that goes one instruction at a time.
pub struct Machine {
    run: Run,
    /// It follows the stack, which gives locals their places.
    checker: Checker,
    output: Vec<u8>,
}

impl fmt::Debug for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Machine")
            .field("registers", &self.registers())
            .finish_non_exhaustive()
    }
}

impl Machine {
    /// Executes one instruction. Gives the ending once the run has one, and then does no more.
    pub fn step(&mut self) -> Option<Ending> {
        // Past the limit on output, a budget of no steps gives that ending again.
        let budget = if self.run.printed > MOST_OUTPUT { 0 } else { 1 };
        let progress = self.run.advance(budget, |machine, budget| {
            let attention = Attention::default();
            self.checker.run(machine, budget, &attention, &mut |_| {
                ControlFlow::Continue(())
            })
        });
        self.output.extend(self.run.take_output());

        match progress {
            Progress::Ended(ending) => Some(public_ending(ending)),
            _ => None,
        }
    }

    /// The registers and flags as they are now.
    pub fn registers(&self) -> Registers {
        let cpu = &self.run.machine.state.cpu;
        Registers {
            a: cpu.a,
            x: cpu.x,
            sp: cpu.sp.0,
            pc: cpu.pc.0,
            flags: cpu.flags.bits(),
        }
    }

    /// A byte of memory. Looking at the input port consumes nothing.
    pub fn byte(&self, address: u16) -> u8 {
        self.run.machine.state.memory.byte(Address(address))
    }

    /// The word whose high byte is at `address`.
    pub fn word(&self, address: u16) -> u16 {
        self.run.machine.state.memory.word(Address(address))
    }

    /// A global or a live local, or a part of one, as the debugger names it: `total`, `list[2]`,
    /// `p->next`.
    pub fn variable(&self, name: &str) -> Option<i32> {
        let scope = self.checker.scope(&self.run.machine.state);
        let value = scope.evaluate(&name.parse().ok()?).ok()?;

        // The debugger also takes registers and sums, which are not promised here.
        if !matches!(value, Value::Variable(_)) {
            return None;
        }
        scope.as_number(&value).ok()
    }

    /// The source line of the next instruction, or of the one that ended the run.
    pub fn line(&self) -> Option<u32> {
        let state = &self.run.machine.state;
        let image = self.checker.scope(state).image;
        Some(image.locate(state.location())?.statement.line)
    }

    /// All that has been printed so far.
    pub fn output(&self) -> &[u8] {
        &self.output
    }
}

fn public_ending(ending: run::Ending) -> Ending {
    match ending {
        run::Ending::Halted => Ending::Halted,
        run::Ending::Fault(fault) => Ending::Fault(fault.to_string()),
        run::Ending::StepLimit => Ending::StepLimit,
        run::Ending::OutputLimit(_) => Ending::OutputLimit,
    }
}
