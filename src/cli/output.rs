//! Results on standard output, as text, JSON lines or CSV.

use std::{fmt::Display, io, io::Write};

use serde::Serialize;

use super::{
    advice::Advice,
    failure::{Done, note},
    system,
};
use crate::{
    Answer,
    front::Axes,
    position::{Move, joined, printable},
};

/// The size of a pipe's buffer on Linux.
const BUFFER_BYTES: usize = 1 << 16;
/// Enough for most rows; longer ones are written in pieces.
const CSV_ROW_BYTES: usize = 256;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

pub struct Output {
    pub format: Format,
    pub axes: Axes,
    pub advice: Advice,
    buffer: Vec<u8>,
    /// Whether it writes to standard output, and does not only collect.
    is_attached: bool,
    has_colour: bool,
    has_header: bool,
}

impl Output {
    pub fn new(format: Format, axes: Axes, advice: Advice) -> Output {
        let has_colour = system::show_styles();
        Output { format, axes, advice, buffer: Vec::new(), is_attached: true, has_colour, has_header: false }
    }

    /// One line, as it is.
    pub fn text(&mut self, line: impl Display) -> Done {
        writeln!(self.buffer, "{line}")?;
        self.flush_if_full()
    }

    /// One line that may hold names from a file.
    pub fn safe_text(&mut self, line: impl Display) -> Done {
        self.text(printable(&line.to_string()))
    }

    /// A line that is no row, and so goes to standard error beside JSON or CSV.
    pub fn remark(&mut self, line: impl Display) -> Done {
        let line = self.advice.applied_to(line);
        if self.format == Format::Text {
            return self.safe_text(line);
        }
        note!("{}", printable(&line));
        Ok(())
    }

    /// Text with ANSI styles, which are dropped unless a terminal wants them.
    pub fn styled(&mut self, text: &str) -> Done {
        if self.has_colour {
            Ok(write!(self.buffer, "{text}")?)
        } else {
            Ok(write!(self.buffer, "{}", anstream::adapter::strip_str(text))?)
        }
    }

    pub fn json(&mut self, value: &impl Serialize) -> Done {
        serde_json::to_writer(&mut self.buffer, value).map_err(io::Error::from)?;
        self.text("")
    }

    /// The CSV header, unless it has been printed.
    pub fn header<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> Done {
        if self.format == Format::Csv && !self.has_header {
            self.has_header = true;
            self.text(joined(names, ","))?;
        }
        Ok(())
    }

    /// One CSV row of (column, cell) pairs, after the header if it is the first.
    pub fn csv(&mut self, row: &[(&str, String)]) -> Done {
        self.header(row.iter().map(|(name, _)| *name))?;
        // The writer quotes every cell that has its comment sign. A `;` needs that, since some spreadsheets split there.
        let mut writer =
            csv::WriterBuilder::new().comment(Some(b';')).buffer_capacity(CSV_ROW_BYTES).from_writer(&mut self.buffer);
        writer.write_record(row.iter().map(|(_, cell)| as_plain_text(cell))).map_err(io::Error::from)?;
        writer.flush()?;
        drop(writer);
        self.flush_if_full()
    }

    pub fn flush(&mut self) -> Done {
        if !self.is_attached {
            return Ok(());
        }
        let written = io::stdout().write_all(&self.buffer).and_then(|()| io::stdout().flush());
        self.buffer.clear();
        Ok(written?)
    }

    fn flush_if_full(&mut self) -> Done {
        if self.buffer.len() >= BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    /// An output for another thread, which only collects rows for [`Output::append`].
    pub fn detached(&self) -> Output {
        Output { advice: self.advice.clone(), buffer: Vec::new(), is_attached: false, has_header: true, ..*self }
    }

    pub fn collected_bytes(&self) -> usize {
        self.buffer.len()
    }

    pub fn into_collected(self) -> Vec<u8> {
        self.buffer
    }

    pub fn append(&mut self, other: &mut Output) -> Done {
        self.buffer.extend(std::mem::take(&mut other.buffer));
        self.flush_if_full()
    }

    /// One row of whole numbers, in any format.
    pub fn numbers(&mut self, names: &[String], numbers: impl IntoIterator<Item = u64>) -> Done {
        self.header(names.iter().map(String::as_str))?;
        for (index, (name, number)) in names.iter().zip(numbers).enumerate() {
            match (self.format, index) {
                (Format::Json, _) => write!(self.buffer, "{}\"{name}\":", if index == 0 { '{' } else { ',' })?,
                (_, 0) => {}
                (Format::Csv, _) => self.buffer.push(b','),
                (Format::Text, _) => self.buffer.push(b' '),
            }
            self.buffer.extend(itoa::Buffer::new().format(number).as_bytes());
        }
        self.text(if self.format == Format::Json { "}" } else { "" })
    }

    /// A move as the user wants to see it.
    pub fn as_shown(&self, choice: &Move) -> Move {
        self.axes.apply(choice)
    }

    pub fn show_moves_of(&self, answer: &mut Answer) {
        if self.axes == Axes::RowColumn {
            return;
        }
        answer.winning_moves = self.all_as_shown(&answer.winning_moves);
        let Some(values) = &mut answer.move_values else { return };
        for (choice, _) in values.iter_mut() {
            *choice = self.as_shown(choice);
        }
        values.sort();
    }

    pub fn all_as_shown(&self, moves: &[Move]) -> Vec<Move> {
        let mut as_shown: Vec<Move> = moves.iter().map(|choice| self.as_shown(choice)).collect();
        as_shown.sort();
        as_shown
    }
}

/// A leading apostrophe keeps a spreadsheet from running a name as a formula.
fn as_plain_text(cell: &str) -> String {
    let text = printable(cell);
    if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// Moves in one CSV cell, separated by spaces. A name with a space in it is quoted.
pub fn moves_cell(moves: &[Move]) -> String {
    joined(moves.iter().map(|choice| quoted_if_spaced(choice.compact())), " ")
}

fn quoted_if_spaced(name: String) -> String {
    if name.contains([' ', '"']) { format!("\"{}\"", name.replace('"', "\"\"")) } else { name }
}

pub fn or_blank(value: Option<impl Display>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}
