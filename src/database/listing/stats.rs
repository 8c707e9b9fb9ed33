//! Counts over all the positions inside a board.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::{
    answer::{Detail, Source},
    database::{Database, Effort},
    error::{Error, ErrorKind, Result, refuse},
    machine,
    position::{Board, Kind, Position, square},
    ranking::{Embedding, Within, positions_inside},
    store::{Region, Scope, Stored, Tables},
    sweep::thread_pool,
    table::{Counts, Cursor},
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
    fn new(board: &Position, counts: Counts, source: Source) -> Result<Stats> {
        let histogram = Some(counts.histogram).filter(|histogram| !histogram.is_empty());
        Ok(Stats {
            board: board.sides(),
            positions: positions_inside(&Board::around(board)?)?,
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
        if let Some(counts) = self.ask_tables(|tables| with_fullest(detail, |detail| count(tables, detail)))? {
            return Stats::new(board, counts, Source::Table);
        }
        if let Some(counts) = bundled::counts(&whole).filter(|_| Detail::Outcome.tells(detail)) {
            return Stats::new(board, counts, Source::Bundled);
        }
        let searched = self.memory.attempt(detail, Effort::Solve, &self.tuning).board(&whole)?;
        let counts = searched.map_or(Ok(None), |tables| count(&tables, detail))?;
        Stats::new(board, counts.ok_or_else(|| self.advise_solving(board, detail, Scope::Openings))?, Source::Search)
    }

    /// The [`Database::stats`] of M×1, M×2 and so on, up to the M×N board that is given.
    pub fn stats_by_length(&self, board: &Position, detail: Detail) -> Result<StatsByLength<'_>> {
        let (whole, Kind::Diagram(diagram)) = (board.as_board()?, &board.kind) else {
            refuse!("{board} has no single length; give a 2D board such as 3x400");
        };
        let rows = diagram.rows();
        let columns = diagram.columns();
        let find = |tables: &Tables, detail| {
            Ok(tables
                .own_tables(&whole, detail, Scope::Openings)
                .map(|own| (own.into_iter().cloned().collect::<Vec<_>>(), detail)))
        };
        let found = match self.ask_tables(|tables| with_fullest(detail, |detail| find(tables, detail)))? {
            Some(found) => Some((found, Source::Table)),
            None => {
                let searched = self.memory.attempt(detail, Effort::Solve, &self.tuning).board(&whole)?;
                searched.map_or(Ok(None), |tables| find(&tables, detail))?.map(|found| (found, Source::Search))
            }
        };
        let boards = (1..=columns).map(move |length| Position::full(&[rows, length]));
        let Some(((families, detail), source)) = found else {
            // The bundled records or a stored box may still have each board by itself.
            let each = boards.rev().map(|board| self.stats(&board, detail)).collect::<Result<Vec<_>>>();
            let advise = |error: Error| {
                if error.kind() == ErrorKind::NotInTables {
                    self.advise_solving(board, detail, Scope::Openings)
                } else {
                    error
                }
            };
            return Ok(StatsByLength(Box::new(each.map_err(advise)?.into_iter().rev().map(Ok))));
        };
        let pool = thread_pool(machine::cores())?;
        let mut total = Counts::default();
        Ok(StatsByLength(Box::new((1..).zip(boards).map(move |(length, board)| {
            // The positions that are new have exactly this many columns.
            pool.install(|| {
                (1..=rows).try_for_each(|height| add_shape(&families, [height, length], detail, &mut total))
            })?;
            Stats::new(&board, total.clone(), source)
        }))))
    }

    /// The losses and digest of a board that has tables of its own, which takes no reading of blocks.
    #[cfg(feature = "cli")]
    pub(crate) fn recorded_counts(&self, position: &Position, board: &Board) -> Result<Option<Counts>> {
        self.ask_tables(|tables| match tables.own_tables(board, Detail::Outcome, Scope::Openings) {
            Some(_) => count_board(tables, position, board, Detail::Outcome),
            None => Ok(None),
        })
    }
}

/// Tries for Grundy values first, and then for what was asked.
fn with_fullest<T>(asked: Detail, find: impl Fn(Detail) -> Result<Option<T>>) -> Result<Option<T>> {
    match (find(Detail::Grundy)?, asked) {
        (None, Detail::Outcome) => find(asked),
        (found, Detail::Outcome | Detail::Grundy) => Ok(found),
    }
}

fn counts_of(stored: &Stored, length: u32, detail: Detail) -> Result<Counts> {
    match detail {
        Detail::Grundy => stored.counts_with_histogram(length),
        Detail::Outcome => stored.counts(length).map(|counts| Counts { histogram: Vec::new(), ..counts }),
    }
}

/// The counts of the positions with exactly these numbers of rows and columns, in either order.
fn counts_of_shape(families: &[Arc<Stored>], [short, long]: [u32; 2], detail: Detail) -> Result<Counts> {
    match families.get(short as usize - 1) {
        Some(stored) => counts_of(stored, long, detail),
        None => Ok(Counts::new(0, 1, square::digest_of_loss(short))),
    }
}

fn add_shape(families: &[Arc<Stored>], [rows, columns]: [u32; 2], detail: Detail, total: &mut Counts) -> Result<()> {
    counts_of_shape(families, [rows.min(columns), rows.max(columns)], detail).map(|counts| total.add(&counts, 1))
}

fn count_board(tables: &Tables, position: &Position, board: &Board, detail: Detail) -> Result<Option<Counts>> {
    let Some(own) = tables.own_tables(board, detail, Scope::Openings) else {
        return match Region::find(tables, position, detail)? {
            Some(Region::Ideals(stored, embedding)) => count_inside(&stored, &embedding, detail).map(Some),
            _ => Ok(None),
        };
    };
    let &Board::Flat { short, long } = board else { return counts_of(own[0], 1, detail).map(Some) };
    let (families, mut total): (Vec<_>, _) = (own.into_iter().cloned().collect(), Counts::default());
    for (rows, length) in (1..=short).flat_map(|rows| (rows..=long).map(move |length| (rows, length))) {
        // The mirror images lie inside the board too, unless they are too tall.
        total.add(
            &counts_of_shape(&families, [rows, length], detail)?,
            if length > rows && length <= short { 2 } else { 1 },
        );
    }
    Ok(Some(total))
}

/// Goes through the part of a larger box's table that lies inside a board.
fn count_inside(stored: &Stored, embedding: &Embedding, detail: Detail) -> Result<Counts> {
    let space = stored.space()?;
    let mut total = Counts::default();
    let mut within = Within::new(&space.ideals, embedding.elements.clone());
    let mut losses = Cursor::default();
    let mut values = Cursor::default();
    while let Some(mut ranks) = within.next(&space.ideals) {
        let mut unvalued = ranks.clone();
        while detail.has_values() && !unvalued.is_empty() {
            values
                .values(&stored.table, &mut unvalued)?
                .iter()
                .try_for_each(|&value| stored.count_value(value, &mut total))?;
        }
        while !ranks.is_empty() {
            losses
                .losses(&stored.table, &mut ranks)?
                .iter()
                .for_each(|&rank| total.add(&Counts::new(0, 1, space.digest_of(rank)), 1));
        }
    }
    Ok(total)
}
