//! Reads a file of positions as a stream: one a line, or one in each row of a table.

mod answering;
mod cells;
mod header;
mod records;

use std::{io, path::Path};

pub use self::{
    answering::{Answering, CHUNK, Failures, Numbered},
    cells::Written,
};
use self::{
    header::{Columns, could_be_column_names, is_title, may_be_heading},
    records::Records,
};
use super::{
    Failure,
    answers::Question,
    output::{Format, Output, note},
};
use crate::{
    Database, Detail, Position, Result,
    error::refuse,
    position::{
        Syntax, excerpt,
        files::lines::{Line, Lines, content},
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

/// What the headings say of the lines under them.
enum Layout {
    /// Each line is one position. If a heading could be the names of unknown columns, this is its delimiter and its
    /// number of cells, and a line that could be a row under it is refused.
    Lines(Option<(u8, usize)>),
    Table(Box<Records>, Columns),
}

pub struct Batch<'a> {
    lines: Lines<'a>,
    /// The columns that `--columns` names.
    wanted: &'a [String],
    layout: Layout,
    headings_left: usize,
    /// Whether reading can block, as on a pipe.
    may_wait: bool,
}

impl<'a> Batch<'a> {
    pub fn new(input: impl io::Read + 'a, wanted: &'a [String], may_wait: bool) -> Result<Self> {
        Ok(Batch {
            lines: Lines::new(input)?,
            wanted,
            layout: Layout::Lines(None),
            headings_left: MOST_HEADINGS,
            may_wait,
        })
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>> {
        while let Some(Line { number: line, text }) = self.lines.next_whole_line()? {
            let written = match (text, &mut self.layout) {
                (Err(error), _) => Err(error),
                (Ok(text), Layout::Table(records, _)) if records.is_comment(&text) => continue,
                (Ok(text), Layout::Table(records, columns)) => {
                    match columns
                        .position_in(&records.read(text, &mut self.lines).map_err(|error| error.on_line(line))?)
                        .transpose()
                    {
                        Some(written) => written,
                        None => continue,
                    }
                }
                (Ok(text), &mut Layout::Lines(doubt)) => {
                    if self.headings_left > 0 && self.read_heading(&text).map_err(|error| error.on_line(line))? {
                        self.headings_left -= 1;
                        return Ok(Some(Entry::Heading { line, text }));
                    }
                    if content(&text).is_empty() {
                        continue;
                    }
                    self.ensure_columns_found()?;
                    self.headings_left = 0;
                    Written::line(text, doubt)
                }
            };
            return Ok(Some(Entry::Position { line, written }));
        }
        self.ensure_columns_found().map(|()| None)
    }

    fn ensure_columns_found(&self) -> Result<()> {
        if !self.wanted.is_empty() && matches!(self.layout, Layout::Lines(_)) {
            refuse!(
                "no header has the columns `{}`; give --columns names from the file's header row",
                excerpt(&self.wanted.join(","))
            );
        }
        Ok(())
    }

    /// Whether the line is a title or a header, and if so takes its word for the lines below.
    fn read_heading(&mut self, text: &str) -> Result<bool> {
        let is_comment = content(text).is_empty();
        let mut records = Records::for_header(text);
        if content(text).starts_with('{') || self.wanted.is_empty() && !is_comment && !may_be_heading(content(text)) {
            return Ok(false);
        }
        // A header may be written as a comment, or begin with a column named `#`.
        let names = match text.trim_start().strip_prefix('#') {
            Some(rest) => records.split(rest),
            None if is_comment => return Ok(false),
            None => records.read(text.to_owned(), &mut self.lines)?,
        };
        let is_index_column = names.first().is_some_and(String::is_empty);
        let columns = Columns::named(&names, self.wanted, records.delimiter);
        let is_believed =
            |columns: &Columns| !is_comment || is_index_column || !self.wanted.is_empty() || columns.are_sides();
        self.layout = match if is_comment { columns.ok().flatten() } else { columns? }.filter(is_believed) {
            Some(columns) if columns.is_whole_line() => {
                self.wanted = &[];
                Layout::Lines(None)
            }
            Some(columns) => Layout::Table(Box::new(records), columns),
            None if is_comment || !may_be_heading(content(text)) => return Ok(false),
            None if could_be_column_names(&names) => Layout::Lines(Some((records.delimiter, names.len()))),
            None => return Ok(is_title(content(text))),
        };
        Ok(true)
    }
}

/// The positions that can be read, for the fuzzer. They may name no files.
pub fn positions_in(input: impl io::Read) -> Result<Vec<Position>> {
    let mut batch = Batch::new(input, &[], false)?;
    let mut positions = Vec::new();
    while let Some(entry) = batch.next_entry()? {
        if let Entry::Position { written: Ok(written), .. } = entry {
            positions.extend(written.parse(Syntax { xy: false, no_files: true }));
        }
    }
    Ok(positions)
}

/// Prints a row for each line of the batch, and returns how many failed.
pub fn answer_batch(
    mut batch: Batch,
    path: &Path,
    mut answering: Answering,
    out: &mut Output,
) -> Result<Failures, Failure> {
    /// Long lines end a chunk early.
    const MOST_BYTES: usize = 1 << 20;
    let mut chunk = Vec::new();
    let mut bytes = 0;
    loop {
        let entry = batch.next_entry();
        let is_last = !matches!(entry, Ok(Some(_)));
        let ending = match entry {
            Ok(Some(Entry::Heading { line, text })) => {
                note!("note: skipped line {line} as a header: {}", excerpt(&text));
                Ok(())
            }
            Ok(Some(Entry::Position { line, written })) => {
                bytes += if let Ok(Written::Line(text) | Written::Cell(text)) = &written { text.len() } else { 0 };
                chunk.push((line, written));
                Ok(())
            }
            other => other.map(drop),
        };
        // Whoever feeds a pipe may be waiting for the answers.
        let may_wait = batch.may_wait && batch.lines.is_drained();
        if is_last || may_wait || chunk.len() == CHUNK || bytes > MOST_BYTES {
            answering.print(&chunk, out)?;
            out.flush()?;
            chunk.clear();
            bytes = 0;
        }
        if is_last {
            return ending.map(|()| answering.failures).map_err(|error| error.within(path.display()).into());
        }
    }
}

/// The JSON lines for a batch that is in memory, for the benchmarks.
pub fn answer_in_memory(database: &Database, input: &[u8], outcome_only: bool, threads: usize) -> Result<Vec<u8>> {
    let question = Question {
        database,
        detail: Detail::Outcome,
        depth: false,
        outcome_only,
        wide: None,
        is_drawn: false,
        has_error_column: true,
    };
    let answering = Answering::new(&question, Syntax::default(), threads)?;
    let mut out = Output::new(Format::Json, false).detached();
    match answer_batch(Batch::new(input, &[], false)?, "the batch".as_ref(), answering, &mut out) {
        Err(Failure::Error(error)) => Err(error),
        _ => Ok(out.into_collected()),
    }
}
