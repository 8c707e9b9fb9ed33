//! Reads a file of positions, one a line, as a stream.

use std::io::Read;

use crate::{
    Position,
    error::{Result, refuse},
    position::{
        KEYWORDS, Syntax,
        files::lines::{Line, Lines, outside_quotes, unquote},
        joined,
    },
};

pub enum Entry {
    /// A title or a row of column names, which was skipped.
    Header {
        line: u64,
        text: String,
    },
    Position {
        line: u64,
        position: Result<Position>,
    },
}

/// What a header said about the lines under it.
#[derive(Clone, Copy)]
enum Columns {
    /// Each line is one position.
    Whole,
    /// The position is in this one of several columns.
    Named { index: usize, delimiter: u8 },
    /// The first two columns are the sides of a board.
    Sides { delimiter: u8 },
}

pub struct Batch<'a> {
    lines: Lines<'a>,
    syntax: Syntax,
    columns: Columns,
    headers_allowed: u8,
}

impl<'a> Batch<'a> {
    pub fn new(input: impl Read + 'a, syntax: Syntax) -> Result<Self> {
        Ok(Batch { lines: Lines::new(input)?, syntax, columns: Columns::Whole, headers_allowed: 2 })
    }

    /// Whether the next entry may have to wait for more input, so that answers should be flushed first.
    pub fn is_drained(&self) -> bool {
        self.lines.is_drained()
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>> {
        let Some(Line { number: line, text }) = self.lines.next_line()? else { return Ok(None) };
        let position = text.as_deref().map_err(Clone::clone).and_then(|text| self.parse(text));
        if let Ok(text) = text
            && position.is_err()
            && self.headers_allowed > 0
            && matches!(self.columns, Columns::Whole)
            && is_header(&text)
        {
            self.headers_allowed -= 1;
            self.columns = columns_under(&text);
            return Ok(Some(Entry::Header { line, text }));
        }
        self.headers_allowed = 0;
        Ok(Some(Entry::Position { line, position }))
    }

    fn parse(&self, text: &str) -> Result<Position> {
        match self.columns {
            Columns::Named { index, delimiter } => match cells(text, delimiter).get(index) {
                // Row lengths that spill over into the next columns would be cut to their first row.
                Some(_) if spills_over(text, index, delimiter) => {
                    refuse!("the position seems to run over several columns; put it in quotes")
                }
                Some(cell) => self.syntax.position(cell),
                None => refuse!("the line has no column {}, where the header puts the position", index + 1),
            },
            Columns::Sides { delimiter } => self.syntax.position(&joined(cells(text, delimiter).iter().take(2), "x")),
            Columns::Whole if text.starts_with('{') => {
                let object: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
                match (object["position"].as_str(), object["board"].as_array()) {
                    (Some(position), _) => self.syntax.position(position),
                    (None, Some(sides)) => self.syntax.position(&joined(sides, "x")),
                    (None, None) => refuse!("a line that starts with {{ must be a JSON object with a `position`"),
                }
            }
            Columns::Whole => {
                let is_value = |value: &str| value.bytes().all(|byte| byte.is_ascii_digit());
                let text = match text.rsplit_once(" = ") {
                    Some((position, value)) if is_value(value) && !text.contains("take") => position,
                    _ => text,
                };
                if let Some(cell) = unquote(text) {
                    return self.syntax.position(&cell);
                }
                let cells = if text.contains('"') { cells(text, delimiter_of(text)) } else { Vec::new() };
                let is_row_of_numbers = !cells.is_empty() && cells.iter().all(|cell| is_value(cell));
                self.syntax.position(&if is_row_of_numbers { cells.join(",") } else { text.to_owned() })
            }
        }
    }
}

fn spills_over(text: &str, index: usize, delimiter: u8) -> bool {
    let cells = cells(text, delimiter);
    let is_number = |cell: &String| cell.parse::<u64>().is_ok();
    let is_quoted = text.contains(&format!("\"{}\"", cells[index]));
    delimiter == b','
        && !is_quoted
        && is_number(&cells[index])
        && cells[index + 1..].iter().take(2).filter(|c| is_number(c)).count() == 2
}

fn delimiter_of(text: &str) -> u8 {
    let unquoted: String = outside_quotes(text).map(|(_, c)| c).collect();
    [b'\t', b';'].into_iter().find(|&delimiter| unquoted.contains(char::from(delimiter))).unwrap_or(b',')
}

fn cells(text: &str, delimiter: u8) -> Vec<String> {
    if !text.contains('"') {
        return text.split(char::from(delimiter)).map(|cell| cell.trim().to_owned()).collect();
    }
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).delimiter(delimiter).buffer_capacity(text.len() + 1).trim(csv::Trim::All);
    let record = builder.from_reader(text.as_bytes()).into_records().next().and_then(Result::ok).unwrap_or_default();
    record.iter().map(str::to_owned).collect()
}

fn columns_under(header: &str) -> Columns {
    let delimiter = delimiter_of(header);
    let names = cells(&header.to_lowercase(), delimiter);
    let index = names.iter().position(|name| matches!(name.trim_end_matches('s'), "position" | "board"));
    match (index, &names[..]) {
        (Some(index), [_, _, ..]) => Columns::Named { index, delimiter },
        (_, [rows, columns, ..]) if rows == "rows" && columns.starts_with("col") => Columns::Sides { delimiter },
        _ => Columns::Whole,
    }
}

/// Whether a line that is no position reads as words, and not as an attempt at a position.
fn is_header(text: &str) -> bool {
    let text = text.to_lowercase();
    let cells = cells(&text, delimiter_of(&text));
    let words: Vec<&str> = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let long_words = words.iter().filter(|word| word.len() >= 3).count();
    let has_digit = text.contains(|c: char| c.is_ascii_digit());
    let starts_with_letter = |cell: &String| cell.starts_with(char::is_alphabetic);

    let resembles = |keyword: &&str| strsim::damerau_levenshtein(words[0], keyword) <= keyword.len() / 3;
    let has_tight_colon =
        text.split_once(':').is_some_and(|(head, tail)| !head.contains(' ') && !tail.starts_with(' '));
    if words.is_empty() || has_tight_colon && !text.ends_with(':') || text.starts_with('{') {
        return false;
    }
    if KEYWORDS.iter().any(resembles) && (words.len() == 1 || text.contains([':', '='])) {
        return false;
    }
    if !has_digit {
        return long_words > 0 || cells.len() > 1;
    }
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty()).count();
    let is_column_names = cells.len() > 1 && cells.iter().all(starts_with_letter);
    is_column_names
        || long_words >= 2
        || long_words == 1 && numbers == 1 && cells.len() == 1 && text.contains(' ') && starts_with_letter(&text)
}
