//! The commands that only print what is built in: examples, lessons, completions and the manual page.

use clap::CommandFactory;
use clap_mangen::Man;

use super::{Cli, Exit, Failure, Outcome, console};
use crate::check::Kind;
use crate::examples;
use crate::isa::{Instruction, Mnemonics};
use crate::text::{excerpt, nearest, suggestion};

/// List the built-in programs, or print one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pep9 example hello > hello.pep")]
pub struct ExampleArgs {
    /// The program to print
    #[arg(value_parser = examples::ALL.map(|example| example.name))]
    name: Option<String>,
}

pub fn example(args: &ExampleArgs) -> Outcome {
    match examples::ALL.iter().find(|example| args.name.as_deref() == Some(example.name)) {
        Some(example) => print(example.text),
        None => print(&examples::ALL.map(|example| format!("{:7}{}\n", example.name, example.summary)).concat()),
    }
}

/// Explain a kind of mistake, or an instruction
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  pep9 explain out-of-bounds\n  pep9 explain CPBA")]
pub struct ExplainArgs {
    /// A kind that --check names, or a mnemonic; without it, the kinds are listed
    kind: Option<String>,
}

pub fn explain(args: &ExplainArgs) -> Outcome {
    let Some(topic) = &args.kind else {
        let line =
            |(kind, name): (Kind, &str)| format!("{name:28}{}\n", kind.lesson().lines().next().unwrap_or_default());
        return print(&Kind::ALL.map(line).concat());
    };
    let mnemonics = Mnemonics::default();
    match (topic.parse::<Kind>(), mnemonics.find(topic)) {
        (Ok(kind), _) => {
            let lines = kind.lesson().lines().filter(|line| !line.starts_with("```"));
            print(&format!("{topic}: {}\n", lines.collect::<Vec<_>>().join("\n")))
        }
        (_, Some(instruction)) => print(&describe(instruction)),
        (Err(error), None) => {
            let near = nearest(topic, Kind::ALL.map(|(_, name)| name).into_iter().chain(mnemonics.names()));
            let hint = suggestion(near);
            Err(Failure::usage(format!("`{}` is {error}{hint}", excerpt(topic))))
        }
    }
}

fn describe(instruction: &Instruction) -> String {
    let Instruction { mnemonic, opcode, modes, flags, summary, .. } = instruction;
    let modes = if instruction.is_unary() { "none: it takes no operand".into() } else { modes.to_string() };
    let flags = if flags.is_empty() { "none" } else { flags };
    format!("{mnemonic}: {summary}\nopcode: {opcode:02X}\nmodes:  {modes}\nflags:  {flags}\n")
}

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pep9 completions bash > ~/.local/share/bash-completion/completions/pep9")]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

pub fn completions(args: &CompletionsArgs) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "pep9", &mut script);
    print(&String::from_utf8_lossy(&script))
}

/// One page, with a section for each command.
pub fn man() -> Outcome {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let render = || {
        let mut page = Vec::new();
        Man::new(root.clone()).render(&mut page)?;
        let mut page = String::from_utf8_lossy(&page).into_owned();
        let commands =
            root.get_subcommands().flat_map(|command| [command].into_iter().chain(command.get_subcommands()));
        for command in commands {
            let (man, mut section) = (Man::new(command.clone()), Vec::new());
            man.render_synopsis_section(&mut section)?;
            man.render_description_section(&mut section)?;
            man.render_options_section(&mut section)?;
            let title = command.get_bin_name().unwrap_or_default().to_uppercase();
            page += &format!(".SH \"{title}\"\n{}", String::from_utf8_lossy(&section).replace("\n.SH ", "\n.SS "));
        }
        std::io::Result::Ok(page)
    };
    print(&render().map_err(Failure::stdout)?)
}

fn print(text: &str) -> Outcome {
    console::write(text.as_bytes()).map(|()| Exit::Success)
}
