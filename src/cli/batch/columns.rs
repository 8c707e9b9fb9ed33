//! Takes the position out of a row of a table.

use super::cells::Written;
use crate::{
    Result,
    error::refuse,
    position::{
        files::lines::{content, is_spreadsheet_error},
        joined, printable,
    },
};

/// Which columns hold the position, counted from 0.
pub enum Meaning {
    Position(usize),
    /// The cell is a position. But other columns could be meant, so a bare number is not believed.
    PositionOrLabel(usize),
    Sides([usize; 2]),
    RowLengths(Vec<usize>),
}

pub struct Columns {
    meaning: Meaning,
    /// The cells in the header, and how many of them come up to its last name.
    count: usize,
    named: usize,
    delimiter: u8,
}

/// The header without its trailing empty cells.
pub fn named_cells(header: &[String]) -> &[String] {
    let last = header.iter().rposition(|name| !name.is_empty());
    &header[..last.map_or(0, |last| last + 1)]
}

fn cell(cells: &[String], column: usize) -> &str {
    cells.get(column).map_or("", |cell| content(cell))
}

impl Columns {
    pub fn new(meaning: Meaning, header: &[String], delimiter: u8) -> Columns {
        Columns { meaning, count: header.len(), named: named_cells(header).len(), delimiter }
    }

    pub fn are_sides(&self) -> bool {
        matches!(self.meaning, Meaning::Sides(_))
    }

    /// Under a single name, row lengths need no quotes.
    pub fn is_whole_line(&self) -> bool {
        self.named == 1
    }

    /// Whether the row is empty or commented out.
    pub fn is_passed_over(&self, cells: &[String]) -> bool {
        let used = match &self.meaning {
            Meaning::Position(column) | Meaning::PositionOrLabel(column) => std::slice::from_ref(column),
            Meaning::Sides(columns) => columns,
            Meaning::RowLengths(columns) => &columns[..],
        };
        cells.iter().all(String::is_empty)
            || used.contains(&0) && cells[0].starts_with('#') && !is_spreadsheet_error(&cells[0])
    }

    pub fn position_in(&self, cells: &[String]) -> Result<Written> {
        let text = match &self.meaning {
            &Meaning::Position(column) | &Meaning::PositionOrLabel(column) => self.one_cell(cells, column)?.to_owned(),
            Meaning::Sides(columns) => self.numbers(cells, columns, "x")?,
            Meaning::RowLengths(columns) => self.numbers(cells, columns, ",")?,
        };
        Ok(Written::Cell(text))
    }

    fn has_unnamed_content(&self, cells: &[String]) -> bool {
        cells.iter().skip(self.named).any(|cell| !content(cell).is_empty())
    }

    fn one_cell<'a>(&self, cells: &'a [String], column: usize) -> Result<&'a str> {
        let text = cell(cells, column);
        if self.may_be_split(cells, column) {
            let delimiter = printable(&char::from(self.delimiter).to_string());
            let counts = format!("the row has {} cells under {} names", cells.len(), self.named);
            refuse!("{counts}; put quotes round a cell that has a `{delimiter}` in it");
        }
        if matches!(self.meaning, Meaning::PositionOrLabel(_)) && text.parse::<u64>().is_ok() {
            refuse!("`{text}` could be a position or a label; name the position's columns with --columns");
        }
        if text.is_empty() {
            refuse!("column {} is empty, where the header puts the position; fill it in", column + 1);
        }
        Ok(text)
    }

    /// Whether the cell could be only a part of a position that lacks its quotes.
    fn may_be_split(&self, cells: &[String], column: usize) -> bool {
        let is_number = cell(cells, column).parse::<u64>().is_ok();
        let next = cell(cells, column + 1);
        let could_go_on =
            next.starts_with(|c: char| c.is_ascii_digit()) || next.starts_with("take") || next.starts_with("passes");
        if cells.len() > self.count || self.has_unnamed_content(cells) {
            return could_go_on || is_number && column > 0;
        }
        cells.len() < self.named && is_number && could_go_on
    }

    fn numbers(&self, cells: &[String], columns: &[usize], separator: &str) -> Result<String> {
        let numbers: Vec<&str> = columns.iter().map(|&column| cell(cells, column)).collect();
        let are_numbers = numbers.iter().all(|number| number.bytes().all(|byte| byte.is_ascii_digit()));
        if !are_numbers || self.has_unnamed_content(cells) {
            refuse!(
                "the row does not have a whole number under each name; mend it, or choose other columns with --columns"
            );
        }
        Ok(joined(numbers, separator))
    }
}
