//! `pep9 debug`: two faces on one model.

mod prompt;
mod supply;
mod tui;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use supply::Supply;

use super::options::{InputFlags, MachineFlags};
use super::{Exit, Failure, Outcome, files};
use crate::debug::{Options, Session};
use crate::diagnostic::Report;
use crate::image::Image;
use crate::text::{NotText, decode_file};

/// A face looks for Ctrl-C, and shows output, after this many steps.
const SLICE: u64 = 1 << 19;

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
    #[arg(
        short = 'e',
        long = "execute",
        value_name = "COMMAND",
        allow_hyphen_values = true
    )]
    commands: Vec<String>,
    /// Run the commands in this file, one to a line, and exit
    #[arg(short = 'x', long, value_name = "SCRIPT")]
    script: Option<PathBuf>,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn main(args: &Args) -> Outcome {
    let is_at_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    if args.tui && !is_at_terminal {
        return Err(Failure::usage("--tui needs a terminal"));
    }
    let image = Arc::new(
        args.machine
            .load(&args.file)?
            .with_disassembly(&files::name_of(&args.file)),
    );
    let script = args.script.as_deref().map(read_script).transpose()?;
    let supply = Supply::open(&args.input)?;
    let mut options = Options {
        max_steps: args.input.max_steps,
        retypes_input: is_at_terminal && supply.is_typed(),
        ..Options::default()
    };
    options.input.echo = args.input.echo_input || args.tui && supply.is_typed();
    let session = Session::new(image, options);
    if args.tui {
        tui::run(session, args, supply)
    } else if script.is_some() || !args.commands.is_empty() {
        let lines = script.iter().flat_map(|script| script.split(['\n', '\r']));
        prompt::run_script(
            session,
            args,
            supply,
            lines.chain(args.commands.iter().map(String::as_str)),
        )
    } else {
        prompt::converse(session, args, supply, is_at_terminal)
    }
}

fn read_script(path: &std::path::Path) -> Outcome<String> {
    let bytes = files::read(path)?;
    let refuse = |kind: NotText| {
        Err(
            Failure::usage(format!("cannot read {}: {kind}", path.display()))
                .help(NotText::HELP.into()),
        )
    };
    NotText::of_data(&bytes).map_or_else(|| Ok(decode_file(&bytes).0), refuse)
}

impl Args {
    /// Starts over with the files as they are now. Gives what to say if they have changed.
    fn restart(&self, session: &mut Session) -> Result<Option<String>, Report> {
        let is_on_disk = self
            .machine
            .assembly
            .os
            .iter()
            .chain([&self.file])
            .all(|path| !files::is_standard(path) && path.is_file());
        let load = || {
            Outcome::Ok(
                self.machine
                    .setup()?
                    .load(&files::read_source(&self.file)?)?
                    .0
                    .with_disassembly(&files::name_of(&self.file)),
            )
        };
        let image = is_on_disk.then(load).transpose().map_err(|failure| {
            let kept = Failure::new(
                Exit::Usage,
                crate::diagnostic::Diagnostic::error(
                    "nothing was restarted: mend the file, and try again",
                ),
            );
            Report {
                shown: [failure.report.shown, kept.report.shown].concat(),
                omitted: 0,
            }
        })?;
        let texts = |image: &Image| {
            image
                .programs()
                .map(|program| program.source.text().to_owned())
                .collect::<Vec<_>>()
        };
        Ok(
            match image.filter(|image| texts(image) != texts(session.image())) {
                Some(image) => {
                    session.reload(Arc::new(image));
                    Some(crate::text::visible(&format!(
                        "Reloaded {}, which has changed.",
                        self.file.display()
                    )))
                }
                None => {
                    session.restart();
                    None
                }
            },
        )
    }
}
