//! The rows of a delimited file. A quoted cell may run over several lines.

use crate::{
    Result,
    error::refuse,
    position::{
        excerpt,
        files::lines::{Lines, MAX_LINE_BYTES, is_padding, is_spreadsheet_error, outside_quotes},
    },
};

pub struct Records {
    /// A space stands for any run of white space.
    pub delimiter: u8,
    reader: csv_core::Reader,
}

impl Records {
    /// The delimiter is the first of tab, semicolon, comma and space that the header has outside quotes.
    pub fn for_header(header: &str) -> Records {
        for delimiter in *b"\t;, " {
            if outside_quotes(header).any(|(_, c)| c == char::from(delimiter)) {
                return Records::new(delimiter);
            }
        }
        Records::new(b',')
    }

    pub fn new(delimiter: u8) -> Records {
        Records { delimiter, reader: csv_core::ReaderBuilder::new().delimiter(delimiter).build() }
    }

    /// A cell may begin with `#`, as in `#1,8x10`. So a comment has a space after it, or no other cell.
    pub fn is_comment(&self, line: &str) -> bool {
        let line = line.trim_end_matches(is_padding).trim_start_matches([' ', '"']);
        let Some(rest) = line.strip_prefix('#').filter(|_| !is_spreadsheet_error(line)) else { return false };
        rest.starts_with(' ') || !rest.contains(char::from(self.delimiter))
    }

    /// The trimmed cells of the row that begins with `first`.
    pub fn read(&mut self, first: String, lines: &mut Lines) -> Result<Vec<String>> {
        let mut row = Row::default();
        let mut line = first;
        while !self.feed(&line, &mut row) {
            match lines.next_line()? {
                Some(next) if row.bytes.len() <= MAX_LINE_BYTES => line = next.text?,
                _ => refuse!(
                    "a quote is never closed in `{}`; close it, or double a quote that is text",
                    excerpt(&String::from_utf8_lossy(&row.bytes))
                ),
            }
        }
        Ok(self.cells(&row))
    }

    /// The cells of one line, whatever its quotes.
    pub fn split(&mut self, line: &str) -> Vec<String> {
        let mut row = Row::default();
        if !self.feed(line, &mut row) {
            self.reader.reset();
            row.ends.push(row.bytes.len());
        }
        self.cells(&row)
    }

    fn cells(&self, row: &Row) -> Vec<String> {
        let starts = [0].into_iter().chain(row.ends.iter().copied());
        let cells = starts
            .zip(&row.ends)
            .map(|(start, &end)| String::from_utf8_lossy(&row.bytes[start..end]).trim().to_owned());
        cells.filter(|cell| self.delimiter != b' ' || !cell.is_empty()).collect()
    }

    /// Returns whether the line ends the row.
    fn feed(&mut self, line: &str, row: &mut Row) -> bool {
        if line.is_empty() && row.bytes.is_empty() {
            return true;
        }
        let input = [line.as_bytes(), b"\n"].concat();
        let bytes = row.bytes.len();
        let ends = row.ends.len();
        row.bytes.resize(bytes + input.len() + 1, 0);
        row.ends.resize(ends + input.len() + 1, 0);
        let (result, _, more_bytes, more_ends) =
            self.reader.read_record(&input, &mut row.bytes[bytes..], &mut row.ends[ends..]);
        row.bytes.truncate(bytes + more_bytes);
        row.ends.truncate(ends + more_ends);
        result == csv_core::ReadRecordResult::Record
    }
}

#[derive(Default)]
struct Row {
    bytes: Vec<u8>,
    /// Where each cell ends.
    ends: Vec<usize>,
}
