//! One finished table, with what it takes to read it.

use std::{ops::Range, sync::Arc};

use rayon::prelude::*;

use once_cell::sync::OnceCell;

use super::key::{Domain, TableKey};
use crate::{
    error::{Error, Result},
    position::{Cell, Labels, Placement, Shape, Solid},
    ranking::{Numbering, Outline, RankingLimits, Ranks, Space},
    summary::{BoardRecord, Counts, KernelKind, Summary},
    table::{Content, Table},
};

/// No table that can be computed comes near this value, and a histogram up to it still fits in memory.
const MOST_VALUE: u32 = 1 << 27;

const UNRANKABLE: &str = "its positions cannot be ranked";

/// The summary and the ranks are made on first use.
pub struct Stored {
    pub key: TableKey,
    pub table: Table,
    pub length: u32,
    summary: OnceCell<Summary>,
    ranks: OnceCell<Ranks>,
    numbering: OnceCell<Numbering>,
    shape: OnceCell<Solid>,
    bound: OnceCell<Solid>,
    /// Shared by the shapes of one fingerprint, so that one summary serves to tell what all of them hold.
    pub(super) bites: Arc<OnceCell<Vec<Cell>>>,
}

impl Stored {
    pub fn on_disk(key: TableKey, table: Table, length: u32) -> Stored {
        Stored {
            key,
            table,
            length,
            summary: OnceCell::new(),
            ranks: OnceCell::new(),
            numbering: OnceCell::new(),
            shape: OnceCell::new(),
            bound: OnceCell::new(),
            bites: Arc::default(),
        }
    }

    pub fn in_memory(key: TableKey, table: Table, length: u32, summary: Summary, numbering: Numbering) -> Stored {
        Stored { summary: summary.into(), numbering: numbering.into(), ..Stored::on_disk(key, table, length) }
    }

    pub fn inconsistent(&self, cause: &str) -> Error {
        Error::damaged(&self.table.file_of(u64::MAX - 1), cause)
    }

    pub fn summary(&self) -> Result<&Summary> {
        self.summary.get_or_try_init(|| self.read_summary())
    }

