//! Text that is nearly Pep/9: habits from other languages, and files that are something else.

use std::sync::Arc;

use super::Program;
use super::problem::{Kind, Problem, Stage};
use super::resemblance::is_listing_row;
use super::token::is_name_char;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::text::{LookAlike, excerpt, resembles_object};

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
    let first = problems
        .iter()
        .find(|problem| problem.stage() == Stage::Line)?;
    let listed = |problem: &&Problem| is_listing_row(source.line_at(problem.span));
    source.not_text_error().or_else(|| {
        let (message, help) = if resembles_object(source.text()) {
            (
                "this is object code, not assembly source",
                "run it with `pep9 run`, or read it with `pep9 disasm`",
            )
        } else if source.text().contains("Addr  code")
            || problems.iter().filter(listed).count() * 2 > problems.len()
        {
            ("this is an assembler listing, not source", LISTING_FIX)
        } else {
            return None;
        };
        Some(
            Diagnostic::error(message)
                .coded("not-source")
                .at(source, first.span, "")
                .help(help),
        )
    })
}

const LISTING_FIX: &str = "keep only the statements: delete the heading, the address and object code columns, and the symbol table";

/// A better diagnostic for `problem`, if its line shows a known habit.
pub fn in_line(program: &Program, problem: &Problem) -> Option<Diagnostic> {
    if !matches!(problem.stage(), Stage::Line | Stage::Undefined) {
        return None;
    }
    let source = &program.source;
    let line = source.line_at(problem.span);
    let (before, from) = line.split_at((problem.span.start - source.span_of(line).start) as usize);
    let word_start = before.trim_end_matches(is_name_char).len();
    let word_len = from.len()
        - from
            .trim_start_matches(['@', '$'])
            .trim_start_matches(is_name_char)
            .len();
    let word = &line[word_start..before.len() + word_len];
    let is_mnemonic_place = before.trim().is_empty() || before.trim_end().ends_with(':');
    let mut replacement = None;
    let look_alike = look_alike(source, problem);
    let (part, message, help): (&str, String, String) =
        if ["<<<<<<<", "=======", ">>>>>>>", "|||||||"]
            .iter()
            .any(|marker| line.starts_with(marker))
        {
            (
                line,
                "this is a merge-conflict marker".into(),
                "keep one version of the lines and delete the markers".into(),
            )
        } else if is_listing_row(line) {
            (
                line.trim(),
                "this line comes from an assembler listing".into(),
                LISTING_FIX.into(),
            )
        } else if let Some((part, character)) = look_alike {
            replacement = Some(character.plain.to_owned());
            (part, character.message(part), character.help())
        } else if let Some(mark) = foreign_comment(
            from,
            is_mnemonic_place || !matches!(problem.kind, Kind::StrayCharacter),
        ) {
            replacement = Some(";".into());
            (
                mark,
                format!("`{mark}` does not start a comment"),
                "a comment starts with `;`".into(),
            )
        } else if from.starts_with('#') {
            replacement = Some(String::new());
            (
                &from[..1],
                "`#` does not mark a constant".into(),
                "the mode does that, as in `LDWA 1,i`".into(),
            )
        } else if is_mnemonic_place {
            let (machine, instead) = foreign_mnemonic(word).filter(|_| {
                problem.kind != Kind::LabelAlone && !from[word_len..].starts_with(':')
            })?;
            replacement = instead
                .strip_prefix("in Pep/9, use `")
                .and_then(|name| program.mnemonics.find(name.strip_suffix('`')?))
                .map(|it| it.mnemonic.into());
            (
                word,
                format!("`{}` belongs to {machine}, not Pep/9", excerpt(word)),
                instead,
            )
        } else {
            let digits = bare_hex(word, problem.kind).filter(|_| program.symbol(word).is_none())?;
            let message = match problem.kind {
                Kind::Undefined => problem.message(source, &program.mnemonics),
                _ => format!("`{word}` looks like hex without `0x`"),
            };
            replacement = Some(format!("0x{digits}"));
            (
                word,
                message,
                format!("a hex number starts with `0x`: write `0x{digits}`"),
            )
        };
    let span: Span = source.span_of(part);
    let fix = replacement.map(|text| super::fixes::write(span, text));
    Some(
        Diagnostic::error(message)
            .coded(problem.identity().1)
            .at(source, span, "")
            .help(help)
            .fix(fix),
    )
}

/// A character that does not show, anywhere before the comment, or a look-alike in the faulty text itself.
fn look_alike<'s>(source: &'s Source, problem: &Problem) -> Option<(&'s str, LookAlike)> {
    let is_token_fault = matches!(
        problem.kind,
        Kind::StrayCharacter
            | Kind::UnclosedString
            | Kind::UnclosedCharacter
            | Kind::TrailingText(_)
            | Kind::UnwantedOperand(_)
    );
    let code = source
        .line_at(problem.span)
        .split([';', '"'])
        .next()
        .unwrap_or_default();
    let matching = |text: &'s str, wanted: fn(&str) -> bool| {
        text.matches(|c| LookAlike::of(c).is_some_and(|it| wanted(it.plain)))
            .next()
            .and_then(LookAlike::find)
    };
    let visible =
        || matching(source.slice(problem.span), |plain| plain != " ").filter(|_| is_token_fault);
    let colon = || matching(code, |plain| plain == ":");
    matching(code, str::is_empty)
        .or_else(visible)
        .or_else(colon)
}

fn foreign_comment(text: &str, hash_counts: bool) -> Option<&str> {
    let marks = ["//", "/*", "--", "#"].into_iter();
    let mark = marks
        .filter(|&mark| mark != "#" || hash_counts)
        .find(|&mark| text.starts_with(mark))?;
    Some(&text[..mark.len()])
}

fn foreign_mnemonic(word: &str) -> Option<(&'static str, String)> {
    let find = |table: &[(&str, &str)]| {
        let (_, instead) = table
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(word))?;
        Some(format!("in Pep/9, use `{instead}`"))
    };
    let other_macro = || word.starts_with('@').then(|| "Pep/9 has no macros".into());
    find(&PEP8)
        .map(|fix| ("Pep/8", fix))
        .or_else(|| Some(("Pep/10", find(&PEP10).or_else(other_macro)?)))
}

/// The digits of `FC16`, `00FF`, `0FFh`, `$FF` or `xFF`.
fn bare_hex(word: &str, kind: Kind) -> Option<&str> {
    let digits = word
        .trim_start_matches(['$', 'x'])
        .trim_end_matches(['h', 'H']);
    let is_hex = (1..=5).contains(&digits.len()) && digits.chars().all(|c| c.is_ascii_hexdigit());
    let is_decimal = word
        .strip_prefix("0b")
        .unwrap_or(word)
        .chars()
        .all(|c| c.is_ascii_digit());
    // `a1` or `add` is more likely a symbol.
    let is_loud = [2, 4].contains(&digits.len())
        && !digits.contains(|c: char| c.is_ascii_lowercase())
        || digits.len() == 4 && digits.contains(|c: char| c.is_ascii_digit());
    let is_name = matches!(kind, Kind::Undefined | Kind::WrongOperand(_));
    let is_operand = is_name || matches!(kind, Kind::TrailingText(_) | Kind::StrayCharacter);
    let starts_as_number = word.starts_with(|c: char| c.is_ascii_digit() || c == '$');
    (is_operand && is_hex && !is_decimal && (starts_as_number || is_name && is_loud))
        .then_some(digits)
}
