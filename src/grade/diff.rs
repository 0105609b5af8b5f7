//! Text shown with its white space visible, and cut to a size that a person will read.

use similar::{Algorithm, ChangeTag, capture_diff_slices};

use crate::text::visible_char;

const MOST_LINES: usize = 16;
const LONGEST_LINE: usize = 120;
const CONTEXT_LINES: usize = 2;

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
    match text {
        "" => format!("{title}: none\n"),
        _ => format!(
            "{title}:\n{}",
            at_most(text.split_inclusive('\n').map(|line| marked(line, 0)))
        ),
    }
}

/// A diff of the stretch that starts just before the first pair of lines that are not `alike`.
pub fn between(expected: &str, actual: &str, alike: impl Fn(&str, &str) -> bool) -> String {
    let pairs = || {
        expected
            .split_inclusive('\n')
            .zip(actual.split_inclusive('\n'))
    };
    let agreed = pairs()
        .take_while(|(wanted, got)| alike(wanted, got))
        .count();
    // In a long line, the difference must not be cut off.
    let column = pairs().nth(agreed).map_or(0, |(wanted, got)| {
        wanted
            .chars()
            .zip(got.chars())
            .take_while(|(a, b)| a == b)
            .count()
    });
    let skip = if column < LONGEST_LINE {
        0
    } else {
        column - LONGEST_LINE / 2
    };
    let [wanted, got] = [expected, actual].map(|text| {
        text.split_inclusive('\n')
            .skip(agreed)
            .take(4 * MOST_LINES)
            .collect::<Vec<_>>()
    });
    let context = actual
        .split_inclusive('\n')
        .take(agreed)
        .skip(agreed.saturating_sub(CONTEXT_LINES));
    let stretches = capture_diff_slices(Algorithm::Myers, &wanted, &got);
    let changes = stretches
        .iter()
        .flat_map(|stretch| stretch.iter_changes(&wanted, &got))
        .map(|change| {
            let sign = match change.tag() {
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
                ChangeTag::Equal => ' ',
            };
            format!("{sign} {}", marked(change.value(), skip))
        });
    let lines = context
        .map(|line| format!("  {}", marked(line, 0)))
        .chain(changes);
    format!(
        "from line {} (- expected, + actual):\n{}",
        agreed + 1,
        at_most(lines)
    )
}
