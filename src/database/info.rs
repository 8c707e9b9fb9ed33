//! What a database covers.

use hashbrown::HashMap;
use serde::Serialize;

use super::Database;
use crate::{
    answer::Detail,
    error::Result,
    position::joined,
    store::{Domain, Layout, Scope, Stored, TableKey, Tables, bytes_under},
    summary::{KernelKind, Summary},
    table::FORMAT_VERSION,
    theory::bundled,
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
    /// The edition of the bundled records.
    pub data_edition: u32,
    /// Their CRC-32, in hexadecimal.
    pub data_checksum: String,
}

/// A board that the tables cover.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CoveredBoard {
    /// Such as `8x10`, `30x31@3:3` for a shape, or `poset:FILE` with the name that the file had.
    pub name: String,
    /// Its ascending sides; empty for a poset file or a shape.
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
    /// What solved it. Only the table of a shape records that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel: Option<KernelKind>,
}

impl Database {
    /// What is stored.
    pub fn info(&self) -> Result<Info> {
        let tables = self.tables.reload()?;
        tables.catalog().check_headers()?;
        let mut bytes_by_table = HashMap::new();
        for volume in tables.catalog().volumes() {
            *bytes_by_table.entry(&*volume.name().table).or_default() += volume.bytes();
        }
        let mut info = Info {
            directory: None,
            format_version: FORMAT_VERSION,
            files: tables.catalog().files().len(),
            bytes: 0,
            boards: Vec::new(),
            unfinished: Vec::new(),
            tables: tables.iter().map(|stored| describe(stored, &bytes_by_table)).collect(),
            data_edition: bundled::EDITION,
            data_checksum: format!("{:08x}", bundled::checksum()),
        };
        for scope in [Scope::EveryPosition, Scope::Openings] {
            for detail in [Detail::Outcome, Detail::Grundy] {
                info.boards.extend(TableKind { detail, scope }.largest_boards(&tables));
            }
        }
        if let Some(directory) = self.directory() {
            let unfinished = Layout::new(directory).unfinished()?;
            info.directory = Some(directory.display().to_string());
            info.bytes = bytes_under(directory);
            info.unfinished = unfinished.iter().map(|begun| begun.name.to_string()).collect();
        }
        Ok(info)
    }
}

fn describe(stored: &Stored, bytes_by_table: &HashMap<&str, u64>) -> TableInfo {
    let name = stored.key.to_string();
    TableInfo { holds: title(stored), bytes: bytes_by_table[&*name], name, kernel: stored.kernel() }
}

fn title(stored: &Stored) -> String {
    match &stored.key.domain {
        Domain::Family(1) => format!("1 row of up to {} cells", stored.length),
        Domain::Family(rows) => format!("{rows} rows of up to {} cells", stored.length),
        Domain::Box(sides) => joined(sides, "x"),
        Domain::Poset(fingerprint) => match stored.summary() {
            Ok(Summary { title: Some(title), .. }) => title.clone(),
            _ => format!("poset {fingerprint:016x}"),
        },
        Domain::Shape { .. } | Domain::Part { .. } => match stored.summary() {
            Ok(Summary { title: Some(title), .. }) => title.clone(),
            _ => stored.key.to_string(),
        },
    }
}

/// The tables that are listed together.
#[derive(Clone, Copy)]
struct TableKind {
    detail: Detail,
    scope: Scope,
}

impl TableKind {
    fn includes(self, key: &TableKey) -> bool {
        Detail::of(key.content) == self.detail && key.scope == self.scope
    }

    /// Whether that table has at least what one of this kind has.
    fn is_served_by(self, key: &TableKey) -> bool {
        Detail::of(key.content).tells(self.detail) && key.scope.serves(self.scope)
    }

    fn board(self, name: String, sides: Vec<u32>) -> CoveredBoard {
        let openings_only = self.scope == Scope::Openings;
        CoveredBoard { name, board: sides, grundy: self.detail.has_values(), openings_only }
    }

    fn largest_boards(self, tables: &Tables) -> Vec<CoveredBoard> {
        let mut boards = self.flat_boards(tables);
        for stored in tables.iter() {
            if self.includes(&stored.key) && !stored.is_family() {
                boards.push(self.board(title(stored), stored.key.domain.sides().to_vec()));
            }
        }
        let full: Vec<&[u32]> = boards.iter().map(|own| &own.board[..]).filter(|sides| !sides.is_empty()).collect();
        let largest = boards.iter().filter(|own| !full.iter().any(|other| is_inside(&own.board, other)));
        largest.cloned().collect()
    }

    /// The longest board of each number of rows.
    fn flat_boards(self, tables: &Tables) -> Vec<CoveredBoard> {
        let mut reach = tables.flat_reach(self.detail, |key| self.includes(key));
        let mut reach_of_others = Vec::new();
        if self.scope == Scope::Openings {
            // A summary is not kept where another table has it already, so any table may supply a family.
            reach = tables.flat_reach(self.detail, |key| self.is_served_by(key));
            reach_of_others = tables.flat_reach(self.detail, |key| self.is_served_by(key) && !self.includes(key));
        }
        let mut boards = Vec::new();
        for (index, &length) in reach.iter().enumerate() {
            if reach_of_others.get(index).is_none_or(|&others| others < length) {
                let sides = vec![index as u32 + 1, length];
                boards.push(self.board(joined(&sides, "x"), sides));
            }
        }
        boards
    }
}

fn is_inside(inner: &[u32], outer: &[u32]) -> bool {
    inner != outer && inner.len() == outer.len() && inner.iter().zip(outer).all(|(inner, outer)| inner <= outer)
}
