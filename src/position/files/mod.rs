//! Games that are described in text files.

mod graph_file;
pub mod lines;
mod listing;
mod notation;
mod pair_list;
mod poset_file;

use std::{fs::File, io::Read};

pub use self::{
    graph_file::EDGE_SIGN,
    listing::normal_form,
    notation::{position_in_file, quoted, written},
};
use self::{lines::Lines, listing::Listing};
use super::{FileKind, NamedPoset, excerpt};
use crate::error::{Error, Result, refuse};

const MAX_FILE_BYTES: u64 = 256 << 20;

impl NamedPoset {
    pub fn open(kind: FileKind, path: &str) -> Result<NamedPoset> {
        let poset = match File::open(path) {
            Ok(file) => NamedPoset::read(kind, path, file),
            Err(cause) => Err(Error::bad_input(format!("{cause}; check the path")).caused_by(cause)),
        };
        poset.map_err(|error| error.within(excerpt(path)))
    }

    pub fn read(kind: FileKind, path: &str, input: impl Read) -> Result<NamedPoset> {
        let mut input = input.take(MAX_FILE_BYTES + 1);
        let mut texts = Vec::new();
        let mut lines = Lines::new(&mut input)?;
        while let Some(line) = lines.next_line()? {
            texts.push((line.number, line.text.map_err(|error| error.on_line(line.number))?));
        }
        drop(lines);
        if input.limit() == 0 {
            refuse!("the file is larger than the limit of {} MiB; list only covering relations", MAX_FILE_BYTES >> 20);
        }
        let mut listing = Listing::new(kind);
        if let Some(pairs) = pair_list::pairs(&texts)? {
            for pair in pairs {
                match kind {
                    FileKind::Poset => listing.add_chain(1, pair.into())?,
                    FileKind::Graph => graph_file::add_edge(&mut listing, 1, pair)?,
                }
            }
            return listing.finish(path);
        }
        for &(line, ref text) in &texts {
            let added = match kind {
                FileKind::Poset => poset_file::add_line(&mut listing, line, text),
                FileKind::Graph => graph_file::add_line(&mut listing, line, text),
            };
            added.map_err(|error| error.on_line(line))?;
        }
        listing.finish(path)
    }
}
