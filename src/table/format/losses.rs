//! A block of losses: sorted offsets in Elias–Fano form, with a sampled index.
//!
//! An offset splits into low bits, stored plainly, and a bucket, stored in unary: a 1 for each loss in the bucket,
//! then a 0.

use crate::{
    bits::{MAX_LANES, SCAN_SLACK, Simd, low_bits, word_at},
    error::Result,
};

/// The most losses in a block. It bounds what one probe must checksum, and keeps the samples in 16 bits.
pub const MAX_LOSSES: usize = 16_384;
const HEADER_BYTES: usize = 3;
/// Part of the format: a probe then scans at most a few words of the unary section.
const BUCKETS_PER_SAMPLE: usize = 128;
/// Losses that are decoded at a time; a kilobyte stays in the first-level cache beside the marks.
const BATCH: usize = 256;
/// A batch is worked on in whole vectors, which run past its end.
const BATCH_ROOM: usize = BATCH + SCAN_SLACK + 2 * MAX_LANES;
type Batch = [u32; BATCH_ROOM];

/// The bytes are not a block that the encoder could have written.
#[derive(Debug)]
pub struct Malformed;

/// Where the three sections of a block end.
fn section_ends(count: usize, len: u32, low_width: u32) -> [usize; 3] {
    let buckets = ((len - 1) >> low_width) as usize + 1;
    let samples = HEADER_BYTES + 2 * buckets.div_ceil(BUCKETS_PER_SAMPLE);
    let unary = samples + (count + buckets).div_ceil(8);
    [samples, unary, unary + (count * low_width as usize).div_ceil(8)]
}

/// Whole bytes and nibbles are the fastest to code, so they get a bit's grace for each loss.
fn choose_low_width(count: usize, len: u32) -> u32 {
    let widths = [4, 8, (len / count as u32).ilog2()];
    let cheapest = widths.into_iter().min_by_key(|&width| {
        let [.., bytes] = section_ends(count, len, width);
        if matches!(width, 4 | 8) { bytes } else { bytes + count / 8 }
    });
    cheapest.unwrap_or(8)
}

/// Appends the block for 1 to [`MAX_LOSSES`] ascending numbers. It spans from the first of them to the last.
#[inline(always)]
pub fn encode(losses: &[u32], out: &mut Vec<u8>) {
    let first = losses[0];
    let count = losses.len();
    let len = losses[count - 1] - first + 1;
    let width = choose_low_width(count, len);
    let base = out.len();
    let [samples_end, unary_end, end] = section_ends(count, len, width);
    out.resize(base + end + 8, 0);
    let block = &mut out[base..];
    block[..2].copy_from_slice(&(count as u16).to_le_bytes());
    block[2] = width as u8;

    // The word in hand is stored after every bit, which is cheaper than a branch on whether it is finished.
    let mut word = 0u64;
    let mut word_index = 0;
    let mut set = |index: usize, loss: u32| {
        let bit = ((loss - first) >> width) as usize + index;
        word = std::hint::select_unpredictable(bit / 64 == word_index, word, 0) | 1 << (bit % 64);
        word_index = bit / 64;
        block[samples_end + 8 * word_index..][..8].copy_from_slice(&word.to_le_bytes());
    };
    // Some CPUs hold every load back until the address of each earlier store is known, so four are fetched at once.
    let (fours, rest) = losses.as_chunks::<4>();
    for (index, &[a, b, c, d]) in (0..).step_by(4).zip(fours) {
        set(index, a);
        set(index + 1, b);
        set(index + 2, c);
        set(index + 3, d);
    }
    (4 * fours.len()..).zip(rest).for_each(|(index, &loss)| set(index, loss));
    let mut before = 0;
    for (sample, slot) in block[HEADER_BYTES..samples_end].as_chunks_mut().0.iter_mut().enumerate() {
        let is_before = |loss: &u32| (((loss - first) >> width) as usize) < sample * BUCKETS_PER_SAMPLE;
        before += 32 * losses[before..].iter().skip(31).step_by(32).take_while(|loss| is_before(loss)).count();
        before += losses[before..count.min(before + 32)].iter().filter(|loss| is_before(loss)).count();
        *slot = (before as u16).to_le_bytes();
    }
    let lows = &mut block[unary_end..];
    if width == 8 {
        lows.iter_mut().zip(losses).for_each(|(low, loss)| *low = (loss - first) as u8);
    } else if width == 4 {
        let (pairs, odd) = losses.as_chunks();
        lows.iter_mut().zip(pairs).for_each(|(low, [a, b])| *low = ((a - first) & 15 | (b - first) << 4) as u8);
        odd.iter().for_each(|loss| lows[pairs.len()] = (loss - first) as u8 & 15);
    } else {
        let mut pending = 0;
        let mut bit = 0;
        for loss in losses {
            pending |= (u64::from(loss - first) & low_bits(width as usize)) << (bit % 8);
            lows[bit / 8..][..8].copy_from_slice(&pending.to_le_bytes());
            pending >>= (bit % 8 + width as usize) & !7;
            bit += width as usize;
        }
    }
    out.truncate(base + end);
}

