//! Reads each `[[case]]`, and asks the reference for the outputs that it leaves out.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use toml::{Spanned, Value};

use super::call::{Argument, Datum, RoutineCall};
use super::checks::Judge;
use super::expect::Expectation;
use super::load::Loader;
use super::matcher::Matcher;
use super::spec::{Case, Trial};
use super::spec_file::{
    CaseFile, Ignored, Matching, Requirements, SpecFile, SubmissionKind, Text, Visibility,
};
use super::trial::Subject;
use super::{conduct, inputs};
use crate::diagnostic::{Diagnostic, Report};
use crate::image::{LoadError, Setup};
use crate::inspect::CpuPart;
use crate::text::{
    InputDecoder, LookAlike, NotText, decode_file, latin1_to_string, string_to_latin1,
    with_line_feeds,
};

const DEFAULT_MAX_STEPS: u64 = 10_000_000;
const DEFAULT_REPEATS: u32 = 10;
const MOST_REPEATS: u32 = 1000;
/// The most that a reference may print in one case.
const LARGEST_REFERENCE_OUTPUT: u64 = 8 << 20;

/// How a case compares output.
#[derive(Clone, Copy)]
struct Style {
    matching: Matching,
    ignores_case: bool,
}

impl Loader<'_> {
    pub(super) fn cases(&mut self, file: &SpecFile, setup: &Setup) -> Result<Vec<Case>, Report> {
        let is_system = file
            .submission
            .as_ref()
            .is_some_and(|kind| *kind.get_ref() == SubmissionKind::Os);
        let subject = |loader: &Self, path: &Text| {
            let loaded = setup.load(&loader.source_file(path)?);
            let image = Arc::new(
                loaded
                    .map_err(|cause| {
                        loader.because(path.span(), "the reference does not assemble", cause)
                    })?
                    .0,
            );
            let rules = file.require.rules();
            Ok::<_, Report>(Subject::new(
                image.clone(),
                (!rules.is_empty()).then(|| conduct::attention(&image, rules.iter())),
                is_system,
            ))
        };
        let mut reference = file
            .reference
            .as_ref()
            .map(|path| subject(self, path))
            .transpose()?;
        let mut cases = Vec::new();
        for (number, spanned) in (1..).zip(&file.cases) {
            let (span, written) = (spanned.span(), spanned.get_ref());
            let (mut case, style) = self.case(written, number, file)?;
            let driver = written
                .program
                .as_ref()
                .or(file.program.as_ref())
                .filter(|_| is_system);
            match (driver, &written.program) {
                (None, Some(program)) => {
                    return Err(self.error(
                        program.span(),
                        "a case has its own `program` only with `submission = \"os\"`",
                    ));
                }
                (None, None) if is_system => {
                    return Err(self.error(
                        span,
                        "an operating system needs a `program` to run under it",
                    ));
                }
                _ => case.program = driver.map(|path| self.source_file(path)).transpose()?,
            }
            // Under the specification's own system, a driver is its own reference.
            let own = driver.filter(|_| {
                file.os.is_some() && (reference.is_none() || written.program.is_some())
            });
            let mut own = own.map(|path| subject(self, path)).transpose()?;
            let judges = own
                .as_mut()
                .or(reference.as_mut().filter(|_| written.program.is_none()));
            let has_output = !case.trials[0].outputs.is_empty();
            let is_checked = has_output
                || !case.expect.is_empty()
                || case.call.is_some()
                || file.require != Requirements::default()
                || !file.checks.is_empty();
            match judges {
                Some(reference) => {
                    self.consult(reference, &mut case, style, span, &file.require)?
                }
                None if written.inputs.is_some() && !has_output => {
                    return Err(
                        self.error(span, "random `inputs` need a `reference` to judge them")
                    );
                }
                None if !is_checked => {
                    return Err(self
                        .error(span, "this case checks nothing: give it `output` or `expect`, or name a `reference`"));
                }
                None => {}
            }
            if case
                .trials
                .iter()
                .flat_map(|trial| &trial.outputs)
                .any(Matcher::is_vacuous)
            {
                self.warn(
                    spanned.span(),
                    format!(
                        "`{}` expects no numbers, so a program that prints nothing passes it",
                        case.worth.name
                    ),
                );
            }
            cases.push(case);
        }
        Ok(cases)
    }

    fn case(
        &mut self,
        written: &CaseFile,
        number: usize,
        file: &SpecFile,
    ) -> Result<(Case, Style), Report> {
        let ignored = written
            .ignore
            .as_ref()
            .or(file.ignore.as_ref())
            .map_or(&[][..], Vec::as_slice);
        let style = Style {
            matching: written.matching.or(file.matching).unwrap_or_default(),
            ignores_case: ignored.contains(&Ignored::Case),
        };
        let visibility = match (&written.hidden, written.visibility) {
            (Some(hidden), Some(_)) => {
                return Err(self.error(hidden.span(), "give `hidden` or `visibility`, not both"));
            }
            (Some(hidden), None) => {
                if *hidden.get_ref() {
                    Visibility::Hidden
                } else {
                    Visibility::Visible
                }
            }
            (None, visibility) => visibility.or(file.visibility).unwrap_or_default(),
        };
        let mut trials = Vec::new();
        for input in self.inputs(written)? {
            trials.push(Trial {
                input,
                outputs: self.outputs(written, style, trials.is_empty())?,
            });
        }
        if let Some(name) = written.registers.keys().find(|name| {
            !matches!(
                CpuPart::named(name.get_ref()),
                Some(CpuPart::A | CpuPart::X | CpuPart::Flag(_))
            )
        }) {
            return Err(self.error(
                name.span(),
                "the registers that can be set are a, x, n, z, v and c",
            ));
        }
        let case = Case {
            worth: self.worth(
                written.name.as_ref(),
                format!("case {number}"),
                written.points.as_ref(),
                written.bonus,
                visibility,
            )?,
            trials,
            ignores_prompts: ignored.contains(&Ignored::Prompts),
            max_steps: written
                .max_steps
                .or(file.max_steps)
                .map_or(DEFAULT_MAX_STEPS, u64::from),
            scene: [
                self.values(&written.registers, "$")?,
                self.values(&written.globals, "")?,
            ]
            .concat(),
            expect: self.values(&written.expect, "")?,
            call: self.call(written)?,
            program: None,
        };
        Ok((case, style))
    }

    fn values(
        &self,
        table: &BTreeMap<Text, Value>,
        prefix: &str,
    ) -> Result<Vec<Expectation>, Report> {
        let read = |(key, value): (&Text, &Value)| {
            Expectation::read(&format!("{prefix}{}", key.get_ref()), value)
                .map_err(|why| self.error(key.span(), why))
        };
        Ok(table
            .iter()
            .map(read)
            .collect::<Result<Vec<_>, _>>()?
            .concat())
    }

    fn call(&self, written: &CaseFile) -> Result<Option<RoutineCall>, Report> {
        let Some(name) = &written.call else {
            let stray = written
                .args
                .as_ref()
                .map(Spanned::span)
                .or(written.returns.as_ref().map(Spanned::span));
            return stray.map_or(Ok(None), |span| {
                Err(self.error(span, "`args` and `returns` need a `call`"))
            });
        };
        let arguments = written
            .args
            .iter()
            .flat_map(Spanned::get_ref)
            .map(|it| Argument::read(it.get_ref()).map_err(|why| self.error(it.span(), why)));
        let returns = written
            .returns
            .as_ref()
            .map(|it| Datum::cell(it.get_ref()).map_err(|why| self.error(it.span(), why)));
        let call = RoutineCall {
            name: name.get_ref().clone(),
            arguments: arguments.collect::<Result<_, _>>()?,
            returns: returns.transpose()?,
        };
        if call.is_too_large() {
            Err(self.error(name.span(), "the arguments take more than 16 KiB"))
        } else {
            Ok(Some(call))
        }
    }

    /// Refuses more than one of some keys that stand for the same thing.
    fn at_most_one(&self, spans: [Option<Range<usize>>; 3], key: &str) -> Result<(), Report> {
        let second = spans.into_iter().flatten().nth(1);
        second.map_or(Ok(()), |span| {
            Err(self.error(
                span,
                format!("give only one of `{key}`, `{key}-file` and `{key}s`"),
            ))
        })
    }

    fn not_text(&self, path: &Text, name: &str, kind: NotText) -> Report {
        self.error(path.span(), format!("{name}: {kind}; {}", NotText::HELP))
    }

    /// Points out a character that a word processor may have put in, and that no program would match.
    fn doubt(&mut self, text: &str, span: Range<usize>) {
        let strange = text.matches(|c: char| c > '\u{FF}' || c == '\u{A0}').next();
        let message = strange.map(|part| match LookAlike::find(part) {
            Some((_, character)) => format!("{}: {}", character.message(part), character.help()),
            None => {
                format!("`{part}` is not a Latin-1 character, so no program can read or print it")
            }
        });
        message
            .into_iter()
            .for_each(|message| self.warn(span.clone(), message));
    }

    fn inputs(&mut self, written: &CaseFile) -> Result<Vec<Vec<u8>>, Report> {
        self.at_most_one(
            [&written.input, &written.input_file, &written.inputs]
                .map(|it| it.as_ref().map(Spanned::span)),
            "input",
        )?;
        written
            .input
            .iter()
            .chain(&written.inputs)
            .for_each(|text| self.doubt(text.get_ref(), text.span()));
        let Some(template) = &written.inputs else {
            if let Some(span) = written
                .repeat
                .as_ref()
                .map(Spanned::span)
                .or(written.seed.as_ref().map(Spanned::span))
            {
                return Err(self.error(span, "`repeat` and `seed` need random `inputs`"));
            }
            let Some(path) = &written.input_file else {
                return Ok(vec![
                    written
                        .input
                        .as_ref()
                        .map(|it| string_to_latin1(it.get_ref()))
                        .unwrap_or_default(),
                ]);
            };
            let (name, bytes) = self.file(path)?;
            return Ok(vec![
                InputDecoder::default()
                    .decode(&bytes, true)
                    .map_err(|kind| self.not_text(path, &name, kind))?,
            ]);
        };
        let repeats = match &written.repeat {
            Some(repeat) if !(1..=MOST_REPEATS).contains(repeat.get_ref()) => {
                return Err(self.error(
                    repeat.span(),
                    format!("`repeat` must be from 1 to {MOST_REPEATS}"),
                ));
            }
            _ if template.get_ref().len() > 1 << 16 => {
                return Err(self.error(template.span(), "`inputs` may have at most 64 KiB"));
            }
            repeat => repeat.as_ref().map_or(DEFAULT_REPEATS, |it| *it.get_ref()),
        };
        let texts = inputs::generate(
            template.get_ref(),
            repeats,
            written.seed.as_ref().map_or(0, |it| *it.get_ref() as u64),
        );
        Ok(texts
            .map_err(|why| self.error(template.span(), why))?
            .iter()
            .map(|text| string_to_latin1(text))
            .collect())
    }

    fn outputs(
        &mut self,
        written: &CaseFile,
        style: Style,
        may_warn: bool,
    ) -> Result<Vec<Matcher>, Report> {
        let [inline, path] =
            [&written.output, &written.output_file].map(|it| it.as_ref().map(Spanned::span));
        self.at_most_one(
            [inline, path, written.outputs.as_ref().map(Spanned::span)],
            "output",
        )?;
        if let Some(outputs) = written
            .outputs
            .as_ref()
            .filter(|outputs| outputs.get_ref().is_empty())
        {
            return Err(self.error(outputs.span(), "`outputs` is empty, so nothing could pass"));
        }
        let inline = written
            .output
            .iter()
            .chain(written.outputs.iter().flat_map(Spanned::get_ref));
        let mut texts: Vec<_> = inline
            .map(|text| (text.get_ref().clone(), text.span(), false))
            .collect();
        if let Some(path) = &written.output_file {
            let (name, bytes) = self.file(path)?;
            NotText::of_data(&bytes)
                .map_or(Ok(()), |kind| Err(self.not_text(path, &name, kind)))?;
            let (text, _) = decode_file(&bytes);
            let is_crlf = text.contains("\r\n");
            let text = if crate::text::ends_lines_with_cr(&text) {
                with_line_feeds(&text)
            } else {
                text.replace("\r\n", "\n")
            };
            texts.push((text, path.span(), is_crlf));
        }
        texts
            .iter()
            .filter(|_| may_warn)
            .for_each(|(text, span, _)| self.doubt(text, span.clone()));
        let matcher = |(text, span, is_crlf): (String, Range<usize>, bool)| {
            Matcher::new(style.matching, text, style.ignores_case, is_crlf).map_err(|error| {
                self.error(span, format!("this is not a regular expression: {error}"))
            })
        };
        texts.into_iter().map(matcher).collect()
    }

    /// Gives the reference's output to each trial that states none, and warns if the reference itself would fail.
    fn consult(
        &mut self,
        reference: &mut Subject,
        case: &mut Case,
        style: Style,
        span: Range<usize>,
        require: &Requirements,
    ) -> Result<(), Report> {
        let (name, mut flaw) = (case.worth.name.clone(), None);
        // A routine's result may be all that a case is about.
        let takes_output = case.trials[0].outputs.is_empty();
        for index in 0..case.trials.len() {
            let outcome = reference.try_out(
                case,
                &case.trials[index].input,
                LARGEST_REFERENCE_OUTPUT,
                None,
            );
            let output = latin1_to_string(&outcome.output);
            if let Some(crash) = outcome.crash.clone().filter(|_| takes_output) {
                return Err(self.because(
                    span,
                    &format!("the reference fails `{name}`"),
                    LoadError::Rejected(crash.into()),
                ));
            } else if takes_output
                && outcome.printed > outcome.output.len() as u64
                && output.trim().is_empty()
            {
                return Err(self.error(
                    span,
                    format!(
                        "in `{name}` the reference prints nothing after its last read, \
                    so ignoring prompts leaves nothing to compare"
                    ),
                ));
            } else if takes_output {
                let matching = if style.matching == Matching::Regex {
                    Matching::Exact
                } else {
                    style.matching
                };
                case.trials[index].outputs.extend(Matcher::new(
                    matching,
                    output.to_string(),
                    style.ignores_case,
                    false,
                ));
            }
            let judge = Judge {
                image: &reference.image,
                is_system: reference.is_system,
                warnings: &Report::default(),
                hanoi: OnceCell::new(),
            };
            let breach = || {
                require
                    .rules()
                    .iter()
                    .find_map(|rule| judge.breach(rule, &outcome.conduct))
            };
            let wrong = || {
                (!case.trials[index]
                    .outputs
                    .iter()
                    .any(|it| it.accepts(&output)))
                .then(|| "wrong output".into())
            };
            flaw = flaw.or_else(|| {
                outcome
                    .crash
                    .or_else(breach)
                    .as_ref()
                    .map(Diagnostic::summary)
                    .or(outcome.complaint)
                    .or_else(wrong)
            });
        }
        flaw.into_iter().for_each(|flaw| {
            self.warn(
                span.clone(),
                format!("the reference itself fails `{name}`: {flaw}"),
            )
        });
        Ok(())
    }
}
