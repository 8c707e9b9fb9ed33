//! What a database covers.

use serde::Serialize;

use super::Database;
use crate::{
    answer::Detail,
    error::Result,
    position::joined,
    solve::{SCRATCH, bytes_under},
    store::{Shape, Tables},
    table::{Content, FORMAT_VERSION, VolumeDirectory},
};

#[derive(Serialize)]
pub struct Info {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub directory: Option<String>,
    pub format_version: u32,
    pub files: usize,
    /// Unfinished work included.
    pub bytes: u64,
    /// The largest boards; everything inside them is covered.
    pub boards: Vec<Covered>,
    /// Volumes that an interrupted or running solve has begun.
    pub unfinished: Vec<String>,
}

#[derive(Serialize)]
pub struct Covered {
    pub name: String,
    /// Empty for a poset file.
    pub board: Vec<u32>,
    pub grundy: bool,
    pub openings_only: bool,
}

impl Database {
    pub(crate) fn info(&self) -> Result<Info> {
        let tables = self.reload()?;
        tables.catalog().check_formats(false)?;
        let mut unfinished = Vec::new();
        for directory in
            self.directory().into_iter().flat_map(|directory| [directory.to_owned(), directory.join(SCRATCH)])
        {
            unfinished
                .extend(VolumeDirectory::new(directory).unfinished()?.into_iter().map(|(name, _)| name.to_string()));
        }
        let kinds = [false, true]
            .into_iter()
            .flat_map(|openings_only| [Detail::Outcome, Detail::Grundy].map(|detail| (detail, openings_only)));
        Ok(Info {
            directory: self.directory().map(|directory| directory.display().to_string()),
            format_version: FORMAT_VERSION,
            files: tables.catalog().files().len(),
            bytes: self.directory().map_or(0, bytes_under),
            boards: kinds
                .flat_map(|(detail, openings_only)| covered(&tables, detail.content(), openings_only))
                .collect(),
            unfinished,
        })
    }
}

fn covered(tables: &Tables, content: Content, openings_only: bool) -> Vec<Covered> {
    let (mut boards, mut posets, mut next_family) = (Vec::<Vec<u32>>::new(), Vec::new(), (1, u32::MAX));
    for stored in
        tables.iter().filter(|stored| stored.key.content == content && stored.key.openings_only == openings_only)
    {
        match stored.key.shape {
            // A summary is not kept where a full table has it already, so its families may start late.
            Shape::Family(row_count) if row_count == next_family.0 || openings_only => {
                let length = stored.length.min(next_family.1);
                let reaches_square = content == Content::Losses && length == row_count + 1;
                boards.push(vec![if reaches_square { length } else { row_count.min(length) }, length]);
                next_family = (row_count + 1, length);
            }
            Shape::Family(_) => {}
            Shape::Box(ref sides) => boards.push(sides.to_vec()),
            Shape::Poset(fingerprint) => posets.push((format!("poset {fingerprint:016x}"), Vec::new())),
        }
    }
    boards.dedup();
    let is_inside = |a: &Vec<u32>, b: &Vec<u32>| a != b && a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a <= b);
    let largest = boards.iter().filter(|board| !boards.iter().any(|other| is_inside(board, other)));
    let named = largest.map(|board| (joined(board, "x"), board.clone())).chain(posets);
    named.map(|(name, board)| Covered { name, board, grundy: content == Content::Values, openings_only }).collect()
}
