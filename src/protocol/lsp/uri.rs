//! From an editor's name for a file to the system's.

use percent_encoding::percent_decode_str;

/// The path of a `file:` URI.
pub fn path_of(uri: &str) -> String {
    let after_scheme = uri.split_once(':').map_or(uri, |(_, rest)| rest);
    let escaped = match after_scheme.strip_prefix("//") {
        Some(rest) => rest.trim_start_matches(|c| c != '/'),
        None => after_scheme,
    };
    let path = percent_decode_str(escaped).decode_utf8_lossy();

    // On Windows it is `/c:/...`.
    match path.strip_prefix('/') {
        Some(rest) if rest.get(1..2) == Some(":") => rest.into(),
        _ => path.into(),
    }
}
