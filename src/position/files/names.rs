//! The grammar of names. What it does not accept is refused, so no other format can pass for a list of names.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::lines::{is_padding, outermost, unquote};
use crate::{
    error::{Result, refuse},
    position::excerpt,
};

/// A name, without the quotes that it may be written in.
#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub is_quoted: bool,
}

impl Name {
    pub fn of(written: &str) -> Name {
        match unquote(written) {
            Some(text) => Name { text, is_quoted: true },
            None => Name { text: written.to_owned(), is_quoted: false },
        }
    }
}

/// Names are equal if they are in Unicode's composed form.
pub fn normal_form(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}

/// Accents count as letters, also where they are characters of their own.
fn is_letter_or_digit(c: char) -> bool {
    c.is_alphanumeric() || is_combining_mark(c)
}

/// Letters and digits of any script, with `_`, `-` and `.` inside. Only such a name may stand alone without quotes.
pub fn is_plain(name: &str) -> bool {
    let has_plain_ends = name.starts_with(is_letter_or_digit) && name.ends_with(is_letter_or_digit);
    has_plain_ends && name.chars().all(|c| is_letter_or_digit(c) || matches!(c, '_' | '-' | '.'))
}

/// Whether the name may stand in an edge without quotes. It is more than punctuation, does not begin as a comment or
/// a command does elsewhere, and has only plain items in its brackets, as in `(0, 1)` or `v[3]`.
pub fn is_vertex(name: &str) -> bool {
    const BRACKETS: [char; 6] = ['(', ')', '[', ']', '{', '}'];
    let is_item = |c: char| is_letter_or_digit(c) || is_padding(c) || BRACKETS.contains(&c) || "_-+.'\"".contains(c);
    let signs = |text: &str| text.chars().filter(|&c| !is_item(c)).count();
    let outside: String = outermost(name).map(|(_, c)| c).collect();
    let opened = name.matches(['(', '[', '{']).count();
    let is_paired = name.matches(BRACKETS).count() == 2 * opened;
    let has_substance = opened > 0 || !name.bytes().all(|byte| byte.is_ascii_punctuation());
    let is_remark = ["%", "*", "//"].iter().any(|sign| name.starts_with(sign));
    is_paired && signs(name) == signs(&outside) && has_substance && !is_remark
}

/// A list marker or a full stop would become part of a name, and so make two elements of one.
pub fn ensure_no_prose(line: &str) -> Result<()> {
    let (first, _) = line.split_once(char::is_whitespace).unwrap_or_default();
    let is_numbered = first.strip_suffix(['.', ')', ':']).is_some_and(|number| number.parse::<u32>().is_ok());
    let is_operand = line[first.len()..].trim_start().starts_with(['<', '≤']);
    if (is_numbered || ["-", "*", "•"].contains(&first)) && !is_operand {
        refuse!("`{first}` could mark a list or be part of a name; remove it, or put quotes round the name");
    }
    let last = line.rsplit(|c| is_padding(c) || c == '<' || c == '≤').next().unwrap_or_default();
    let is_whole_name =
        line[..line.len() - last.len()].trim_end().ends_with(['<', '≤', '=']) || !line.contains(['<', '≤']);
    if is_whole_name
        && last.strip_suffix('.').is_some_and(|stem| !stem.is_empty() && stem.chars().all(char::is_alphanumeric))
    {
        refuse!(
            "the `.` in `{}` could end a sentence or a name; remove it, or put quotes round the name",
            excerpt(last)
        );
    }
    Ok(())
}
