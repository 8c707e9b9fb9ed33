//! The record of one finished tile: a checksummed head, then the tile's blocks.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{
    header::{append_checksum, ends_in_checksum, u32_at},
    losses, values,
};
use crate::{
    bits::{Simd, word_at},
    error::Error,
};

/// Where a block is and what it covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// The first rank.
    pub start: u64,
    /// The number of ranks.
    pub len: u32,
    pub size: u32,
    pub checksum: u32,
    pub part: u32,
    pub offset: u64,
}

impl Entry {
    /// Bytes in an index. A record stores only the first [`Entry::UNPLACED_BYTES`] of them.
    pub const BYTES: usize = 32;
    const UNPLACED_BYTES: usize = 20;

    pub fn to_bytes(self) -> [u8; Entry::BYTES] {
        let mut bytes = [0; Entry::BYTES];
        bytes[..8].copy_from_slice(&self.start.to_le_bytes());
        for (slot, field) in bytes[8..24].chunks_mut(4).zip([self.len, self.size, self.checksum, self.part]) {
            slot.copy_from_slice(&field.to_le_bytes());
        }
        bytes[24..].copy_from_slice(&self.offset.to_le_bytes());
        bytes
    }

    #[inline(always)]
    pub fn from_bytes(bytes: &[u8]) -> Entry {
        let [len, size, checksum, part] = [8, 12, 16, 20].map(|at| u32_at(bytes, at));
        Entry { start: word_at(bytes, 0), len, size, checksum, part, offset: word_at(bytes, 24) }
    }

    #[cold]
    pub fn bad_checksum(&self, path: &Path) -> Error {
        Error::damaged(path, format_args!("the block at byte {} fails its checksum", self.offset))
    }

    #[inline(always)]
    pub fn end(&self) -> u64 {
        self.start.saturating_add(self.len.into())
    }
}

/// What is remembered of a record once it is written.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receipt {
    pub tile: u64,
    pub entries: Vec<Entry>,
    /// What the layer above wants to keep about the tile.
    pub note: Vec<u8>,
}

const HEAD_BYTES: usize = 16;

impl Receipt {
    /// The record's head, given that it will stand at `offset` of `part`, which also places the entries.
    pub fn place(&mut self, part: u32, offset: u64) -> Vec<u8> {
        let mut head = self.tile.to_le_bytes().to_vec();
        head.extend((self.entries.len() as u32).to_le_bytes());
        head.extend((self.note.len() as u32).to_le_bytes());
        for entry in &self.entries {
            head.extend(&entry.to_bytes()[..Entry::UNPLACED_BYTES]);
        }
        head.extend(&self.note);
        append_checksum(&mut head);
        let mut offset = offset + head.len() as u64;
        for entry in &mut self.entries {
            entry.part = part;
            entry.offset = offset;
            offset += u64::from(entry.size);
        }
        head
    }

    /// The record at `offset` of a part, and where it ends; `None` unless it is whole and every checksum holds.
    pub fn read(bytes: &[u8], part: u32, offset: usize) -> Option<(Receipt, usize)> {
        let record = bytes.get(offset..)?;
        let note_start = HEAD_BYTES + Entry::UNPLACED_BYTES * u32_at(record, 8) as usize;
        let note_end = note_start + u32_at(record, 12) as usize;
        let head = record.get(..note_end + 4).filter(|head| ends_in_checksum(head))?;
        let mut entries = Vec::new();
        let mut end = offset + head.len();
        for unplaced in head[HEAD_BYTES..note_start].chunks(Entry::UNPLACED_BYTES) {
            let entry = Entry { part, offset: end as u64, ..Entry::from_bytes(unplaced) };
            bytes[end..].get(..entry.size as usize).filter(|block| crc32fast::hash(block) == entry.checksum)?;
            end += entry.size as usize;
            entries.push(entry);
        }
        Some((Receipt { tile: word_at(head, 0), entries, note: head[note_start..note_end].to_vec() }, end))
    }
}

/// The encoded output of one tile.
#[derive(Default)]
pub struct Blocks {
    /// Offsets are into `bytes`.
    pub entries: Vec<Entry>,
    pub bytes: Vec<u8>,
}

impl Blocks {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.bytes.clear();
    }

    /// About what the tile adds to a volume, its index included.
    pub fn disk_bytes(&self) -> u64 {
        (self.bytes.len() + 2 * Entry::BYTES * (self.entries.len() + 1)) as u64
    }

    /// Stores the ascending losses `base + offset`.
    #[inline(never)]
    pub fn push_losses<S: Simd>(&mut self, simd: S, base: u64, offsets: &[u32]) {
        for block in offsets.chunks(losses::MAX_LOSSES) {
            let at = self.bytes.len();
            simd.run(
                #[inline(always)]
                || losses::encode(block, &mut self.bytes),
            );
            self.close_block(at, base + u64::from(block[0]), block[block.len() - 1] - block[0] + 1);
        }
    }

    /// Stores the values of the ranks from `start` on.
    #[inline(always)]
    pub fn push_values(&mut self, start: u64, values: &[u32]) {
        for (index, block) in values.chunks(values::MAX_VALUES).enumerate() {
            let at = self.bytes.len();
            values::encode(block, &mut self.bytes);
            self.close_block(at, start + (index * values::MAX_VALUES) as u64, block.len() as u32);
        }
    }

    fn close_block(&mut self, at: usize, start: u64, len: u32) {
        let block = &self.bytes[at..];
        let size = block.len() as u32;
        let checksum = crc32fast::hash(block);
        self.entries.push(Entry { start, len, size, checksum, part: 0, offset: at as u64 });
    }

    /// Its offsets are into `bytes`, until it is placed in a part.
    pub fn receipt(&self, tile: u64, note: Vec<u8>) -> Receipt {
        Receipt { tile, entries: self.entries.clone(), note }
    }
}
