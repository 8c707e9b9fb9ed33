//! Counts over all the positions inside a board.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::shape_stats::count_region;
use crate::{
    answer::{Detail, Source},
    database::Database,
    error::{Result, refuse},
    machine,
    position::{Board, Diagram, Kind, Position, square},
    solve::positions_inside,
    store::{Region, Scope, Stored, Tables},
    sweep::thread_pool,
    table::Counts,
    theory::bundled,
};

/// Counts for one board. It serialises to the JSON of `chomp stats`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// The board's sides as they were given; empty for a poset file.
    pub board: Vec<u32>,
    /// Positions inside the board. Mirror images count as two, and the empty board as none.
    pub positions: u128,
    /// How many of them are losses.
    pub p_positions: u64,
    /// A hash of the set of losses, the same for any kernel, machine or enclosing board.
    #[serde(serialize_with = "as_hex")]
    pub digest: u64,
    /// The largest Grundy value, if those are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_grundy: Option<u64>,
    /// How many positions have each Grundy value, from 0 on, if those are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub histogram: Option<Vec<u64>>,
    /// Where the counts came from.
    pub source: Source,
}

impl Stats {
    pub(super) fn new(board: &Position, counts: Counts, source: Source) -> Result<Stats> {
        let histogram = Some(counts.histogram).filter(|histogram| !histogram.is_empty());
        Ok(Stats {
            board: board.sides(),
            positions: positions_inside(&Board::inside(board)?)?,
            p_positions: counts.losses,
            digest: counts.digest,
            max_grundy: histogram.as_ref().map(|histogram| histogram.len() as u64 - 1),
            histogram,
            source,
        })
    }
}

/// The iterator that [`Database::stats_by_length`] returns.
pub struct StatsByLength<'a>(Box<dyn Iterator<Item = Result<Stats>> + Send + 'a>);

impl Iterator for StatsByLength<'_> {
    type Item = Result<Stats>;

    fn next(&mut self) -> Option<Result<Stats>> {
        self.0.next()
    }
}

fn as_hex<S: Serializer>(digest: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{digest:016x}"))
}

impl Database {
    /// Counts the positions and losses inside a full board. Where Grundy tables cover it, or with
    /// [`Detail::Grundy`], there is a histogram too.
    pub fn stats(&self, board: &Position, detail: Detail) -> Result<Stats> {
        let whole = board.as_board()?;
        let pool = thread_pool(machine::cores())?;
        let count = |tables: &Tables, detail| pool.install(|| count_board(tables, board, &whole, detail));
        if let Some(counts) = self.tables.ask(|tables| with_fullest(tables, detail, count))? {
            return Stats::new(board, counts, Source::Table);
        }
        if !detail.has_values()
            && let Some(counts) = bundled::counts(&whole)
        {
            return Stats::new(board, counts, Source::Bundled);
        }
        if let Some(tables) = self.search(detail).board(&whole)?
            && let Some(counts) = count(&tables, detail)?
        {
            return Stats::new(board, counts, Source::Search);
        }
        Err(self.advise_solving(board, detail, Scope::Openings))
    }

    /// The [`Database::stats`] of M×1, M×2 and so on, up to the M×N board that is given.
    pub fn stats_by_length(&self, board: &Position, detail: Detail) -> Result<StatsByLength<'_>> {
        let whole = board.as_board()?;
        let Kind::Diagram(diagram) = &board.kind else {
            refuse!("{board} has no single length; give a 2D board such as 3x400");
        };
        let find = |tables: &Tables, detail| Ok(FamilyCounts::of(tables, &whole, detail));
        if let Some(families) = self.tables.ask(|tables| with_fullest(tables, detail, find))? {
            return families.by_length(diagram, Source::Table);
        }
        if let Some(tables) = self.search(detail).board(&whole)?
            && let Some(families) = FamilyCounts::of(&tables, &whole, detail)
        {
            return families.by_length(diagram, Source::Search);
        }
        // The bundled records or a stored box may still have each board by itself.
        let mut rows = Vec::new();
        for length in (1..=diagram.columns()).rev() {
            let stats = self.stats(&Position::full(&[diagram.rows(), length]), detail);
            rows.push(stats.map_err(|error| self.advise_outer(error, board, detail))?);
        }
        Ok(StatsByLength(Box::new(rows.into_iter().rev().map(Ok))))
    }

    /// The losses and digest of a stored shape, or of a board that has tables of its own.
    #[cfg(feature = "cli")]
    pub(crate) fn recorded_counts(&self, position: &Position, board: &Board) -> Result<Option<Counts>> {
        self.tables.ask(|tables| match tables.own_tables(board, Detail::Outcome, Scope::Openings) {
            Some(_) => count_board(tables, position, board, Detail::Outcome),
            None if matches!(board, Board::Shape(_)) => count_board(tables, position, board, Detail::Outcome),
            None => Ok(None),
        })
    }
}

