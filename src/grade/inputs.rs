//! Random inputs. A template and a seed give the same inputs in every release, so none of this may change.

use crate::text::excerpt;

enum Piece<'t> {
    OneOf(Vec<&'t str>),
    Between(i32, i32),
}

/// SplitMix64.
fn next(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (*state ^ *state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 31
}

fn choice(inner: &str) -> Result<Piece<'_>, String> {
    let bad = || {
        format!(
            "`{{{}}}` is neither a range such as {{1..15}} nor a choice such as {{y,n}}",
            excerpt(inner)
        )
    };
    match inner.split_once("..") {
        _ if inner.contains('{') => Err(bad()),
        _ if inner.contains(',') => Ok(Piece::OneOf(
            inner
                .split(',')
                .map(|word| word.trim_matches(' '))
                .collect(),
        )),
        Some((low, high)) => match (low.trim().parse(), high.trim().parse()) {
            (Ok(low), Ok(high)) if low <= high => Ok(Piece::Between(low, high)),
            _ => Err(bad()),
        },
        None => Err(bad()),
    }
}

/// Fills each `{1..15}` and `{y,n}` of `template`, `count` times over.
pub fn generate(mut template: &str, count: u32, mut seed: u64) -> Result<Vec<String>, String> {
    let mut pieces = Vec::new();
    while let Some((before, rest)) = template.split_once('{') {
        let (inner, after) = rest.split_once('}').ok_or("a `{` has no `}`")?;
        pieces.push((before, choice(inner)?));
        template = after;
    }
    let mut fill = |(before, piece): &(&str, Piece)| match piece {
        Piece::OneOf(words) => format!(
            "{before}{}",
            words[(next(&mut seed) % words.len() as u64) as usize]
        ),
        &Piece::Between(low, high) => {
            format!(
                "{before}{}",
                i64::from(low) + (next(&mut seed) % (u64::from(low.abs_diff(high)) + 1)) as i64
            )
        }
    };
    Ok((0..count)
        .map(|_| pieces.iter().map(&mut fill).collect::<String>() + template)
        .collect())
}

#[test]
fn a_seed_gives_the_same_inputs_for_good() {
    // From 0, SplitMix64 gives E220A8397B1DCDAF, 6E789E6AA1B965F4, 06C45D188009454F and F88BB8A8724C81EC.
    assert_eq!(
        generate("{0..255} 1 {y,n}.", 2, 0).unwrap(),
        ["175 1 y.", "79 1 y."]
    );
}
