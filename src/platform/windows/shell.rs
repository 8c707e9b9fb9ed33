//! Command lines for people to paste.

/// PowerShell takes all of these for single quotes.
const SINGLE_QUOTES: &str = "'‘’‚‛";
/// Between double quotes, PowerShell or `cmd` would act on these.
const SIGNS: &str = "$`%!\"“”„";

/// The text as one argument, for PowerShell. Nearly all forms suit `cmd` too.
pub fn shell_word(text: String) -> String {
    if text.chars().all(|c| c.is_alphanumeric() || r":/\._-".contains(c)) {
        return text;
    }
    if !text.contains(|c| SIGNS.contains(c)) && !text.ends_with('\\') {
        return format!("\"{text}\"");
    }
    let mut word = String::from('\'');
    for c in text.chars() {
        word.push(c);
        if SINGLE_QUOTES.contains(c) {
            word.push(c);
        }
    }
    word + "'"
}

#[cfg(test)]
mod tests {
    #[test]
    fn signs_that_powershell_would_act_on_are_quoted() {
        let words = [r"C:\tables", "5^2,3@2:2", r"C:\my tables", "it's $5"].map(|text| super::shell_word(text.into()));
        assert_eq!(words, [r"C:\tables", "\"5^2,3@2:2\"", r#""C:\my tables""#, "'it''s $5'"]);
    }
}
