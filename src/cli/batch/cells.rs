//! The text of one position in a batch. It is parsed apart from the reading, so that every core can help.

use super::{names::simplified, records::Records};
use crate::{
    Position, Result,
    error::refuse,
    position::{
        Syntax,
        files::lines::{content, ensure_readable, unquote},
        joined,
        parse::plain_rows,
    },
};

pub enum Written {
    /// One that needs no parsing.
    Made(Position),
    /// A cell of a table.
    Cell(String),
    /// A whole line, which may be quoted, JSON, or have a value behind it.
    Line(String),
}

/// A heading that may be the names of columns, though none that are known.
#[derive(Clone, Copy)]
pub struct UnknownHeader {
    pub delimiter: u8,
    pub cells: usize,
}

impl UnknownHeader {
    fn could_have_row(self, text: &str) -> bool {
        let cells = Records::new(self.delimiter).split(text).len();
        !is_json(text) && cells > 1 && (self.delimiter != b' ' || cells == self.cells)
    }
}

impl Written {
    pub fn line(text: String, header: Option<UnknownHeader>) -> Result<Written> {
        if header.is_some_and(|header| header.could_have_row(&text)) {
            refuse!(
                "the header does not say which columns hold the position; name them with --columns, or start a title with `#`"
            );
        }
        Ok(Written::Line(text))
    }

    pub fn bytes(&self) -> usize {
        match self {
            Written::Made(_) => 0,
            Written::Cell(text) | Written::Line(text) => text.len(),
        }
    }

    pub fn parse(&self, syntax: Syntax) -> Result<Position> {
        match self {
            Written::Made(position) => Ok(position.clone()),
            Written::Cell(text) => {
                ensure_readable(text)?;
                syntax.position(text)
            }
            Written::Line(text) => from_line(text, syntax),
        }
    }
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn from_line(line: &str, syntax: Syntax) -> Result<Position> {
    if let Some(position) = plain_rows(line) {
        return Ok(position);
    }
    if is_json(line) {
        return from_json(line, syntax);
    }
    let text = content(line);
    ensure_readable(text)?;
    if text.starts_with('"') {
        return from_quoted(text, syntax);
    }
    let whole = syntax.position(text);
    let Some((before, _)) = text.rsplit_once(" = ").filter(|(_, value)| is_number(value)) else { return whole };
    match (syntax.position(before), whole) {
        (Ok(_), Ok(_)) => {
            refuse!("the number after `=` could be a value or part of a name; put the name in double quotes")
        }
        (Err(_), Ok(whole)) => Ok(whole),
        (before, Err(_)) => before,
    }
}

fn from_quoted(text: &str, syntax: Syntax) -> Result<Position> {
    if let Some(cell) = unquote(text) {
        return from_line(&cell, syntax);
    }
    let cells = Records::for_header(text).split(text);
    if !cells.iter().all(|cell| is_number(cell)) {
        refuse!("the line has several cells and no header; put one above it that names the column `position`");
    }
    syntax.position(&cells.join(","))
}

fn from_json(text: &str, syntax: Syntax) -> Result<Position> {
    let object: serde_json::Value =
        serde_json::from_str(text).or_else(|_| serde_json::from_str(content(text))).unwrap_or_default();

    match (object["position"].as_str(), object["board"].as_array()) {
        (Some(position), _) => syntax.position(position),
        (None, Some(sides)) if sides.len() > 1 => syntax.position(&joined(sides, "x")),
        _ => syntax.position(&numbered_rows(&object)?),
    }
}

/// The lengths under the keys `row1`, `row2` and so on, which may also count from 0.
fn numbered_rows(object: &serde_json::Value) -> Result<String> {
    let mut rows = Vec::new();
    for (key, length) in object.as_object().into_iter().flatten() {
        if let Some(Ok(number)) = simplified(key).strip_prefix("row").map(str::parse::<usize>) {
            rows.push((number, length));
        }
    }
    rows.sort_by_key(|&(number, _)| number);
    let Some(&(first, _)) = rows.first() else {
        refuse!("a line that starts with {{ must be a JSON object with a `position`")
    };
    if first > 1 || rows.iter().zip(first..).any(|(&(number, _), expected)| number != expected) {
        refuse!("the keys `row1`, `row2` and so on have a gap or a repeat; give every row once");
    }
    Ok(joined(rows.into_iter().map(|(_, length)| length), ","))
}
