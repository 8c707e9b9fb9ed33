//! Sorts the losses of a tile by top length, and turns them into blocks, counts and openings.

use std::ops::Range;

use super::{destination::Destination, families::Narrower};
use crate::{
    bits::{Bitmap, Simd},
    kernel::{LossOutput, Output},
    position::digest,
    summary::{Counts, Summary},
};

/// Finds wait to be sorted until there are this many, which fill a quarter of the first-level cache.
const MOST_WAITING: usize = 512;
/// The place of a loss that the table does not keep. It has entries of its own, so that no branch depends on it.
const NOWHERE: usize = 64;

/// A loss, as an inner loop leaves it.
#[derive(Clone, Copy, Default)]
pub struct Find {
    /// The digest key of all but its top row.
    pub key: u64,
    /// The place of its fibre in the section.
    pub rest: u32,
    /// The place of its top length in the band.
    pub place: u32,
}

/// Where a section lies.
#[derive(Clone, Copy, Default)]
pub struct SectionStart {
    pub second: usize,
    /// The ranks of its first fibre: among the fibres, and in the table behind the top row.
    pub first_fibre: u64,
    pub first_rank: u64,
}

pub struct Harvest<'k> {
    destination: &'k Destination<'k>,
    narrower: Option<&'k Narrower>,
    output: LossOutput,
    waiting: Box<[Find; MOST_WAITING + 64]>,
    count: usize,
    tops: Range<usize>,
    /// The rank at which the tile begins, behind the top row.
    first_rank: u64,
    by_top: Box<ByTop>,
    section: SectionStart,
    /// The watched fibres that no find has passed yet.
    watched: &'k [u64],
    /// The places in the section of the fibres whose loss has a top row as long as the second.
    pub diagonal_rests: Vec<usize>,
    /// If wanted, the fibres that have lost, from some place in the section on.
    settled: Option<(usize, Bitmap)>,
    summary: Summary,
}

struct ByTop {
    keys: [u64; NOWHERE + 1],
    digests: [u64; NOWHERE + 1],
    counts: [usize; NOWHERE + 1],
    offsets: [Vec<u32>; NOWHERE + 1],
}

impl<'k> Harvest<'k> {
    pub fn new(destination: &'k Destination<'k>, narrower: Option<&'k Narrower>, output: LossOutput) -> Self {
        let by_top = ByTop { keys: [0; _], digests: [0; _], counts: [0; _], offsets: [const { Vec::new() }; _] };
        Harvest {
            destination,
            narrower,
            output,
            waiting: Box::new([Find::default(); _]),
            count: 0,
            tops: 0..0,
            first_rank: 0,
            by_top: Box::new(by_top),
            section: SectionStart::default(),
            watched: &[],
            diagonal_rests: Vec::new(),
            settled: None,
            summary: Summary::default(),
        }
    }

    /// `top_keys` has the digest key of every top length.
    pub fn begin_tile(&mut self, tops: Range<usize>, top_keys: &[u64], first_rank: u64, first_fibre: u64) {
        let ByTop { keys, digests, counts, offsets } = &mut *self.by_top;
        keys[..tops.len()].copy_from_slice(&top_keys[tops.clone()]);
        digests.fill(0);
        counts.fill(0);
        offsets.iter_mut().for_each(Vec::clear);
        let watched = &self.destination.watched;
        self.watched = &watched[watched.partition_point(|&fibre| fibre < first_fibre)..];
        self.tops = tops;
        self.first_rank = first_rank;
    }

    #[inline(always)]
    pub fn begin_section(&mut self, section: SectionStart) {
        self.section = section;
    }

    /// From now on, each loss clears its bit in `pending`, which begins at this place in the section.
    pub fn lend(&mut self, first_rest: usize, pending: Bitmap) {
        self.settled = Some((first_rest, pending));
    }

    pub fn take_back(&mut self) -> Option<Bitmap> {
        self.settled.take().map(|(_, pending)| pending)
    }

    /// Room for the finds of one window.
    #[inline(always)]
    pub fn room(&mut self) -> &mut [Find; 64] {
        self.waiting[self.count % MOST_WAITING..].first_chunk_mut().expect("the list has slack")
    }

    #[inline(always)]
    pub fn keep(&mut self, simd: impl Simd, count: usize) {
        self.count += count;
        if self.count >= MOST_WAITING {
            self.sort_waiting(simd);
        }
    }

