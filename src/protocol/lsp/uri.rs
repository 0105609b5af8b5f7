//! From an editor's name for a file to the system's.

use percent_encoding::percent_decode_str;

/// The path of a `file:` URI. Of another URI, it is only good as a name.
pub fn path_of(uri: &str) -> String {
    let after_scheme = uri.split_once(':').map_or(uri, |(_, rest)| rest);
    let whole = percent_decode_str(after_scheme).decode_utf8_lossy();

    // A file on another host keeps its `//host/`, which Windows takes for a share.
    let is_local = whole.starts_with("///") || whole.starts_with("//localhost/");
    let path = if is_local {
        whole["//".len()..].trim_start_matches("localhost")
    } else {
        &whole
    };

    let from_drive = path.trim_start_matches('/');
    if from_drive.get(1..2) == Some(":") {
        return from_drive.into();
    }
    path.into()
}

#[test]
fn a_uri_gives_its_path_on_every_system() {
    for (uri, path) in [
        ("file:///home/a%20b/%C3%A9.pep", "/home/a b/é.pep"),
        ("file:/home/a.pep", "/home/a.pep"),
        ("file://localhost/home/a.pep", "/home/a.pep"),
        ("file:///c%3A/lab/a.pep", "c:/lab/a.pep"),
        ("file://host/share/a.pep", "//host/share/a.pep"),
        ("file:////host/share/a.pep", "//host/share/a.pep"),
        ("untitled:Untitled-1", "Untitled-1"),
    ] {
        assert_eq!(path_of(uri), path);
    }
}
