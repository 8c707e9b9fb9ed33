//! Counts the losses and values of a region, by reading it through on the threads of the current pool.

use rayon::prelude::*;

use super::{Filter, Measure, Region, walk::Walk};
use crate::{answer::Detail, error::Result, position::digest, summary::Counts};

/// The ranks of a part are shared among threads in this many pieces.
const PIECES: u64 = 64;

#[derive(Default)]
pub struct Tally {
    pub counts: Counts,
    /// By their cells besides the poison, as far as there are any.
    pub losses_by_size: Vec<u64>,
}

impl Tally {
    fn count_loss(&mut self, Measure { size, key }: Measure) {
        self.counts.losses += 1;
        self.counts.digest = self.counts.digest.wrapping_add(digest::of_loss(key));
        self.count_losses_of_size(size, 1);
    }

    fn count_losses_of_size(&mut self, size: usize, count: u64) {
        if self.losses_by_size.len() <= size {
            self.losses_by_size.resize(size + 1, 0);
        }
        self.losses_by_size[size] += count;
    }

    fn plus(mut self, other: Tally) -> Tally {
        self.counts.add(&other.counts, 1);
        for (size, &count) in other.losses_by_size.iter().enumerate().rev() {
            self.count_losses_of_size(size, count);
        }
        self
    }

    fn of(mut walk: Walk, detail: Detail) -> Result<Tally> {
        let mut tally = Tally::default();
        while walk.step(|part, rank, value| {
            if detail.has_values() {
                tally.counts.count_value(value);
            }
            if value == 0 {
                tally.count_loss(part.measure(rank));
            }
            Ok(())
        })? {}
        Ok(tally)
    }
}

impl Region {
    pub fn tally(&self, filter: Filter, detail: Detail) -> Result<Tally> {
        let parts = self.0.parts(filter)?;
        let mut pieces = Vec::new();
        for part in &parts {
            let span = part.span();
            let step = (span.end - span.start).div_ceil(PIECES);
            pieces.extend(span.clone().step_by(step as usize).map(|start| (part, start..span.end.min(start + step))));
        }
        let tallies = pieces.into_par_iter().map(|(part, span)| Tally::of(Walk::new(&**part, span, detail), detail));
        let mut total = tallies.try_reduce(Tally::default, |own, other| Ok(own.plus(other)))?;
        if let Some((_, measure)) = self.0.loss_by_rule(filter) {
            total.count_loss(measure);
        }
        Ok(total)
    }
}
