//! Where a debugged program's input comes from: a file, or lines that the user types.

use crate::cli::feed::Feed;
use crate::cli::options::InputFlags;
use crate::cli::{Outcome, files};
use crate::machine::Typed;
use crate::text::string_to_latin1;

pub struct Supply {
    pub file: Option<Feed>,
    pub binary: bool,
}

impl Supply {
    pub fn open(options: &InputFlags) -> Outcome<Self> {
        let path = options
            .input
            .as_deref()
            .filter(|path| !files::is_standard(path));
        Ok(Self {
            file: path.map(|path| options.open(path)).transpose()?,
            binary: options.binary,
        })
    }

    pub fn is_typed(&self) -> bool {
        self.file.is_none()
    }

    pub fn typed_line(&self, line: &str) -> Typed {
        let line = format!("{line}\n");
        Typed::Bytes(if self.binary {
            line.into_bytes()
        } else {
            string_to_latin1(&line)
        })
    }
}
