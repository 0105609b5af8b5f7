//! Several texts as one zip.

use std::io::{self, Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Each member is a name and a text. The same members give the same bytes: the zip holds no dates.
pub fn zipped(
    members: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    // Otherwise each member would record the system that the zip was made on.
    let options = SimpleFileOptions::default().system(zip::System::Unix);
    for (name, text) in members {
        zip.start_file(name.as_ref(), options)?;
        zip.write_all(text.as_ref().as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
