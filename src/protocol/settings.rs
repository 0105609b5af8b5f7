//! Loading a program under the machine's options, from an editor's or the page's files.

use std::sync::Arc;

use super::Files;
use crate::diagnostic::{Report, Source};
use crate::image::{Image, MachineOptions, Setup};
use crate::text::LARGEST_FILE;

pub fn read_source(files: &Files, path: &str) -> Result<Arc<Source>, String> {
    let bytes = files(path)?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(format!(
            "{path} is larger than the limit of {} MiB",
            LARGEST_FILE >> 20
        ));
    }
    Ok(Source::decode(path, &bytes))
}

impl MachineOptions {
    pub(super) fn setup_from(&self, files: &Files) -> Result<Setup, String> {
        let system = self.system_file().map(|path| read_source(files, path));
        self.setup(system.transpose()?.as_ref())
            .map_err(|error| error.to_string())
    }

    /// Source or object code, with its warnings.
    pub(super) fn load(&self, files: &Files, path: &str) -> Result<(Image, Report), String> {
        let (image, warnings) = self
            .setup_from(files)?
            .load(&read_source(files, path)?)
            .map_err(|error| error.to_string())?;
        Ok((image.with_disassembly(path), warnings))
    }
}
