//! The answers for every full board inside a board.

use std::sync::Arc;

use super::{Database, evidence::Witness};
use crate::{
    answer::{Answer, Detail, Opening, Source},
    budget::Budget,
    error::{Result, refuse},
    known::{self, Boards, Known, Wanted},
    position::{Board, Labels, Position, Shape, Solid, boards_inside},
    sources::{Finding, Moves, Question, by_openings},
    store::{Scope, Tables},
};

/// Past this many cells, even the boards that a theorem gives are too many to list.
const MOST_CELLS: f64 = 1e8;

/// Which boards to list. The default is all of them, each with every winning move.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct OpeningsOptions {
    detail: Detail,
    any: bool,
    shape: bool,
    only_new: bool,
    evidence: bool,
    min_moves: usize,
}

impl OpeningsOptions {
    /// With [`Detail::Grundy`], the value of each board too.
    pub fn detail(self, detail: Detail) -> Self {
        OpeningsOptions { detail, ..self }
    }

    /// One winning move is enough for a board, and a board with none known is left out. [`Opening::is_complete`] says
    /// whether there may be others.
    pub fn any(self, any: bool) -> Self {
        OpeningsOptions { any, ..self }
    }

    /// The position is a solved shape, and only the bites that lead into it count, whatever else is known.
    pub fn shape(self, shape: bool) -> Self {
        OpeningsOptions { shape, ..self }
    }

    /// Only the boards of which the tables know a winning move that no bundled record or theorem gives. One winning
    /// move is then [enough](OpeningsOptions::any).
    pub fn only_new(self, only_new: bool) -> Self {
        OpeningsOptions { only_new, ..self }
    }

    /// Gives each board its [`Opening::evidence`].
    pub fn evidence(self, evidence: bool) -> Self {
        OpeningsOptions { evidence, ..self }
    }

    /// Only the boards with at least this many winning moves.
    pub fn min_moves(self, min_moves: usize) -> Self {
        OpeningsOptions { min_moves, ..self }
    }
}

impl From<Detail> for OpeningsOptions {
    fn from(detail: Detail) -> Self {
        OpeningsOptions::default().detail(detail)
    }
}

/// `None` stands for a board of which too little is known.
type Rows<'a> = Box<dyn Iterator<Item = Result<Option<Opening>>> + Send + 'a>;

/// The iterator that [`Database::openings`] returns.
pub struct Openings<'a> {
    rows: Rows<'a>,
    options: OpeningsOptions,
    unmet: u64,
    witness: Option<Witness>,
}

impl Openings<'_> {
    /// Once it has ended: the boards that [`OpeningsOptions::any`] has left out, since nothing is known of them.
    pub fn left_out(&self) -> u64 {
        self.unmet
    }
}

impl Iterator for Openings<'_> {
    type Item = Result<Opening>;

    fn next(&mut self) -> Option<Result<Opening>> {
        let OpeningsOptions { any, shape, only_new, min_moves, .. } = self.options;
        let takes_partial = any || shape || only_new;
        loop {
            let mut opening = match self.rows.next()? {
                Ok(Some(opening)) => opening,
                Ok(None) => continue,
                Err(error) => return Some(Err(error)),
            };
            self.unmet = self.unmet.saturating_sub(1);
            let is_complete = opening.is_complete();
            opening.complete = takes_partial.then_some(is_complete);
            if (is_complete || takes_partial) && opening.winning_moves.len() >= min_moves {
                let evidence = self.witness.as_mut().map(|witness| witness.evidence(&opening).map(Box::new));
                return Some(evidence.transpose().map(|evidence| Opening { evidence, ..opening }));
            }
        }
    }
}

