//! Text shown with its white space visible, and cut to a size that a person will read.

use similar::{Algorithm, ChangeTag, capture_diff_slices};

use crate::text::visible_char;

const MOST_LINES: usize = 16;
const LONGEST_LINE: usize = 120;
const CONTEXT_LINES: usize = 2;
/// More than can be shown, so that the diff can find where the texts meet again.
const COMPARED_LINES: usize = 4 * MOST_LINES;

/// `line` from character `skip` on.
fn marked(line: &str, skip: usize) -> String {
    let mark = |c: char| match c {
        ' ' => '·',
        '\t' => '→',
        '\n' => '↵',
        '\u{A0}' => '⍽',
        _ => visible_char(c),
    };
    let mut chars = line.chars().skip(skip).map(mark);
    let shown: String = chars.by_ref().take(LONGEST_LINE).collect();
    format!(
        "{}{shown}{}",
        if skip > 0 { "..." } else { "" },
        if chars.next().is_some() { "..." } else { "" }
    )
}

fn at_most(mut lines: impl Iterator<Item = String>) -> String {
    let shown: String = lines
        .by_ref()
        .take(MOST_LINES)
        .map(|line| format!("  {line}\n"))
        .collect();
    if lines.next().is_some() {
        shown + "  ...\n"
    } else {
        shown
    }
}

pub fn block(title: &str, text: &str) -> String {
    if text.is_empty() {
        return format!("{title}: none\n");
    }

    let lines = lines_of(text).map(|line| marked(line, 0));
    format!("{title}:\n{}", at_most(lines))
}

/// A diff of the stretch that starts just before the first pair of lines that are not `alike`.
pub fn between(expected: &str, actual: &str, alike: impl Fn(&str, &str) -> bool) -> String {
    let pairs = || lines_of(expected).zip(lines_of(actual));
    let agreed = pairs()
        .take_while(|(wanted, got)| alike(wanted, got))
        .count();
    let skip = match pairs().nth(agreed) {
        Some((wanted, got)) => characters_to_skip(wanted, got),
        None => 0,
    };

    let mut lines = Vec::new();
    let context_start = agreed.saturating_sub(CONTEXT_LINES);
    for line in lines_of(actual).take(agreed).skip(context_start) {
        lines.push(format!("  {}", marked(line, 0)));
    }

    let wanted: Vec<&str> = lines_of(expected)
        .skip(agreed)
        .take(COMPARED_LINES)
        .collect();
    let got: Vec<&str> = lines_of(actual).skip(agreed).take(COMPARED_LINES).collect();
    for stretch in capture_diff_slices(Algorithm::Myers, &wanted, &got) {
        for change in stretch.iter_changes(&wanted, &got) {
            let sign = match change.tag() {
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
                ChangeTag::Equal => ' ',
            };
            lines.push(format!("{sign} {}", marked(change.value(), skip)));
        }
    }

    let first = agreed + 1;
    let shown = at_most(lines.into_iter());
    format!("from line {first} (- expected, + actual):\n{shown}")
}

/// Each with its line feed.
fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('\n')
}

/// In a long line, the difference must not be cut off.
fn characters_to_skip(wanted: &str, got: &str) -> usize {
    let pairs = wanted.chars().zip(got.chars());
    let column = pairs.take_while(|(a, b)| a == b).count();
    if column < LONGEST_LINE {
        return 0;
    }
    column - LONGEST_LINE / 2
}
