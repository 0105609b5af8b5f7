//! A sheet as a spreadsheet or a learning system saved it, and the same bytes with some cells changed.

use std::ops::Range;
use std::path::Path;

use crate::cli::{Failure, Outcome, files};
use crate::text::{NotText, decode_file};

/// How far down the header may be.
const MOST_TITLE_ROWS: usize = 20;

pub struct Table {
    name: String,
    bytes: Vec<u8>,
    text: String,
    pub separator: u8,
    pub header: Record,
    /// Below the header, without the empty ones.
    pub rows: Vec<Record>,
}

#[derive(Default)]
pub struct Record {
    pub cells: Vec<String>,
    /// As a spreadsheet numbers it, if no cell has several lines.
    pub line: usize,
    span: Range<usize>,
}

impl Record {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn columns_titled(&self, title: &str) -> impl Iterator<Item = usize> {
        (0..self.cells.len())
            .filter(move |&column| self.cell(column).eq_ignore_ascii_case(title.trim()))
    }

    fn width(&self) -> usize {
        self.cells
            .iter()
            .filter(|cell| !cell.trim().is_empty())
            .count()
    }
}

/// With a decimal point or a decimal comma. Where both are used, the first marks thousands.
pub fn number(cell: &str) -> Option<f64> {
    let thousands = cell
        .find(',')
        .zip(cell.find('.'))
        .map(|(comma, point)| if comma < point { ',' } else { '.' });
    cell.trim()
        .replace(|c| Some(c) == thousands, "")
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

fn records(text: &str, separator: u8) -> Vec<Record> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let (mut records, mut record) = (Vec::new(), csv::StringRecord::new());
    let (mut end, mut line, mut counted) = (0, 1, 0);
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    while reader.read_record(&mut record).unwrap_or(false) {
        let whole = &text[end..reader.position().byte() as usize];
        end += whole.len();
        let start = end - whole.trim_start_matches(['\r', '\n']).len();
        line += text[counted..start].matches(line_end).count();
        counted = start;
        let span = start..start + whole.trim_matches(['\r', '\n']).len();
        records.push(Record {
            cells: record.iter().map(String::from).collect(),
            line,
            span,
        });
    }
    records
}

/// Where each cell of a record lies, which the `csv` crate does not tell. Nothing, if a quote is never closed.
fn cell_spans(record: &str, separator: u8) -> Option<Vec<Range<usize>>> {
    let (mut spans, mut start, mut is_quoted, mut may_open) = (Vec::new(), 0, false, true);
    for (at, byte) in record.bytes().enumerate() {
        if byte == b'"' && (is_quoted || may_open) {
            (is_quoted, may_open) = (!is_quoted, true);
        } else if !is_quoted {
            may_open = byte == separator;
            if may_open {
                spans.push(std::mem::replace(&mut start, at + 1)..at);
            }
        }
    }
    spans.push(start..record.len());
    (!is_quoted).then_some(spans)
}

impl Table {
    /// The header is a row that `is_header` likes, if it is wider than all above it; else the widest at the top.
    pub fn read(path: &Path, is_header: impl Fn(&Record) -> bool) -> Outcome<Self> {
        Self::of(files::name_of(path), files::read(path)?, is_header)
    }

    pub fn of(name: String, bytes: Vec<u8>, is_header: impl Fn(&Record) -> bool) -> Outcome<Self> {
        if let Some(kind) = NotText::of(&bytes) {
            return Err(Failure::usage(format!("{name}: {kind}"))
                .help("save it from the spreadsheet as CSV".into()));
        }
        let text = decode_file(&bytes).0;
        let readings = [b'\t', b';', b','].map(|separator| {
            let (records, mut widest) = (records(&text, separator), 1);
            let widening =
                records
                    .iter()
                    .take(MOST_TITLE_ROWS)
                    .enumerate()
                    .filter(|(_, record)| {
                        let above = widest;
                        widest = record.width().max(above);
                        widest > above
                    });
            let best = widening
                .map(|(at, record)| (is_header(record), record.width(), at))
                .max();
            (best, separator, records)
        });
        let Some((Some((_, _, at)), separator, mut rows)) =
            readings.into_iter().max_by_key(|(best, ..)| *best)
        else {
            return Err(Failure::usage(format!(
                "{name} has no header with columns that `,`, `;` or tabs separate"
            )));
        };
        let header = rows.drain(..=at).next_back().unwrap_or_default();
        rows.retain(|row| row.width() > 0);
        let table = Self {
            name,
            bytes,
            text,
            separator,
            header,
            rows,
        };
        for row in &table.rows {
            if cell_spans(&table.text[row.span.clone()], separator).is_none() {
                return Err(table.error(row, "a quote is never closed"));
            } else if row
                .cells
                .iter()
                .skip(table.header.cells.len())
                .any(|cell| !cell.trim().is_empty())
            {
                return Err(table.error(row, "this row has more cells than the header"));
            }
        }
        Ok(table)
    }

    pub fn error(&self, record: &Record, message: &str) -> Failure {
        Failure::usage(format!("{}:{}: {message}", self.name, record.line))
    }

    /// `changes` are by row, from the top down. Every other byte stays as it is.
    pub fn with_column(&self, column: usize, changes: &[(usize, String)]) -> Outcome<Vec<u8>> {
        let encoding = decode_file(&self.bytes).1;
        if encoding.encode(&self.text) != self.bytes {
            return Err(Failure::usage(format!(
                "{} mixes encodings, so it cannot be copied exactly",
                self.name
            )));
        }
        let (mut text, mut copied, separator) = (String::new(), 0, char::from(self.separator));
        for (row, value) in changes {
            let whole = &self.rows[*row].span;
            let record = &self.text[whole.clone()];
            let spans = cell_spans(record, self.separator).unwrap_or_default();
            let span = spans
                .get(column)
                .cloned()
                .unwrap_or(record.len()..record.len());
            text += &self.text[copied..whole.start + span.start];
            text.extend(std::iter::repeat_n(
                separator,
                (column + 1).saturating_sub(spans.len()),
            ));
            let quote = if record[span.clone()].starts_with('"') || value.contains(separator) {
                "\""
            } else {
                ""
            };
            text.extend([quote, value, quote]);
            copied = whole.start + span.end;
        }
        Ok(encoding.encode(&(text + &self.text[copied..])))
    }
}
