//! The plane for three rows.
//!
//! Lines are long here, and the second and third rows refute complementary top lengths, so no word is full by itself.
//! The plane keeps the intersection of its words over groups of 64 and of 4096 rests, and skips a group whose
//! intersection leaves nothing open. Words only gain bits, so a stale intersection is safe.

use std::hint::select_unpredictable;

use super::{
    emitter::{Emitter, Lasts},
    plane::{Plane, Sheet, diagonal},
};
use crate::{
    bits::{Bitmap, Simd, low_bits, ones, word_at},
    kernel::floor,
};

pub struct Pending {
    fibres: Vec<u64>,
    /// Which words of `fibres` are not zero.
    busy: Vec<u64>,
    /// The rest of the diagonal loss, which no later sheet has a fibre for.
    retired: Option<usize>,
}

impl Pending {
    #[inline(always)]
    fn settle_all(&mut self, group: usize, settled: u64) {
        self.fibres[group] &= !settled;
        self.busy[group / 64] &= !(u64::from(self.fibres[group] == 0) << (group % 64));
    }
}

impl Sheet for Pending {
    fn new(live: &Bitmap, len: usize) -> Self {
        let groups = 0..len.div_ceil(64);
        let fibres: Vec<u64> =
            groups.map(|group| word_at(live.bytes(), 8 * group) & low_bits(len - 64 * group)).collect();
        Pending { busy: fibres.chunks(64).map(nonzero_words).collect(), fibres, retired: None }
    }

    fn retire(&mut self, rest: usize) {
        self.retired.get_or_insert(rest);
    }

    fn settle(&mut self, rest: usize) {
        if !self.fibres.is_empty() {
            self.settle_all(rest / 64, 1 << (rest % 64));
        }
    }

    fn shrink(&mut self) {
        if !self.busy.is_empty() && self.busy.iter().all(|&word| word == 0) {
            self.fibres = Vec::new();
            self.busy = Vec::new();
        }
    }
}

/// One bit for each of up to 64 words.
fn nonzero_words(words: &[u64]) -> u64 {
    words.iter().rfold(0, |bits, &word| bits << 1 | u64::from(word != 0))
}

type Group = [u64; 64];

#[derive(Default)]
pub struct ThreeRows {
    /// For each rest, the top lengths that a bite in the second row refutes; all of them for a retired rest.
    refuted: Vec<Group>,
    common_to_64: Vec<Group>,
    common_to_4096: Vec<u64>,
    /// The word of the longest rest, which the next one inherits even if that rest retires.
    longest_rest: u64,
}

/// One bit for each word that, together with `more`, leaves a top length open.
#[inline(always)]
fn open_words<S: Simd>(simd: S, words: &Group, more: u64) -> u64 {
    let mut full = 0;
    for lane in (0..64).step_by(S::LANES / 2) {
        full |= u64::from(simd.full_words(simd.or(simd.load_words(&words[lane..]), simd.splat_word(more)))) << lane;
    }
    !full
}

#[inline(always)]
fn intersection(words: &Group) -> u64 {
    words.iter().fold(u64::MAX, |common, word| common & word)
}

impl Plane for ThreeRows {
    type Sheet = Pending;
    type Carries = ();

    fn reset(&mut self, longest: usize) {
        for (groups, rests) in [(&mut self.refuted, 64), (&mut self.common_to_64, 4096)] {
            groups.clear();
            groups.resize(longest / rests + 1, [u64::MAX; 64]);
        }
        self.common_to_4096 = vec![u64::MAX; longest / 4096 + 1];
        self.longest_rest = 0;
    }

    fn cross<S: Simd>(&mut self, simd: S, first: usize, sheets: &mut [Pending], _: &mut (), emitter: &mut Emitter) {
        simd.run(
            #[inline(always)]
            || {
                let mut lasts = [0; 65];
                // Invariant: for each last row, `refuted` has the band's top lengths that win by a bite in the second
                // row, to one of the sheets before this. A sheet is pending only at rests with no loss in earlier bands.
                for index in 0..sheets.len() {
                    let second = first + index;
                    let inherited = self.longest_rest;
                    let Some((sheet, later)) = sheets[index..].split_first_mut() else { break };
                    self.refuted[second / 64][second % 64] = inherited;
                    self.common_to_64[second / 4096][second / 64 % 64] &= inherited;
                    self.common_to_4096[second / 4096] &= inherited;
                    if !sheet.busy.is_empty() {
                        self.solve_sheet(simd, second, sheet, later.get(3), emitter, &mut lasts);
                        self.longest_rest = self.refuted[second / 64][second % 64];
                        emitter.even_below_top(self.longest_rest ^ inherited, second);
                        sheet.shrink();
                    }
                    if let Some(rest) = sheet.retired {
                        self.refuted[rest / 64][rest % 64] = u64::MAX;
                    }
                }
            },
        )
    }
}

impl ThreeRows {
    /// Nearby sheets lose at nearby rests, so each group visited here is fetched early for the `coming` sheet.
    #[inline(always)]
    fn solve_sheet<S: Simd>(
        &mut self,
        simd: S,
        second: usize,
        sheet: &mut Pending,
        coming: Option<&Pending>,
        emitter: &mut Emitter,
        lasts: &mut Lasts,
    ) {
        let floor = floor(&emitter.tops, second);
        let diagonal = diagonal(&emitter.tops, second);
        let mut refuted_by_last = floor;
        let (coming_fibres, coming_busy) = coming.map_or((&[][..], &[][..]), |sheet| (&sheet.fibres, &sheet.busy));

        simd.prefetch(coming_busy, 0);
        simd.prefetch(coming_busy, 64);
        for region in 0..sheet.busy.len() {
            if sheet.busy[region] == 0 || self.common_to_4096[region] | refuted_by_last == u64::MAX {
                continue;
            }
            let commons = &mut self.common_to_64[region];
            for index in ones(sheet.busy[region] & open_words(simd, commons, refuted_by_last)) {
                let common = commons[index];
                if common | refuted_by_last == u64::MAX {
                    continue;
                }
                let group = 64 * region + index;
                let mut settled = 0;
                let words = &mut self.refuted[group];
                simd.prefetch(coming_fibres, 8 * group);
                let mut open = sheet.fibres[group] & open_words(simd, words, refuted_by_last);
                while open != 0 && common | refuted_by_last != u64::MAX {
                    let lane = open.trailing_zeros() as usize;
                    let bit = open & open.wrapping_neg();
                    let union = words[lane] | refuted_by_last;
                    let top = !union & union.wrapping_add(1);
                    refuted_by_last |= top;
                    words[lane] |= top;
                    lasts[top.trailing_zeros() as usize] = (64 * group + lane) as u32;
                    settled |= select_unpredictable(top == 0, 0, bit);
                    open ^= bit;
                }
                match settled {
                    0 => commons[index] = intersection(words),
                    _ => sheet.settle_all(group, settled),
                }
            }
            self.common_to_4096[region] = intersection(commons);
        }
        emitter.losses(emitter.sheet(second), refuted_by_last ^ floor, lasts);
        if refuted_by_last & diagonal != 0 {
            let rest = lasts[diagonal.trailing_zeros() as usize] as usize;
            sheet.retired = Some(rest);
            emitter.diagonal(rest);
        }
    }
}
