//! `pep9 hanoi`

mod picture;
mod play;
mod verify;

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::run::{self, RunOptions};
use super::{Exit, Failure, Outcome};
use crate::diagnostic::Source;
use crate::examples::HANOI;
use crate::hanoi::assignment::{Answers, Layout};
use crate::hanoi::{Puzzle, Rod};
use crate::image::{Image, Setup};

/// `--moves` may print millions of lines, so they are written in large pieces.
const OUTPUT_BUFFER: usize = 1 << 16;

/// Run, solve, play or verify the Towers of Hanoi
///
/// Without a command, runs the built-in hanoi.pep on the emulator.
#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    after_help = "Examples:
  echo 3 1 3 y 4 | pep9 hanoi --echo-input
  pep9 hanoi solve --discs 64 --after 1000000000000
  pep9 hanoi play
  pep9 hanoi verify mine.pep"
)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// How to draw the rods [default: vertical]
    #[arg(long, value_parser = layout_parser())]
    layout: Option<Layout>,
    #[command(flatten)]
    run: RunOptions,
}

#[derive(clap::Subcommand)]
enum Command {
    Solve(SolveArgs),
    /// Play the puzzle yourself
    Play,
    Verify(verify::Args),
}

/// Print natively what hanoi.pep prints after its questions
#[derive(clap::Args)]
struct SolveArgs {
    /// How many discs, up to 64
    #[arg(long, value_name = "N", value_parser = discs_parser())]
    discs: u32,
    /// The source rod
    #[arg(long, value_name = "ROD", default_value = "1", value_parser = rod_parser())]
    from: Rod,
    /// The destination rod
    #[arg(long, value_name = "ROD", default_value = "3", value_parser = rod_parser())]
    to: Rod,
    /// Print every move
    #[arg(long)]
    moves: bool,
    /// Draw the rods after move K
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    after: Option<i128>,
    /// How to draw the rods
    #[arg(long, default_value = "vertical", value_parser = layout_parser())]
    layout: Layout,
}

fn discs_parser() -> impl TypedValueParser<Value = u32> {
    clap::value_parser!(u32).range(..=i64::from(Puzzle::MOST_DISCS))
}

fn layout_parser() -> impl TypedValueParser<Value = Layout> {
    PossibleValuesParser::new(["vertical", "horizontal"]).map(|name| {
        if name == "vertical" {
            Layout::Vertical
        } else {
            Layout::Horizontal
        }
    })
}

fn rod_parser() -> impl TypedValueParser<Value = Rod> {
    PossibleValuesParser::new(["1", "2", "3"]).map(|digit| match digit.as_str() {
        "1" => Rod::ALL[0],
        "2" => Rod::ALL[1],
        _ => Rod::ALL[2],
    })
}

pub fn main(args: Args) -> Outcome {
    match args.command {
        None => {
            let image = embedded(args.run.machine.setup()?, args.layout)?;
            run::run(&Arc::new(image), None, &args.run)
        }
        Some(Command::Solve(args)) => solve(&args),
        Some(Command::Play) => play::main(),
        Some(Command::Verify(args)) => verify::main(&args),
    }
}

/// The built-in hanoi.pep, in which an `.EQUATE` chooses the layout.
fn embedded(mut setup: Setup, layout: Option<Layout>) -> Outcome<Image> {
    if let Some(layout) = layout {
        let define = format!("vertical={}", u8::from(layout == Layout::Vertical));
        setup.defines.push(define.parse().map_err(Failure::usage)?);
    }

    let (image, _warnings) = setup.assemble(&Source::new("hanoi.pep", HANOI.text))?;
    Ok(image)
}

fn solve(args: &SolveArgs) -> Outcome {
    if args.from == args.to {
        return Err(Failure::usage("--from and --to must be different rods"));
    }

    let answers = Answers {
        discs: args.discs,
        from: args.from,
        to: args.to,
        show_moves: args.moves,
        after: args.after.unwrap_or(0),
    };

    let mut stdout = BufWriter::with_capacity(OUTPUT_BUFFER, io::stdout().lock());
    answers
        .write_result(args.layout, &mut stdout)
        .and_then(|()| stdout.flush())
        .map_err(Failure::stdout)?;
    Ok(Exit::Success)
}