    /// Must come at the end of each section.
    #[inline(never)]
    pub fn sort_waiting(&mut self, simd: impl Simd) {
        if self.count == 0 {
            return;
        }
        simd.run(
            #[inline(always)]
            || {
                self.note_diagonal();
                self.note_watched();
                if let Some((first_rest, pending)) = &mut self.settled {
                    for find in &self.waiting[..self.count] {
                        pending.unset(find.rest as usize - *first_rest);
                    }
                }
                match self.narrower {
                    Some(narrower) => self.add_to_family(narrower),
                    None => self.add_to_shape(),
                }
                self.count = 0;
            },
        )
    }

    /// The offset in the tile of the section's first rank. That lies before a later segment, so it may wrap round.
    fn section_offset(&self) -> u32 {
        self.section.first_rank.wrapping_sub(self.first_rank) as u32
    }

    /// A shape has one count for all top lengths.
    #[inline(always)]
    fn add_to_shape(&mut self) {
        let section_offset = self.section_offset();
        let by_top = &mut *self.by_top;
        let finds = &self.waiting[..self.count];
        let mut sum = by_top.digests[0];
        for find in finds {
            sum = sum.wrapping_add(digest::of_loss(find.key.wrapping_add(by_top.keys[find.place as usize % 64])));
        }
        by_top.digests[0] = sum;
        by_top.counts[0] += finds.len();
        if self.output == LossOutput::Stored {
            for find in finds {
                by_top.offsets[find.place as usize % 64].push(section_offset.wrapping_add(find.rest));
            }
        }
    }

    #[inline(always)]
    fn add_to_family(&mut self, narrower: &Narrower) {
        if self.section.second == 0 {
            return;
        }
        let section_offset = self.section_offset();
        let by_top = &mut *self.by_top;
        let finds = &self.waiting[..self.count];
        let place_of = |find: &Find| if narrower.has(find.rest) { NOWHERE } else { find.place as usize % 64 };
        for find in finds {
            let place = place_of(find);
            let key = find.key.wrapping_add(by_top.keys[place]);
            by_top.digests[place] = by_top.digests[place].wrapping_add(digest::of_loss(key));
            by_top.counts[place] += 1;
        }
        if self.output == LossOutput::Stored {
            for find in finds {
                let in_section = find.rest - narrower.count_before(find.rest);
                by_top.offsets[place_of(find)].push(section_offset.wrapping_add(in_section));
            }
        }
    }

    #[inline(always)]
    fn note_diagonal(&mut self) {
        let SectionStart { second, first_fibre, .. } = self.section;
        let Some(diagonal) = second.checked_sub(self.tops.start) else { return };
        let known = self.diagonal_rests.len();
        let on_diagonal = self.waiting[..self.count].iter().filter(|find| find.place as usize == diagonal);
        self.diagonal_rests.extend(on_diagonal.map(|find| find.rest as usize));
        let mut next_of_interest = 0;
        for fibre in self.diagonal_rests[known..].iter().map(|&rest| first_fibre + rest as u64) {
            if fibre >= next_of_interest {
                next_of_interest = self.destination.note_board(second, fibre, &mut self.summary);
            }
        }
    }

    #[inline(always)]
    fn note_watched(&mut self) {
        let SectionStart { second, first_fibre, .. } = self.section;
        let finds = &self.waiting[..self.count];
        let last_fibre = first_fibre + u64::from(finds[self.count - 1].rest);
        while let [fibre, later @ ..] = self.watched
            && *fibre <= last_fibre
        {
            self.watched = later;
            if let Some(rest) = fibre.checked_sub(first_fibre)
                && let Ok(at) = finds.binary_search_by_key(&(rest as u32), |find| find.rest)
            {
                let top = self.tops.start + finds[at].place as usize;
                self.destination.note_own_bite(top, *fibre, &mut self.summary);
                if top > second {
                    self.destination.note_board(top, *fibre, &mut self.summary);
                }
            }
        }
    }

    pub fn finish<S: Simd>(&mut self, simd: S, output: &mut Output) {
        let ByTop { digests, counts, offsets, .. } = &*self.by_top;
        output.summary = std::mem::take(&mut self.summary);
        for (place, top) in self.tops.clone().enumerate() {
            output.blocks.push_losses(simd, self.destination.top_rank(top) + self.first_rank, &offsets[place]);
            if counts[place] > 0 {
                let length = self.destination.counted_length(top);
                output.summary.add_counts(Counts::new(length, counts[place], digests[place]));
            }
        }
    }
}
