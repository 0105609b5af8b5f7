//! Files that are not plain text, and characters that are not what they look like.

use thiserror::Error;

/// How much of a file is enough to tell.
const SAMPLE: usize = 4096;

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum NotText {
    #[error("this is a word-processor file (RTF), not plain text")]
    Rtf,
    #[error("this is a word-processor file or a zip archive, not plain text")]
    Zip,
    #[error("this is a word-processor file or a spreadsheet, not plain text")]
    Office,
    #[error("this is a PDF document, not plain text")]
    Pdf,
    #[error("this is UTF-16 text without a byte order mark, not plain text")]
    UnmarkedUtf16,
    #[error("this is UTF-32 text, not plain text")]
    Utf32,
    #[error("this is a binary or word-processor file, not plain text")]
    Binary,
}

impl NotText {
    pub const HELP: &str = "save it as plain text (UTF-8), from a text editor";

    pub fn of(bytes: &[u8]) -> Option<Self> {
        let start = &bytes[..bytes.len().min(SAMPLE)];
        let zeros = |first: usize, stride: usize| {
            start
                .iter()
                .skip(first)
                .step_by(stride)
                .filter(|&&it| it == 0)
                .count()
        };
        let is_wide = |stride: usize, low: usize| {
            let units = start.len() / stride;
            let high = zeros(0, 1) - zeros(low, stride);
            units >= 2 && zeros(low, stride) * 8 < units && high * 4 >= units * (stride - 1) * 3
        };
        let controls = start
            .iter()
            .filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
            .count();
        Some(match start {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Self::Utf32,
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => return None,
            _ if start.starts_with(b"{\\rtf") => Self::Rtf,
            _ if start.starts_with(b"PK\x03\x04") => Self::Zip,
            _ if start.starts_with(b"\xD0\xCF\x11\xE0") => Self::Office,
            _ if start.starts_with(b"%PDF-") => Self::Pdf,
            _ if is_wide(2, 0) || is_wide(2, 1) => Self::UnmarkedUtf16,
            _ if is_wide(4, 0) || is_wide(4, 3) => Self::Utf32,
            _ if zeros(0, 1) > 1 || controls * 16 > start.len() + 64 => Self::Binary,
            _ => return None,
        })
    }

    /// The same for a program's input or output, where control characters may be meant.
    pub fn of_data(bytes: &[u8]) -> Option<Self> {
        Self::of(bytes).filter(|&kind| kind != Self::Binary)
    }
}

/// A character that a word processor, a web page or an input method puts in place of a plain one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LookAlike {
    pub what: &'static str,
    /// What was meant. Empty for a character that does not show.
    pub plain: &'static str,
}

impl LookAlike {
    pub fn of(c: char) -> Option<Self> {
        let (what, plain) = match c {
            '“' | '”' | '„' | '«' | '»' | '″' | '＂' => ("a curly quote", "\""),
            '‘' | '’' | '‚' | '´' | '′' | '＇' => ("a curly quote", "'"),
            '–' | '—' | '−' | '‐' | '‑' => ("a dash", "-"),
            '\u{A0}' | '\u{202F}' | '\u{2007}' => ("a no-break space", " "),
            '\u{2000}'..='\u{200A}' | '\u{3000}' => ("a wide space", " "),
            '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}' => ("a zero-width space", ""),
            '\u{AD}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' => {
                ("an invisible formatting mark", "")
            }
            '，' => ("a full-width comma", ","),
            '；' | '\u{37E}' => ("a full-width semicolon", ";"),
            '：' => ("a full-width colon", ":"),
            '＝' => ("a full-width equals sign", "="),
            '…' => ("an ellipsis", "..."),
            _ => return None,
        };
        Some(Self { what, plain })
    }

    /// The first one in `text`, with the slice that it takes up.
    pub fn find(text: &str) -> Option<(&str, Self)> {
        text.char_indices()
            .find_map(|(at, c)| Some((&text[at..at + c.len_utf8()], Self::of(c)?)))
    }

    /// `part` is the character itself.
    pub fn message(self, part: &str) -> String {
        match self.plain {
            "" | " " => format!(
                "there is {} here (U+{:04X})",
                self.what,
                part.chars().next().map_or(0, u32::from)
            ),
            _ => format!("`{part}` is {}", self.what),
        }
    }

    pub fn help(self) -> String {
        match self.plain {
            "" => "delete it; it often comes with text that is pasted from a web page".into(),
            " " => "type a plain space in its place".into(),
            "\"" | "'" => "type a straight quote, `\"` or `'`, in a plain text editor".into(),
            plain => format!("type a plain `{plain}`, in a plain text editor"),
        }
    }
}
