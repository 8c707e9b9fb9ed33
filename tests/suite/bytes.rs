//! A reader of table files that knows only `docs/format.md`, and a forger of their checksums.

use std::ops::Range;

pub fn number(bytes: &[u8], at: usize, len: usize) -> usize {
    bytes.iter().skip(at).take(len).rfold(0, |number, &byte| number << 8 | usize::from(byte))
}

pub struct Entry {
    /// Where the entry stands in the index.
    pub at: usize,
    pub first_rank: usize,
    pub ranks: usize,
    /// Where the block stands in its part.
    pub block: Range<usize>,
}

pub fn entries(index: &[u8]) -> Vec<Entry> {
    let start = number(index, 40, 4) * 8 + 64;
    let entry = |at| {
        let offset = number(index, at + 24, 7);
        let block = offset..offset + number(index, at + 12, 4);
        Entry { at, first_rank: number(index, at, 8), ranks: number(index, at + 8, 4), block }
    };
    (start..index.len().saturating_sub(35)).step_by(32).take(number(index, 48, 8)).map(entry).collect()
}

/// The offsets in a block of losses.
pub fn losses(block: &[u8], ranks: usize) -> Vec<usize> {
    let count = number(block, 0, 2);
    let width = number(block, 2, 1);
    let buckets = ((ranks - 1) >> width) + 1;
    let unary = 3 + 2 * buckets.div_ceil(128);
    let lows = unary + (count + buckets).div_ceil(8);
    let bit = |byte: usize, index: usize| usize::from(block[byte + index / 8] >> (index % 8) & 1);
    let low = |loss: usize| (0..width).map(|i| bit(lows, loss * width + i) << i).sum::<usize>();
    let ones = (0..count + buckets).filter(|&index| bit(unary, index) == 1);
    ones.enumerate().map(|(loss, place)| (place - loss) << width | low(loss)).collect()
}

/// Makes the checksums of a volume with one part hold again, whatever was changed.
pub fn reseal(index: &mut [u8], part: &mut [u8]) {
    fn stamp(bytes: &mut [u8], at: usize, checksum: Option<u32>) {
        if let Some((slot, checksum)) = bytes.get_mut(at..at + 4).zip(checksum) {
            slot.copy_from_slice(&checksum.to_le_bytes());
        }
    }
    let mut record = 40;
    while record + 20 <= part.len() {
        let blocks = number(part, record + 8, 4).min(part.len());
        let head_end = record + 16 + 20 * blocks + number(part, record + 12, 4);
        let mut block = head_end + 4;
        for entry in (0..blocks).map(|i| record + 16 + 20 * i) {
            let end = block + number(part, entry + 12, 4);
            stamp(part, entry + 16, part.get(block..end).map(crc32fast::hash));
            block = end;
        }
        stamp(part, head_end, part.get(record..head_end).map(crc32fast::hash));
        record = block;
    }
    for entry in entries(index) {
        stamp(index, entry.at + 16, part.get(entry.block).map(crc32fast::hash));
    }
    let end = index.len().saturating_sub(4);
    stamp(index, end, Some(crc32fast::hash(&index[..end])));
}
