//! One finished table, with what it takes to read it.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use rayon::prelude::*;

use super::key::{Domain, TableKey};
use crate::{
    error::{Error, Result},
    once::get_or_try_init,
    position::{Diagram, Labels, Solid},
    ranking::{Bitboard, RankingLimits, Ranks, Space},
    table::{Counts, Summary, Table},
};

/// No table that can be computed comes near this value, and a histogram up to it still fits in memory.
const MOST_VALUE: u32 = 1 << 27;

/// The summary and the ranks are made on first use.
pub struct Stored {
    pub key: TableKey,
    pub table: Table,
    pub length: u32,
    summary: OnceLock<Summary>,
    ranks: OnceLock<Ranks>,
    space: OnceLock<Arc<Space>>,
}

impl Stored {
    pub fn on_disk(key: TableKey, table: Table, length: u32) -> Stored {
        Stored { key, table, length, summary: OnceLock::new(), ranks: OnceLock::new(), space: OnceLock::new() }
    }

    pub fn in_memory(key: TableKey, table: Table, length: u32, summary: Summary, space: Option<Arc<Space>>) -> Stored {
        let space = space.map_or_else(OnceLock::new, OnceLock::from);
        Stored { key, table, length, summary: summary.into(), ranks: OnceLock::new(), space }
    }

    pub fn inconsistent(&self, cause: &str) -> Error {
        Error::damaged(&self.table.file_of(u64::MAX - 1), cause)
    }

    pub fn summary(&self) -> Result<&Summary> {
        get_or_try_init(&self.summary, || self.read_summary())
    }

    fn read_summary(&self) -> Result<Summary> {
        let mut summary = Summary::default();
        let mut reach = 0;
        for volume in self.table.volumes() {
            let mut added = volume.summary()?;
            if volume.name().from < reach {
                added.retain_lengths(reach + 1..=volume.name().to);
            }
            summary.absorb(added);
            reach = volume.name().to;
        }
        Ok(summary)
    }

    pub fn is_family(&self) -> bool {
        matches!(self.key.domain, Domain::Family(_))
    }

    /// The ranks of one length of a family, or all those of a box or poset.
    pub fn ranks_of_length(&self, length: u32) -> Result<Range<u64>> {
        let Domain::Family(row_count) = self.key.domain else { return Ok(0..self.space()?.ideals.len()) };
        let ranks = self.ranks()?;
        let length = length as usize;
        let row_count = row_count as usize;
        Ok(ranks.below(length - 1, row_count)..ranks.below(length, row_count))
    }

    /// One past the last rank.
    pub fn rank_end(&self) -> Result<u64> {
        Ok(self.ranks_of_length(self.length)?.end)
    }

    /// The position of a family that has this rank.
    pub fn diagram(&self, rank: u64) -> Result<Diagram> {
        Ok(Diagram::from(&Bitboard::unrank(self.ranks()?, self.key.domain.rows() as usize, rank)))
    }

    pub fn counts(&self, length: u32) -> Result<Counts> {
        let counts = &self.summary()?.counts;
        match counts.binary_search_by_key(&length, |counts| counts.length) {
            Ok(at) => Ok(counts[at].clone()),
            Err(_) => Ok(Counts::new(length as usize, 0, 0)),
        }
    }

    /// For a table of Grundy values. Where it has the values themselves, they are counted now.
    pub fn counts_with_histogram(&self, length: u32) -> Result<Counts> {
        /// The values that one thread takes at a time: some milliseconds of work.
        const PIECE: u64 = 1 << 24;
        let mut counts = self.counts(length)?;
        if !self.key.has_blocks() {
            return Ok(counts);
        }
        let ranks = self.ranks_of_length(length)?;
        let starts: Vec<u64> = ranks.clone().step_by(PIECE as usize).collect();
        let pieces = starts.into_par_iter().map(|start| self.histogram(start..ranks.end.min(start + PIECE)));
        for piece in pieces.collect::<Result<Vec<Counts>>>()? {
            counts.add(&piece, 1);
        }
        Ok(counts)
    }

    /// Counts that have only the histogram of these ranks.
    pub fn histogram(&self, ranks: Range<u64>) -> Result<Counts> {
        let mut counts = Counts::default();
        self.table.scan_values(ranks, |_, value| self.count_value(value, &mut counts))?;
        Ok(counts)
    }

    #[inline(always)]
    pub fn count_value(&self, value: u32, counts: &mut Counts) -> Result<()> {
        if value >= MOST_VALUE {
            return Err(self.inconsistent("it holds a value that no position can have"));
        }
        counts.count_value(value);
        Ok(())
    }

    /// The ranks of a family.
    #[inline]
    pub fn ranks(&self) -> Result<&Ranks> {
        get_or_try_init(&self.ranks, || self.make_ranks())
    }

    fn make_ranks(&self) -> Result<Ranks> {
        let Domain::Family(rows) = self.key.domain else { return Err(self.inconsistent("it is no family")) };
        // The index vouches for the length in the file's name, before that sizes an allocation.
        let stored_end = self.stored_rank_end()?;
        let ranks = Ranks::new(self.length as usize, rows as usize);
        self.expect_rank_end(stored_end, ranks.below(self.length as usize, rows as usize))?;
        Ok(ranks)
    }

    /// The ranks of a box or a poset.
    pub fn space(&self) -> Result<&Arc<Space>> {
        get_or_try_init(&self.space, || self.make_space())
    }

    fn make_space(&self) -> Result<Arc<Space>> {
        let stored_end = self.stored_rank_end()?;
        let space = match &self.key.domain {
            Domain::Box(sides) => Space::of_solid(&Solid::full(sides, Labels::Coordinates), RankingLimits::FULL).ok(),
            _ => Space::of_stored(self.summary()?.elements.clone()),
        };
        let Some(space) = space else { return Err(self.inconsistent("its positions cannot be ranked")) };
        self.expect_rank_end(stored_end, space.ideals.len())?;
        Ok(Arc::new(space))
    }

    /// `None` for a table in memory.
    fn stored_rank_end(&self) -> Result<Option<u64>> {
        let Some(last) = self.table.volumes().last() else { return Ok(None) };
        Ok(Some(last.rank_end()?))
    }

    fn expect_rank_end(&self, stored: Option<u64>, expected: u64) -> Result<()> {
        match stored {
            Some(stored) if stored != expected => Err(self.inconsistent("it covers other ranks than its name says")),
            _ => Ok(()),
        }
    }
}