/// Tries for Grundy values first, and then for what was asked.
pub(super) fn with_fullest<T>(
    tables: &Tables,
    asked: Detail,
    find: impl Fn(&Tables, Detail) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let fullest = find(tables, Detail::Grundy)?;
    if fullest.is_some() || asked.has_values() {
        return Ok(fullest);
    }
    find(tables, asked)
}

fn counts_of(stored: &Stored, length: u32, detail: Detail) -> Result<Counts> {
    match detail {
        Detail::Grundy => stored.counts_with_histogram(length),
        Detail::Outcome => stored.counts(length).map(|counts| Counts { histogram: Vec::new(), ..counts }),
    }
}

/// The families of a 2D board, whose summaries have its counts.
struct FamilyCounts {
    families: Vec<Arc<Stored>>,
    detail: Detail,
}

impl FamilyCounts {
    fn of(tables: &Tables, board: &Board, detail: Detail) -> Option<FamilyCounts> {
        let own = tables.own_tables(board, detail, Scope::Openings)?;
        Some(FamilyCounts { families: own.into_iter().cloned().collect(), detail })
    }

    /// The counts of the positions with exactly these numbers of rows and columns.
    fn with_sides(&self, rows: u32, columns: u32) -> Result<Counts> {
        let short = rows.min(columns);
        match self.families.get(short as usize - 1) {
            Some(stored) => counts_of(stored, rows.max(columns), self.detail),
            None => Ok(Counts::new(0, 1, square::digest_of_loss(short))),
        }
    }

    fn inside(&self, short: u32, long: u32) -> Result<Counts> {
        let mut total = Counts::default();
        for rows in 1..=short {
            for length in rows..=long {
                // The mirror images lie inside the board too, unless they are too tall.
                let times = if length > rows && length <= short { 2 } else { 1 };
                total.add(&self.with_sides(rows, length)?, times);
            }
        }
        Ok(total)
    }

    /// Adds the positions of up to `rows` rows that have exactly this many columns.
    fn add_length(&self, rows: u32, length: u32, total: &mut Counts) -> Result<()> {
        for height in 1..=rows {
            total.add(&self.with_sides(height, length)?, 1);
        }
        Ok(())
    }

    fn by_length(self, board: &Diagram, source: Source) -> Result<StatsByLength<'static>> {
        let rows = board.rows();
        let pool = thread_pool(machine::cores())?;
        let mut total = Counts::default();
        Ok(StatsByLength(Box::new((1..=board.columns()).map(move |length| {
            pool.install(|| self.add_length(rows, length, &mut total))?;
            Stats::new(&Position::full(&[rows, length]), total.clone(), source)
        }))))
    }
}

pub(super) fn count_board(
    tables: &Tables,
    position: &Position,
    board: &Board,
    detail: Detail,
) -> Result<Option<Counts>> {
    if let Some(own) = FamilyCounts::of(tables, board, detail) {
        let counts = match *board {
            Board::Flat { short, long } => own.inside(short, long)?,
            _ => counts_of(&own.families[0], 1, detail)?,
        };
        return Ok(Some(counts));
    }
    match Region::find(tables, position, detail)? {
        Some(region) => Ok(Some(count_region(region, detail)?)),
        None => Ok(None),
    }
}
