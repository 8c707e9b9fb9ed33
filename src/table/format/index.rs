//! The index of a volume, and the header by which a part belongs to it.

use std::{collections::BTreeMap, ops::Range, path::Path};

use super::{
    header::{
        FORMAT_VERSION, INDEX_MAGIC, PART_MAGIC, PREAMBLE_BYTES, append_checksum, ends_in_checksum, preamble,
        read_version,
    },
    name::VolumeName,
    record::Entry,
};
use crate::{
    bits::word_at,
    error::{Error, Result},
};

const INDEX_HEADER_BYTES: usize = PREAMBLE_BYTES + 6 * 8;
pub const PART_HEADER_BYTES: usize = PREAMBLE_BYTES + 24;

/// What a part file begins with. `plan` identifies the tiling that its records belong to.
pub fn part_header(version: u32, name: &VolumeName, plan: u64, part: u32) -> Vec<u8> {
    let mut bytes = preamble(PART_MAGIC, version);
    bytes.extend([name.hash(), plan].iter().flat_map(|field| field.to_le_bytes()));
    bytes.extend(part.to_le_bytes());
    append_checksum(&mut bytes);
    bytes
}

/// The content of an index file.
pub struct Contents<'a> {
    pub plan: u64,
    /// One past the volume's last rank.
    pub rank_end: u64,
    pub part_sizes: &'a BTreeMap<u32, u64>,
    pub note: &'a [u8],
}

impl Contents<'_> {
    pub fn to_bytes(&self, name: &VolumeName, entries: impl ExactSizeIterator<Item = Entry>) -> Vec<u8> {
        let mut bytes = preamble(INDEX_MAGIC, FORMAT_VERSION);
        let parts = self.part_sizes.keys().last().map_or(0, |last| last + 1);
        let part_sizes = (0..parts).map(|part| self.part_sizes.get(&part).copied().unwrap_or(0));
        let counts = [parts as usize, entries.len(), self.note.len()].map(|count| count as u64);
        let header = [name.hash(), self.plan, self.rank_end].into_iter().chain(counts);
        bytes.extend(header.chain(part_sizes).flat_map(u64::to_le_bytes));
        bytes.extend(entries.flat_map(Entry::to_bytes));
        bytes.extend(self.note);
        append_checksum(&mut bytes);
        bytes
    }
}

/// The plan of the part that begins with these bytes, if its header is whole and of this release.
pub fn plan_of_part(bytes: &[u8], name: &VolumeName, part: u32) -> Option<u64> {
    let plan = word_at(bytes, PREAMBLE_BYTES + 8);
    bytes.starts_with(&part_header(FORMAT_VERSION, name, plan, part)).then_some(plan)
}

/// An index whose checksum holds.
pub struct Index {
    pub version: u32,
    pub plan: u64,
    pub rank_end: u64,
    pub part_sizes: Vec<u64>,
    bytes: Vec<u8>,
    entries: Range<usize>,
}

impl Index {
    pub fn parse(bytes: Vec<u8>, name: &VolumeName, path: &Path) -> Result<Index> {
        match read_version(&bytes, INDEX_MAGIC, path)? {
            1 => Index::parse_version_1(bytes, name, path),
            version => unreachable!("format version {version} needs a reader"),
        }
    }

    fn parse_version_1(bytes: Vec<u8>, name: &VolumeName, path: &Path) -> Result<Index> {
        let [hash, plan, rank_end, parts, blocks, note] =
            std::array::from_fn(|i| word_at(&bytes, PREAMBLE_BYTES + 8 * i));
        let entries_start = INDEX_HEADER_BYTES as u128 + 8 * u128::from(parts);
        let entries_end = entries_start + Entry::BYTES as u128 * u128::from(blocks);
        let expected = entries_end + u128::from(note) + 4;
        if expected != bytes.len() as u128 {
            return Err(Error::wrong_size(path, bytes.len() as u64, expected));
        }
        if !ends_in_checksum(&bytes) {
            return Err(Error::damaged(path, "it fails its checksum"));
        }
        if hash != name.hash() {
            return Err(Error::damaged(path, "it was written under another name"));
        }
        let part_sizes = (0..parts as usize).map(|part| word_at(&bytes, INDEX_HEADER_BYTES + 8 * part)).collect();
        Ok(Index {
            version: 1,
            plan,
            rank_end,
            part_sizes,
            bytes,
            entries: entries_start as usize..entries_end as usize,
        })
    }

    #[inline(always)]
    pub fn entries(&self) -> &[[u8; Entry::BYTES]] {
        self.bytes[self.entries.clone()].as_chunks().0
    }

    /// The first block that ends after `rank`, with its number, if it starts before `limit`.
    #[inline(always)]
    pub fn entry_from(&self, rank: u64, limit: u64) -> Option<(usize, Entry)> {
        let entries = self.entries();
        let after = entries.partition_point(|entry| word_at(entry, 0) <= rank);
        let first = after.saturating_sub(1);
        let mut near = (first..=after).zip(&entries[first..]).map(|(number, entry)| (number, Entry::from_bytes(entry)));
        near.find(|(_, entry)| entry.end() > rank && entry.start < limit)
    }

    pub fn note(&self) -> &[u8] {
        &self.bytes[self.entries.end..self.bytes.len() - 4]
    }

    pub fn has_part(&self, number: u32) -> bool {
        self.part_sizes.get(number as usize).is_some_and(|&size| size > 0)
    }
}
