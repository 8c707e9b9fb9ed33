//! Sorts the losses of a tile by top length, and turns them into blocks, counts and openings.

use std::ops::Range;

use crate::{
    bits::Simd,
    kernel::{LossOutput, Output, outline_summary::BittenBoard},
    position::digest,
    ranking::Outline,
    summary::{BoardRecord, Counts, Summary},
};

/// Finds wait to be sorted until there are this many, which fill half of the first-level cache.
const MOST_WAITING: usize = 1024;

/// A loss, as the inner loop leaves it.
#[derive(Clone, Copy, Default)]
pub struct Find {
    /// The place of its fibre in the section in hand.
    pub rest: u32,
    /// The place of its top length in the band.
    pub place: u32,
    /// The digest key of all but its top row.
    pub key: u64,
}

pub struct Finds {
    waiting: Box<[Find; MOST_WAITING + 64]>,
    count: usize,
    tops: Range<usize>,
    top_keys: [u64; 64],
    /// The tile's fibres, by their ranks.
    fibres: Range<u64>,
    /// Where the section in hand starts among those.
    section_offset: u32,
    /// For each top length, the places among those of the fibres that lose.
    offsets: [Vec<u32>; 64],
    digest: u64,
}

impl Finds {
    pub fn new() -> Finds {
        Finds {
            waiting: Box::new([Find::default(); MOST_WAITING + 64]),
            count: 0,
            tops: 0..0,
            top_keys: [0; 64],
            fibres: 0..0,
            section_offset: 0,
            offsets: [const { Vec::new() }; 64],
            digest: 0,
        }
    }

    /// `top_keys` has the digest key of every top length.
    pub fn begin_tile(&mut self, tops: Range<usize>, top_keys: &[u64], first_fibre: u64) {
        self.top_keys[..tops.len()].copy_from_slice(&top_keys[tops.clone()]);
        self.tops = tops;
        self.fibres = first_fibre..first_fibre;
        self.digest = 0;
        self.offsets.iter_mut().for_each(Vec::clear);
    }

    /// The next section of the tile has this many fibres.
    pub fn begin_section(&mut self, len: usize) {
        self.section_offset = (self.fibres.end - self.fibres.start) as u32;
        self.fibres.end += len as u64;
    }

    /// Room for the finds of one window.
    #[inline(always)]
    pub fn room(&mut self) -> &mut [Find; 64] {
        self.waiting[self.count..].first_chunk_mut().expect("the list has slack")
    }

    #[inline(always)]
    pub fn keep(&mut self, count: usize) {
        self.count += count;
        if self.count >= MOST_WAITING {
            self.sort_waiting();
        }
    }

    #[inline(never)]
    pub fn sort_waiting(&mut self) {
        let mut sum = self.digest;
        for find in &self.waiting[..self.count] {
            let place = find.place as usize % 64;
            sum = sum.wrapping_add(digest::of_loss(find.key.wrapping_add(self.top_keys[place])));
            self.offsets[place].push(self.section_offset + find.rest);
        }
        self.digest = sum;
        self.count = 0;
    }

    /// The places in the section of the fibres that lose at this top length, which the band must have.
    pub fn rests_losing_at(&self, top: usize) -> impl Iterator<Item = usize> + '_ {
        let offsets = &self.offsets[top - self.tops.start];
        let in_section = &offsets[offsets.partition_point(|&offset| offset < self.section_offset)..];
        in_section.iter().map(|offset| (offset - self.section_offset) as usize)
    }

    /// `options` has the shape's own bites, by ascending rank.
    pub fn describe(
        &self,
        outline: &Outline,
        seconds: Range<usize>,
        options: &[([u32; 2], u64)],
        summary: &mut Summary,
    ) {
        let in_second_row: Vec<_> =
            seconds.clone().flat_map(|second| BittenBoard::in_second_row(outline, second)).collect();
        let mut own = Vec::new();
        for (top, offsets) in self.tops.clone().zip(&self.offsets).filter(|(_, offsets)| !offsets.is_empty()) {
            let first_fibre = self.fibres.start;
            for board in losing(&in_second_row, |board| board.fibre, first_fibre, offsets) {
                board.record(top, summary);
            }
            if seconds.contains(&top) {
                for board in
                    losing(&BittenBoard::below_second_row(outline, top), |board| board.fibre, first_fibre, offsets)
                {
                    board.record(top, summary);
                }
            }
            for (cell, _) in losing(options, |&(_, rank)| rank, outline.below(0, top) + first_fibre, offsets) {
                own.push(cell.to_vec());
            }
        }
        if !own.is_empty() {
            summary.add_opening(BoardRecord::of_shape(own, None));
        }
    }

    pub fn emit<S: Simd>(&self, simd: S, outline: &Outline, loss_output: LossOutput, output: &mut Output) {
        let count = self.offsets.iter().map(Vec::len).sum();
        output.summary.counts.push(Counts::new(1, count, self.digest));
        if loss_output == LossOutput::Stored {
            for (top, offsets) in self.tops.clone().zip(&self.offsets) {
                output.blocks.push_losses(simd, outline.below(0, top) + self.fibres.start, offsets);
            }
        }
    }
}

/// The ascending `items` whose ranks are `base` plus one of the ascending `offsets`. It goes through the shorter list.
fn losing<'a, T>(items: &'a [T], rank_of: impl Fn(&T) -> u64, base: u64, offsets: &[u32]) -> Vec<&'a T> {
    let last = base + offsets.last().map_or(0, |&offset| u64::from(offset));
    let items = &items[items.partition_point(|item| rank_of(item) < base)..];
    let items = &items[..items.partition_point(|item| rank_of(item) <= last)];
    if items.len() < offsets.len() {
        return items.iter().filter(|item| offsets.binary_search(&((rank_of(item) - base) as u32)).is_ok()).collect();
    }
    let places =
        offsets.iter().filter_map(|&offset| items.binary_search_by_key(&(base + u64::from(offset)), &rank_of).ok());
    places.map(|place| &items[place]).collect()
}
