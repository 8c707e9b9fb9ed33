//! The inner loop: every setting of the swept rows under one setting of those above, for one band of top lengths.

use std::{hint::select_unpredictable, ops::Range};

use smallvec::SmallVec;

use super::{
    harvest::{Find, Harvest},
    lines::{Lines, Transfer},
    section::Origin,
    tops::Tops,
};
use crate::bits::{Bitmap, Simd, low_bits};

/// The loop is compiled for each number of carries up to this. A shape that needs more outgrows any memory, unless it
/// is small enough for the tile kernel anyway.
pub const MOST_CARRIES: usize = 12;

pub struct View<'a, T> {
    pub words: &'a mut [T],
    /// For the carry of a row above the swept ones: the place in the section of the fibre that has the first word.
    pub first_rest: usize,
}

pub struct Sweep<'p, 'k, S, T> {
    pub simd: S,
    pub lines: &'p Lines,
    /// From the second row on. `pending` counts from the same fibre as the first.
    pub carries: SmallVec<[View<'p, T>; MOST_CARRIES]>,
    /// A blank, and then each line's own carry after its first fibre.
    pub after_first: &'p mut [T],
    pub pending: &'p Bitmap,
    pub floor: T,
    pub harvest: &'p mut Harvest<'k>,
}

impl<S: Simd, T: Tops> Sweep<'_, '_, S, T> {
    /// `fibres` begins with a line.
    pub fn run(&mut self, fibres: Range<usize>, origin: Origin) {
        seq_macro::seq!(COUNT in 1..=12 {
            match self.carries.len() {
                #(COUNT => self.run_with::<COUNT>(fibres, origin),)*
                _ => unreachable!("a shape with more than {MOST_CARRIES} carries has no cost, and is never planned"),
            }
        })
    }

    #[inline(never)]
    fn run_with<const COUNT: usize>(&mut self, fibres: Range<usize>, origin: Origin) {
        self.simd.run(
            #[inline(always)]
            || {
                let Sweep { simd, floor, pending, lines: table, .. } = *self;
                let first_pending = self.carries[0].first_rest;
                let mut carries = Carries::<T, COUNT>::new(&mut self.carries, table.outer_count, origin);
                let first_line = table.line_at(fibres.start);
                let mut transferred = table.transfers_before(first_line);
                let lines = table.lines[first_line..].iter().zip(&table.offsets.as_chunks().0[first_line..]);
                for (number, (line, offsets)) in (first_line..).zip(lines) {
                    let Some(fibres_left @ 1..) = fibres.end.checked_sub(line.start as usize) else { break };
                    while transferred < line.transfers_end as usize {
                        carries.copy(&table.transfers[transferred]);
                        transferred += 1;
                    }
                    let inherited = self.after_first[line.parent as usize] | floor;
                    let mut own = Own { free: !inherited, first_top: T::default() };
                    let len = fibres_left.min(line.len as usize);
                    let mut start = 0;
                    while start < len && own.free != T::default() {
                        let lanes = Bitmap::WINDOW.min(len - start);
                        let rest = origin.rest + line.start as usize + start;
                        let open = pending.window(rest - first_pending) & low_bits(lanes);
                        if open != 0 {
                            let window = Window {
                                words: carries.windows(offsets, start),
                                rest,
                                begins_line: start == 0,
                                key: origin.key.wrapping_add(line.key),
                                own_keys: &table.own_keys,
                                first_key: line.first_key as usize + start,
                            };
                            let open = window.sift(simd, open, lanes, own.free);
                            if open != 0 {
                                let count = window.solve(open, &mut own, self.harvest.room());
                                self.harvest.keep(simd, count);
                            }
                        }
                        start += Bitmap::WINDOW;
                    }
                    self.after_first[number + 1] = inherited | own.first_top;
                }
            },
        )
    }
}

struct Carries<'a, T, const COUNT: usize> {
    words: [&'a mut [T]; COUNT],
    /// Where the offsets of the lines count from. In a later segment that lies before the first word, and wraps round.
    bases: [u32; COUNT],
}

impl<'a, T: Tops, const COUNT: usize> Carries<'a, T, COUNT> {
    #[inline(always)]
    fn new(views: &'a mut [View<T>], outer_count: usize, origin: Origin) -> Self {
        let bases = std::array::from_fn(|carry| match carry < outer_count {
            true => origin.rest.wrapping_sub(views[carry].first_rest) as u32,
            false => 0,
        });
        let mut views = views.iter_mut();
        Carries { words: std::array::from_fn(|_| &mut *views.next().expect("there are as many").words), bases }
    }