/// A view of one block. No bytes make its methods panic.
pub struct Losses<'a> {
    len: u32,
    count: usize,
    low_width: u32,
    samples: &'a [u8],
    unary: &'a [u8],
    lows: &'a [u8],
}

/// A loss by its number in the block, and a place in the unary section at or before its bit.
#[derive(Clone, Copy)]
struct Cursor {
    index: usize,
    bit: usize,
}

impl<'a> Losses<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a [u8], len: u32) -> Result<Self, Malformed> {
        let &[a, b, low_width @ 0..32, ..] = bytes else { return Err(Malformed) };
        let count = usize::from(u16::from_le_bytes([a, b]));
        let low_width = u32::from(low_width);
        let [samples_end, unary_end, end] = section_ends(count, len.max(1), low_width);
        if end != bytes.len() || len == 0 {
            return Err(Malformed);
        }
        let samples = &bytes[HEADER_BYTES..samples_end];
        let unary = &bytes[samples_end..unary_end];
        Ok(Losses { len, count, low_width, samples, unary, lows: &bytes[unary_end..] })
    }

    #[inline(always)]
    fn low(&self, index: usize) -> u32 {
        let bit = index * self.low_width as usize;
        (word_at(self.lows, bit / 8) >> (bit % 8) & low_bits(self.low_width as usize)) as u32
    }

    #[inline(always)]
    fn is_loss_bit(&self, bit: usize) -> bool {
        self.unary.get(bit / 8).is_some_and(|byte| byte >> (bit % 8) & 1 == 1)
    }

    /// The first loss at or after `offset`, which is inside the block.
    #[inline(always)]
    fn seek(&self, offset: u32) -> Cursor {
        let bucket = (offset >> self.low_width) as usize;
        let sample = bucket / BUCKETS_PER_SAMPLE;
        let mut bit = sample * BUCKETS_PER_SAMPLE + usize::from(word_at(self.samples, 2 * sample) as u16);
        let mut ends_to_pass = (bucket % BUCKETS_PER_SAMPLE) as u32;
        while ends_to_pass > 0 {
            let mut ends = !(word_at(self.unary, bit / 8) >> (bit % 8)) & low_bits(56);
            if ends.count_ones() < ends_to_pass {
                (bit, ends_to_pass) = (bit + 56, ends_to_pass - ends.count_ones());
                continue;
            }
            for half in [32, 16, 8, 4, 2, 1] {
                let passed = (ends & low_bits(half)).count_ones();
                let beyond = passed < ends_to_pass;
                let step = half * usize::from(beyond);
                (bit, ends, ends_to_pass) = (bit + step, ends >> step, ends_to_pass - passed * u32::from(beyond));
            }
            (bit, ends_to_pass) = (bit + 1, 0);
        }
        while self.is_loss_bit(bit) && self.low(bit - bucket) < offset & low_bits(self.low_width as usize) as u32 {
            bit += 1;
        }
        Cursor { index: bit - bucket, bit }
    }

    #[inline(always)]
    pub fn contains(&self, offset: u32) -> bool {
        let found = self.seek(offset);
        self.is_loss_bit(found.bit) && self.low(found.index) == offset & low_bits(self.low_width as usize) as u32
    }

    /// Hands over the losses in `from..to`, ascending and in batches, with `bias` added to each, wrapping.
    #[inline(always)]
    pub fn decode<S: Simd>(
        &self,
        simd: S,
        (from, to): (u32, u32),
        bias: u32,
        mut take: impl FnMut(&[u32]),
    ) -> Result<(), Malformed> {
        let Cursor { mut index, bit } = if from == 0 { Cursor { index: 0, bit: 0 } } else { self.seek(from) };
        let end = if to >= self.len { self.count } else { self.seek(to).index };
        let mut word_index = bit / 64;
        let mut mask = !low_bits(bit % 64);
        let [mut batch, mut lows] = [[0; BATCH_ROOM]; 2];
        let mut least = from;
        while index < end {
            for line in [4, 5, 6, 7] {
                simd.prefetch(self.lows, index * self.low_width as usize / 8 + 64 * line);
            }
            simd.prefetch(self.unary, 8 * word_index + 192);
            let mut filled = 0;
            while filled < BATCH.min(end - index) {
                if 8 * word_index >= self.unary.len() || end > self.count {
                    return Err(Malformed);
                }
                let word = word_at(self.unary, 8 * word_index) & std::mem::replace(&mut mask, u64::MAX);
                let slots = batch[filled..].first_chunk_mut().ok_or(Malformed)?;
                simd.list_ones(word, (64 * word_index).wrapping_sub(index) as u32, slots);
                (filled, word_index) = (filled + word.count_ones() as usize, word_index + 1);
            }
            let count = filled.min(end - index);
            self.add_lows(simd, &mut batch, count, &mut lows, index, bias);
            let has_small_steps = has_small_steps(simd, &mut batch, count);
            let batch = &batch[..count];
            let offset = |biased: u32| biased.wrapping_sub(bias);
            let ascends = has_small_steps || batch.is_sorted_by(|&a, &b| offset(a) < offset(b));
            let first = offset(batch[0]);
            let last = offset(batch[batch.len() - 1]);
            if !ascends || first < least || last < first || last >= to.min(self.len) {
                return Err(Malformed);
            }
            take(batch);
            (index, least) = (index + batch.len(), last + 1);
        }
        Ok(())
    }

    /// Turns `count` places in the unary section, less `first`, into biased offsets. `lows` is scratch space.
    #[inline(always)]
    fn add_lows<S: Simd>(&self, simd: S, batch: &mut Batch, count: usize, lows: &mut Batch, first: usize, bias: u32) {
        let width = self.low_width;
        let bit = first * self.low_width as usize;
        let end = count.next_multiple_of(S::LANES);
        let bias = simd.splat(bias);
        let step = simd.splat(S::LANES as u32);
        let mut indices = simd.load(&LANE_NUMBERS);
        let mut combine = {
            #[inline(always)]
            |places: &mut [u32], lows| {
                let buckets = simd.shl(simd.sub(simd.load(places), indices), width);
                simd.store(simd.add(simd.or(buckets, lows), bias), places);
                indices = simd.add(indices, step);
            }
        };
        let places = batch[..end].chunks_exact_mut(S::LANES);
        if let (8, Some(bytes)) = (width, self.lows.get(first..first + end)) {
            for (places, lows) in places.zip(bytes.chunks_exact(S::LANES)) {
                combine(places, simd.widen_u8(lows));
            }
            return;
        }
        // Sixteen bytes hold the low bits of eight losses, unless they are wide or the block ends.
        let starts = std::array::from_fn(|i| bit as u32 % 8 + i as u32 * width);
        let mut done = 0;
        let mut bytes = if width < 16 { &self.lows[bit / 8..] } else { &[] };
        for eight in &mut lows.as_chunks_mut().0[..count.div_ceil(8)] {
            let Some(window) = bytes.first_chunk() else { break };
            *eight = simd.bit_fields(window, starts);
            bytes = &bytes[width as usize..];
            done += 8;
        }
        (done..count).for_each(|i| lows[i] = self.low(first + i));
        for (places, lows) in places.zip(lows.chunks_exact(S::LANES)) {
            combine(places, simd.and(simd.load(lows), simd.splat(low_bits(width as usize) as u32)));
        }
    }
}

