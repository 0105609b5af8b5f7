//! The commands that only print what is built in: examples, lessons, completions and the manual
//! page.

use std::io;

use clap::CommandFactory;
use clap_mangen::Man;

use super::{Cli, Exit, Failure, Outcome, terminal};
use crate::examples::{self, Example};
use crate::ide::help;
use crate::lint::Kind;
use crate::micro::Mistake;
use crate::text::{excerpt, nearest, suggestion};

/// List the built-in programs, or print one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pep9 example hello > hello.pep")]
pub struct ExampleArgs {
    /// The program to print
    #[arg(value_parser = Vec::from_iter(all_examples().map(|example| example.name)))]
    name: Option<String>,
}

fn all_examples() -> impl Iterator<Item = &'static Example> {
    examples::ALL.iter().chain(&examples::MICROCODE)
}

pub fn example(args: &ExampleArgs) -> Outcome {
    let mut list = String::new();
    for example in all_examples() {
        if args.name.as_deref() == Some(example.name) {
            return print(example.text);
        }
        list += &format!("{:11}{}\n", example.name, example.summary);
    }
    print(&list)
}

/// Explain a kind of mistake, an instruction, a mode, a dot command or a trace tag
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pep9 explain out-of-bounds
  pep9 explain CPBA
  pep9 explain D1
  pep9 explain sfx
  pep9 explain .BLOCK
  pep9 explain '#2d6a'
  pep9 explain microcode    lists the kinds of mistake in microcode")]
pub struct ExplainArgs {
    /// What to explain; without it, the kinds of mistake are listed
    #[arg(value_name = "TOPIC")]
    kind: Option<String>,
}

pub fn explain(args: &ExplainArgs) -> Outcome {
    let Some(topic) = &args.kind else {
        return print(&list_of_kinds());
    };
    if let Some(explanation) = help::explain(topic) {
        return print(&explanation);
    }

    if let Some(explanation) = explain_microcode(topic) {
        return print(&explanation);
    }

    let topics = help::topics().chain(Mistake::ALL.map(Mistake::name));
    let hint = suggestion(nearest(topic, topics));
    Err(Failure::usage(format!(
        "`{}` is not a kind of mistake, mnemonic, opcode, mode, dot command or trace tag{hint}",
        excerpt(topic)
    )))
}

fn explain_microcode(topic: &str) -> Option<String> {
    if !topic.eq_ignore_ascii_case("microcode") {
        return Some(format!("{}\n", Mistake::find(topic)?.lesson()));
    }
    let line = |mistake: Mistake| summary_line(mistake.name(), mistake.lesson());
    Some(Mistake::ALL.map(line).concat())
}

fn summary_line(name: &str, lesson: &str) -> String {
    format!("{name:28}{}\n", lesson.lines().next().unwrap_or_default())
}

/// Each kind of mistake, with the first line of its lesson.
fn list_of_kinds() -> String {
    let mut list = String::new();
    for (kind, name) in Kind::ALL {
        list += &summary_line(name, kind.lesson());
    }
    list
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

pub fn man() -> Outcome {
    print(&man_page().map_err(Failure::stdout)?)
}

/// One page, with a section for each command.
fn man_page() -> io::Result<String> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();

    let mut opening = Vec::new();
    Man::new(root.clone()).render(&mut opening)?;
    let mut page = String::from_utf8_lossy(&opening).into_owned();

    for command in root.get_subcommands() {
        page += &man_section(command)?;
        for inner in command.get_subcommands() {
            page += &man_section(inner)?;
        }
    }
    Ok(page)
}

fn man_section(command: &clap::Command) -> io::Result<String> {
    let man = Man::new(command.clone());
    let mut body = Vec::new();
    man.render_synopsis_section(&mut body)?;
    man.render_description_section(&mut body)?;
    man.render_options_section(&mut body)?;

    // In roff, `.SH` opens a section and `.SS` a subsection.
    let body = String::from_utf8_lossy(&body).replace("\n.SH ", "\n.SS ");
    let title = command.get_bin_name().unwrap_or_default().to_uppercase();
    Ok(format!(".SH \"{title}\"\n{body}"))
}

fn print(text: &str) -> Outcome {
    terminal::write(text.as_bytes()).map(|()| Exit::Success)
}
