//! Counts over all the positions inside a position.

use serde::{Serialize, Serializer};

use super::{Database, inside::Inside};
use crate::{
    answer::{Detail, Source},
    error::{Result, refuse},
    platform,
    position::{Board, Kind, Position},
    solve::positions_inside,
    store::{CountsByLength, Filter, Scope, Tables, stored_counts},
    summary::Counts,
    sweep::thread_pool,
    theory::{bundled, few_cells::FewCells},
};

/// Counts for what lies inside one position. It serialises to the JSON of `chomp stats`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// The sides of the board around it, as they were given; empty for a poset file.
    pub board: Vec<u32>,
    /// Positions inside it. Mirror images count as two, and the empty board as none.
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
    fn new(board: &Position, counts: Counts, source: Source) -> Result<Stats> {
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

/// Counts for the positions of one size inside a position. It serialises to the JSON of `chomp stats --by cells`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CellCounts {
    /// Their number of cells, poison included.
    pub cells: u64,
    /// How many positions have that many.
    pub positions: u128,
    /// How many of them are losses.
    pub p_positions: u64,
}

impl Database {
    /// Counts the positions and losses inside a position. Where Grundy tables cover it, or with [`Detail::Grundy`],
    /// there is a histogram too.
    ///
    /// ```
    /// # use chompdb::{Database, Detail};
    /// let stats = Database::without_tables()?.stats(&"8x10".parse()?, Detail::Outcome)?;
    /// assert_eq!((stats.positions, stats.p_positions), (43_757, 1000));
    /// # Ok::<(), chompdb::Error>(())
    /// ```
    pub fn stats(&self, position: &Position, detail: Detail) -> Result<Stats> {
        let board = Board::inside(position)?;
        let pool = thread_pool(platform::cores())?;
        let count = |tables: &Tables, detail| pool.install(|| stored_counts(tables, position, detail));
        if let Some(counts) = self.tables.ask(|tables| with_fullest(tables, detail, count))? {
            return Stats::new(position, counts, Source::Table);
        }
        if !detail.has_values()
            && let Some(counts) = bundled::counts(&board)
        {
            return Stats::new(position, counts, Source::Bundled);
        }
        if let Some(tables) = self.search(detail).tables(position)?
            && let Some(counts) = count(&tables, detail)?
        {
            return Stats::new(position, counts, Source::Search);
        }
        Err(self.advise_solving(position, detail, Scope::Openings))
    }

    /// The [`Database::stats`] of M×1, M×2 and so on, up to the M×N board that is given.
    pub fn stats_by_length(&self, board: &Position, detail: Detail) -> Result<StatsByLength<'_>> {
        let whole = board.as_board()?;
        let Kind::Diagram(diagram) = &board.kind else {
            refuse!("{board} has no single length; give a 2D board such as 3x400");
        };
        let sides = [diagram.rows(), diagram.columns()];
        let find = |tables: &Tables, detail| Ok(CountsByLength::of(tables, sides[0], sides[1], detail));
        if let Some(counts) = self.tables.ask(|tables| with_fullest(tables, detail, find))? {
            return StatsByLength::of(counts, sides, Source::Table);
        }
        if let Some(tables) = self.search(detail).board(&whole)?
            && let Some(counts) = find(&tables, detail)?
        {
            return StatsByLength::of(counts, sides, Source::Search);
        }
        // The bundled records or a stored box may still have each board by itself.
        let mut rows = Vec::new();
        for length in (1..=diagram.columns()).rev() {
            let stats = self.stats(&Position::full(&[diagram.rows(), length]), detail);
            rows.push(stats.map_err(|error| self.advise_outer(error, board, detail))?);
        }
        Ok(StatsByLength(Box::new(rows.into_iter().rev().map(Ok))))
    }

    /// Counts the positions and losses inside a position, for each number of cells up to `max_cells`. It reads every
    /// such loss.
    pub fn stats_by_cells(&self, position: &Position, max_cells: Option<u64>) -> Result<Vec<CellCounts>> {
        let most_cells = max_cells.unwrap_or(u64::MAX);
        let poison = position.poison_cells();
        let (positions, losses) = match self.inside(position, max_cells, Detail::Outcome)? {
            Inside::FewCells(few) => by_size(&few),
            Inside::Region(region) => {
                let filter = Filter { most_cells, ..Filter::ALL };
                let tally = thread_pool(platform::cores())?.install(|| region.tally(filter, Detail::Outcome))?;
                (region.positions_by_size(most_cells.saturating_sub(poison))?, tally.losses_by_size)
            }
        };
        let losses = losses.into_iter().chain(std::iter::repeat(0));
        let sizes = (poison..=most_cells).zip(positions).zip(losses);
        Ok(sizes.map(|((cells, positions), p_positions)| CellCounts { cells, positions, p_positions }).collect())
    }
}

impl StatsByLength<'_> {
    fn of(mut counts: CountsByLength, [rows, columns]: [u32; 2], source: Source) -> Result<Self> {
        let pool = thread_pool(platform::cores())?;
        Ok(StatsByLength(Box::new((1..=columns).map(move |length| {
            Stats::new(&Position::full(&[rows, length]), pool.install(|| counts.one_longer())?, source)
        }))))
    }
}

/// The positions and the losses of each size.
fn by_size(few: &FewCells) -> (Vec<u128>, Vec<u64>) {
    let sizes = few.positions.chunk_by(|a, b| a.size() == b.size());
    sizes.map(|all| (all.len() as u128, all.iter().filter(|small| small.value == 0).count() as u64)).unzip()
}

/// Tries for Grundy values first, and then for what was asked.
fn with_fullest<T>(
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
