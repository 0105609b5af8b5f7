//! `pep9 debug`: two faces on one model.

mod completion;
mod prompt;
mod supply;
mod tui;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use supply::Supply;

use super::options::{InputFlags, MachineFlags};
use super::{Failure, Outcome, files};
use crate::debug::{Options, Session};
use crate::diagnostic::{Diagnostic, Report};
use crate::image::Image;
use crate::text::{NotText, decode_file, visible};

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

    let image = args.machine.load(&args.file)?;
    let image = Arc::new(image.with_disassembly(&files::name_of(&args.file)));
    let script = args.script.as_deref().map(read_script).transpose()?;
    let supply = Supply::open(&args.input)?;

    let mut options = Options {
        max_steps: args.input.max_steps,
        retypes_input: is_at_terminal && supply.is_typed(),
        ..Options::default()
    };
    // On the full screen, a typed line shows in the output pane only if it is echoed.
    options.input.echo = args.input.echo_input || (args.tui && supply.is_typed());
    let session = Session::new(image, options);

    if args.tui {
        return tui::run(session, args, supply);
    }
    if script.is_none() && args.commands.is_empty() {
        return prompt::converse(session, args, supply, is_at_terminal);
    }

    let script_lines = script.iter().flat_map(|script| script.split(['\n', '\r']));
    let commands = script_lines.chain(args.commands.iter().map(String::as_str));
    prompt::run_script(session, args, supply, commands)
}

fn read_script(path: &Path) -> Outcome<String> {
    let bytes = files::read(path)?;
    if let Some(not_text) = NotText::of_data(&bytes) {
        let message = format!("cannot read {}: {not_text}", path.display());
        return Err(Failure::usage(message).help(NotText::HELP.into()));
    }

    let (text, _encoding) = decode_file(&bytes);
    Ok(text)
}

impl Args {
    /// Starts over with the files as they are now. Gives what to say if they have changed.
    fn restart(&self, session: &mut Session) -> Result<Option<String>, Report> {
        if !self.can_read_again() {
            session.restart();
            return Ok(None);
        }

        let image = self.read_again().map_err(|failure| {
            let mut shown = failure.report.shown;
            shown.push(Diagnostic::error(
                "nothing was restarted: mend the file, and try again",
            ));
            Report { shown, omitted: 0 }
        })?;
        if source_texts(&image).eq(source_texts(session.image())) {
            session.restart();
            return Ok(None);
        }

        session.reload(Arc::new(image));
        let news = format!("Reloaded {}, which has changed.", self.file.display());
        Ok(Some(visible(&news)))
    }

    /// A program or a system that came down a pipe is gone.
    fn can_read_again(&self) -> bool {
        let mut paths = self.machine.assembly.os.iter().chain([&self.file]);
        paths.all(|path| !files::is_standard(path) && path.is_file())
    }

    fn read_again(&self) -> Outcome<Image> {
        let setup = self.machine.setup()?;
        let (image, _warnings) = setup.load(&files::read_source(&self.file)?)?;
        Ok(image.with_disassembly(&files::name_of(&self.file)))
    }
}

fn source_texts(image: &Image) -> impl Iterator<Item = &str> {
    image.programs().map(|program| program.source.text())
}