    #[inline(always)]
    fn copy(&mut self, transfer: &Transfer) {
        let words = &mut self.words[transfer.carry as usize];
        let [from, to, len] = [transfer.from, transfer.to, transfer.len].map(|number| number as usize);
        match len {
            1 => words[to] = words[from],
            _ => words.copy_within(from..from + len, to),
        }
    }

    /// The 64 words of each from the fibre `start` of a line on.
    #[inline(always)]
    fn windows(&mut self, offsets: &[u32; COUNT], start: usize) -> [&mut [T; 64]; COUNT] {
        let mut carries = self.words.iter_mut();
        std::array::from_fn(
            #[inline(always)]
            |carry| {
                let first = self.bases[carry].wrapping_add(offsets[carry]).wrapping_add(start as u32) as usize;
                let words = carries.next().expect("there are as many");
                (&mut words[first..first + 64]).try_into().expect("the range has 64 words")
            },
        )
    }
}

/// What a line's own direction has shown so far.
struct Own<T> {
    /// The top lengths at which no bite in that direction reaches a loss.
    free: T,
    /// The one at which the line's first fibre loses, if any.
    first_top: T,
}

/// Some neighbouring fibres of a line.
struct Window<'a, T, const COUNT: usize> {
    words: [&'a mut [T; 64]; COUNT],
    /// The place of the first in the section.
    rest: usize,
    begins_line: bool,
    /// The digest key of the line. Each fibre adds one of the others, from `first_key` on.
    key: u64,
    own_keys: &'a [u64],
    first_key: usize,
}

impl<T: Tops, const COUNT: usize> Window<'_, T, COUNT> {
    /// Drops the fibres whose every top length in the band is refuted already.
    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, mut open: u64, lanes: usize, free: T) -> u64 {
        /// The carries of the second and third rows come from far beyond the cache.
        const BYTES_AHEAD: usize = 1024;
        for lane in (0..Bitmap::WINDOW).step_by(T::GROUP) {
            open &= !(u64::from(T::full_unions(simd, !free, &self.words, lane)) << lane);
            for words in &self.words[..2.min(COUNT - 1)] {
                simd.prefetch(&words[lane..], BYTES_AHEAD);
            }
            if lane + T::GROUP >= lanes {
                break;
            }
        }
        open
    }

    /// Returns how many of the `open` fibres lose in this band.
    ///
    /// Invariant: at a fibre's turn, its word in each carry has the top lengths at which a bite in that arm or leg
    /// reaches a loss. It loses at the lowest free top length that none of them has.
    #[inline(always)]
    fn solve(mut self, mut open: u64, own: &mut Own<T>, finds: &mut [Find; 64]) -> usize {
        let own_keys = &self.own_keys[self.first_key..self.first_key + 64];
        let first_top = (own.free & !union(self.words_of(0))).lowest();
        own.first_top = select_unpredictable(self.begins_line && open & 1 == 1, first_top, own.first_top);
        let mut count = 0;
        while open != 0 {
            let lane = open.trailing_zeros() as usize % 64;
            let words = self.words_of(lane);
            let top = (own.free & !union(words)).lowest();
            own.free ^= top;
            for (carry, word) in self.words.iter_mut().zip(words) {
                carry[lane] = word | top;
            }
            // Whether the fibre loses cannot be foreseen, so it is always written down, and counted only if it does.
            let key = self.key.wrapping_add(own_keys[lane]);
            finds[count % 64] = Find { key, rest: (self.rest + lane) as u32, place: top.first() };
            count += usize::from(top != T::default());
            open &= open - 1;
        }
        count
    }

    #[inline(always)]
    fn words_of(&self, lane: usize) -> [T; COUNT] {
        std::array::from_fn(|carry| self.words[carry][lane])
    }
}

#[inline(always)]
fn union<T: Tops, const COUNT: usize>(words: [T; COUNT]) -> T {
    words.into_iter().fold(T::default(), |union, word| union | word)
}
