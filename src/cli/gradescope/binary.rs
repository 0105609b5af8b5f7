//! The `pep9` that goes into an autograder, which must run on Gradescope's Ubuntu 22.04.

use std::io::Read;
use std::path::Path;

use crate::cli::{Failure, Outcome, files};

const LARGEST: u64 = 512 << 20;
/// Ubuntu 22.04 has glibc 2.35.
const NEWEST_GLIBC: u32 = 35;
/// Every `pep9` that can serve as an autograder holds the scripts, and so this word.
const MARK: &[u8] = b"AUTOGRADER_ROOT";

pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = files::open(path).and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes));
    read.map_err(|error| Failure::reading(path, &error))?;
    let Some(why) = flaw(&bytes) else {
        return Ok(bytes);
    };
    Err(Failure::usage(format!(
        "{} cannot run on Gradescope: {why}",
        path.display()
    ))
    .help("give --binary the static pep9 for Linux that `.ci/release` builds".into()))
}

fn flaw(bytes: &[u8]) -> Option<String> {
    if bytes.len() as u64 > LARGEST {
        return Some(format!(
            "it is larger than the limit of {} MiB",
            LARGEST >> 20
        ));
    } else if !bytes.starts_with(b"\x7FELF\x02") || bytes.get(18..20) != Some(&[0x3E, 0]) {
        return Some("it is not a program for Linux on x86-64".into());
    }
    let strings = || bytes.split(|&byte| byte == 0);
    let needed = strings().filter_map(|it| {
        str::from_utf8(it.strip_prefix(b"GLIBC_2.")?)
            .ok()?
            .parse::<u32>()
            .ok()
    });
    if let Some(minor) = needed.max().filter(|&minor| minor > NEWEST_GLIBC) {
        return Some(format!(
            "it needs glibc 2.{minor}, and Ubuntu 22.04 has 2.{NEWEST_GLIBC}"
        ));
    }
    (!bytes.windows(MARK.len()).any(|it| it == MARK))
        .then(|| "it is not a pep9 with the `gradescope` command".into())
}
