//! The command line: arguments, files, terminals and exit codes. Each command has a file.

mod asm;
mod check;
mod class;
mod debug;
mod disasm;
mod exit;
mod feed;
mod files;
mod fmt;
mod gradescope;
mod hanoi;
mod interrupt;
mod manual;
mod marking;
mod micro;
mod options;
mod output;
mod report;
mod run;
mod serve;
mod sink;
mod term;
mod terminal;
mod test;
mod watch;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use exit::{Exit, Failure, Outcome};

use crate::text::visible;

const EXAMPLES: &str = "\
Examples:
  pep9 example hello > hello.pep   write a first program
  pep9 run hello.pep               assemble it and run it
  pep9 check hello.pep             find its mistakes without running it
  pep9 debug --tui hello.pep       step through it, forward and back
  pep9 hanoi                       run the Towers of Hanoi

Exit codes: 0 success, 1 rejected or failed, 2 bad usage or file, 3 fault, 4 step limit, \
130 interrupted.";

/// Assemble, run, debug and grade programs for the Pep/9 computer
#[derive(Parser)]
#[command(name = "pep9", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Check(check::Args),
    Debug(debug::Args),
    Asm(asm::Args),
    Test(test::Args),
    Grade(class::Args),
    Gradescope(gradescope::Args),
    Hanoi(hanoi::Args),
    Example(manual::ExampleArgs),
    Explain(manual::ExplainArgs),
    Fmt(fmt::Args),
    Disasm(disasm::Args),
    /// Act as Pep9Term, for existing grading scripts
    #[command(disable_help_flag = true)]
    Term {
        /// `asm`, `run`, `cpuasm` or `cpurun`, with Pep9Term's options; see `pep9 term --help`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Serve an editor as a language server, on standard input and output
    Lsp(serve::Args),
    /// Serve an editor as a debug adapter, on standard input and output
    Dap(serve::Args),
    Completions(manual::CompletionsArgs),
    /// Print the manual page, in roff
    Man,
}

/// Runs the `pep9` command with this process's arguments.
pub fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    if is_named_pep9term(&arguments) {
        return term::main(&arguments[1..]);
    }

    let outcome = match Cli::try_parse_from(&arguments).map(|cli| cli.command) {
        Ok(Command::Run(args)) => run::main(&args),
        Ok(Command::Check(args)) => check::main(&args),
        Ok(Command::Debug(args)) => debug::main(&args),
        Ok(Command::Asm(args)) => asm::main(&args),
        Ok(Command::Test(args)) => test::main(&args),
        Ok(Command::Grade(args)) => class::main(&args),
        Ok(Command::Gradescope(args)) => gradescope::main(&args),
        Ok(Command::Hanoi(args)) => hanoi::main(args),
        Ok(Command::Example(args)) => manual::example(&args),
        Ok(Command::Explain(args)) => manual::explain(&args),
        Ok(Command::Fmt(args)) => fmt::main(&args),
        Ok(Command::Disasm(args)) => disasm::main(&args),
        Ok(Command::Term { arguments }) => return term::main(&arguments),
        Ok(Command::Completions(args)) => manual::completions(&args),
        Ok(Command::Lsp(_)) => serve::language(),
        Ok(Command::Dap(_)) => serve::debugging(),
        Ok(Command::Man) => manual::man(),
        Err(error) => show_usage(&error, &arguments),
    };
    outcome.unwrap_or_else(Failure::report).into()
}

/// A copy or a link under this name stands in for Pep9Term in existing scripts.
fn is_named_pep9term(arguments: &[OsString]) -> bool {
    let name = arguments
        .first()
        .and_then(|program| Path::new(program).file_stem());
    name.is_some_and(|name| name.eq_ignore_ascii_case("pep9term"))
}

/// Help, the version, or a complaint about the arguments.
fn show_usage(error: &clap::Error, arguments: &[OsString]) -> Outcome {
    let is_complaint = error.use_stderr();
    if !is_complaint {
        error.print().map_err(Failure::stdout)?;
        return Ok(Exit::Success);
    }

    // clap quotes a bad argument as it is, and a control character would act on the terminal.
    let has_control = |word: &OsString| word.to_string_lossy().contains(char::is_control);
    if arguments.iter().any(has_control) {
        terminal::tell(visible(error.render().to_string().trim_end()));
    } else {
        _ = error.print();
    }
    Ok(Exit::Usage)
}
