//! Reads a case's input and its expected output, in each of their three forms.

use std::ops::Range;

use toml::Spanned;

use super::Loader;
use super::problem::SpecProblem;
use crate::diagnostic::Report;
use crate::grade::inputs;
use crate::grade::matcher::{Matcher, Style};
use crate::grade::spec_file::{CaseFile, Text};
use crate::text::{
    InputDecoder, LookAlike, NotText, decode_file, ends_lines_with_cr, string_to_latin1,
    with_line_feeds,
};

const DEFAULT_REPEATS: u32 = 10;
const MOST_REPEATS: u32 = 1000;
const LONGEST_TEMPLATE: usize = 1 << 16;

fn span_of<T>(key: &Option<Spanned<T>>) -> Option<Range<usize>> {
    key.as_ref().map(Spanned::span)
}

impl Loader<'_> {
    /// One for each trial.
    pub(super) fn inputs(&mut self, written: &CaseFile) -> Result<Vec<Vec<u8>>, Report> {
        let forms = [&written.input, &written.input_file, &written.inputs];
        self.at_most_one(forms.map(span_of), "input")?;
        if let Some(template) = &written.inputs {
            return self.random_inputs(template, written);
        }
        if let Some(span) = span_of(&written.repeat).or(span_of(&written.seed)) {
            return Err(self.error(span, SpecProblem::StrayRepeat));
        }

        let mut input = Vec::new();
        if let Some(text) = &written.input {
            self.point_out_strange_character(text.get_ref(), text.span());
            input = string_to_latin1(text.get_ref());
        }
        if let Some(path) = &written.input_file {
            let (name, bytes) = self.file(path)?;
            let decoded = InputDecoder::default().decode(&bytes, true);
            input = decoded
                .map_err(|kind| self.error(path.span(), SpecProblem::NotText { name, kind }))?;
        }
        Ok(vec![input])
    }

    fn random_inputs(
        &mut self,
        template: &Text,
        written: &CaseFile,
    ) -> Result<Vec<Vec<u8>>, Report> {
        if let Some(repeat) = &written.repeat
            && !(1..=MOST_REPEATS).contains(repeat.get_ref())
        {
            return Err(self.error(repeat.span(), SpecProblem::RepeatOutOfRange(MOST_REPEATS)));
        }
        if template.get_ref().len() > LONGEST_TEMPLATE {
            return Err(self.error(template.span(), SpecProblem::LongTemplate));
        }
        self.point_out_strange_character(template.get_ref(), template.span());

        let repeats = written
            .repeat
            .as_ref()
            .map_or(DEFAULT_REPEATS, |it| *it.get_ref());
        let seed = written.seed.as_ref().map_or(0, |it| *it.get_ref() as u64);
        let texts = inputs::generate(template.get_ref(), repeats, seed)
            .map_err(|problem| self.error(template.span(), problem))?;
        Ok(texts.iter().map(|text| string_to_latin1(text)).collect())
    }

    /// Any one of them will do. There are none if the case states no output.
    pub(super) fn outputs(
        &mut self,
        written: &CaseFile,
        style: Style,
    ) -> Result<Vec<Matcher>, Report> {
        let forms = [
            span_of(&written.output),
            span_of(&written.output_file),
            span_of(&written.outputs),
        ];
        self.at_most_one(forms, "output")?;
        if let Some(path) = &written.output_file {
            return Ok(vec![self.output_file(path, style)?]);
        }
        if let Some(outputs) = &written.outputs
            && outputs.get_ref().is_empty()
        {
            return Err(self.error(outputs.span(), SpecProblem::NoOutputs));
        }

        let listed = written.outputs.iter().flat_map(Spanned::get_ref);
        let texts = written.output.iter().chain(listed);
        texts
            .map(|text| self.matcher(text.get_ref(), text.span(), style))
            .collect()
    }

    fn output_file(&mut self, path: &Text, style: Style) -> Result<Matcher, Report> {
        let (name, bytes) = self.file(path)?;
        if let Some(kind) = NotText::of_data(&bytes) {
            return Err(self.error(path.span(), SpecProblem::NotText { name, kind }));
        }

        let (saved, _) = decode_file(&bytes);
        let text = if ends_lines_with_cr(&saved) {
            with_line_feeds(&saved)
        } else {
            saved.replace("\r\n", "\n")
        };
        let mut matcher = self.matcher(&text, path.span(), style)?;
        matcher.ignores_cr = saved.contains("\r\n");
        Ok(matcher)
    }

    fn matcher(&mut self, text: &str, span: Range<usize>, style: Style) -> Result<Matcher, Report> {
        self.point_out_strange_character(text, span.clone());
        Matcher::new(style, text).map_err(|error| self.error(span, error.into()))
    }

    /// Refuses more than one of the keys that stand for the same thing.
    fn at_most_one(
        &self,
        spans: [Option<Range<usize>>; 3],
        key: &'static str,
    ) -> Result<(), Report> {
        match spans.into_iter().flatten().nth(1) {
            Some(second) => Err(self.error(second, SpecProblem::SeveralForms(key))),
            None => Ok(()),
        }
    }

    /// A word processor may have put it in, and no program would match it.
    fn point_out_strange_character(&mut self, text: &str, span: Range<usize>) {
        let Some(strange) = text.matches(|c| c > '\u{FF}' || c == '\u{A0}').next() else {
            return;
        };
        let message = match LookAlike::find(strange) {
            Some((_, it)) => format!("{}: {}", it.message(strange), it.help()),
            None => format!(
                "`{strange}` is not a Latin-1 character, so no program can read or print it"
            ),
        };
        self.warn(span, message);
    }
}