impl Database {
    /// The answer for every full board inside a board or box, once each, with ascending sides in lexicographic order.
    ///
    /// Fails before yielding anything if one of them is not in the tables, unless `options` settle for less.
    ///
    /// ```
    /// # use chompdb::{Database, OpeningsOptions};
    /// let database = Database::without_tables()?;
    /// let mut several = database.openings(&"8x10".parse()?, OpeningsOptions::default().min_moves(2))?;
    /// assert_eq!(several.next().unwrap()?.board, [8, 10]);
    /// # Ok::<(), chompdb::Error>(())
    /// ```
    pub fn openings(&self, board: &Position, options: impl Into<OpeningsOptions>) -> Result<Openings<'_>> {
        let options = options.into();
        if options.shape {
            return self.listing(self.rows_of_shape(board, options)?, options, 0);
        }
        let sides = ascending_sides(board)?;
        if options.only_new {
            return self.listing(self.new_rows(Some(&sides), options)?, options, 0);
        }
        if let Some(rows) = self.complete_rows(&sides, options.detail)? {
            return self.listing(rows, options, 0);
        }
        if !options.any {
            return Err(self.advise_solving(board, options.detail, Scope::Openings));
        }
        if sides.iter().map(|&side| f64::from(side)).product::<f64>() > MOST_CELLS {
            refuse!("too many boards lie inside {board}; choose a smaller one, or list only the known boards");
        }
        // The boards that are left out are counted, so all the others must come by.
        let rows = self.known_rows(Wanted { inside: Some(&sides), min_moves: 0, surveyed: true }, options.detail)?;
        self.listing(rows, options, count_inside(&sides))
    }

    /// The same for every board that the tables or the bundled records hold. 2D boards come first, then boxes.
    pub fn known_openings(&self, options: impl Into<OpeningsOptions>) -> Result<Openings<'_>> {
        let options = options.into();
        if options.shape {
            refuse!("the known boards lie in no one shape; list the openings of that shape itself");
        }
        let wanted = Wanted { inside: None, min_moves: options.min_moves, surveyed: options.any };
        let rows =
            if options.only_new { self.new_rows(None, options)? } else { self.known_rows(wanted, options.detail)? };
        self.listing(rows, options, 0)
    }

    fn listing<'a>(&self, rows: Rows<'a>, options: OpeningsOptions, unmet: u64) -> Result<Openings<'a>> {
        let tables = self.tables.current()?;
        Ok(Openings { rows, options, unmet, witness: options.evidence.then(|| Witness::new(tables, options.shape)) })
    }

    /// `None` unless every winning move of every board can be had, within the budget of one search.
    fn complete_rows(&self, sides: &[u32], detail: Detail) -> Result<Option<Rows<'_>>> {
        let tables = self.tables.current()?;
        let budget = Budget::for_search();
        let Board::Flat { short, long } = Board::with_sides(sides) else {
            return self.complete_rows_of_box(sides, detail, &tables, budget);
        };
        // The largest go first: they fail soonest, and a search of one covers the smaller ones.
        for rows in (3..=short).rev() {
            if self.full_board(&Position::full(&[rows, long]), detail, &tables, budget)?.is_none() {
                return Ok(None);
            }
        }
        Ok(Some(Box::new(boards_inside(sides).map(move |sides| {
            let board = Position::full(&sides);
            match self.full_board(&board, detail, &tables, Budget::for_search())? {
                Some(answer) => Ok(Some(Opening::of(sides, answer))),
                None => Err(self.advise_solving(&board, detail, Scope::Openings)),
            }
        }))))
    }

    fn complete_rows_of_box(
        &self,
        sides: &[u32],
        detail: Detail,
        tables: &Tables,
        budget: Budget,
    ) -> Result<Option<Rows<'_>>> {
        // A hopeless box has too many boxes inside to list.
        if self.full_board(&Position::full(sides), detail, tables, budget)?.is_none() {
            return Ok(None);
        }
        let mut rows = Vec::new();
        for sides in boards_inside(sides).collect::<Vec<_>>().into_iter().rev() {
            let Some(answer) = self.full_board(&Position::full(&sides), detail, tables, budget)? else {
                return Ok(None);
            };
            rows.push(Ok(Some(Opening::of(sides, answer))));
        }
        Ok(Some(Box::new(rows.into_iter().rev())))
    }

    /// Every winning move. The board's record comes first, which spares a probe for each move.
    fn full_board(&self, board: &Position, detail: Detail, tables: &Tables, budget: Budget) -> Result<Option<Answer>> {
        let mut finding = by_openings(board, detail, tables)?.filter(|finding| finding.analysis.is_complete);
        if finding.is_none() {
            let question = Question { position: board, detail, moves: Moves::EveryWinning, budget: Some(budget) };
            finding = self.consult(&question)?;
        }
        Ok(finding.map(|finding| finding.into_answer(board, detail)))
    }

    fn known_rows(&self, wanted: Wanted, detail: Detail) -> Result<Rows<'_>> {
        let tables = self.tables.current()?;
        let boards = Known::new(&tables, detail).boards(wanted)?;
        let dimensions = wanted.inside.map_or(0, <[u32]>::len);
        let padded = boards.map(move |sides| [vec![1; dimensions.saturating_sub(sides.len())], sides].concat());
        Ok(Box::new(padded.map(move |sides| known_opening(sides, detail, &tables))))
    }

    fn new_rows(&self, inside: Option<&[u32]>, options: OpeningsOptions) -> Result<Rows<'_>> {
        if options.detail.has_values() {
            refuse!("only openings can be listed as new, and not Grundy values; leave out --grundy");
        }
        let tables = self.tables.current()?;
        let wanted = Wanted { inside, min_moves: 1, surveyed: true };
        let boards = Known::new(&tables, Detail::Outcome).only_stored().boards(wanted)?;
        Ok(Box::new(boards.map(move |sides| {
            let is_new = Known::new(&tables, Detail::Outcome).has_new_opening(&Board::with_sides(&sides))?;
            if is_new { known_opening(sides, Detail::Outcome, &tables) } else { Ok(None) }
        })))
    }

    fn rows_of_shape(&self, position: &Position, options: OpeningsOptions) -> Result<Rows<'_>> {
        let Board::Shape(Shape::Cells(shape)) = Board::inside(position)? else {
            refuse!("{position} is no bitten board or box, such as 30x31@3:3; leave out --shape");
        };
        if options.only_new {
            refuse!("a shape's openings are listed whatever else is known; leave out --new or --shape");
        }
        if options.detail.has_values() {
            refuse!("a shape shows no Grundy values of boards; leave out --grundy");
        }
        let tables = self.tables.current()?;
        if !tables.survey(&shape) {
            return Err(self.advise_solving(position, Detail::Outcome, Scope::Openings));
        }
        let wanted = Wanted { inside: Some(shape.sides()), min_moves: 0, surveyed: true };
        let boards = Known::new(&tables, Detail::Outcome).only_stored().boards(wanted)?;
        Ok(shown_by(shape, boards, tables))
    }
}

