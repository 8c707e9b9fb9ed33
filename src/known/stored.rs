//! The evidence in a database's tables.

use std::cmp::Reverse;

use super::{Boards, Evidence, Ground, Known, Record, Wanted};
use crate::{
    analysis::Analysis,
    answer::Source,
    error::Result,
    position::{Bites, Board, Cell, fits_inside},
    store::{Domain, DomainKind, Scope, Stored, analyse_enclosed, stored_opening, value_elsewhere},
};

/// The digest of a longer board takes too long to add up for each row, so the longest that is stored stands for it.
const LONGEST_NAMED: u32 = 150;

/// The summaries of families and boxes.
pub struct StoredRecords;

impl Evidence for StoredRecords {
    fn source(&self) -> Source {
        Source::Table
    }

    fn record(&self, board: &Board, known: &Known) -> Result<Option<Record>> {
        with_any_value(stored_opening(known.tables, board, known.detail)?, board, known)
    }

    fn ground(&self, board: &Board, _: &[u32], known: &Known) -> Result<Option<Ground>> {
        let Known { tables, detail, .. } = *known;
        if let &Board::Flat { short, long } = board
            && let Some(family) = tables.find(&Domain::Family(short), long, detail, Scope::Openings)
        {
            let long = if long <= LONGEST_NAMED { long } else { family.length };
            return Ok(Some(Ground::Stored(Board::Flat { short, long })));
        }
        let around = tables.find_box(board, detail, Scope::Openings);
        Ok(around.map(|stored| Ground::Stored(Board::with_sides(stored.key.domain.sides()))))
    }

    fn boards(&self, wanted: Wanted, known: &Known) -> Result<Boards> {
        let mut boards = Vec::new();
        for stored in known.tables.of_kind(DomainKind::BOARDS, known.detail, Scope::Openings) {
            boards.extend(recorded_boards(stored, wanted.min_moves)?);
            // The next square is left to its rule.
            let side = stored.key.domain.rows() + 1;
            if stored.is_family() && stored.length >= side && !known.detail.has_values() {
                boards.push(vec![side, side]);
            }
        }
        Ok(in_order(boards))
    }
}

/// The shapes that have a whole board inside them, and its positions.
pub struct StoredPositions;

impl Evidence for StoredPositions {
    fn source(&self) -> Source {
        Source::Table
    }

    fn record(&self, board: &Board, known: &Known) -> Result<Option<Record>> {
        if known.tables.of_kind(DomainKind::SHAPES, known.detail, Scope::EveryPosition).next().is_none() {
            return Ok(None);
        }
        with_any_value(analyse_enclosed(known.tables, &board.position(), known.detail)?, board, known)
    }

    fn ground(&self, board: &Board, _: &[u32], known: &Known) -> Result<Option<Ground>> {
        let Some(solid) = board.solid() else { return Ok(None) };
        let around = known.tables.around(&solid, known.detail, Scope::EveryPosition).next().transpose()?;
        around.map(|stored| ground_of_shape(stored)).transpose()
    }

    fn boards(&self, _: Wanted, known: &Known) -> Result<Boards> {
        let mut boards = Vec::new();
        for stored in known.tables.of_kind(DomainKind::SHAPES, known.detail, Scope::EveryPosition) {
            // Each cell is the far corner of one board.
            let sides = |corner: Cell| corner.iter().map(|x| x + 1).collect::<Cell>();
            boards.extend(stored.bound()?.cells().map(|corner| Board::with_sides(&sides(corner)).sides()));
        }
        Ok(in_order(boards))
    }
}

/// The summaries of shapes.
pub struct StoredSurveys;

impl StoredSurveys {
    fn all<'t>(known: &Known<'t>) -> impl Iterator<Item = &'t Stored> {
        let shapes = known.tables.of_kind(DomainKind::SHAPES, known.detail, Scope::Openings);
        shapes.filter(|stored| stored.is_survey()).map(|stored| &**stored)
    }
}

impl Evidence for StoredSurveys {
    fn source(&self) -> Source {
        Source::Table
    }

    /// The fattest surveys go first, so that few summaries have to be read.
    fn record(&self, board: &Board, known: &Known) -> Result<Option<Record>> {
        let sides = board.sides();
        let mut surveys = Vec::new();
        for stored in StoredSurveys::all(known) {
            let bounds = stored.key.domain.bounds();
            if bounds.len() == sides.len() && fits_inside(&sides, bounds) {
                surveys.push((stored.bound()?, stored));
            }
        }
        if surveys.is_empty() || sides[0] == 1 {
            return Ok(None);
        }
        surveys.sort_by_key(|(shape, _)| Reverse(shape.bites().iter().map(|bite| bite.iter().sum::<u32>()).min()));
        let mut bites = Bites::new(&sides);
        for (shape, stored) in surveys {
            if bites.would_learn_from(shape) {
                let summary = stored.summary()?;
                bites.add_survey(stored.shape()?, |sides| summary.opening(sides).map_or(&[], |record| &record.cells));
            }
        }
        Ok(Some(Record::partial(bites)))
    }

    fn ground(&self, board: &Board, bite: &[u32], known: &Known) -> Result<Option<Ground>> {
        let sides = board.sides();
        for stored in StoredSurveys::all(known).filter(|stored| fits_inside(&sides, stored.key.domain.bounds())) {
            if sides[0] > 1 && stored.bound()?.decides(&sides, bite) {
                return ground_of_shape(stored).map(Some);
            }
        }
        Ok(None)
    }

    /// Several surveys may each have one of a board's moves, so all their boards count.
    fn boards(&self, wanted: Wanted, known: &Known) -> Result<Boards> {
        let mut boards = Vec::new();
        for stored in StoredSurveys::all(known).filter(|_| wanted.surveyed) {
            boards.extend(recorded_boards(stored, 1)?);
        }
        Ok(in_order(boards))
    }
}

fn ground_of_shape(stored: &Stored) -> Result<Ground> {
    Ok(Ground::Stored(Board::of_solid(stored.bound()?)))
}

/// Another table may have the Grundy value that this one lacks.
fn with_any_value(analysis: Option<Analysis>, board: &Board, known: &Known) -> Result<Option<Record>> {
    let Some(mut analysis) = analysis else { return Ok(None) };
    if analysis.grundy.is_none() {
        analysis.grundy = value_elsewhere(known.tables, &board.position())?;
    }
    Ok(Some(Record::complete(board, analysis)))
}

fn recorded_boards(stored: &Stored, min_moves: usize) -> Result<impl Iterator<Item = Vec<u32>>> {
    let records = stored.summary()?.openings.iter();
    let wanted = records.filter(move |record| !record.sides.is_empty() && record.cells.len() >= min_moves);
    Ok(wanted.map(|record| Board::with_sides(&record.sides).sides()))
}

fn in_order(mut boards: Vec<Vec<u32>>) -> Boards {
    boards.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    Box::new(boards.into_iter())
}
