//! "Keep as a test": a finished run becomes a case of the program's specification.

use std::collections::HashSet;

use thiserror::Error;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, TableLike, Value, value};

use super::spec::Case;
use crate::image::{Image, MachineOptions};
use crate::machine::Machine;
use crate::run::{Ending, Limits, Run};
use crate::text::{excerpt, latin1_to_string};

/// More would make the specification too long to read or to edit.
const LARGEST_OUTPUT: u64 = 64 << 10;

/// A long run may grow this many times longer, after an edit, before its case fails.
const SPARE_STEPS_FACTOR: u64 = 2;

#[derive(Debug, Error)]
pub enum KeepError {
    #[error("only a run that has come to its STOP can be kept as a test")]
    DidNotStop,
    #[error("this run prints more than {} KiB, which is too much for a test", LARGEST_OUTPUT >> 10)]
    TooMuchOutput,
    #[error("the specification has an error; mend that first:\n{0}")]
    NotToml(#[from] toml_edit::TomlError),
    #[error("the specification has an error; mend that first: `case` is not a list of cases")]
    NotCases,
    #[error("{0} already has this input; delete that case to keep this run in its place")]
    InputTaken(String),
}

/// What a run read and printed.
pub struct KeptRun {
    input: String,
    output: String,
    steps: u64,
}

/// A specification with one more case.
#[derive(Debug)]
pub struct Kept {
    pub text: String,
    pub case_name: String,
}

impl KeptRun {
    /// Repeats a run of `steps` steps as a test would make it, which is without echoing its input.
    pub fn of(image: &Image, input: &[u8], steps: u64) -> Result<Self, KeepError> {
        let limits = Limits {
            output: LARGEST_OUTPUT,
            ..Limits::steps(Some(steps))
        };
        let mut run = Run::on_input(image.machine(), input, limits);

        match run.finish(Machine::run) {
            Ending::Halted => Ok(Self {
                input: latin1_to_string(input).into(),
                output: latin1_to_string(&run.take_output()).into(),
                steps: run.machine.state.steps,
            }),
            Ending::OutputLimit(_) => Err(KeepError::TooMuchOutput),
            Ending::Fault(_) | Ending::StepLimit => Err(KeepError::DidNotStop),
        }
    }

    /// Adds the run to the text of a specification. Its comments, layout and line ends stay.
    pub fn add_to(&self, specification: &str) -> Result<Kept, KeepError> {
        let (byte_order_mark, body) = match specification.strip_prefix('\u{FEFF}') {
            Some(body) => ("\u{FEFF}", body),
            None => ("", specification),
        };
        let mut document: DocumentMut = body.replace("\r\n", "\n").parse()?;

        let case_name = self.name_among(&cases_of(&document)?)?;
        let case = self.case(&case_name, &document);
        push_case(&mut document, case);

        let mut text = format!("{byte_order_mark}{document}");
        if specification.contains("\r\n") {
            text = text.replace('\n', "\r\n");
        }
        Ok(Kept { text, case_name })
    }

    fn name_among(&self, cases: &[&dyn TableLike]) -> Result<String, KeepError> {
        let mut names = HashSet::new();
        for (number, case) in (1..).zip(cases) {
            let name = text_at(*case, "name").map_or(format!("case {number}"), String::from);
            if is_plain_run_on(*case, &self.input) {
                return Err(KeepError::InputTaken(format!("`{}`", excerpt(&name))));
            }
            names.insert(name);
        }

        let words: Vec<&str> = self.input.split_whitespace().collect();
        let wanted = match words[..] {
            [] => "no input".into(),
            _ => format!("input {}", excerpt(&words.join(" "))),
        };

        let mut name = wanted.clone();
        let mut copies = 1;
        while names.contains(&name) {
            copies += 1;
            name = format!("{wanted} ({copies})");
        }
        Ok(name)
    }

    fn case(&self, name: &str, document: &DocumentMut) -> Table {
        let mut case = Table::new();
        case["name"] = value(name);
        if !self.input.is_empty() {
            case["input"] = value(&self.input);
        }
        case["output"] = value(&self.output);

        // What the specification sets for all its cases would read this output in another way.
        if text_at(document.as_table(), "match").is_some_and(|it| it != "exact") {
            case["match"] = value("exact");
        }
        if document.contains_key("ignore") {
            case["ignore"] = value(Array::new());
        }

        let shared_limit = document.get("max-steps").and_then(Item::as_integer);
        let needed = (SPARE_STEPS_FACTOR * self.steps) as i64;
        if needed > shared_limit.unwrap_or(Case::DEFAULT_MAX_STEPS as i64) {
            case["max-steps"] = value(needed);
        }
        case
    }
}

/// The text of a specification that has no cases yet. Its paths are as they stand in `options`.
pub fn new_specification(program: &str, options: &MachineOptions) -> String {
    let mut document = DocumentMut::new();
    document["program"] = value(program);

    if let Some(system) = options.system_file() {
        document["os"] = value(system);
    }
    for (key, assignments) in [("traps", &options.traps), ("defines", &options.defines)] {
        if !assignments.is_empty() {
            document[key] = value(assignments.iter().collect::<Array>());
        }
    }
    if options.quirks {
        document["quirks"] = value(true);
    }
    document.to_string()
}

/// TOML has two ways to write a list of tables.
fn cases_of(document: &DocumentMut) -> Result<Vec<&dyn TableLike>, KeepError> {
    match document.get("case") {
        None => Ok(Vec::new()),
        Some(Item::ArrayOfTables(cases)) => Ok(cases.iter().map(|case| case as _).collect()),
        Some(Item::Value(Value::Array(cases))) => cases
            .iter()
            .map(|case| Ok(case.as_inline_table().ok_or(KeepError::NotCases)? as _))
            .collect(),
        Some(_) => Err(KeepError::NotCases),
    }
}

fn push_case(document: &mut DocumentMut, mut case: Table) {
    if let Some(inline_cases) = document.get_mut("case").and_then(Item::as_array_mut) {
        inline_cases.push(case.into_inline_table());
        return;
    }

    // Comments at the end of the file are about what stands above them, so the case goes below.
    let last_lines = document.trailing().as_str().unwrap_or_default().trim_end();
    let line_end = if last_lines.is_empty() { "" } else { "\n" };
    let above = format!("{last_lines}{line_end}\n");
    case.decor_mut().set_prefix(above);
    case.set_position(Some(isize::MAX));
    document.set_trailing("");

    let cases = document
        .entry("case")
        .or_insert_with(|| ArrayOfTables::new().into());
    if let Some(cases) = cases.as_array_of_tables_mut() {
        cases.push(case);
    }
}

fn text_at<'t>(table: &'t dyn TableLike, key: &str) -> Option<&'t str> {
    table.get(key)?.as_str()
}

