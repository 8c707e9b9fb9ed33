//! One bit for each of several pieces, side by side in a word, and the ways into and out of that form.

use crate::bits::{Bitmap, MAX_LANES, SCAN_SLACK, Simd};

pub type Lanes = u16;
pub const LANES: usize = Lanes::BITS as usize;

/// Positions that [`interleave`] may take at a time.
pub const STEP: usize = 32 * MAX_LANES;
/// The most positions in a leaf.
pub const MOST_WORDS: usize = 256;

/// Makes bit `lane` of each word the same bit of that lane's bitmap. The bitmaps lie `stride` bytes apart.
#[inline(always)]
pub fn interleave<S: Simd>(simd: S, bitmaps: &[u8], stride: usize, words: &mut [Lanes]) {
    let lane_count = bitmaps.len() / stride;
    for (at, words) in (0..).step_by(S::BYTES).zip(words.chunks_exact_mut(8 * S::BYTES)) {
        let mut rows = [simd.splat(0); LANES];
        for (lane, row) in rows.iter_mut().enumerate().take(lane_count) {
            *row = simd.load_bytes(&bitmaps[lane * stride + at..]);
        }
        // Transposes the square of bits in each 16-bit column, by swapping ever smaller blocks.
        for (size, mask) in [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)] {
            for pair in 0..LANES / 2 {
                let low = pair / size * 2 * size + pair % size;
                let swapped = simd.and(simd.xor(simd.shr(rows[low], size as u32), rows[low + size]), simd.splat(mask));
                rows[low] = simd.xor(rows[low], simd.shl(swapped, size as u32));
                rows[low + size] = simd.xor(rows[low + size], swapped);
            }
        }
        let mut columns = [[0; 4 * MAX_LANES]; LANES];
        for (column, row) in columns.iter_mut().zip(rows) {
            simd.store_bytes(row, column);
        }
        for (index, words) in words.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            for (word, column) in words.iter_mut().zip(&columns) {
                *word = Lanes::from_le_bytes(column.as_chunks().0[index]);
            }
        }
    }
}

/// Settles the bites that lead from one lane to the same position of a lower one.
pub struct Precedence {
    /// For each byte of a word and each value of it: the lanes that its losses leave unrefuted.
    spared: [[Lanes; 256]; LANES / 8],
}

impl Precedence {
    /// `parents` has, for each lane, the lanes that reach it in one bite.
    pub fn new(parents: &[Lanes; LANES]) -> Precedence {
        let mut spared = [[Lanes::MAX; 256]; LANES / 8];
        for (byte, spared) in spared.iter_mut().enumerate() {
            for open in 1..256usize {
                let by_lowest = !parents[8 * byte + open.trailing_zeros() as usize];
                spared[open] = by_lowest & spared[open & (open - 1) & usize::from(by_lowest >> (8 * byte))];
            }
        }
        Precedence { spared }
    }

    /// The lanes that lose, among the `open` ones that nothing else refutes.
    #[inline(always)]
    pub fn losses(&self, open: Lanes) -> Lanes {
        let open = open & self.spared[0][usize::from(open as u8)];
        open & self.spared[1][usize::from(open >> 8)]
    }
}

/// The losses of all lanes, each as `LANES * position + lane`, ascending.
pub struct LossList {
    entries: Vec<u32>,
    len: usize,
    wins: Bitmap,
}

impl LossList {
    pub fn new() -> LossList {
        LossList { entries: Vec::new(), len: 0, wins: Bitmap::zeros(LANES * MOST_WORDS) }
    }

    /// Adds up to [`MOST_WORDS`] positions from `first` on, and calls `visit(index, lane)` for each of their losses.
    #[inline(always)]
    pub fn extend<S: Simd>(&mut self, simd: S, losses: &[Lanes], first: usize, mut visit: impl FnMut(usize, usize)) {
        let room = self.len + LANES * MOST_WORDS + SCAN_SLACK;
        if self.entries.len() < room {
            self.entries.resize(2 * room, 0);
        }
        let wins = self.wins.bytes_mut().as_chunks_mut().0;
        wins.iter_mut().zip(losses).for_each(|(wins, losses)| *wins = (!losses).to_le_bytes());
        let fresh = &mut self.entries[self.len..];
        let count = simd.list_zeros(
            self.wins.bytes(),
            LANES * losses.len(),
            fresh,
            #[inline(always)]
            |_, bit| visit(bit / LANES, bit % LANES),
        );
        fresh[..count].iter_mut().for_each(|entry| *entry += (LANES * first) as u32);
        self.len += count;
    }

    /// Empties the list into one of positions for each lane, and returns how long it was.
    pub fn deal(&mut self, lanes: &mut [Vec<u32>; LANES]) -> usize {
        lanes.iter_mut().for_each(Vec::clear);
        let (groups, rest) = self.entries[..self.len].as_chunks::<8>();
        let mut deal = |entry: u32| lanes[entry as usize % LANES].push(entry / LANES as u32);
        // Some CPUs hold every load back until the address of each earlier store is known, so eight are fetched at once.
        groups.iter().for_each(|&group| group.into_iter().for_each(&mut deal));
        rest.iter().copied().for_each(deal);
        std::mem::take(&mut self.len)
    }
}
