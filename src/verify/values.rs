//! Re-derives stored values from the rules: a position's value must be the least that none of its options has.

use std::ops::Range;

use rayon::prelude::*;

use super::{findings::wrong, rules::Rules};
use crate::{
    error::{Error, Result},
    position::Outcome,
    store::Stored,
    sweep::Control,
    table::Content,
};

/// The positions that one thread takes at a time: some milliseconds of work.
const PIECE: u64 = 1 << 12;
/// A table in which this many draws meet no loss has next to none.
const MOST_DRAWS: usize = 100;

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The positions in each table.
    pub count: u64,
    pub seed: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Checked {
    pub wins: u64,
    pub losses: u64,
}

impl std::ops::Add for Checked {
    type Output = Checked;

    fn add(self, other: Checked) -> Checked {
        Checked { wins: self.wins + other.wins, losses: self.losses + other.losses }
    }
}

pub struct ValueCheck<'a> {
    pub stored: &'a Stored,
    pub rules: &'a dyn Rules,
    pub ranks: Range<u64>,
    pub control: &'a Control,
}

impl ValueCheck<'_> {
    pub fn every_position(&self) -> Result<Checked> {
        let pieces = (0..self.ranks.end.div_ceil(PIECE)).into_par_iter().map(|piece| self.piece(piece * PIECE));
        pieces.try_reduce(Checked::default, |a, b| Ok(a + b))
    }

    fn piece(&self, start: u64) -> Result<Checked> {
        let mut checked = Checked::default();
        for rank in start.max(self.ranks.start)..self.ranks.end.min(start + PIECE) {
            checked = checked + self.position(rank)?;
        }
        Ok(checked)
    }

    pub fn sample(&self, sample: Sample) -> Result<Checked> {
        let each = (0..sample.count).into_par_iter().map(|index| self.position(self.draw(sample.seed, index)?));
        each.try_reduce(Checked::default, |a, b| Ok(a + b))
    }

    /// Losses are too rare to meet by chance, so every other draw moves on to a loss nearby. Some long ranges have
    /// none, and there it draws again.
    fn draw(&self, seed: u64, index: u64) -> Result<u64> {
        let mut rng = fastrand::Rng::with_seed(crate::bits::hash_words([seed, index]));
        if index % 2 == 1 {
            let mut losses = Vec::new();
            for _ in 0..MOST_DRAWS {
                self.stored.table.next_losses(&mut (rng.u64(self.ranks.clone())..self.ranks.end), &mut losses)?;
                if let Some(&loss) = losses.first() {
                    return Ok(loss);
                }
            }
        }
        Ok(rng.u64(self.ranks.clone()))
    }

    fn position(&self, rank: u64) -> Result<Checked> {
        self.control.check()?;
        let is_loss = match self.stored.table.content() {
            Content::Values => self.checked_value(rank)? == 0,
            Content::Losses => self.checked_outcome(rank)? == Outcome::Loss,
        };
        self.control.advance(1);
        Ok(Checked { wins: (!is_loss).into(), losses: is_loss.into() })
    }

    fn checked_value(&self, rank: u64) -> Result<u32> {
        let mut values = Vec::new();
        self.rules.options(rank, &mut |table, rank| {
            values.push(table.value(rank)?);
            Ok(true)
        })?;
        values.sort_unstable();
        let derived = values.into_iter().fold(0, |mex, value| mex + u32::from(value == mex));
        let stored = self.stored.table.value(rank)?;
        if stored != derived {
            return Err(self.mismatch(rank, format!("value {stored}"), format!("value {derived}")));
        }
        Ok(stored)
    }

    fn checked_outcome(&self, rank: u64) -> Result<Outcome> {
        let mut reaches_loss = false;
        self.rules.options(rank, &mut |table, rank| {
            reaches_loss = table.is_loss(rank)?;
            Ok(!reaches_loss)
        })?;
        let derived = Outcome::loss_if(!reaches_loss);
        let stored = Outcome::loss_if(self.stored.table.is_loss(rank)?);
        if stored != derived {
            return Err(self.mismatch(rank, format!("a {stored}"), format!("a {derived}")));
        }
        Ok(stored)
    }

    fn mismatch(&self, rank: u64, stored: String, derived: String) -> Error {
        let cause = format!("it has {} as {stored}, but its options make it {derived}", self.rules.describe(rank));
        wrong(&self.stored.table.file_of(rank), &cause)
    }
}
