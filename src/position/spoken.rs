//! Games and moves as they are spoken, such as "the divisors of 720", "Baskin-Robbins 31" or "2 from heap 3".

const NAMES: [&str; 4] = ["divisors", "subsets", "nim", "tokens"];

/// The same game in the form with a colon; `None` unless it begins with a game's name and a number.
pub fn written_form(text: &str) -> Option<String> {
    let text = text.trim();
    let text = after_word(text, "the").unwrap_or(text);
    let baskin_robbins = after_word(text, "baskin").and_then(|rest| after_word(rest, "robbins"));
    if let Some(count) = baskin_robbins.or(after_word(text, "baskinrobbins")) {
        let count = count.trim_start_matches(':');
        let (count, moves) = count.split_at(count.find('@').unwrap_or(count.len()));
        return begins_with_number(count).then(|| format!("tokens:{},take=3{moves}", bare(count)));
    }
    let (name, rest) = NAMES.into_iter().find_map(|name| Some((name, after_word(text, name)?)))?;
    let rest = after_word(rest, "of").or(after_word(rest, "with")).unwrap_or(rest);
    let (numbers, moves) = rest.split_at(rest.find('@').unwrap_or(rest.len()));
    begins_with_number(numbers).then(|| format!("{name}:{}{moves}", bare(numbers)))
}

/// A take of tokens or stones in its usual form: `take 2` gives `2`, and `2 from heap 3` gives `3:2`.
pub fn written_move(text: &str) -> String {
    let text = after_word(text, "take").unwrap_or(text).to_lowercase();
    let Some((count, heap)) = text.split_once("from") else { return text };
    let heap = heap.trim();
    format!("{}:{}", after_word(heap, "heap").unwrap_or(heap), count.trim())
}

/// Whether the text is only the start of a spoken name, so that its number is still to come.
pub fn is_unfinished(text: &str) -> bool {
    written_form(text).is_none()
        && ["1", "robbins 1", "nim 1"].iter().any(|end| written_form(&format!("{text} {end}")).is_some())
}

/// What follows the word, in any case, and the spaces or the hyphen after it. A sign before a number is no hyphen.
fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    const HYPHENS: [char; 6] = ['-', '_', '\u{2010}', '\u{2011}', '\u{2013}', '\u{2014}'];
    let (start, rest) = text.split_at_checked(word.len())?;
    let is_word = start.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_alphabetic);
    is_word.then(|| rest.strip_prefix(HYPHENS).unwrap_or(rest).trim_start())
}

fn bare(numbers: &str) -> &str {
    let numbers = numbers.trim();
    super::files::lines::inside_brackets(numbers).unwrap_or(numbers)
}

fn begins_with_number(text: &str) -> bool {
    text.trim_start_matches(['(', '[', '{', ' ']).starts_with(|c: char| c.is_ascii_digit())
}
