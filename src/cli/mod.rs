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

const EXAMPLES: &str = "\
Examples:
  pep9 example hello > hello.pep   write a first program
  pep9 run hello.pep               assemble it and run it
  pep9 check hello.pep             find its mistakes without running it
  pep9 debug --tui hello.pep       step through it, forward and back
  pep9 hanoi                       run the Towers of Hanoi

Exit codes: 0 success, 1 rejected or failed, 2 bad usage or file, 3 fault, 4 step limit, 130 interrupted.";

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
        /// `asm` or `run`, with Pep9Term's options; see `pep9 term --help`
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
    let name = arguments
        .first()
        .and_then(|program| Path::new(program).file_stem());
    if name.is_some_and(|name| name.eq_ignore_ascii_case("pep9term")) {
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

/// Help, the version, or a complaint about the arguments.
fn show_usage(error: &clap::Error, arguments: &[OsString]) -> Outcome {
    if error.use_stderr()
        && arguments
            .iter()
            .any(|word| word.to_string_lossy().contains(char::is_control))
    {
        terminal::tell(crate::text::visible(error.render().to_string().trim_end()));
        return Ok(Exit::Usage);
    }
    match error.print() {
        _ if error.use_stderr() => Ok(Exit::Usage),
        printed => printed.map(|()| Exit::Success).map_err(Failure::stdout),
    }
}
