//! Results on standard output, as text, JSON lines or CSV.

use std::{
    fmt::Display,
    io::{self, BufWriter, Stdout, Write},
};

use serde::Serialize;

use super::Done;
use crate::position::{Move, joined, printable};

/// Prints a line on standard error. Unlike `eprintln!`, it does not panic if that is closed.
macro_rules! note {
    ($($message:tt)*) => {{
        use std::io::Write;
        let _ = std::io::stderr().write_all((format!($($message)*) + "\n").as_bytes());
    }};
}
pub(super) use note;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

pub struct Output {
    pub format: Format,
    pub xy: bool,
    stream: BufWriter<Stdout>,
    has_colour: bool,
    has_header: bool,
}

impl Output {
    pub fn new(format: Format, xy: bool) -> Output {
        let has_colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
        Output { format, xy, stream: BufWriter::with_capacity(1 << 16, io::stdout()), has_colour, has_header: false }
    }

    /// One line, as it is.
    pub fn text(&mut self, line: impl Display) -> Done {
        Ok(writeln!(self.stream, "{line}")?)
    }

    /// One line that may hold names from a file.
    pub fn safe_text(&mut self, line: impl Display) -> Done {
        self.text(printable(&line.to_string()))
    }

    /// Text with ANSI styles, which are dropped unless a terminal wants them.
    pub fn styled(&mut self, text: &str) -> Done {
        match self.has_colour {
            true => Ok(write!(self.stream, "{text}")?),
            false => Ok(write!(self.stream, "{}", anstream::adapter::strip_str(text))?),
        }
    }

    pub fn json(&mut self, value: &impl Serialize) -> Done {
        serde_json::to_writer(&mut self.stream, value).map_err(io::Error::from)?;
        self.text("")
    }

    /// The CSV header, unless it has been printed.
    pub fn header<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> Done {
        if self.format == Format::Csv && !std::mem::replace(&mut self.has_header, true) {
            self.text(joined(names, ","))?;
        }
        Ok(())
    }

    /// One CSV row of (column, cell) pairs, after the header if it is the first.
    pub fn csv(&mut self, row: &[(&str, String)]) -> Done {
        self.header(row.iter().map(|(name, _)| *name))?;
        self.text(joined(row.iter().map(|(_, cell)| csv_cell(cell)), ","))
    }

    pub fn flush(&mut self) -> Done {
        Ok(self.stream.flush()?)
    }

    /// A move as the user wants to see it.
    pub fn as_shown(&self, choice: &Move) -> Move {
        if self.xy { choice.transposed() } else { choice.clone() }
    }

    pub fn all_as_shown(&self, moves: &[Move]) -> Vec<Move> {
        let mut as_shown: Vec<Move> = moves.iter().map(|choice| self.as_shown(choice)).collect();
        as_shown.sort();
        as_shown
    }
}

/// A leading apostrophe keeps a spreadsheet from running a name as a formula.
fn csv_cell(text: &str) -> String {
    let mut text = printable(text);
    if text.starts_with(['=', '+', '-', '@']) {
        text.insert(0, '\'');
    }
    if text.contains([',', '"', ';']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

/// Moves in one CSV cell, separated by spaces. A name with a space in it is quoted.
pub fn moves_cell(moves: &[Move]) -> String {
    let quote =
        |text: String| if text.contains([' ', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text };
    joined(moves.iter().map(|choice| quote(choice.compact())), " ")
}

pub fn or_blank(value: Option<impl Display>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}
