//! `poset:FILE@a@b`, where a path or a name that could be misread is written as a JSON string.

use std::{borrow::Cow, fmt::Write, path::Path, sync::Arc};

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

pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        if matches!(c, '"' | '\\' | '\u{feff}') || !is_printable(c) {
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

/// The path of a file in quotes, with its backslashes as they are. That is how Windows copies one.
fn leading_plain_path(text: &str) -> Option<(&str, &str)> {
    let (path, rest) = text.strip_prefix('"')?.split_once('"')?;
    let rest = rest.trim_start();
    (Path::new(path).is_file() && (rest.is_empty() || rest.starts_with('@'))).then_some((path, rest))
}

/// The ways to cut `text` at a sign `@` or at its end.
fn cuts(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.match_indices('@').map(|(at, _)| at).chain([text.len()]).take(MOST_SIGNS_IN_NAME).map(|at| text.split_at(at))
}

/// Reads what follows `poset:` or `graph:`.
pub fn position_in_file(kind: FileKind, body: &str) -> Result<Position> {
    let escaped = leading_string(body);
    let is_found = escaped.as_ref().is_some_and(|(path, _)| Path::new(path).is_file());
    if !is_found && let Some((path, moves)) = leading_plain_path(body) {
        return after_moves(kind, path, moves);
    }
    if let Some((path, moves)) = escaped {
        return after_moves(kind, &path, moves);
    }
    let existing = cuts(body).filter(|(path, _)| Path::new(path).is_file());
    let mut readings = Vec::new();
    let mut failure = None;
    for (path, moves) in existing {
        match after_moves(kind, path, moves) {
            Ok(position) => readings.push(position),
            Err(error) => failure = Some(error),
        }
    }
    match (readings.pop(), readings.pop(), failure) {
        (Some(first), Some(second), _) => refuse!("it could mean {first} or {second}; put the path in double quotes"),
        (Some(position), None, _) => Ok(position),
        (None, _, Some(error)) => Err(error),
        (None, _, None) => {
            let (path, moves) = body.split_at(body.find('@').unwrap_or(body.len()));
            after_moves(kind, path, moves)
        }
    }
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

fn after_moves(kind: FileKind, path: &str, moves: &str) -> Result<Position> {
    play_moves(NamedPoset::open(kind, path)?, moves)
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
