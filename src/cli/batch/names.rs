//! The names of columns and of JSON keys.

/// Capitals, spaces and punctuation do not tell names apart.
pub fn simplified(name: &str) -> String {
    name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}
