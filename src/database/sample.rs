//! Seeded, uniform draws of positions. A draw depends on the board, the seed and its own number, and on nothing else.

use std::collections::VecDeque;

use super::Database;
use crate::{
    answer::Detail,
    bits::hash_words,
    error::{Result, refuse},
    position::{Board, Outcome, Position},
    store::{Population, Region},
};

/// Draws that are made at once. Their losses are looked up in one pass over the tables.
const BATCH: u64 = 1 << 17;

/// What to draw.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct SampleOptions {
    count: u64,
    seed: u64,
    balanced: bool,
    detail: Detail,
}

impl SampleOptions {
    /// This many positions, each drawn uniformly, with replacement.
    pub fn new(count: u64, seed: u64) -> Self {
        SampleOptions { count, seed, balanced: false, detail: Detail::Outcome }
    }

    /// Draws uniformly from the wins and from the losses in turn, so that exactly half lose. The count must be even.
    pub fn balanced(self, balanced: bool) -> Self {
        SampleOptions { balanced, ..self }
    }

    /// What will be asked about the positions. It does not change which are drawn.
    pub fn detail(self, detail: Detail) -> Self {
        SampleOptions { detail, ..self }
    }
}

/// The iterator that [`Database::sample`] returns.
pub struct Sample<'a> {
    database: &'a Database,
    options: SampleOptions,
    population: Population,
    drawn: u64,
    ready: VecDeque<Position>,
}

/// The random numbers of one draw.
struct Dice {
    seed: u64,
    draw: u64,
    throws: u64,
}

impl Dice {
    fn below(&mut self, bound: u64) -> u64 {
        loop {
            self.throws += 1;
            let word = hash_words([self.seed, self.draw, self.throws]);
            // The last, incomplete run of `bound` numbers would favour the small results.
            let run_start = word - word % bound;
            if run_start.checked_add(bound - 1).is_some() {
                return word % bound;
            }
        }
    }
}

impl Database {
    /// Random positions inside a position. The same seed gives the same positions on any machine.
    ///
    /// ```
    /// # use chompdb::{Database, Outcome, SampleOptions};
    /// let database = Database::without_tables()?;
    /// let draws = database.sample(&"6x8".parse()?, &SampleOptions::new(10, 1).balanced(true))?;
    /// let outcomes = draws.map(|position| database.probe(&position?)).collect::<chompdb::Result<Vec<_>>>()?;
    /// assert_eq!(outcomes.iter().filter(|&&outcome| outcome == Outcome::Loss).count(), 5);
    /// # Ok::<(), chompdb::Error>(())
    /// ```
    pub fn sample(&self, board: &Position, options: &SampleOptions) -> Result<Sample<'_>> {
        if options.balanced && !options.count.is_multiple_of(2) {
            refuse!("half of {} is no whole number; give a balanced sample an even count", options.count);
        }
        if options.balanced && board.unsorted_moves().next().is_none() {
            refuse!("{board} has no wins to balance its loss; choose a larger board");
        }
        let population = self.population(board, options)?;
        Ok(Sample { database: self, options: *options, population, drawn: 0, ready: VecDeque::new() })
    }

    fn population(&self, board: &Position, options: &SampleOptions) -> Result<Population> {
        let population = self.region(board, options.detail)?.population(board, options.balanced)?;
        let is_flat_board = board.is_full_board() && board.flattened().is_some();
        if !options.balanced || !is_flat_board || population.loss_count().is_some() {
            return Ok(population);
        }
        // The losses of a 2D board are drawn by their numbers in its own tables, which no box or shape has.
        let tables = self.search(Detail::Outcome).board(&Board::around(board)?)?;
        match tables.map(|tables| Region::find(&tables, board, Detail::Outcome)).transpose()?.flatten() {
            Some(region) => region.population(board, true),
            None => Err(self.not_in_tables(board, options.detail)),
        }
    }
}

impl Sample<'_> {
    fn dice(&self, draw: u64) -> Dice {
        Dice { seed: self.options.seed, draw, throws: 0 }
    }

    /// Draws until the outcome is the one wanted, if any is.
    fn draw(&self, draw: u64, wanted: Option<Outcome>) -> Result<Position> {
        let mut dice = self.dice(draw);
        loop {
            let number = dice.below(self.population.count());
            if wanted.is_none() || wanted == Some(self.outcome(number)?) {
                return self.population.position(number);
            }
        }
    }

    fn outcome(&self, number: u64) -> Result<Outcome> {
        match self.population.outcome(number)? {
            Some(outcome) => Ok(outcome),
            None => self.database.probe(&self.population.position(number)?),
        }
    }

    /// One loss for each of the draws.
    fn losses(&self, draws: impl Iterator<Item = u64>) -> Result<Vec<Position>> {
        let Some(count) = self.population.loss_count() else {
            return draws.map(|draw| self.draw(draw, Some(Outcome::Loss))).collect();
        };
        self.population.losses(&draws.map(|draw| self.dice(draw).below(count)).collect::<Vec<_>>())
    }

    /// In a balanced sample the even draws are wins, and the odd ones losses. Every batch begins with an even one.
    fn refill(&mut self) -> Result<()> {
        let draws = self.drawn..self.options.count.min(self.drawn.saturating_add(BATCH));
        let mut ready = VecDeque::new();
        if self.options.balanced {
            let losses = self.losses(draws.clone().skip(1).step_by(2))?;
            for (draw, loss) in draws.clone().step_by(2).zip(losses) {
                ready.push_back(self.draw(draw, Some(Outcome::Win))?);
                ready.push_back(loss);
            }
        } else {
            for draw in draws.clone() {
                ready.push_back(self.draw(draw, None)?);
            }
        }
        self.ready = ready;
        self.drawn = draws.end;
        Ok(())
    }
}

impl Iterator for Sample<'_> {
    type Item = Result<Position>;

    fn next(&mut self) -> Option<Result<Position>> {
        if self.ready.is_empty()
            && self.drawn < self.options.count
            && let Err(error) = self.refill()
        {
            self.drawn = self.options.count;
            return Some(Err(error));
        }
        self.ready.pop_front().map(Ok)
    }
}
