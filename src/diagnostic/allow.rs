//! The comment that silences a kind of finding on its line.

/// Whether a comment has the word `allow`, and `kind` somewhere after it.
pub fn comment_allows(comment: &str, kind: &str) -> bool {
    comment
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
        .skip_while(|word| word.trim_start_matches('-') != "allow")
        .any(|word| word == kind)
}
