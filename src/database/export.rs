//! Streams the positions inside a board out of its tables.

use std::{collections::VecDeque, ops::Range, sync::Arc};

use super::Database;
use crate::{
    answer::Detail,
    error::Result,
    position::{Board, Diagram, ElementSet, Kind, Position, Solid},
    ranking::{Bitboard, Ideal, Within},
    store::{Scope, Shape, Stored, TableKey, Tables},
    table::Content,
};

/// Values that are read at once.
const BATCH: u64 = 1024;

/// The iterator that [`Database::export`] returns: positions with their Grundy values, which are 0 for losses.
///
/// It holds its tables open, so it may outlive the database.
pub struct Export {
    board: Position,
    detail: Detail,
    walk: Walk,
    /// The table being read, and what is left of the current range in it.
    current: Option<(Arc<Stored>, Range<u64>)>,
    ready: VecDeque<(Position, u64)>,
}

enum Walk {
    /// Ranges of the families, last first.
    Families {
        rows: u32,
        columns: u32,
        ranges: Vec<(Arc<Stored>, Range<u64>)>,
    },
    Ideals {
        stored: Arc<Stored>,
        ideal: Ideal,
        inside: ElementSet,
        within: Within,
    },
}

impl Database {
    /// Every losing position inside a full board or, with [`Detail::Grundy`], every position, in constant memory.
    pub fn export(&self, board: &Position, detail: Detail) -> Result<Export> {
        let whole = board.as_board()?;
        let start = |tables: &Tables| Export::new(tables, board, &whole, detail);
        if let Some(export) = self.ask_tables(start)? {
            return Ok(export);
        }
        let searched = self.search.board(&whole, detail, &self.tuning)?.map_or(Ok(None), |tables| start(&tables))?;
        searched.ok_or_else(|| self.not_in_tables(board, detail))
    }
}

impl Export {
    fn new(tables: &Tables, board: &Position, whole: &Board, detail: Detail) -> Result<Option<Export>> {
        let export = |walk| Export { board: board.clone(), detail, walk, current: None, ready: VecDeque::new() };
        if let Some((own, flat)) = tables.own_tables(whole, detail, Scope::EveryPosition).zip(board.flattened()) {
            let (rows, columns) = (flat.rows(), flat.columns());
            let (short, long, mut ranges) = (rows.min(columns), rows.max(columns), Vec::new());
            for (row_count, &stored) in (1..).zip(&own) {
                // A win/loss table is far less to read than a table of values.
                let smaller = tables.get(&TableKey::full(Content::Losses, Shape::Family(row_count)));
                let stored = smaller.filter(|wins| detail == Detail::Outcome && wins.length >= long).unwrap_or(stored);
                ranges.push((
                    stored.clone(),
                    stored.ranks_of_length(row_count)?.start..stored.ranks_of_length(long)?.end,
                ));
            }
            ranges.reverse();
            let mut export = export(Walk::Families { rows, columns, ranges });
            if own.len() < short as usize {
                export.push_diagram(Diagram::from_runs([(short, 1), (1, short - 1)]), 0);
            }
            return Ok(Some(export));
        }
        let Some((stored, ideal)) = tables.enclosing(whole, detail).zip(Ideal::of(board)) else { return Ok(None) };
        let space = stored.space()?;
        let walk = |inside: ElementSet| Walk::Ideals {
            stored: stored.clone(),
            within: space.ideals.within(inside.clone()),
            inside,
            ideal: ideal.clone(),
        };
        Ok(ideal.elements(space).map(walk).map(export))
    }

    /// Reads the next batch; `false` at the end.
    fn refill(&mut self) -> Result<bool> {
        let next =
            self.current.take().filter(|(_, ranks)| !ranks.is_empty()).map(Ok).or_else(|| match &mut self.walk {
                Walk::Families { ranges, .. } => ranges.pop().map(Ok),
                Walk::Ideals { stored, within, .. } => stored
                    .space()
                    .map(|space| within.next(&space.ideals).map(|ranks| (stored.clone(), ranks)))
                    .transpose(),
            });
        let Some((stored, mut ranks)) = next.transpose()? else { return Ok(false) };
        if self.detail == Detail::Grundy {
            let end = ranks.end.min(ranks.start + BATCH);
            let start = std::mem::replace(&mut ranks.start, end);
            stored.table.scan_values(start..end, |rank, value| self.push(&stored, rank, value.into()))?;
        } else {
            let mut losses = Vec::new();
            stored.table.next_losses(&mut ranks, &mut losses)?;
            losses.into_iter().try_for_each(|rank| self.push(&stored, rank, 0))?;
        }
        self.current = Some((stored, ranks));
        Ok(true)
    }

    fn push(&mut self, stored: &Stored, rank: u64, value: u64) -> Result<()> {
        match (&self.walk, &stored.key.shape) {
            (&Walk::Families { rows, columns, .. }, &Shape::Family(row_count)) => {
                let diagram = Diagram::from(&Bitboard::unrank(stored.ranks()?, row_count as usize, rank));
                let mirror = (diagram.columns() > row_count).then(|| diagram.mirror());
                for diagram in [Some(diagram), mirror].into_iter().flatten() {
                    if diagram.rows() <= rows && diagram.columns() <= columns {
                        self.push_diagram(diagram, value);
                    }
                }
            }
            (Walk::Ideals { ideal, inside, .. }, _) => {
                let space = stored.space()?;
                let mut present = ElementSet::repeat(false, space.poset.len());
                space.ideals.unrank(space.ideals.whole(), rank).for_each(|element| present.set(element, true));
                let is_bite = |&element: &usize| {
                    !present[element] && space.poset.lower()[element].iter().all(|&e| present[e as usize])
                };
                let mut bites = inside.iter_ones().filter(is_bite).map(|element| ideal.label(space, element));
                let position = bites.try_fold(self.start(), |position, choice| position.play(&choice))?;
                self.ready.push_back((position, value));
            }
            (Walk::Families { .. }, _) => return Err(stored.inconsistent("it is no family")),
        }
        Ok(())
    }

    /// The board, printed like any other position.
    fn start(&self) -> Position {
        self.board.kind.clone().into()
    }

    fn push_diagram(&mut self, diagram: Diagram, value: u64) {
        let kind = match &self.board.kind {
            Kind::Solid(board) => Kind::Solid(lay_flat(board, &diagram)),
            _ => Kind::Diagram(diagram),
        };
        self.ready.push_back((kind.into(), value));
    }
}

/// The position in a flat box whose diagram this is.
fn lay_flat(board: &Solid, diagram: &Diagram) -> Solid {
    let axes = board.long_axes();
    let corners = diagram.numbered_runs().map(|(row, length, _)| [row, length]).chain([[diagram.rows(), 0]]);
    let bites = corners.filter_map(|corner| board.place(&axes, &corner)).filter(|cell| board.contains(cell));
    bites.fold(board.clone(), Solid::bite)
}

impl Iterator for Export {
    type Item = Result<(Position, u64)>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.refill() {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => {
                    self.walk = Walk::Families { rows: 0, columns: 0, ranges: Vec::new() };
                    self.ready.clear();
                    return Some(Err(error));
                }
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
