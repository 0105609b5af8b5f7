//! The commands that only print what is built in: examples, lessons, completions and the manual page.

use clap::CommandFactory;
use clap_mangen::Man;

use super::{Cli, Exit, Failure, Outcome, terminal};
use crate::examples;
use crate::ide::help;
use crate::lint::Kind;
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
    match examples::ALL
        .iter()
        .find(|example| args.name.as_deref() == Some(example.name))
    {
        Some(example) => print(example.text),
        None => print(
            &examples::ALL
                .map(|example| format!("{:11}{}\n", example.name, example.summary))
                .concat(),
        ),
    }
}

/// Explain a kind of mistake, an instruction, a mode, a dot command or a trace tag
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pep9 explain out-of-bounds\n  pep9 explain CPBA\n  pep9 explain D1\n  \
        pep9 explain sfx\n  pep9 explain .BLOCK\n  pep9 explain '#2d6a'"
)]
pub struct ExplainArgs {
    /// What to explain; without it, the kinds of mistake are listed
    #[arg(value_name = "TOPIC")]
    kind: Option<String>,
}

pub fn explain(args: &ExplainArgs) -> Outcome {
    let Some(topic) = &args.kind else {
        let line = |(kind, name): (Kind, &str)| {
            format!(
                "{name:28}{}\n",
                kind.lesson().lines().next().unwrap_or_default()
            )
        };
        return print(&Kind::ALL.map(line).concat());
    };
    let unknown = || {
        let hint = suggestion(nearest(topic, help::topics()));
        Failure::usage(format!(
            "`{}` is not a kind of mistake, mnemonic, opcode, mode, dot command or trace tag{hint}",
            excerpt(topic)
        ))
    };
    print(&help::explain(topic).ok_or_else(unknown)?)
}

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  pep9 completions bash > ~/.local/share/bash-completion/completions/pep9"
)]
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
        let commands = root
            .get_subcommands()
            .flat_map(|command| [command].into_iter().chain(command.get_subcommands()));
        for command in commands {
            let (man, mut section) = (Man::new(command.clone()), Vec::new());
            man.render_synopsis_section(&mut section)?;
            man.render_description_section(&mut section)?;
            man.render_options_section(&mut section)?;
            let title = command.get_bin_name().unwrap_or_default().to_uppercase();
            page += &format!(
                ".SH \"{title}\"\n{}",
                String::from_utf8_lossy(&section).replace("\n.SH ", "\n.SS ")
            );
        }
        std::io::Result::Ok(page)
    };
    print(&render().map_err(Failure::stdout)?)
}

fn print(text: &str) -> Outcome {
    terminal::write(text.as_bytes()).map(|()| Exit::Success)
}
