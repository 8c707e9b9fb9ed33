//! The table that the losses go to. It is all that differs between a family and a shape.

use std::{ops::Range, sync::Arc};

use super::{
    families::{self, Families},
    wavefront::{Place, Section, Wavefront},
};
use crate::{
    error::Result,
    kernel::outline_summary::{self, BittenBoard},
    ranking::Outline,
    summary::{BoardRecord, KernelKind, Summary},
    table::Table,
};

pub struct Destination<'a> {
    /// What is solved. A family's is its board, which has the narrower families too.
    pub(super) outline: Arc<Outline>,
    kind: Kind<'a>,
    /// The fibres whose loss may be a winning bite even if its top row is longer than its second, ascending.
    pub(super) watched: Vec<u64>,
}

enum Kind<'a> {
    Family(Families<'a>),
    /// With its own bites, by ascending rank.
    Shape(Vec<([u32; 2], u64)>),
}

/// A loss that was read back.
#[derive(Clone, Copy)]
pub struct StoredLoss {
    /// The place of its fibre in its section.
    pub rest: u32,
    pub top: u32,
}

/// One table's part of a tile.
struct Reading<'r> {
    table: &'r Table,
    /// Behind the top row: the ranks of the tile, and where each of its sections begins.
    ranks: Range<u64>,
    section_starts: Vec<u64>,
}

impl<'a> Destination<'a> {
    /// `added` are the top lengths, less one, and `narrower` the tables from one row on.
    pub fn family(rows: usize, added: Range<usize>, narrower: &'a [&'a Table]) -> Self {
        let outline = Outline::of_rows(vec![added.end; rows]);
        let watched = (1..=added.end).map(|second| outline.within(1, second) - 1).collect();
        Destination { outline: outline.into(), kind: Kind::Family(Families::new(added, narrower)), watched }
    }

    pub fn shape(outline: Arc<Outline>) -> Self {
        let mut bites = outline.options(&outline.diagram());
        bites.sort_unstable_by_key(|&(_, rank)| rank);
        let mut watched = Vec::new();
        for &([row, column], rank) in &bites {
            let top = if row == 0 { column as usize } else { outline.bound(0) };
            watched.push(rank - outline.below(0, top));
        }
        for second in 1..=outline.bound(1) {
            watched.extend(BittenBoard::in_second_row(&outline, second).iter().map(|board| board.fibre));
        }
        watched.sort_unstable();
        watched.dedup();
        Destination { outline, kind: Kind::Shape(bites), watched }
    }

    pub(super) fn is_family(&self) -> bool {
        matches!(self.kind, Kind::Family(_))
    }

    /// The top lengths up to this one are in earlier volumes.
    pub(super) fn stored_length(&self) -> usize {
        match &self.kind {
            Kind::Family(families) => families.added.start,
            Kind::Shape(_) => 0,
        }
    }

    pub(super) fn other_tables(&self) -> &[&Table] {
        match &self.kind {
            Kind::Family(families) => families.narrower,
            Kind::Shape(_) => &[],
        }
    }

    /// The rank of the first position of this top length.
    pub(super) fn top_rank(&self, top: usize) -> u64 {
        self.outline.below(0, top - usize::from(self.is_family()))
    }

    /// Behind the top row, the ranks of a segment of some neighbouring sections.
    pub(super) fn ranks(&self, wavefront: &Wavefront, sections: [Section; 2], segment: usize) -> Range<u64> {
        match self.kind {
            Kind::Family(_) => families::fibres_in(wavefront, self.outline.rows(), sections, segment),
            Kind::Shape(_) => wavefront.fibre_ranks(sections, segment),
        }
    }

    /// Where the summary counts the losses of this top length.
    pub(super) fn counted_length(&self, top: usize) -> usize {
        if self.is_family() { top } else { 1 }
    }

    /// Says so if a bite of a full board leads to this loss. Returns the next fibre for which one may.
    pub(super) fn note_board(&self, top: usize, fibre: u64, summary: &mut Summary) -> u64 {
        let Some(board) = BittenBoard::first_from(&self.outline, top, fibre) else { return fibre };
        let rows = self.outline.rows();
        let is_another_familys = self.is_family() && (board.rows as usize != rows || top < rows);
        if board.fibre == fibre && !is_another_familys {
            board.record(top, summary);
        }
        board.fibre
    }

    /// Says so if a bite of the shape itself leads to this loss.
    pub(super) fn note_own_bite(&self, top: usize, fibre: u64, summary: &mut Summary) {
        if let Kind::Shape(bites) = &self.kind
            && let Ok(own) = bites.binary_search_by_key(&(self.top_rank(top) + fibre), |&(_, rank)| rank)
        {
            summary.add_opening(BoardRecord::of_shape(vec![bites[own].0.to_vec()], None));
        }
    }

    /// Behind the top row, the rank of a section's first position.
    #[inline]
    pub(super) fn first_rank(&self, wavefront: &Wavefront, section: Section) -> u64 {
        match self.kind {
            Kind::Family(_) => families::fibres_before(wavefront, self.outline.rows(), section, 0),
            Kind::Shape(_) => wavefront.first_fibre(section),
        }
    }

    pub(super) fn describe(&self, summary: &mut Summary) {
        if let Kind::Shape(_) = self.kind {
            outline_summary::name(&self.outline, KernelKind::Fibres, summary);
        }
    }

    /// The losses of a tile, for each of its sections.
    pub(super) fn read(&self, wavefront: &Wavefront, place: Place, table: &Table) -> Result<Vec<Vec<StoredLoss>>> {
        let outer = wavefront.outer_sections(place);
        let mut losses: Vec<_> = wavefront.sections(place).map(|_| Vec::new()).collect();
        let tops = wavefront.bands[place.band].clone();
        let Kind::Family(families) = &self.kind else {
            let section_starts = wavefront.sections(place).map(|section| wavefront.first_fibre(section)).collect();
            let reading = Reading { table, ranks: wavefront.fibre_ranks(outer, place.segment), section_starts };
            for top in tops {
                let ranks = self.top_rank(top)..self.top_rank(top + 1);
                reading.sort(top, ranks, |rest| rest as u32, &mut losses)?;
            }
            return Ok(losses);
        };
        for (rows, table) in families.tables(table) {
            let start_of = |section| families::fibres_before(wavefront, rows, section, 0);
            let section_starts = wavefront.sections(place).map(start_of).collect();
            let ranks = families::fibres_in(wavefront, rows, outer, place.segment);
            let reading = Reading { table, ranks, section_starts };
            let places = families.places(wavefront, rows);
            for top in tops.clone() {
                let ranks =
                    families::top_rank(&self.outline, rows, top)..families::top_rank(&self.outline, rows, top + 1);
                reading.sort(top, ranks, |number| places[number], &mut losses)?;
            }
        }
        Ok(losses)
    }
}

impl Reading<'_> {
    /// Adds the losses of one top length, which has these ranks, to those of their sections.
    fn sort(
        &self,
        top: usize,
        of_top: Range<u64>,
        rest_of: impl Fn(usize) -> u32,
        losses: &mut [Vec<StoredLoss>],
    ) -> Result<()> {
        let base = of_top.start;
        let mut section = 0;
        self.table.scan_losses(base + self.ranks.start..of_top.end.min(base + self.ranks.end), |rank| {
            while self.section_starts.get(section + 1).is_some_and(|&next| next <= rank - base) {
                section += 1;
            }
            let rest = rest_of((rank - base - self.section_starts[section]) as usize);
            losses[section].push(StoredLoss { rest, top: top as u32 });
            Ok(())
        })
    }
}