fn is_plain_run_on(case: &dyn TableLike, input: &str) -> bool {
    let does_more = ["input-file", "inputs", "call", "registers", "globals"]
        .iter()
        .any(|key| case.contains_key(key));
    !does_more && text_at(case, "input").unwrap_or_default() == input
}

#[cfg(test)]
mod tests {
    use super::{KeepError, KeptRun, new_specification};
    use crate::diagnostic::Source;
    use crate::grade::{self, Recording};
    use crate::image::{MachineOptions, Setup};

    /// Prints a carriage return, which no input holds, and then each character of its input.
    const ECHO: &str = "LDBA 13,i\nagain: STBA charOut,d\nLDBA charIn,d\nCPBA 4,i\n\
        BRNE again\nSTOP\n.END";

    fn run_on(input: &[u8]) -> KeptRun {
        let (image, _) = Setup::default().load(&Source::new("p.pep", ECHO)).unwrap();
        KeptRun::of(&image, input, 10_000).unwrap()
    }

    fn last_case_passes(specification: &str) -> bool {
        let source = Source::decode("p.toml", specification.as_bytes());
        let spec = grade::load(&source, Setup::default(), &|_| unreachable!());
        let spec = spec.unwrap_or_else(|report| panic!("{specification}\n{report}"));

        let graded = grade::grade(&spec, &Source::new("p.pep", ECHO), Recording::default());
        let item = graded.items(&spec).nth(spec.cases.len() - 1);
        item.unwrap().passed()
    }

    #[test]
    fn a_new_specification_has_the_program_its_options_and_the_case() {
        let options = MachineOptions {
            traps: vec!["NOP0=ASL2".into()],
            quirks: true,
            ..MachineOptions::default()
        };
        let kept = run_on(b"3 4").add_to(&new_specification("p.pep", &options));

        assert_eq!(
            kept.unwrap().text,
            "program = \"p.pep\"\ntraps = [\"NOP0=ASL2\"]\nquirks = true\n\n\
             [[case]]\nname = \"input 3 4\"\ninput = \"3 4\"\noutput = \"\"\"\n\\r3 4\n\"\"\"\n"
        );
    }

    #[test]
    fn all_that_was_written_stays_and_the_new_case_passes() {
        let every_byte: Vec<u8> = (0..=255)
            .filter(|byte| ![4, b'\r'].contains(byte))
            .collect();
        let written = "# Mine\nmatch   = 'regex' # why not\nignore = ['prompts']\nmax-steps = 9\n\n\
            [[case]]\n  name='input x'\n  input = 'y'\n  output = 'y'\n\n\
            [[check]]\nlint = true\n# the end\n";

        for text in [
            written.into(),
            written.replace('\n', "\r\n"),
            format!("\u{FEFF}{written}"),
        ] {
            for input in [&b"x"[..], b"", b"a\nb\n'''\"\"\"\\", &every_byte] {
                let kept = run_on(input).add_to(&text).unwrap();
                assert!(kept.text.starts_with(&text), "{}", kept.text);
                assert!(last_case_passes(&kept.text), "{}", kept.text);
            }
        }
    }

    #[test]
    fn cases_that_are_written_inline_get_one_more() {
        let kept = run_on(b"x\n").add_to("case = [{ input = 'y', output = 'y' }]");
        assert!(last_case_passes(&kept.unwrap().text));
    }

    #[test]
    fn a_run_is_not_kept_twice_nor_in_a_broken_file_nor_unfinished() {
        let once = run_on(b"7").add_to("").unwrap().text;
        let twice = run_on(b"7").add_to(&once);
        assert!(matches!(twice, Err(KeepError::InputTaken(name)) if name == "`input 7`"));

        assert!(matches!(
            run_on(b"").add_to("[[case"),
            Err(KeepError::NotToml(_))
        ));
        assert!(matches!(
            run_on(b"").add_to("case = 1"),
            Err(KeepError::NotCases)
        ));

        let (image, _) = Setup::default().load(&Source::new("p.pep", ECHO)).unwrap();
        assert!(matches!(
            KeptRun::of(&image, b"abc", 5),
            Err(KeepError::DidNotStop)
        ));
    }
}
