//! One finished table, with what it takes to read it.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use rayon::prelude::*;

use super::key::{Shape, TableKey};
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
        let read = || {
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
        };
        get_or_try_init(&self.summary, read)
    }

    pub fn is_family(&self) -> bool {
        matches!(self.key.shape, Shape::Family(_))
    }

    /// The ranks of one length of a family, or all those of a box or poset.
    pub fn ranks_of_length(&self, length: u32) -> Result<Range<u64>> {
        let Shape::Family(row_count) = self.key.shape else { return Ok(0..self.space()?.ideals.len()) };
        let ranks = self.ranks()?;
        let length = length as usize;
        let row_count = row_count as usize;
        Ok(ranks.below(length - 1, row_count)..ranks.below(length, row_count))
    }

    /// The position of a family that has this rank.
    pub fn diagram(&self, rank: u64) -> Result<Diagram> {
        Ok(Diagram::from(&Bitboard::unrank(self.ranks()?, self.key.shape.rows() as usize, rank)))
    }

    pub fn counts(&self, length: u32) -> Result<Counts> {
        let counts = &self.summary()?.counts;
        let found = counts.binary_search_by_key(&length, |counts| counts.length);
        Ok(found.map_or_else(|_| Counts::new(length as usize, 0, 0), |at| counts[at].clone()))
    }

    /// For a table of Grundy values. Where it has the values themselves, they are counted now.
    pub fn counts_with_histogram(&self, length: u32) -> Result<Counts> {
        const PIECE: u64 = 1 << 24;
        let mut counts = self.counts(length)?;
        let ranks = if self.key.openings_only { 0..0 } else { self.ranks_of_length(length)? };
        let count = |piece: u64| {
            let start = ranks.start + piece * PIECE;
            self.histogram(start..ranks.end.min(start + PIECE))
        };
        let pieces: Result<Vec<Counts>> =
            (0..(ranks.end - ranks.start).div_ceil(PIECE)).into_par_iter().map(count).collect();
        pieces?.iter().for_each(|piece| counts.add(piece, 1));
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
        let make = || {
            let Shape::Family(row_count) = self.key.shape else { return Err(self.inconsistent("it is no family")) };
            // The index vouches for the length in the file's name, before that sizes an allocation.
            let stored_end = self.table.volumes().last().map(|volume| volume.rank_end()).transpose()?;
            let ranks = Ranks::new(self.length as usize, row_count as usize);
            self.expect_rank_end(stored_end, ranks.below(self.length as usize, row_count as usize)).map(|()| ranks)
        };
        get_or_try_init(&self.ranks, make)
    }

    /// The ranks of a box or a poset.
    pub fn space(&self) -> Result<&Arc<Space>> {
        let make = || {
            let stored_end = self.table.volumes().last().map(|volume| volume.rank_end()).transpose()?;
            let space = match &self.key.shape {
                Shape::Box(sides) => {
                    Space::of_solid(&Solid::full(sides, Labels::Coordinates), RankingLimits::FULL).ok()
                }
                _ => Space::of_stored(self.summary()?.elements.clone()),
            };
            let space = space.ok_or_else(|| self.inconsistent("its positions cannot be ranked"))?;
            self.expect_rank_end(stored_end, space.ideals.len()).map(|()| Arc::new(space))
        };
        get_or_try_init(&self.space, make)
    }

    fn expect_rank_end(&self, stored: Option<u64>, expected: u64) -> Result<()> {
        match stored {
            Some(stored) if stored != expected => Err(self.inconsistent("it covers other ranks than its name says")),
            _ => Ok(()),
        }
    }
}
