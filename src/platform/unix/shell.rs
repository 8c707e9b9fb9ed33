//! Command lines for people to paste.

/// The text as one argument, for a POSIX shell.
pub fn shell_word(text: String) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || ":/._-,^@".contains(c));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
