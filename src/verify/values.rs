//! Re-derives stored values from the rules: a position's value must be the least that none of its options has.

use rayon::prelude::*;

use super::{rules::Rules, wrong};
use crate::{error::Result, store::Stored, sweep::Control, table::Content};

const PIECE: u64 = 1 << 12;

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
    pub end: u64,
    pub control: &'a Control,
}

impl ValueCheck<'_> {
    pub fn every_position(&self) -> Result<Checked> {
        let piece = |piece: u64| {
            (piece * PIECE..self.end.min((piece + 1) * PIECE))
                .try_fold(Checked::default(), |sum, rank| Ok(sum + self.position(rank)?))
        };
        (0..self.end.div_ceil(PIECE)).into_par_iter().map(piece).try_reduce(Checked::default, |a, b| Ok(a + b))
    }

    /// Losses are too rare to meet by chance, so every other sample moves on to a loss nearby. Some long stretches
    /// have none, and there it draws again.
    pub fn sample(&self, count: u64, seed: u64) -> Result<Checked> {
        const MOST_DRAWS: usize = 100;
        let one = |index: u64| {
            let mut rng = fastrand::Rng::with_seed(crate::bits::hash_words([seed, index]));
            let mut losses = Vec::new();
            for _ in 0..if index % 2 == 1 { MOST_DRAWS } else { 0 } {
                self.stored.table.next_losses(&mut (rng.u64(..self.end)..self.end), &mut losses)?;
                if let Some(&loss) = losses.first() {
                    return self.position(loss);
                }
            }
            self.position(rng.u64(..self.end))
        };
        (0..count).into_par_iter().map(one).try_reduce(Checked::default, |a, b| Ok(a + b))
    }

    fn position(&self, rank: u64) -> Result<Checked> {
        self.control.check()?;
        let table = &self.stored.table;
        let (stored, derived) = match table.content() {
            Content::Values => {
                let mut values = Vec::new();
                self.rules.options(rank, &mut |table, rank| {
                    table.value(rank).map(|value| values.push(value)).map(|()| true)
                })?;
                values.sort_unstable();
                (table.value(rank)?, values.into_iter().fold(0, |mex, value| mex + u32::from(value == mex)))
            }
            Content::Losses => {
                let mut reaches_loss = false;
                self.rules.options(rank, &mut |table, rank| {
                    reaches_loss = table.is_loss(rank)?;
                    Ok(!reaches_loss)
                })?;
                (u32::from(!table.is_loss(rank)?), u32::from(reaches_loss))
            }
        };
        if stored != derived {
            let name = |value: u32| match table.content() {
                Content::Values => format!("value {value}"),
                Content::Losses => (if value == 0 { "a loss" } else { "a win" }).to_owned(),
            };
            let cause = format!(
                "it has {} as {}, but its options make it {}",
                self.rules.describe(rank),
                name(stored),
                name(derived)
            );
            return Err(wrong(&table.file_of(rank), &cause));
        }
        self.control.advance(1);
        Ok(Checked { wins: (stored > 0).into(), losses: (stored == 0).into() })
    }
}
