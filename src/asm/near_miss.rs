//! Text that is nearly Pep/9: habits from other languages, and files that are something else.

use std::sync::Arc;

use super::problem::{Kind, Problem, Stage};
use super::token::is_name_char;
use super::{Program, object};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::text::excerpt;

const CURLY_QUOTES: [char; 7] = ['“', '”', '‘', '’', '„', '´', '′'];

/// Mnemonics of the neighbouring machines, with what Pep/9 has instead.
const PEP8: [(&str, &str); 20] = [
    ("LDA", "LDWA"),
    ("LDX", "LDWX"),
    ("STA", "STWA"),
    ("STX", "STWX"),
    ("CPA", "CPWA"),
    ("CPX", "CPWX"),
    ("LDBYTEA", "LDBA"),
    ("LDBYTEX", "LDBX"),
    ("STBYTEA", "STBA"),
    ("STBYTEX", "STBX"),
    ("CHARI", "LDBA charIn,d` and then `STBA"),
    ("CHARO", "LDBA` and then `STBA charOut,d"),
    ("RET0", "RET"),
    ("RET1", "ADDSP 1,i` and then `RET"),
    ("RET2", "ADDSP 2,i` and then `RET"),
    ("RET3", "ADDSP 3,i` and then `RET"),
    ("RET4", "ADDSP 4,i` and then `RET"),
    ("RET5", "ADDSP 5,i` and then `RET"),
    ("RET6", "ADDSP 6,i` and then `RET"),
    ("RET7", "ADDSP 7,i` and then `RET"),
];
const PEP10: [(&str, &str); 11] = [
    ("@DECI", "DECI"),
    ("@DECO", "DECO"),
    ("@HEXO", "HEXO"),
    ("@STRO", "STRO"),
    ("@CHARI", "LDBA charIn,d` and then `STBA"),
    ("@CHARO", "LDBA` and then `STBA charOut,d"),
    ("@MALLOC", "CALL malloc"),
    ("SRET", "RETTR"),
    ("SCALL", "DECI`, `DECO`, `HEXO` or `STRO"),
    ("XORA", "ORA`, `ANDA` and `NOTA"),
    ("XORX", "ORX`, `ANDX` and `NOTX"),
];

/// One diagnostic for a file that is not source at all, in place of one for each of its lines.
pub fn in_file(source: &Arc<Source>, problems: &[Problem]) -> Option<Diagnostic> {
    let first = problems.iter().find(|problem| problem.stage() == Stage::Line)?;
    let listed = |problem: &&Problem| is_listing_row(source.line_at(problem.span));
    not_text(source).or_else(|| {
        let (message, help) = if object::resembles(source.text()) {
            ("this is object code, not assembly source", "run it with `pep9 run`, or read it with `pep9 disasm`")
        } else if source.text().contains("Addr  code") || problems.iter().filter(listed).count() * 2 > problems.len() {
            ("this is an assembler listing, not source", LISTING_FIX)
        } else {
            return None;
        };
        Some(Diagnostic::error(message).at(source, first.span, "").help(help))
    })
}

const LISTING_FIX: &str =
    "keep only the statements: delete the heading, the address and object code columns, and the symbol table";

/// The error for a binary or word-processor file.
pub fn not_text(source: &Arc<Source>) -> Option<Diagnostic> {
    let text = source.text();
    let start = &text[..text.floor_char_boundary(4096)];
    let zeros = start.matches('\0').count();
    let kind = if start.starts_with("{\\rtf") {
        "a word-processor file (RTF)"
    } else if start.starts_with("PK\x03\x04") {
        "a word-processor file or a zip archive"
    } else if start.starts_with("%PDF") {
        "a PDF document"
    } else if start.split('\0').all(|piece| piece.len() <= 2) && zeros > 3 && !start.contains("\0\0") {
        "UTF-16 text without a byte order mark"
    } else if zeros > 1 || start.matches(|c: char| c.is_control() && !c.is_whitespace()).count() * 16 > start.len() + 64
    {
        "a binary or word-processor file"
    } else {
        return None;
    };
    let message = format!("{}:1:1: this is {kind}, not plain text", source.name);
    Some(Diagnostic::error(message).help("save the program as plain text (UTF-8), from a text editor"))
}

fn is_listing_row(line: &str) -> bool {
    let is_hex = |word: &str| word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F'));
    let mut words = line.split_whitespace();
    let address = words.next().is_some_and(|word| word.len() == 4 && is_hex(word) && word != "ADDA");
    address && words.next().is_some_and(|word| word.starts_with('.') || [2, 4, 6].contains(&word.len()) && is_hex(word))
}

