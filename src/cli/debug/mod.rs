//! `pep9 debug`: two faces on one model.

mod completion;
mod conversation;
mod microcode;
mod prompt;
mod supply;
mod tui;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use conversation::Lines;
use prompt::Prompt;
use supply::Supply;

use super::micro::{BusFlag, refuse_unfit};
use super::options::{InputFlags, MachineFlags};
use super::{Failure, Outcome, files};
use crate::debug::{Options, Session};
use crate::diagnostic::{Diagnostic, Report};
use crate::image::Image;
use crate::micro::Claim;
use crate::text::{Language, NotText, decode_file, visible};

/// A face looks for Ctrl-C, and shows output, after this many steps.
const SLICE: u64 = 1 << 19;

/// Step through a program, forward and back
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pep9 debug prog.pep          a prompt; type `help`
  pep9 debug --tui prog.pep    full screen
  pep9 debug prog.pep -i in.txt -e 'break 20' -e continue -e 'print total'")]
pub struct Args {
    /// The source, object or microcode file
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
    /// Start microcode from a state in which it is not this instruction
    #[arg(long, value_name = "INSTRUCTION", help_heading = "Microcode")]
    implements: Option<Claim>,
    #[command(flatten)]
    bus: BusFlag,
}

pub fn main(args: &Args) -> Outcome {
    let is_at_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    if args.tui && !is_at_terminal {
        return Err(Failure::usage("--tui needs a terminal"));
    }

    let source = files::read_source(&args.file)?;
    let for_programs = [
        &[("--tui", args.tui)][..],
        &args.input.given(),
        &args.machine.assembly.given(),
    ];
    let for_microcode = [
        ("--implements", args.implements.is_some()),
        ("--bus", args.bus.is_given()),
    ];
    refuse_unfit(&source, &for_programs.concat(), &for_microcode)?;
    if source.language() == Language::Microcode {
        return microcode::main(args, &source, is_at_terminal);
    }

    let image = args.machine.load_source(&source)?;
    let image = Arc::new(image.with_disassembly(&files::name_of(&args.file)));
    let script = args.read_script()?;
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

    let lines = Lines::new(is_at_terminal && script.is_none())?;
    let mut face = Prompt::new(session, args, supply, lines);
    match script {
        Some(commands) => conversation::run_script(&mut face, &commands),
        None => conversation::converse(&mut face),
    }
}

fn read_script_file(path: &Path) -> Outcome<String> {
    let bytes = files::read(path)?;
    if let Some(not_text) = NotText::of_data(&bytes) {
        let message = format!("cannot read {}: {not_text}", path.display());
        return Err(Failure::usage(message).help(NotText::HELP.into()));
    }

    let (text, _encoding) = decode_file(&bytes);
    Ok(text)
}

impl Args {
    /// The commands of `-x` and then those of `-e`, if either is given.
    fn read_script(&self) -> Outcome<Option<Vec<String>>> {
        let mut commands = Vec::new();
        match &self.script {
            Some(path) => commands.extend(
                read_script_file(path)?
                    .split(['\n', '\r'])
                    .map(String::from),
            ),
            None if self.commands.is_empty() => return Ok(None),
            None => {}
        }
        commands.extend(self.commands.iter().cloned());
        Ok(Some(commands))
    }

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
