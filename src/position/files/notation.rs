//! `poset:FILE@a@b`, where a path or a name that could be misread is in double quotes.

use std::{borrow::Cow, fmt::Write, sync::Arc};

use super::lines::is_padding;
use crate::{
    error::{Result, refuse},
    position::{FileKind, Kind, MAX_ELEMENTS, NamedPoset, Position, Remainder, excerpt, is_printable, printable},
};

/// How many signs `@` an unquoted name may have.
const MOST_SIGNS_IN_NAME: usize = 64;

/// A path or a name in a form that reads back, also as a line of a batch.
pub fn written(text: &str) -> Cow<'_, str> {
    let has_signs = text.contains(['@', '"', '#', '\u{feff}']) || text.contains(" = ");
    if has_signs || text.trim_matches(is_padding) != text || printable(text) != text {
        return quoted(text).into();
    }
    text.into()
}

fn needs_escape(c: char) -> bool {
    matches!(c, '"' | '\\' | '\u{feff}') || !is_printable(c)
}

pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        if needs_escape(c) {
            let _ = write!(quoted, "\\u{:04x}", u32::from(c));
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}

/// The JSON string that `text` begins with, if the end or a move follows it.
fn leading_string(text: &str) -> Option<(String, &str)> {
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let string = strings.next()?.ok()?;
    let rest = text[strings.byte_offset()..].trim_start();
    (rest.is_empty() || rest.starts_with('@')).then_some((string, rest))
}

/// The path, and the moves after it. A path ends at the first `@`, unless it is in quotes.
fn leading_path(body: &str) -> (String, &str) {
    if let Some((path, rest)) = body.strip_prefix('"').and_then(|rest| rest.split_once('"'))
        && let moves = rest.trim_start()
        && (moves.is_empty() || moves.starts_with('@'))
    {
        return (unescaped(path), moves);
    }
    let (path, moves) = body.split_at(body.find('@').unwrap_or(body.len()));
    (path.to_owned(), moves)
}

/// Undoes only the escapes that [`quoted`] writes. Any other backslash stays, as Windows copies a path.
fn unescaped(path: &str) -> String {
    let mut pieces = path.split("\\u");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let code = piece.get(..4).and_then(|digits| u32::from_str_radix(digits, 16).ok());
        match code.and_then(char::from_u32).filter(|&c| needs_escape(c)) {
            Some(c) => plain.extend([c].into_iter().chain(piece[4..].chars())),
            None => plain.extend(["\\u", piece]),
        }
    }
    plain
}

/// The ways to cut `text` at a sign `@` or at its end.
fn cuts(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.match_indices('@').map(|(at, _)| at).chain([text.len()]).take(MOST_SIGNS_IN_NAME).map(|at| text.split_at(at))
}

/// Reads what follows `poset:` or `graph:`.
pub fn position_in_file(kind: FileKind, body: &str) -> Result<Position> {
    let (path, moves) = leading_path(body);
    let position = NamedPoset::open(kind, &path).and_then(|poset| play_moves(poset, moves));
    if moves.is_empty() || body.starts_with('"') {
        return position;
    }
    position.map_err(|error| error.followed_by("if the `@` is part of the path, put double quotes round the path"))
}

/// Reads what follows `graph6:`.
pub fn position_in_code(body: &str, most_elements: usize) -> Result<Position> {
    // A code may have the sign `@` too, but no digit, with which every move begins.
    let end =
        body.match_indices('@').map(|(at, _)| at).find(|&at| body[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
    let (code, moves) = body.split_at(end.unwrap_or(body.len()));
    let listing = super::graph6::listing(code)?;
    if listing.len() > most_elements {
        refuse!("a graph may have at most {most_elements} vertices and edges here; use the command line");
    }
    play_moves(listing.finish(code)?.into_code(), moves)
}

fn play_moves(poset: NamedPoset, mut rest: &str) -> Result<Position> {
    if rest.matches('@').count() > MAX_ELEMENTS {
        refuse!("more moves follow the file than a poset can have elements; list each once");
    }
    let poset = Arc::new(poset);
    let mut position = Position::from(Kind::Poset(Remainder::whole(poset.clone())));
    while let Some(moves) = rest.strip_prefix('@') {
        let (name, after) = leading_name(moves, &poset)?;
        position = position.play(&poset.move_named(&name))?;
        rest = after;
    }
    Ok(position)
}

/// The name that `moves` begins with, and what follows it.
fn leading_name<'a>(moves: &'a str, poset: &NamedPoset) -> Result<(String, &'a str)> {
    if let Some(quoted) = leading_string(moves) {
        return Ok(quoted);
    }
    let mut known = cuts(moves).filter(|(name, _)| poset.number(name.trim()).is_some());
    let Some((name, after)) = known.next().or_else(|| cuts(moves).next()) else { return Ok((String::new(), "")) };
    if let Some((longer, _)) = known.next() {
        refuse!("both `{}` and `{}` are elements; put each name in double quotes", excerpt(name), excerpt(longer));
    }
    Ok((name.trim().to_owned(), after))
}
