//! Re-derives what a summary says, from the table's own blocks: counts, digests and openings.

use std::ops::Range;

use rayon::prelude::*;

use super::{findings::wrong, inner_bites::InnerBites, row_rules::Rows, rules::Rules};
use crate::{
    error::{Error, Result},
    position::{Labels, Solid, boards_inside, joined},
    store::Stored,
    summary::{BoardRecord, Counts, Summary},
    sweep::Control,
    table::Content,
};

/// A thread takes about this many losses, or this many values, at a time.
const LOSSES_IN_PIECE: u64 = 1 << 18;
const VALUES_IN_PIECE: u64 = 1 << 24;

pub struct SummaryCheck<'a> {
    pub stored: &'a Stored,
    pub with_digests: bool,
    pub control: &'a Control,
}

/// The counts of some losses, and which of the watched ranks are among them.
#[derive(Default)]
struct Scanned {
    counts: Counts,
    watched_losses: Vec<u64>,
}

/// The least watched rank from this one on; `u64::MAX` if there is none.
type NextWatched<'a> = &'a (dyn Fn(u64) -> u64 + Sync);

impl SummaryCheck<'_> {
    fn scan(&self, rules: &dyn Rules, length: u32, next_watched: NextWatched) -> Result<Scanned> {
        let ranks = self.stored.ranks_of_length(length)?;
        let size = ranks.end - ranks.start;
        let pieces = 1 + match self.stored.table.content() {
            Content::Losses => self.stored.counts(length)?.losses.min(size) / LOSSES_IN_PIECE,
            Content::Values => size / VALUES_IN_PIECE,
        };
        let step = size.div_ceil(pieces);
        let scans = (0..pieces).into_par_iter().map(|piece| {
            let start = ranks.end.min(ranks.start + piece * step);
            self.scan_piece(rules, start..ranks.end.min(start + step), next_watched)
        });
        let mut all = Scanned::default();
        all.counts.length = length;
        for piece in scans.collect::<Result<Vec<_>>>()? {
            all.counts.add(&piece.counts, 1);
            all.watched_losses.extend(piece.watched_losses);
        }
        Ok(all)
    }

    fn scan_piece(&self, rules: &dyn Rules, ranks: Range<u64>, next_watched: NextWatched) -> Result<Scanned> {
        let mut scanned = Scanned::default();
        let mut digest_of = rules.digester();
        let mut watched = next_watched(ranks.start);
        self.stored.table.scan_losses(ranks.clone(), |rank| {
            scanned.counts.losses += 1;
            if self.with_digests {
                scanned.counts.digest = scanned.counts.digest.wrapping_add(digest_of(rank));
            }
            if rank > watched {
                watched = next_watched(rank);
            }
            if rank == watched {
                scanned.watched_losses.push(rank);
            }
            Ok(())
        })?;
        self.control.check_and_advance(ranks.end - ranks.start)?;
        Ok(scanned)
    }

    pub fn of_family(&self, rules: &Rows) -> Result<Summary> {
        let rows = rules.tables.len();
        let longest = self.stored.length as usize;
        // A bite in the first row leaves a shorter rectangle.
        let mut losing_lengths = Vec::new();
        for length in 1..longest {
            if rules.is_rectangle_a_loss(rows, length)? {
                losing_lengths.push(length);
            }
        }
        let lengths = (1..=longest).into_par_iter().map(|length| self.of_length(rules, length, &losing_lengths));
        let (counts, mut openings): (_, Vec<_>) = lengths.collect::<Result<_>>()?;
        openings.drain(..(rows - 1).min(longest));
        Ok(Summary { counts, openings, ..Summary::default() })
    }

    fn of_length(&self, rules: &Rows, length: usize, losing_lengths: &[usize]) -> Result<(Counts, BoardRecord)> {
        let rows = rules.tables.len();
        let bites = InnerBites::new(rules, length);
        let scanned = self.scan(rules, length as u32, &|rank| bites.next_rank(rank))?;
        let mut cells: Vec<Vec<u32>> = scanned.watched_losses.iter().map(|&rank| bites.cell_of(rank)).collect();
        for &shorter in losing_lengths.iter().filter(|&&shorter| shorter < length) {
            cells.push(vec![0, shorter as u32]);
        }
        for kept in 1..rows {
            if rules.is_rectangle_a_loss(kept, length)? {
                cells.push(vec![kept as u32, 0]);
            }
        }
        cells.sort();
        let grundy = self.stored.table.grundy(rules.rectangle(rows, length))?;
        Ok((scanned.counts, BoardRecord { sides: vec![rows as u32, length as u32], grundy, cells }))
    }

    /// For any table that is no family.
    pub fn of_whole(&self, rules: &dyn Rules) -> Result<Summary> {
        let mut summary = Summary::default();
        for sides in boards_inside(self.stored.key.domain.sides()).filter(|sides| !sides.is_empty()) {
            let rank = rules.rank_of(Some(&Solid::full(&sides, Labels::Coordinates)));
            summary.openings.push(self.record_of(rules, sides, rank)?);
        }
        if self.stored.key.domain.is_shape() {
            summary.openings.push(self.record_of(rules, Vec::new(), rules.rank_of(None))?);
        }
        self.add_bitten_boxes(&mut summary, rules)?;
        summary.counts.push(self.scan(rules, 1, &|_| u64::MAX)?.counts);
        Ok(summary)
    }

    fn record_of(&self, rules: &dyn Rules, sides: Vec<u32>, rank: u64) -> Result<BoardRecord> {
        let table = &self.stored.table;
        let mut cells = Vec::new();
        for (cell, left) in rules.bites(rank) {
            if table.is_loss(left)? {
                cells.push(cell);
            }
        }
        cells.sort();
        Ok(BoardRecord { sides, grundy: table.grundy(rank)?, cells })
    }

    /// Adds the winning bites of full boards that lead into a shape.
    fn add_bitten_boxes(&self, summary: &mut Summary, rules: &dyn Rules) -> Result<()> {
        if !self.stored.is_survey() {
            return Ok(());
        }
        self.stored.shape()?.for_each_bitten_box(|sides, bite| {
            if self.stored.table.is_loss(rules.rank_of(Some(&Solid::bitten_box(sides, bite))))? {
                summary.add_opening(BoardRecord { sides: sides.to_vec(), grundy: None, cells: vec![bite.to_vec()] });
            }
            self.control.check()
        })
    }

    /// Compares the summary with `derived` up to this length, and returns the number of openings compared.
    pub fn compare(&self, mut derived: Summary, longest: u32) -> Result<u64> {
        let stored = self.stored;
        let mut recorded = self.stored.summary()?.clone();
        for summary in [&mut recorded, &mut derived] {
            if stored.is_family() {
                summary.retain_lengths(0..=longest);
            }
            if !self.with_digests {
                for counts in &mut summary.counts {
                    counts.digest = 0;
                }
            }
            summary.counts.retain(|counts| *counts != Counts::new(counts.length as usize, 0, 0));
        }

        if let Some(BoardRecord { sides, .. }) = first_difference(&recorded.openings, &derived.openings) {
            let board = if sides.is_empty() { "its shape".to_owned() } else { joined(sides, "x") };
            let cause = format!("its summary has other openings or another value for {board} than the table gives");
            return Err(self.blame(sides.last().copied().unwrap_or(0), &cause));
        }
        if let Some(counts) = first_difference(&recorded.counts, &derived.counts) {
            return Err(self.blame(counts.length, "its summary has other counts or digests than the table gives"));
        }
        Ok(recorded.openings.len() as u64)
    }

    /// The error for the volume that holds this length.
    fn blame(&self, length: u32, cause: &str) -> Error {
        let volumes = self.stored.table.volumes();
        let volume = volumes.iter().find(|volume| length <= volume.name().to).or(volumes.last());
        wrong(&volume.map(|volume| volume.index_path()).unwrap_or_default(), cause)
    }
}

fn first_difference<'a, T: PartialEq>(recorded: &'a [T], derived: &'a [T]) -> Option<&'a T> {
    let at = (0..recorded.len().max(derived.len())).find(|&at| recorded.get(at) != derived.get(at))?;
    derived.get(at).or(recorded.get(at))
}
