//! Where a debugged program's input comes from: a file, or lines that the user types.

use crate::cli::feed::Feed;
use crate::cli::options::InputOptions;
use crate::cli::{Outcome, files};
use crate::machine::Typed;
use crate::text::InputDecoder;

pub struct Supply {
    file: Option<Feed>,
    pub binary: bool,
}

impl Supply {
    pub fn open(options: &InputOptions) -> Outcome<Self> {
        let path = options.input.as_deref().filter(|path| !files::is_standard(path));
        Ok(Self { file: path.map(|path| Feed::open(path, options.binary)).transpose()?, binary: options.binary })
    }

    pub fn is_typed(&self) -> bool {
        self.file.is_none()
    }

    /// The next piece of the file, if the input is one.
    pub fn read_file(&mut self) -> Option<Outcome<Typed>> {
        self.file.as_mut().map(Feed::next)
    }

    pub fn typed_line(&self, line: &str) -> Typed {
        let bytes = format!("{line}\n").into_bytes();
        Typed::Bytes(if self.binary { bytes } else { InputDecoder::default().decode(&bytes) })
    }
}
