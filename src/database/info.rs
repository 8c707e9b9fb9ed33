//! What a database covers.

use std::sync::Arc;

use serde::Serialize;

use super::Database;
use crate::{
    answer::Detail,
    error::Result,
    position::joined,
    store::{Layout, Shape, Stored, TableKey, Tables, bytes_under},
    table::FORMAT_VERSION,
};

/// What a database holds. It serialises to the JSON of `chomp info`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Info {
    /// Where it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub directory: Option<String>,
    /// The version of the file format that this release writes.
    pub format_version: u32,
    /// The files of its finished tables.
    pub files: usize,
    /// Its size, unfinished work included.
    pub bytes: u64,
    /// The largest boards; everything inside them is covered.
    pub boards: Vec<CoveredBoard>,
    /// Volumes that an interrupted or running solve has begun.
    pub unfinished: Vec<String>,
    /// Every table.
    pub tables: Vec<TableInfo>,
}

/// A board that the tables cover.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CoveredBoard {
    /// Such as `8x10`, or `poset:FILE` with the name that the file had.
    pub name: String,
    /// Its ascending sides; empty for a poset file.
    pub board: Vec<u32>,
    /// Whether Grundy values are stored.
    pub grundy: bool,
    /// Whether only openings and counts are stored.
    pub openings_only: bool,
}

/// One table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TableInfo {
    /// What the names of its files begin with.
    pub name: String,
    /// Its positions, in words.
    pub holds: String,
    /// The size of its files.
    pub bytes: u64,
}

impl Database {
    /// What is stored.
    pub fn info(&self) -> Result<Info> {
        let tables = self.reload()?;
        let catalog = tables.catalog();
        catalog.check_formats(false)?;
        let unfinished = self.directory().map_or(Ok(Vec::new()), |directory| Layout::new(directory).unfinished())?;
        let table = |stored: &Arc<Stored>| {
            let name = stored.key.to_string();
            let bytes = catalog
                .volumes()
                .filter(|volume| volume.name().table == name)
                .map(|volume| volume.bytes(catalog.files()))
                .sum();
            TableInfo { holds: title(stored), name, bytes }
        };
        let kinds =
            [false, true].into_iter().flat_map(|brief| [Detail::Outcome, Detail::Grundy].map(|detail| (detail, brief)));
        Ok(Info {
            directory: self.directory().map(|directory| directory.display().to_string()),
            format_version: FORMAT_VERSION,
            files: catalog.files().len(),
            bytes: self.directory().map_or(0, bytes_under),
            boards: kinds.flat_map(|(detail, openings_only)| covered(&tables, detail, openings_only)).collect(),
            unfinished: unfinished.iter().map(|begun| begun.name.to_string()).collect(),
            tables: tables.iter().map(table).collect(),
        })
    }
}

fn title(stored: &Stored) -> String {
    match &stored.key.shape {
        &Shape::Family(rows) => {
            format!("{rows} {} of up to {} cells", if rows == 1 { "row" } else { "rows" }, stored.length)
        }
        Shape::Box(sides) => joined(sides, "x"),
        Shape::Poset(fingerprint) => stored
            .summary()
            .ok()
            .and_then(|summary| summary.title.clone())
            .unwrap_or_else(|| format!("poset {fingerprint:016x}")),
    }
}

fn covered(tables: &Tables, detail: Detail, openings_only: bool) -> Vec<CoveredBoard> {
    let is_own = |key: &TableKey| (Detail::of(key.content), key.openings_only) == (detail, openings_only);
    let tells = |key: &TableKey| Detail::of(key.content).tells(detail) && (openings_only || !key.openings_only);
    // A summary is not kept where another table has it already, so any table may supply a family.
    let reach = tables.flat_reach(detail, tells);
    let reach_of_others = tables.flat_reach(detail, |key| tells(key) && !is_own(key));
    let is_added = |&(rows, length): &(usize, u32)| reach_of_others.get(rows).is_none_or(|&others| others < length);
    let reach = if openings_only {
        reach.into_iter().enumerate().filter(is_added).collect()
    } else {
        tables.flat_reach(detail, is_own).into_iter().enumerate().collect::<Vec<_>>()
    };
    let flat =
        reach.into_iter().map(|(row, length)| vec![row as u32 + 1, length]).map(|sides| (joined(&sides, "x"), sides));
    let others = tables.iter().filter(|stored| is_own(&stored.key) && !stored.is_family());
    let boards: Vec<_> = flat.chain(others.map(|stored| (title(stored), stored.key.shape.sides().to_vec()))).collect();
    let is_inside = |a: &[u32], b: &[u32]| a != b && a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a <= b);
    let largest = boards.iter().filter(|(_, board)| !boards.iter().any(|(_, other)| is_inside(board, other))).cloned();
    largest.map(|(name, board)| CoveredBoard { name, board, grundy: detail.has_values(), openings_only }).collect()
}
