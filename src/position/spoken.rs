//! Games as they are spoken, such as "the divisors of 720" or "Baskin-Robbins 31".

const NAMES: [&str; 4] = ["divisors", "subsets", "nim", "tokens"];

/// The same game in the form with a colon; `None` unless it begins with a game's name and a number.
pub fn written_form(text: &str) -> Option<String> {
    let text = text.trim();
    let text = after_word(text, "the").unwrap_or(text);
    if let Some(count) = after_word(text, "baskin").and_then(|rest| after_word(rest, "robbins")) {
        let (count, moves) = count.split_at(count.find('@').unwrap_or(count.len()));
        return begins_with_number(count).then(|| format!("tokens:{},take=3{moves}", bare(count)));
    }
    let (name, rest) = NAMES.into_iter().find_map(|name| Some((name, after_word(text, name)?)))?;
    let rest = after_word(rest, "of").or(after_word(rest, "with")).unwrap_or(rest);
    let (numbers, moves) = rest.split_at(rest.find('@').unwrap_or(rest.len()));
    begins_with_number(numbers).then(|| format!("{name}:{}{moves}", bare(numbers)))
}

/// What follows the word, in any case, and the spaces or the hyphen after it.
fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(word.len())?;
    let is_word = start.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_alphabetic);
    is_word.then(|| rest.strip_prefix('-').unwrap_or(rest).trim_start())
}

fn bare(numbers: &str) -> &str {
    let numbers = numbers.trim();
    super::files::lines::inside_brackets(numbers).unwrap_or(numbers)
}

fn begins_with_number(text: &str) -> bool {
    text.trim_start_matches(['(', '[', '{', ' ']).starts_with(|c: char| c.is_ascii_digit())
}
