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
    notation::{position_in_file, written},
};
use self::{lines::Lines, listing::Listing};
use super::{FileKind, NamedPoset, excerpt};
use crate::error::{Error, Result, refuse};

const MAX_FILE_BYTES: u64 = 256 << 20;

impl NamedPoset {
    pub fn open(kind: FileKind, path: &str) -> Result<NamedPoset> {
        let opened =
            File::open(path).map_err(|cause| Error::bad_input(format!("{cause}; check the path")).caused_by(cause));
        opened.and_then(|file| NamedPoset::read(kind, path, file)).map_err(|error| error.within(excerpt(path)))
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
        let pairs = pair_list::pairs(&texts)?;
        match (kind, pairs) {
            (FileKind::Poset, Some(pairs)) => {
                pairs.into_iter().try_for_each(|pair| listing.add_chain(1, pair.into()))?
            }
            (FileKind::Graph, Some(pairs)) => {
                pairs.into_iter().try_for_each(|pair| graph_file::add_edge(&mut listing, 1, pair))?
            }
            (_, None) => {
                let add_line = if kind == FileKind::Poset { poset_file::add_line } else { graph_file::add_line };
                texts.iter().try_for_each(|(line, text)| {
                    add_line(&mut listing, *line, text).map_err(|error| error.on_line(*line))
                })?
            }
        }
        listing.finish(path)
    }
}
