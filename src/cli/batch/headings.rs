//! Tells titles and headers from positions.

use crate::position::{parse::KEYWORDS, spoken};

/// Whether the line does not begin like a position: with a number and a separator, a bracket, or a game's name.
pub fn may_be_heading(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric() && !"([{".contains(c)).to_lowercase();
    if spoken::written_form(&text).is_some() {
        return false;
    }
    let word_end = text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len());
    let (word, rest) = text.split_at(word_end);
    if word.is_empty() {
        return is_number_and_word(&text);
    }
    let has_tight_colon = rest.strip_prefix(':').is_some_and(|body| body.starts_with(|c: char| !c.is_whitespace()));
    let has_body = rest.is_empty() || rest.trim_start().starts_with(|c: char| c.is_ascii_digit() || ":=".contains(c));
    !(has_tight_colon || resembles_game(word) && has_body)
}

/// As in `2026 class list`, but not `8 by 10`.
fn is_number_and_word(text: &str) -> bool {
    let Some(rest) = text.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(' ') else { return false };
    rest.chars().take(2).filter(|c| c.is_alphabetic()).count() == 2 && !rest.starts_with("by ")
}

/// With up to one slip in three letters.
fn resembles_game(word: &str) -> bool {
    KEYWORDS.iter().any(|keyword| strsim::damerau_levenshtein(word, keyword) <= keyword.len() / 3)
}

/// A title has two words, or one word and at most one number. A word has three bytes or more of letters.
pub fn is_title(text: &str) -> bool {
    let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() >= 3).count();
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty()).count();
    words >= 2 || words == 1 && numbers <= 1
}

/// Whether there are several cells, each of them empty or one or two words that begin with a letter.
pub fn could_be_column_names(cells: &[String]) -> bool {
    let has_several = cells.iter().skip(1).any(|cell| !cell.is_empty());
    let mut filled = cells.iter().filter(|cell| !cell.is_empty());
    has_several && filled.all(|cell| cell.starts_with(char::is_alphabetic) && cell.split_whitespace().count() <= 2)
}
