//! Small changes to text and to JSON. Most leave it nearly right, so that they get past the first parser.

use fastrand::Rng;
use serde_json::{Value, json};

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "0", "1", "2", "-1", "-2", "255", "32767", "-32768", "65535", "0xFFFF", "0xFC15", "0xFB8F", "4294967296",
    "9223372036854775807", "i", "d", "n", "s", "sf", "x", "sx", "sfx", "main", "malloc", "heap", "charIn", "charOut",
    "CALL", "BR", "RET", "RETTR", "SUBSP", "ADDSP", "STRO", "DECI", "STWA", "LDBX", "BLOCK", "EQUATE", "ADDRSS", "BURN",
    "ALIGN", "END", "#2d", "#1c0a", "#2d65535a", "#", ";", ":", ",", ".", "'", "\"", "\\", "\\x", "zz", "(", "[", "*", "&",
    "->", "$", "=", "\r", "\r\n", "\n", "\t", "\0", " ", "é", "İ", "😀", "\u{FEFF}", "\u{A0}", "\u{2028}", "“",
];

pub fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}

fn change(rng: &mut Rng, bytes: &[u8], donor: &[u8]) -> Vec<u8> {
    let split = |bytes: &[u8], by_line: bool| -> Vec<Vec<u8>> {
        let is_joined = |one: &u8, next: &u8| {
            if by_line {
                *one != b'\n'
            } else {
                one.is_ascii_alphanumeric() && next.is_ascii_alphanumeric()
            }
        };
        bytes
            .chunk_by(is_joined)
            .map(Vec::from)
            .chain([Vec::new()])
            .collect()
    };
    let by_line = rng.bool();
    let mut parts = split(bytes, by_line);
    let [at, other] = [(); 2].map(|()| rng.usize(..parts.len()));
    match rng.u8(..16) {
        0..3 => _ = parts.remove(at),
        3..5 => parts.swap(at, other),
        5..7 => parts.insert(at, parts[other].clone()),
        7..9 => {
            let given = split(donor, by_line);
            parts.insert(at, pick(rng, &given).clone());
        }
        9..12 => parts[at] = pick(rng, WORDS).as_bytes().into(),
        12..14 => parts.insert(at, pick(rng, WORDS).as_bytes().into()),
        14 => parts[at].push(rng.u8(..)),
        _ => parts.truncate(at),
    }
    parts.concat()
}

/// One of `samples`, with up to `most` changes.
pub fn bytes(rng: &mut Rng, samples: &[impl AsRef<[u8]>], most: usize) -> Vec<u8> {
    let [start, donor] = [(); 2].map(|()| pick(rng, samples).as_ref());
    (0..rng.usize(..=most)).fold(start.into(), |bytes, _| change(rng, &bytes, donor))
}

pub fn text(rng: &mut Rng, samples: &[impl AsRef<[u8]>], most: usize) -> String {
    String::from_utf8_lossy(&bytes(rng, samples, most)).into_owned()
}

/// Puts an awkward value somewhere in a message.
pub fn json(rng: &mut Rng, value: &mut Value) {
    let inner: Vec<&mut Value> = match value {
        Value::Object(fields) => fields.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    if let Some(inner) = rng.choice(inner).filter(|_| rng.u8(..8) > 0) {
        return json(rng, inner);
    }
    let awkward = json!([
        null,
        true,
        0,
        -1,
        0.5,
        65535,
        65536,
        u32::MAX,
        i64::MAX,
        i64::MIN,
        u64::MAX,
        "",
        [],
        {}
    ]);
    *value = match value.as_str() {
        Some(old) if rng.bool() => text(rng, &[old], 2).into(),
        _ => pick(rng, awkward.as_array().expect("it is a list")).clone(),
    };
}
