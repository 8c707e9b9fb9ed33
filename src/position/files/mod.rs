//! Games that are described in text files.

mod first_line;
mod graph6;
mod graph_file;
pub mod lines;
mod listing;
mod names;
mod notation;
mod pair_list;
mod poset_file;
mod sections;
mod suffix;

use std::{fs::File, io::Read};

use self::{
    first_line::FirstLine,
    lines::{Line, Lines, ensure_readable, is_padding},
    listing::Listing,
    sections::Sections,
};
pub use self::{
    graph_file::EDGE_SIGN,
    names::normal_form,
    notation::{position_in_code, position_in_file, quoted, written},
};
use super::{FileKind, NamedPoset, excerpt};
use crate::error::{Error, Result, refuse};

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
        suffix::ensure_own_format(kind, path)?;
        let content = Content::of(input)?;
        let text = content.text.trim();
        // A code may begin with `[[`, as a list of pairs does.
        let listing = match kind {
            FileKind::Graph if graph6::is_code(text) => graph6::listing(text)?,
            FileKind::Poset if graph6::is_code(text) => refuse!(
                "`{}` could be a name or a graph6 code; put quotes round it, or write `graph:` before the path",
                excerpt(text)
            ),
            _ if pair_list::is_list(text) => pair_list::listing(kind, text)?,
            _ => listing_by_lines(kind, &content)?,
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

struct Content {
    /// Each line stays in its place, without its comment.
    text: String,
    /// The first line after some content that is only `#`.
    divider: Option<u64>,
}

impl Content {
    fn of(input: impl Read) -> Result<Content> {
        let mut input = input.take(MAX_FILE_BYTES + 1);
        let mut content = Content { text: String::new(), divider: None };
        let mut has_begun = false;
        let mut lines = Lines::new(&mut input)?;
        while let Some(Line { number, text }) = lines.next_line()? {
            let line = text.map_err(|error| error.on_line(number))?;
            let words = lines::content(&line);
            ensure_readable(words).map_err(|error| error.on_line(number))?;
            if has_begun && line.trim_matches(is_padding) == "#" {
                content.divider.get_or_insert(number);
            }
            has_begun |= !words.is_empty();
            content.text.extend([words, "\n"]);
        }
        drop(lines);
        if input.limit() == 0 { Err(too_large()) } else { Ok(content) }
    }
}

fn listing_by_lines(kind: FileKind, content: &Content) -> Result<Listing> {
    let add_line = match kind {
        FileKind::Poset => poset_file::add_line,
        FileKind::Graph => graph_file::add_line,
    };
    let mut listing = Listing::new(kind);
    let mut first: Option<FirstLine> = None;
    let mut sections = content.divider.filter(|_| kind == FileKind::Graph).map(Sections::new);
    let lines = (1..).zip(content.text.lines()).filter(|(_, line)| !line.is_empty());
    for (index, (number, line)) in lines.enumerate() {
        let names = add_line(&mut listing, number, line).map_err(|error| error.on_line(number))?;
        let names: Vec<String> = names.into_iter().map(|name| name.text).collect();
        if let Some(sections) = &mut sections {
            sections.add_line(number, &names);
        }
        match &mut first {
            Some(first) => first.compare_with(&names),
            // A sign of order is no part of any title.
            None if index == 0 && (kind == FileKind::Graph || names.len() == 1) => {
                first = Some(FirstLine::new(number, line, &names))
            }
            None => {}
        }
    }
    sections.as_ref().map_or(Ok(()), Sections::ensure_one)?;
    first.as_ref().map_or(Ok(()), FirstLine::ensure_plain)?;
    Ok(listing)
}