    fn read_summary(&self) -> Result<Summary> {
        let mut summary = Summary::default();
        let mut reach = 0;
        for volume in self.table.volumes() {
            let Some(mut added) = Summary::from_bytes(volume.note()?) else {
                return Err(Error::damaged(&volume.index_path(), "its summary cannot be decoded"));
            };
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

    /// The ranks of one length of a family, or all those of any other table.
    pub fn ranks_of_length(&self, length: u32) -> Result<Range<u64>> {
        let Domain::Family(row_count) = self.key.domain else {
            return Ok(match self.outline()? {
                Some(outline) => 1..outline.rank_end(),
                None => 0..self.space()?.ideals.len(),
            });
        };
        let ranks = self.ranks()?;
        let length = length as usize;
        let row_count = row_count as usize;
        Ok(ranks.below(length - 1, row_count)..ranks.below(length, row_count))
    }

    /// One past the last rank.
    pub fn rank_end(&self) -> Result<u64> {
        Ok(self.ranks_of_length(self.length)?.end)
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
        self.table.scan_values(ranks, |_, value| self.plausible(value).map(|value| counts.count_value(value)))?;
        Ok(counts)
    }

    /// Refuses a value that must not size a histogram.
    #[inline(always)]
    pub fn plausible(&self, value: u32) -> Result<u32> {
        if value >= MOST_VALUE {
            return Err(self.inconsistent("it holds a value that no position can have"));
        }
        Ok(value)
    }

    /// The ranks of a family.
    #[inline]
    pub fn ranks(&self) -> Result<&Ranks> {
        self.ranks.get_or_try_init(|| self.make_ranks())
    }

    fn make_ranks(&self) -> Result<Ranks> {
        let Domain::Family(rows) = self.key.domain else { return Err(self.inconsistent("it is no family")) };
        // The index vouches for the length in the file's name, before that sizes an allocation.
        let stored_end = self.stored_rank_end()?;
        let ranks = Ranks::new(self.length as usize, rows as usize);
        self.expect_rank_end(stored_end, ranks.below(self.length as usize, rows as usize))?;
        Ok(ranks)
    }

    /// The ranks of a table that is no family, and has no outline.
    pub fn space(&self) -> Result<&Arc<Space>> {
        match self.numbering()? {
            Numbering::Space(space) => Ok(space),
            _ => Err(self.inconsistent("its positions are ranked in another way than its name says")),
        }
    }

    /// The ranks of a shape that is ranked by its rows.
    pub fn outline(&self) -> Result<Option<&Arc<Outline>>> {
        match self.numbering()? {
            Numbering::Outline(outline) => Ok(Some(outline)),
            _ => Ok(None),
        }
    }

    fn numbering(&self) -> Result<&Numbering> {
        self.numbering.get_or_try_init(|| self.make_numbering())
    }

    fn make_numbering(&self) -> Result<Numbering> {
        let stored_end = self.stored_rank_end()?;
        let space = match &self.key.domain {
            Domain::Family(_) => return Ok(Numbering::Families),
            Domain::Box(sides) => Space::of_solid(&Solid::full(sides, Labels::Coordinates), RankingLimits::FULL).ok(),
            Domain::Poset(_) | Domain::Part { .. } => Space::of_stored(self.summary()?.elements.clone()),
            Domain::Shape { .. } if self.is_ranked_by_rows()? => return self.make_outline(stored_end),
            Domain::Shape { .. } => Space::of_solid(self.shape()?, RankingLimits::FULL).ok(),
        };
        let Some(space) = space else { return Err(self.inconsistent(UNRANKABLE)) };
        self.expect_rank_end(stored_end, space.ideals.len())?;
        Ok(Numbering::Space(Arc::new(space)))
    }

    fn make_outline(&self, stored_end: Option<u64>) -> Result<Numbering> {
        let outline = self.shape()?.as_diagram().and_then(|diagram| Outline::new(diagram).ok());
        let Some(outline) = outline else { return Err(self.inconsistent(UNRANKABLE)) };
        self.expect_rank_end(stored_end, outline.rank_end())?;
        Ok(Numbering::Outline(Arc::new(outline)))
    }

    fn is_ranked_by_rows(&self) -> Result<bool> {
        Ok(self.summary()?.shape.as_ref().is_some_and(|record| record.is_ranked_by_rows))
    }

    /// The cells of a shape, on the table's own axes.
    pub fn shape(&self) -> Result<&Solid> {
        self.shape.get_or_try_init(|| {
            let solid =
                self.summary()?.shape.as_ref().and_then(|record| Solid::with_bites(&record.sides, &record.bites));
            let mut boards = self.summary()?.openings.iter().filter(|record| !record.sides.is_empty());
            if !boards.all(BoardRecord::is_well_formed) {
                return Err(self.inconsistent("its summary has a bite outside its board"));
            }
            let named = solid.filter(|solid| Domain::of_shape(&Shape::of_solid(solid)) == self.key.domain);
            named.ok_or_else(|| self.inconsistent("it holds another shape than its name says"))
        })
    }

    /// What solved it, if it is a shape whose summary can be read and says so.
    pub fn kernel(&self) -> Option<KernelKind> {
        self.key.domain.is_shape().then(|| self.summary().ok()?.shape.as_ref()?.kernel)?
    }

    /// Whether its summary tells, for each full board, which of the bites that lead into the shape win.
    pub fn is_survey(&self) -> bool {
        matches!(self.key.domain, Domain::Shape { .. }) && self.key.content == Content::Losses
    }

    /// The same cells, turned as the table's name has them.
    pub fn bound(&self) -> Result<&Solid> {
        self.bound.get_or_try_init(|| {
            let bites =
                self.bites.get_or_try_init(|| Ok::<_, Error>(self.shape()?.turned_as_shape().bites().to_vec()))?;
            let solid = Solid::with_bites(self.key.domain.bounds(), bites);
            solid.ok_or_else(|| self.inconsistent("it is named like a shape that cannot exist"))
        })
    }

    /// For the table of a shape: whether it has all these cells, some way round.
    pub fn encloses(&self, solid: &Solid) -> Result<bool> {
        Ok(Placement::inside(solid, self.bound()?).is_some())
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