/// A better diagnostic for `problem`, if its line shows a known habit.
pub fn in_line(program: &Program, problem: &Problem) -> Option<Diagnostic> {
    if !matches!(problem.stage(), Stage::Line | Stage::Undefined) {
        return None;
    }
    let source = &program.source;
    let line = source.line_at(problem.span);
    let (before, from) = line.split_at((problem.span.start - source.span_of(line).start) as usize);
    let word_start = before.trim_end_matches(is_name_char).len();
    let word_len = from.len() - from.trim_start_matches(['@', '$']).trim_start_matches(is_name_char).len();
    let word = &line[word_start..before.len() + word_len];
    let is_mnemonic_place = before.trim().is_empty() || before.trim_end().ends_with(':');
    let is_quote_fault = matches!(problem.kind, Kind::StrayCharacter | Kind::UnclosedString | Kind::UnclosedCharacter);
    let curly = source.slice(problem.span).matches(CURLY_QUOTES).next().filter(|_| is_quote_fault);

    let (part, message, help): (&str, String, String) = if ["<<<<<<<", "=======", ">>>>>>>", "|||||||"]
        .iter()
        .any(|marker| line.starts_with(marker))
    {
        (line, "this is a merge-conflict marker".into(), "keep one version of the lines and delete the markers".into())
    } else if is_listing_row(line) {
        (line.trim(), "this line comes from an assembler listing".into(), LISTING_FIX.into())
    } else if let Some(quote) = curly {
        (
            quote,
            format!("`{quote}` is a curly quote"),
            "type a straight quote, `\"` or `'`, in a plain text editor".into(),
        )
    } else if let Some(mark) = foreign_comment(from, is_mnemonic_place || !matches!(problem.kind, Kind::StrayCharacter))
    {
        (mark, format!("`{mark}` does not start a comment"), "a comment starts with `;`".into())
    } else if from.starts_with('#') {
        (&from[..1], "`#` does not mark a constant".into(), "the mode does that, as in `LDWA 1,i`".into())
    } else if is_mnemonic_place {
        let (machine, instead) = foreign_mnemonic(word)
            .filter(|_| problem.kind != Kind::LabelAlone && !from[word_len..].starts_with(':'))?;
        (word, format!("`{}` belongs to {machine}, not Pep/9", excerpt(word)), instead)
    } else {
        let digits = bare_hex(word, problem.kind).filter(|_| program.symbol(word).is_none())?;
        let message = match problem.kind {
            Kind::Undefined => problem.message(source, &program.mnemonics),
            _ => format!("`{word}` looks like hex without `0x`"),
        };
        (word, message, format!("a hex number starts with `0x`: write `0x{digits}`"))
    };
    let span: Span = source.span_of(part);
    Some(Diagnostic::error(message).at(source, span, "").help(help))
}

fn foreign_comment(text: &str, hash_counts: bool) -> Option<&str> {
    let marks = ["//", "/*", "--", "#"].into_iter();
    let mark = marks.filter(|&mark| mark != "#" || hash_counts).find(|&mark| text.starts_with(mark))?;
    Some(&text[..mark.len()])
}

fn foreign_mnemonic(word: &str) -> Option<(&'static str, String)> {
    let find = |table: &[(&str, &str)]| {
        let (_, instead) = table.iter().find(|(name, _)| name.eq_ignore_ascii_case(word))?;
        Some(format!("in Pep/9, use `{instead}`"))
    };
    let other_macro = || word.starts_with('@').then(|| "Pep/9 has no macros".into());
    find(&PEP8).map(|fix| ("Pep/8", fix)).or_else(|| Some(("Pep/10", find(&PEP10).or_else(other_macro)?)))
}

/// The digits of `FC16`, `00FF`, `0FFh`, `$FF` or `xFF`.
fn bare_hex(word: &str, kind: Kind) -> Option<&str> {
    let digits = word.trim_start_matches(['$', 'x']).trim_end_matches(['h', 'H']);
    let is_hex = (1..=5).contains(&digits.len()) && digits.chars().all(|c| c.is_ascii_hexdigit());
    let is_decimal = word.strip_prefix("0b").unwrap_or(word).chars().all(|c| c.is_ascii_digit());
    // `a1` or `add` is more likely a symbol.
    let is_loud = [2, 4].contains(&digits.len()) && !digits.contains(|c: char| c.is_ascii_lowercase())
        || digits.len() == 4 && digits.contains(|c: char| c.is_ascii_digit());
    let is_name = matches!(kind, Kind::Undefined | Kind::WrongOperand(_));
    let is_operand = is_name || matches!(kind, Kind::TrailingText(_) | Kind::StrayCharacter);
    let starts_as_number = word.starts_with(|c: char| c.is_ascii_digit() || c == '$');
    (is_operand && is_hex && !is_decimal && (starts_as_number || is_name && is_loud)).then_some(digits)
}
