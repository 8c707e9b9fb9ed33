//! Games that are described in text files.

mod first_line;
mod foreign;
mod graph6;
mod graph_file;
pub mod lines;
mod listing;
mod notation;
mod pair_list;
mod poset_file;

use std::{fs::File, io::Read};

use self::{first_line::FirstLine, lines::Lines, listing::Listing};
pub use self::{
    graph_file::EDGE_SIGN,
    listing::normal_form,
    notation::{position_in_code, position_in_file, quoted, written},
};
use super::{FileKind, NamedPoset, excerpt};
use crate::error::{Error, Result};

const MAX_FILE_BYTES: u64 = 256 << 20;

impl NamedPoset {
    pub fn open(kind: FileKind, path: &str) -> Result<NamedPoset> {
        let poset = match File::open(path) {
            Ok(file) if file.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES) => Err(too_large()),
            Ok(file) => NamedPoset::read(kind, path, file),
            Err(cause) => Err(Error::bad_input(format!("{cause}; check the path")).caused_by(cause)),
        };
        poset.map_err(|error| error.within(excerpt(path)))
    }

    pub fn read(kind: FileKind, path: &str, input: impl Read) -> Result<NamedPoset> {
        let text = content_of(input)?;
        let listing = if pair_list::is_list(&text) {
            pair_list::listing(kind, &text)?
        } else if kind == FileKind::Graph && graph6::is_code(text.trim()) {
            graph6::listing(text.trim())?
        } else {
            foreign::ensure_own_format(kind, text.lines().filter(|line| !line.is_empty()))?;
            listing_by_lines(kind, &text)?
        };
        listing.finish(path)
    }
}

fn too_large() -> Error {
    Error::bad_input(format!(
        "the file is larger than the limit of {} MiB; list only covering relations",
        MAX_FILE_BYTES >> 20
    ))
}

/// Each line stays in its place, without its comment.
fn content_of(input: impl Read) -> Result<String> {
    let mut input = input.take(MAX_FILE_BYTES + 1);
    let mut text = String::new();
    let mut lines = Lines::new(&mut input)?;
    let mut previous = 1;
    while let Some(line) = lines.next_line()? {
        text.extend((previous..line.number).map(|_| '\n'));
        text += &line.text.map_err(|error| error.on_line(line.number))?;
        previous = line.number;
    }
    drop(lines);
    if input.limit() == 0 { Err(too_large()) } else { Ok(text) }
}

fn listing_by_lines(kind: FileKind, text: &str) -> Result<Listing> {
    let add_line = match kind {
        FileKind::Poset => poset_file::add_line,
        FileKind::Graph => graph_file::add_line,
    };
    let mut listing = Listing::new(kind);
    let mut first: Option<FirstLine> = None;
    for (index, (number, line)) in (1..).zip(text.lines()).filter(|(_, line)| !line.is_empty()).enumerate() {
        let names = add_line(&mut listing, number, line).map_err(|error| error.on_line(number))?;
        match &mut first {
            Some(first) => first.compare_with(&names),
            // A sign of order is no part of any title.
            None if index == 0 && (kind == FileKind::Graph || names.len() == 1) => {
                first = Some(FirstLine::new(number, line, &names))
            }
            None => {}
        }
    }
    if let Some(first) = first {
        first.ensure_plain()?;
    }
    Ok(listing)
}
