//! `pep9 debug`: two faces on one engine.

mod prompt;
mod supply;
mod tui;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use supply::Supply;

use super::options::{InputOptions, MachineOptions};
use super::{Failure, Outcome, files};
use crate::debug::{Debugger, Options};
use crate::text::decode_file;

/// Step through a program, forward and back
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pep9 debug prog.pep          a prompt; type `help`
  pep9 debug --tui prog.pep    full screen
  pep9 debug prog.pep -i in.txt -e 'break 20' -e continue -e 'print total'")]
pub struct Args {
    /// The source or object file
    file: PathBuf,
    /// Use the whole screen
    #[arg(long, conflicts_with_all = ["commands", "script"])]
    tui: bool,
    /// Run this command, after any script, and exit instead of prompting
    #[arg(short = 'e', long = "execute", value_name = "COMMAND", allow_hyphen_values = true)]
    commands: Vec<String>,
    /// Run the commands in this file, one to a line, and exit
    #[arg(short = 'x', long, value_name = "SCRIPT")]
    script: Option<PathBuf>,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    machine: MachineOptions,
}

pub fn main(args: &Args) -> Outcome {
    let is_at_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    if args.tui && !is_at_terminal {
        return Err(Failure::usage("--tui needs a terminal"));
    }
    let image = args.machine.load(&args.file)?.with_disassembly(&files::name_of(&args.file));
    let script = args.script.as_deref().map(files::read).transpose()?.map(|bytes| decode_file(&bytes).0);
    let supply = Supply::open(&args.input)?;
    let mut options = Options {
        max_steps: args.input.max_steps,
        retypes_input: is_at_terminal && supply.is_typed(),
        ..Options::default()
    };
    options.input.echo = args.input.echo_input || args.tui && supply.is_typed();
    let debugger = Debugger::new(&image, options);
    if args.tui {
        tui::run(debugger, supply)
    } else if script.is_some() || !args.commands.is_empty() {
        let lines = script.iter().flat_map(|script| script.split(['\n', '\r']));
        prompt::run_script(debugger, supply, lines.chain(args.commands.iter().map(String::as_str)))
    } else {
        prompt::converse(debugger, supply, is_at_terminal)
    }
}
