//! A sheet as a spreadsheet or a learning system saved it, and the same bytes
//! with some cells changed.

use std::ops::Range;

use super::error::{ClassError, SheetProblem};
use crate::text::{NotText, decode_file};

/// How far down the header may be.
const MOST_TITLE_ROWS: usize = 20;
/// Where two do equally well, the later is taken.
const SEPARATORS: [u8; 3] = [b'\t', b';', b','];

/// A sheet of marks or a gradebook, not yet read.
#[derive(Clone)]
pub struct SheetFile {
    /// As messages show it.
    pub name: String,
    pub bytes: Vec<u8>,
}

pub struct Table {
    file: SheetFile,
    text: String,
    separator: u8,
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

/// New text for one row's cell.
pub struct CellChange {
    pub row: usize,
    pub text: String,
}

/// How well a record would do as the header. The fields are in order of weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HeaderFit {
    has_wanted_title: bool,
    width: usize,
    index: usize,
}

impl Record {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn columns(&self) -> Range<usize> {
        0..self.cells.len()
    }

    pub fn columns_titled(&self, title: &str) -> Vec<usize> {
        self.columns()
            .filter(|&column| self.cell(column).eq_ignore_ascii_case(title.trim()))
            .collect()
    }

    pub fn column_titled(&self, title: &str) -> Option<usize> {
        self.columns_titled(title).first().copied()
    }

    fn width(&self) -> usize {
        self.columns()
            .filter(|&column| !self.cell(column).is_empty())
            .count()
    }
}

/// With a decimal point or a decimal comma. Where both are used, the first
/// marks thousands.
pub fn number(cell: &str) -> Option<f64> {
    let plain = match (cell.find(','), cell.find('.')) {
        (Some(comma), Some(point)) if comma < point => cell.replace(',', ""),
        (Some(_), Some(_)) => cell.replace('.', "").replace(',', "."),
        _ => cell.replace(',', "."),
    };
    let number: f64 = plain.trim().parse().ok()?;
    number.is_finite().then_some(number)
}

/// `101` for `101.00`, which is how a spreadsheet saves an id in a column with decimals.
pub fn without_decimal_zeros(id: &str) -> &str {
    match id.split_once(['.', ',']) {
        // Three zeros may be thousands.
        Some((whole, "0" | "00")) if whole.parse::<u64>().is_ok() => whole,
        _ => id,
    }
}

impl Table {
    /// `is_header` tells a row with a title that the caller wants.
    pub fn read(file: SheetFile, is_header: impl Fn(&Record) -> bool) -> Result<Self, ClassError> {
        if let Some(kind) = NotText::of(&file.bytes) {
            let file = file.name;
            return Err(ClassError::SheetIsNotText { file, kind });
        }
        let (text, _) = decode_file(&file.bytes);

        let readings = SEPARATORS.into_iter().filter_map(|separator| {
            let records = records(&text, separator);
            Some((best_header(&records, &is_header)?, separator, records))
        });
        let Some((fit, separator, mut rows)) = readings.max_by_key(|(fit, ..)| *fit) else {
            return Err(ClassError::NoHeader(file.name));
        };
        let header = rows.drain(..=fit.index).next_back().unwrap_or_default();
        rows.retain(|row| row.width() > 0);

        let table = Self {
            file,
            text,
            separator,
            header,
            rows,
        };
        table.check_rows()?;
        Ok(table)
    }

    fn check_rows(&self) -> Result<(), ClassError> {
        for row in &self.rows {
            if cell_spans(&self.text[row.span.clone()], self.separator).is_none() {
                return Err(self.error(row, SheetProblem::UnclosedQuote));
            }
            let mut beyond_header = row.columns().skip(self.header.cells.len());
            if beyond_header.any(|column| !row.cell(column).is_empty()) {
                return Err(self.error(row, SheetProblem::TooManyCells));
            }
        }
        Ok(())
    }

    pub fn name(&self) -> &str {
        &self.file.name
    }

    pub fn error(&self, record: &Record, problem: SheetProblem) -> ClassError {
        ClassError::InSheet {
            file: self.file.name.clone(),
            line: record.line,
            problem,
        }
    }

