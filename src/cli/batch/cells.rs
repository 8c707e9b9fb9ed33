//! The text of one position in a batch. It is parsed apart from the reading, so that every core can help.

use super::records::Records;
use crate::{
    Position, Result,
    error::refuse,
    position::{
        Syntax,
        files::lines::{content, ensure_readable, unquote},
        joined, plain_rows,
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

impl Written {
    /// `doubt` is the delimiter and the number of cells of a heading that may name unknown columns.
    pub fn line(text: String, doubt: Option<(u8, usize)>) -> Result<Written> {
        if let Some((delimiter, count)) = doubt.filter(|_| !text.trim_start().starts_with('{')) {
            let cells = Records::new(delimiter).split(&text).len();
            if cells > 1 && (delimiter != b' ' || cells == count) {
                refuse!(
                    "the header does not say which columns hold the position; name them with --columns, or start a title with `#`"
                );
            }
        }
        Ok(Written::Line(text))
    }

    pub fn parse(&self, syntax: Syntax) -> Result<Position> {
        let text = match self {
            Written::Made(position) => return Ok(position.clone()),
            Written::Cell(text) => return ensure_readable(text).and_then(|()| syntax.position(text)),
            Written::Line(text) if text.trim_start().starts_with('{') => return from_json(text, syntax),
            Written::Line(text) => match plain_rows(text) {
                Some(position) => return Ok(position),
                None => content(text),
            },
        };
        ensure_readable(text)?;
        let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        if text.starts_with('"') {
            let cells = Records::for_header(text).split(text);
            return match unquote(text) {
                Some(cell) => Written::Line(cell).parse(syntax),
                None if cells.iter().all(|cell| is_number(cell)) => syntax.position(&cells.join(",")),
                None => refuse!(
                    "the line has several cells and no header; put one above it that names the column `position`"
                ),
            };
        }
        let valued =
            text.contains('=').then(|| text.rsplit_once(" = ")).flatten().filter(|(_, value)| is_number(value));
        match (valued.map(|(position, _)| syntax.position(position)), syntax.position(text)) {
            (Some(Ok(_)), Ok(_)) => {
                refuse!("the number after `=` could be a value or part of a name; put the name in double quotes")
            }
            (Some(position), Err(_)) => position,
            (_, position) => position,
        }
    }
}

fn from_json(text: &str, syntax: Syntax) -> Result<Position> {
    let object: serde_json::Value =
        serde_json::from_str(text).or_else(|_| serde_json::from_str(content(text))).unwrap_or_default();
    let rows: Vec<_> = (1..).map_while(|row| object.get(format!("row{row}"))).collect();
    match (object["position"].as_str(), object["board"].as_array()) {
        (Some(position), _) => syntax.position(position),
        (None, Some(sides)) if sides.len() > 1 => syntax.position(&joined(sides, "x")),
        _ if !rows.is_empty() => syntax.position(&joined(rows, ",")),
        _ => refuse!("a line that starts with {{ must be a JSON object with a `position`"),
    }
}
