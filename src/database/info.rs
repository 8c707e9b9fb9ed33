//! What a database covers.

use std::path::Path;

use serde::Serialize;

use super::{Database, Detail, key::Shape, solve::SCRATCH, tables::Tables};
use crate::{
    error::Result,
    position::joined,
    table::{Content, FORMAT_VERSION, Shelf},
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
            unfinished.extend(Shelf::new(directory).unfinished()?.into_iter().map(|(name, _)| name.to_string()));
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

/// The size of the table files in a database directory and its own subdirectories.
pub fn bytes_under(directory: &Path) -> u64 {
    let size = |entry: std::fs::DirEntry| match (entry.metadata(), entry.file_name().to_str()) {
        (Ok(file), _) if file.is_file() => file.len(),
        (_, Some(SCRATCH | "unfinished")) => bytes_under(&entry.path()),
        _ => 0,
    };
    std::fs::read_dir(directory).into_iter().flatten().flatten().map(size).sum()
}

fn covered(tables: &Tables, content: Content, openings_only: bool) -> Vec<Covered> {
    let (mut boards, mut posets, mut next_family) = (Vec::<Vec<u32>>::new(), Vec::new(), (1, u32::MAX));
    for stored in
        tables.iter().filter(|stored| stored.key.content == content && stored.key.openings_only == openings_only)
    {
        match stored.key.shape {
            // A summary is not kept where a full table has it already, so its families may start late.
            Shape::Family(width) if width == next_family.0 || openings_only => {
                let height = stored.height.min(next_family.1);
                let reaches_square = content == Content::Losses && height == width + 1;
                boards.push(vec![if reaches_square { height } else { width.min(height) }, height]);
                next_family = (width + 1, height);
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