/// What is known of the board with these sides, in any order, without a search.
pub fn known_opening(sides: Vec<u32>, detail: Detail, tables: &Tables) -> Result<Option<Opening>> {
    let board = Position::full(&sides);
    let finding = by_openings(&board, detail, tables)?;
    Ok(finding.map(|finding| opening_of(sides, &board, finding, detail)))
}

fn opening_of(sides: Vec<u32>, board: &Position, finding: Finding, detail: Detail) -> Opening {
    let complete = Some(finding.analysis.is_complete);
    Opening { complete, ..Opening::of(sides, finding.into_answer(board, detail)) }
}

/// The boards that a bite wins which leaves a position inside the shape.
fn shown_by(shape: Solid, boards: Boards, tables: Arc<Tables>) -> Rows<'static> {
    let dimensions = shape.sides().len();
    Box::new(boards.filter(move |sides| sides.len() == dimensions && sides[0] > 1).map(move |sides| {
        let stored = Known::new(&tables, Detail::Outcome).only_stored().bites(&Board::with_sides(&sides))?;
        let shown = stored.as_surveyed_by(&shape);
        let analysis = known::analyse(&shown, &Solid::full(&sides, Labels::Coordinates));
        let finding = analysis.map(|analysis| Finding { analysis, source: Source::Table });
        Ok(finding.map(|finding| opening_of(sides.clone(), &Position::full(&sides), finding, Detail::Outcome)))
    }))
}

/// At least two.
fn ascending_sides(board: &Position) -> Result<Vec<u32>> {
    board.as_board()?;
    let Some(solid) = board.as_solid() else {
        refuse!("{board} has no smaller boards inside it; `chomp query` lists its winning moves");
    };
    let mut sides = solid.sides().to_vec();
    sides.resize(sides.len().max(2), 1);
    sides.sort_unstable();
    Ok(sides)
}

/// How many boards [`boards_inside`] gives.
fn count_inside(ascending: &[u32]) -> u64 {
    let (longest, others) = ascending.split_last().expect("a board has sides");
    boards_inside(others).map(|sides| u64::from(longest - sides[sides.len() - 1] + 1)).sum()
}