    /// As the sheet's other numbers are written, or else as is usual with its
    /// separator.
    pub fn decimal_mark(&self) -> &'static str {
        let uses = |mark: char| {
            // Before three digits, it may mark thousands.
            let has_decimals = |cell: &str| {
                let parts = cell.trim().split_once(mark);
                parts.is_some_and(|(_, digits)| digits.len() != 3)
            };
            let cells = self.rows.iter().flat_map(|row| &row.cells);
            cells
                .filter(|cell| number(cell).is_some() && has_decimals(cell))
                .count()
        };

        let (commas, points) = (uses(','), uses('.'));
        if commas > points || commas == points && self.separator == b';' {
            ","
        } else {
            "."
        }
    }

    /// `changes` go from the top down. Every other byte stays as it is.
    pub fn with_column(
        &self,
        column: usize,
        changes: &[CellChange],
    ) -> Result<Vec<u8>, ClassError> {
        let (_, encoding) = decode_file(&self.file.bytes);
        if encoding.encode(&self.text) != self.file.bytes {
            return Err(ClassError::MixedEncodings(self.file.name.clone()));
        }

        let separator = char::from(self.separator);
        let mut text = String::new();
        let mut copied = 0;
        for change in changes {
            let row_span = &self.rows[change.row].span;
            let row = &self.text[row_span.clone()];
            let spans = cell_spans(row, self.separator).unwrap_or_default();
            let cell = spans.get(column).cloned().unwrap_or(row.len()..row.len());

            text += &self.text[copied..row_span.start + cell.start];
            let missing_cells = (column + 1).saturating_sub(spans.len());
            text.extend(std::iter::repeat_n(separator, missing_cells));

            let is_quoted = row[cell.clone()].starts_with('"') || change.text.contains(separator);
            let quote = if is_quoted { "\"" } else { "" };
            text.extend([quote, &change.text, quote]);
            copied = row_span.start + cell.end;
        }

        text += &self.text[copied..];
        Ok(encoding.encode(&text))
    }
}

/// A header is wider than every row above it, and than a lone title.
fn best_header(records: &[Record], is_header: impl Fn(&Record) -> bool) -> Option<HeaderFit> {
    let mut widest = 1;
    let mut best = None;
    for (index, record) in records.iter().take(MOST_TITLE_ROWS).enumerate() {
        if record.width() > widest {
            widest = record.width();
            best = best.max(Some(HeaderFit {
                has_wanted_title: is_header(record),
                width: widest,
                index,
            }));
        }
    }
    best
}

fn records(text: &str, separator: u8) -> Vec<Record> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let line_end = if text.contains('\n') { '\n' } else { '\r' };

    let mut records = Vec::new();
    let mut cells = csv::StringRecord::new();
    let mut line = 1;
    let (mut last_start, mut last_end) = (0, 0);
    while reader.read_record(&mut cells).unwrap_or(false) {
        // What the reader took holds the blank lines before the record too.
        let end = reader.position().byte() as usize;
        let taken = &text[last_end..end];
        let start = end - taken.trim_start_matches(['\r', '\n']).len();
        line += text[last_start..start].matches(line_end).count();

        records.push(Record {
            cells: cells.iter().map(String::from).collect(),
            line,
            span: start..start + taken.trim_matches(['\r', '\n']).len(),
        });
        (last_start, last_end) = (start, end);
    }
    records
}

/// Where each cell of a record lies, which the `csv` crate does not tell.
/// Nothing, if a quote is never closed.
fn cell_spans(record: &str, separator: u8) -> Option<Vec<Range<usize>>> {
    let mut spans = Vec::new();
    let mut start = 0;
    let mut is_quoted = false;
    // A quote opens only at a cell's start, or as the second half of `""`.
    let mut may_open = true;

    for (at, byte) in record.bytes().enumerate() {
        if byte == b'"' && (is_quoted || may_open) {
            is_quoted = !is_quoted;
            may_open = true;
        } else if !is_quoted {
            may_open = byte == separator;
            if byte == separator {
                spans.push(start..at);
                start = at + 1;
            }
        }
    }

    if is_quoted {
        return None;
    }
    spans.push(start..record.len());
    Some(spans)
}
