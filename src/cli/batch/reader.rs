//! Reads a batch: its titles and headers, and then the text of each position.

use std::io;

use super::{
    cells::{UnknownHeader, Written},
    columns::Columns,
    header::meaning_of,
    headings::{could_be_column_names, is_title, may_be_heading},
    records::Records,
};
use crate::{
    Result,
    error::refuse,
    position::{
        excerpt,
        files::lines::{Line, Lines, content, is_line_end},
    },
};

/// Titles and headers that may stand above the positions.
const MOST_HEADINGS: usize = 4;

pub enum Entry {
    /// A title or a row of column names, which was skipped.
    Heading {
        line: u64,
        text: String,
    },
    Position {
        line: u64,
        written: Result<Written>,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Feed {
    File,
    /// Whoever writes to it may be waiting for the answers.
    Pipe,
}

/// What the headings say of the lines under them.
enum Layout {
    /// Each line is one position.
    Lines(Option<UnknownHeader>),
    Table(Box<Records>, Columns),
}

pub struct Batch<'a> {
    lines: Lines<'a>,
    /// The columns that `--columns` names.
    wanted: &'a [String],
    layout: Layout,
    headings_left: usize,
    feed: Feed,
}

impl<'a> Batch<'a> {
    pub fn new(input: impl io::Read + 'a, wanted: &'a [String], feed: Feed) -> Result<Self> {
        Ok(Batch { lines: Lines::new(input)?, wanted, layout: Layout::Lines(None), headings_left: MOST_HEADINGS, feed })
    }

    /// Whether the next entry may not have been written yet.
    pub fn may_wait(&self) -> bool {
        let mut buffered = self.lines.reader.buffer().split_inclusive(is_line_end);
        self.feed == Feed::Pipe && !buffered.any(|line| line.last().is_some_and(is_line_end) && has_content(line))
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>> {
        while let Some(Line { number: line, text }) = self.lines.next_line()? {
            let entry = match text {
                Ok(text) => self.entry_of(line, text)?,
                Err(error) => Some(Entry::Position { line, written: Err(error) }),
            };
            if entry.is_some() {
                return Ok(entry);
            }
        }
        self.ensure_columns_found()?;
        Ok(None)
    }

    /// `None` for a blank line or a comment.
    fn entry_of(&mut self, line: u64, text: String) -> Result<Option<Entry>> {
        let (records, columns) = match &mut self.layout {
            &mut Layout::Lines(header) => return self.entry_of_plain_line(line, text, header),
            Layout::Table(records, columns) => (records, columns),
        };
        if records.is_comment(&text) {
            return Ok(None);
        }
        let cells = records.read(text, &mut self.lines).map_err(|error| error.on_line(line))?;
        if columns.is_passed_over(&cells) {
            return Ok(None);
        }
        Ok(Some(Entry::Position { line, written: columns.position_in(&cells) }))
    }

    fn entry_of_plain_line(&mut self, line: u64, text: String, header: Option<UnknownHeader>) -> Result<Option<Entry>> {
        if self.headings_left > 0 && self.read_heading(&text).map_err(|error| error.on_line(line))? {
            self.headings_left -= 1;
            return Ok(Some(Entry::Heading { line, text }));
        }
        if content(&text).is_empty() {
            return Ok(None);
        }
        self.ensure_columns_found()?;
        self.headings_left = 0;
        Ok(Some(Entry::Position { line, written: Written::line(text, header) }))
    }

    fn ensure_columns_found(&self) -> Result<()> {
        if !self.wanted.is_empty() && matches!(self.layout, Layout::Lines(_)) {
            let wanted = excerpt(&self.wanted.join(","));
            refuse!("no header has the columns `{wanted}`; give --columns names from the file's header row");
        }
        Ok(())
    }

    /// Whether the line is a title or a header, and if so takes its word for the lines below.
    fn read_heading(&mut self, text: &str) -> Result<bool> {
        let words = content(text);
        if words.is_empty() {
            return Ok(self.read_commented_header(text));
        }
        let is_json_or_error = words.trim_start_matches('"').starts_with(['{', '#']);
        let is_prose = may_be_heading(words);
        // The names that --columns asks for may be numbers, which otherwise begin a position.
        let may_be_header = is_prose || !self.wanted.is_empty();
        if is_json_or_error || !may_be_header {
            return Ok(false);
        }
        let mut records = Records::for_header(text);
        let names = records.read(text.to_owned(), &mut self.lines)?;
        if let Some(meaning) = meaning_of(&names, self.wanted, records.delimiter)? {
            self.take_header(Columns::new(meaning, &names, records.delimiter), records);
            return Ok(true);
        }
        if is_prose && could_be_column_names(&names) {
            self.layout = Layout::Lines(Some(UnknownHeader { delimiter: records.delimiter, cells: names.len() }));
            return Ok(true);
        }
        Ok(is_prose && is_title(words))
    }

    /// Whether a comment is a header, and if so takes its word for the lines below.
    fn read_commented_header(&mut self, text: &str) -> bool {
        let Some(rest) = text.trim_start().strip_prefix('#') else { return false };
        let mut records = Records::for_header(text);
        let names = records.split(rest);
        let Ok(Some(meaning)) = meaning_of(&names, self.wanted, records.delimiter) else { return false };
        let columns = Columns::new(meaning, &names, records.delimiter);
        if self.wanted.is_empty() && !is_surely_header(&names, &columns) {
            return false;
        }
        self.take_header(columns, records);
        true
    }

    fn take_header(&mut self, columns: Columns, records: Records) {
        if columns.is_whole_line() {
            self.wanted = &[];
            self.layout = Layout::Lines(None);
        } else {
            self.layout = Layout::Table(Box::new(records), columns);
        }
    }
}

/// Most comments are no headers, whatever words they have.
fn is_surely_header(names: &[String], columns: &Columns) -> bool {
    let begins_with_column_named_hash = names.first().is_some_and(String::is_empty);
    let is_own_export = names.iter().any(|name| name == "row1");
    begins_with_column_named_hash || is_own_export || columns.are_sides()
}

fn has_content(line: &[u8]) -> bool {
    line.iter().take_while(|&&byte| byte != b'#').any(u8::is_ascii_alphanumeric)
}
