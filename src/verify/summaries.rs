//! Re-derives what a summary says, from the table's own blocks: counts, digests and openings.

use rayon::prelude::*;

use super::{
    rules::{Elements, Rows, Rules},
    wrong,
};
use crate::{
    error::Result,
    position::{boards_inside, joined},
    store::Stored,
    sweep::Control,
    table::{BoardRecord, Content, Counts, Summary},
};

/// A thread takes about this many losses, or this many values, at a time.
const LOSSES_IN_PIECE: u64 = 1 << 18;
const VALUES_IN_PIECE: u64 = 1 << 24;

pub struct SummaryCheck<'a> {
    pub stored: &'a Stored,
    pub with_digests: bool,
    pub control: &'a Control,
}

impl SummaryCheck<'_> {
    /// Counts the losses of one length, and collects what `find` makes of them.
    fn scan<F: FnMut(u64, &mut Vec<Vec<u32>>)>(
        &self,
        rules: &dyn Rules,
        length: u32,
        find: impl Fn() -> F + Sync,
    ) -> Result<(Counts, Vec<Vec<u32>>)> {
        let table = &self.stored.table;
        let ranks = self.stored.ranks_of_length(length)?;
        let pieces = match table.content() {
            Content::Losses => self.stored.counts(length)?.losses.min(ranks.end - ranks.start) / LOSSES_IN_PIECE,
            Content::Values => (ranks.end - ranks.start) / VALUES_IN_PIECE,
        };
        let step = (ranks.end - ranks.start).div_ceil(pieces + 1);
        let piece = |piece: u64| {
            self.control.check()?;
            let mut counts = Counts::new(length as usize, 0, 0);
            let mut cells = Vec::new();
            let mut find = find();
            let mut digest_of = rules.digester();
            let [start, end] = [piece, piece + 1].map(|piece| ranks.end.min(ranks.start + piece * step));
            table.scan_losses(start..end, |rank| {
                counts.losses += 1;
                counts.digest = counts.digest.wrapping_add(if self.with_digests { digest_of(rank) } else { 0 });
                find(rank, &mut cells);
                Ok(())
            })?;
            self.control.advance(end - start);
            Ok((counts, cells))
        };
        (0..=pieces).into_par_iter().map(piece).try_reduce(
            || (Counts::new(length as usize, 0, 0), Vec::new()),
            |(mut counts, cells), (more, more_cells)| {
                counts.add(&more, 1);
                Ok((counts, [cells, more_cells].concat()))
            },
        )
    }

    pub fn of_family(&self, rules: &Rows) -> Result<Summary> {
        let table = &self.stored.table;
        let rows = rules.tables.len();
        let longest = self.stored.length as usize;
        // A bite in the first row or column leaves a smaller rectangle.
        let loses = |rows: usize, length: usize| rules.tables[rows - 1].is_loss(rules.rectangle(rows, length));
        let mut in_first_row = Vec::new();
        for length in 1..longest {
            in_first_row.extend(loses(rows, length)?.then_some(length));
        }
        let of_length = |length: usize| {
            // Any other bite leaves some full rows over a shorter rectangle.
            let origins: Vec<u64> =
                (0..rows).map(|full| rules.rank(&[vec![length; full], vec![1; rows - full]].concat())).collect();
            let find = || {
                let origins = &origins;
                let mut shorter = vec![1; rows];
                let mut next = 0;
                move |loss: u64, cells: &mut Vec<Vec<u32>>| {
                    if loss < next {
                        return;
                    }
                    next = u64::MAX;
                    for (full, shorter) in shorter.iter_mut().enumerate().skip(1) {
                        let rank = |shorter: usize| origins[full] + rules.rectangle(rows - full, shorter);
                        if full + 1 == rows {
                            *shorter = length.min(loss.saturating_sub(origins[full]) as usize + 1);
                        }
                        while *shorter < length && rank(*shorter) < loss {
                            *shorter += 1;
                        }
                        if *shorter < length {
                            cells.extend((rank(*shorter) == loss).then(|| vec![full as u32, *shorter as u32]));
                            next = next.min(rank(*shorter));
                        }
                    }
                }
            };
            let (counts, mut cells) = self.scan(rules, length as u32, find)?;
            cells.extend(
                in_first_row.iter().filter(|&&shorter| shorter < length).map(|&shorter| vec![0, shorter as u32]),
            );
            for kept in 1..rows {
                cells.extend(loses(kept, length)?.then(|| vec![kept as u32, 0]));
            }
            cells.sort();
            let sides = vec![rows as u32, length as u32];
            let grundy = table.grundy(rules.rectangle(rows, length))?;
            Ok((counts, BoardRecord { sides, grundy, cells }))
        };
        let (counts, mut openings): (_, Vec<_>) =
            (1..=longest).into_par_iter().map(of_length).collect::<Result<_>>()?;
        openings.drain(..(rows - 1).min(longest));
        Ok(Summary { counts, openings, ..Summary::default() })
    }

    pub fn of_space(&self, rules: &Elements) -> Result<Summary> {
        let table = rules.table;
        let all_cells = rules.space.cells();
        let opening = |sides: Vec<u32>| {
            let board = rules.space.elements_of_box(&sides);
            let mut cells = Vec::new();
            for (element, left) in rules.bites(&board) {
                cells.extend(table.is_loss(left)?.then(|| all_cells[element].to_vec()));
            }
            cells.sort();
            Ok(BoardRecord { sides, grundy: table.grundy(rules.space.ideals.rank(&board))?, cells })
        };
        let openings = boards_inside(self.stored.key.shape.sides()).filter(|sides| !sides.is_empty()).map(opening);
        let (counts, _) = self.scan(rules, 1, || |_, _: &mut Vec<Vec<u32>>| ())?;
        Ok(Summary { counts: vec![counts], openings: openings.collect::<Result<_>>()?, ..Summary::default() })
    }

    /// Compares the summary with `derived` up to this length, and returns the number of openings compared.
    pub fn compare(&self, mut derived: Summary, longest: u32) -> Result<u64> {
        let stored = self.stored;
        let mut recorded = self.stored.summary()?.clone();
        for summary in [&mut recorded, &mut derived] {
            if stored.is_family() {
                summary.retain_lengths(0..=longest);
            }
            summary.counts.retain(|counts| counts.losses > 0 || !counts.histogram.is_empty());
            summary.counts.iter_mut().filter(|_| !self.with_digests).for_each(|counts| counts.digest = 0);
        }
        let blame = |length: u32, cause: String| {
            let volumes = stored.table.volumes();
            let volume = volumes.iter().find(|volume| length <= volume.name().to).or(volumes.last());
            Err(wrong(&volume.map(|volume| volume.index_path()).unwrap_or_default(), &cause))
        };
        if let Some(BoardRecord { sides, .. }) = first_difference(&recorded.openings, &derived.openings) {
            let cause = format!(
                "its summary has other openings or another value for {} than the table gives",
                joined(sides, "x")
            );
            return blame(sides.last().copied().unwrap_or(0), cause);
        }
        if let Some(counts) = first_difference(&recorded.counts, &derived.counts) {
            return blame(counts.length, "its summary has other counts or digests than the table gives".to_owned());
        }
        Ok(recorded.openings.len() as u64)
    }
}

fn first_difference<'a, T: PartialEq>(recorded: &'a [T], derived: &'a [T]) -> Option<&'a T> {
    let at = (0..recorded.len().max(derived.len())).find(|&at| recorded.get(at) != derived.get(at))?;
    derived.get(at).or(recorded.get(at))
}
