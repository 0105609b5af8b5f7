//! Characters that are not what they look like.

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
        text.char_indices().find_map(|(at, c)| {
            let look_alike = Self::of(c)?;
            Some((&text[at..at + c.len_utf8()], look_alike))
        })
    }

    /// `part` is the character itself.
    pub fn message(self, part: &str) -> String {
        let can_be_seen = !matches!(self.plain, "" | " ");
        if can_be_seen {
            return format!("`{part}` is {}", self.what);
        }

        let code_point = part.chars().next().map_or(0, u32::from);
        format!("there is {} here (U+{code_point:04X})", self.what)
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