const LANE_NUMBERS: [u32; MAX_LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// Whether the first `count` numbers rise in steps too small to add up to a whole wrap. It overwrites those after them.
#[inline(always)]
fn has_small_steps<S: Simd>(simd: S, batch: &mut Batch, count: usize) -> bool {
    let mut steps = simd.splat(0);
    let one = simd.splat(1);
    simd.store(simd.add(simd.splat(batch[count - 1].wrapping_add(1)), simd.load(&LANE_NUMBERS)), &mut batch[count..]);
    let end = count.next_multiple_of(S::LANES);
    for (a, b) in batch[..end].chunks_exact(S::LANES).zip(batch[1..=end].chunks_exact(S::LANES)) {
        steps = simd.or(steps, simd.sub(simd.sub(simd.load(b), simd.load(a)), one));
    }
    simd.equal(simd.shr(steps, 23), simd.splat(0)) == low_bits(S::LANES) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::{Backend, with_simd};

    fn random_block(rng: &mut fastrand::Rng) -> (Vec<u32>, Vec<u8>) {
        let gap = 1 << rng.u32(..18);
        let mut next = 0;
        let step = |_| {
            let burst = if rng.u32(..50) == 0 { 20 } else { 1 };
            let loss = next;
            next += rng.u32(1..=gap * burst);
            loss
        };
        let losses: Vec<u32> = (0..1 + fastrand::Rng::with_seed(gap.into()).usize(..3000)).map(step).collect();
        let mut bytes = Vec::new();
        encode(&losses, &mut bytes);
        (losses, bytes)
    }

    #[test]
    fn any_range_decodes_to_what_was_encoded() {
        let mut rng = fastrand::Rng::with_seed(3);
        for backend in Backend::available().repeat(200) {
            let (losses, bytes) = random_block(&mut rng);
            let len = losses[losses.len() - 1] + 1;
            let block = Losses::new(&bytes, len).unwrap();
            for offset in losses.iter().flat_map(|&loss| [loss, loss.saturating_sub(1)]) {
                assert_eq!(block.contains(offset), losses.binary_search(&offset).is_ok());
            }
            let from = rng.u32(..len);
            let to = rng.u32(from..=len);
            let mut found = Vec::new();
            with_simd!(backend, |simd| block.decode(simd, (from, to), 7, |batch| found.extend_from_slice(batch)))
                .unwrap();
            assert!(found.into_iter().eq(losses.iter().filter(|loss| (from..to).contains(loss)).map(|loss| loss + 7)));
        }
    }

    #[test]
    fn corrupt_blocks_never_yield_offsets_out_of_order_or_range() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..3000 {
            let (losses, mut bytes) = random_block(&mut rng);
            let len = losses[losses.len() - 1] + 1;
            let at = rng.usize(..bytes.len()) / rng.usize(1..30);
            bytes[at] = rng.u8(..);
            let Ok(block) = Losses::new(&bytes, len) else { continue };
            let from = rng.u32(..len);
            let mut found = Vec::new();
            block.contains(from);
            let _ = block.decode(crate::bits::Portable, (from, len), 0, |batch| found.extend_from_slice(batch));
            assert!(found.is_sorted() && found.iter().all(|loss| (from..len).contains(loss)));
        }
    }
}
