//! A sealed volume: its index, and checked access to its blocks.

use std::{
    path::{Path, PathBuf},
    sync::{OnceLock, atomic::AtomicBool},
};

use memmap2::Mmap;
use rayon::prelude::*;

use super::{
    Receipt, VolumeName,
    block::{Block, Content},
    format::{
        header::{
            INDEX_MAGIC, PART_MAGIC, PREAMBLE_BYTES, append_checksum, check_preamble, ends_in_checksum, preamble,
        },
        name::Role,
        record::Entry,
    },
    mapping::map,
};
use crate::{
    bits::word_at,
    error::{Error, Result},
};

const INDEX_HEADER_BYTES: usize = PREAMBLE_BYTES + 6 * 8;

/// What a part file begins with. `plan` identifies the tiling that its records belong to.
pub(super) fn part_header(name: &VolumeName, plan: u64, part: u32) -> Vec<u8> {
    let mut bytes = preamble(PART_MAGIC);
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
    /// The size of each part; 0 where there is none.
    pub part_sizes: &'a [u64],
    pub note: &'a [u8],
}

impl Contents<'_> {
    pub(super) fn to_bytes(&self, name: &VolumeName, entries: impl ExactSizeIterator<Item = Entry>) -> Vec<u8> {
        let mut bytes = preamble(INDEX_MAGIC);
        let counts = [self.part_sizes.len(), entries.len(), self.note.len()].map(|count| count as u64);
        let header = [name.hash(), self.plan, self.rank_end].into_iter().chain(counts);
        bytes.extend(header.chain(self.part_sizes.iter().copied()).flat_map(u64::to_le_bytes));
        bytes.extend(entries.flat_map(Entry::to_bytes));
        bytes.extend(self.note);
        append_checksum(&mut bytes);
        bytes
    }
}

/// A volume on disk. Nothing is read until it is used.
pub struct Volume {
    directory: PathBuf,
    name: VolumeName,
    index: OnceLock<Result<Index>>,
}

pub(super) struct Index {
    path: PathBuf,
    bytes: Mmap,
    plan: u64,
    pub rank_end: u64,
    entries: std::ops::Range<usize>,
    parts: Vec<Part>,
    trusted: Vec<AtomicBool>,
}

struct Part {
    path: PathBuf,
    size: u64,
    bytes: OnceLock<Result<Mmap>>,
}

impl Index {
    pub(super) fn open(directory: &Path, name: &VolumeName) -> Result<Index> {
        let path = directory.join(name.file(Role::Index));
        let bytes = map(&path, 0, None)?;
        check_preamble(&bytes, INDEX_MAGIC, &path)?;
        let [hash, plan, rank_end, parts, blocks, note] =
            std::array::from_fn(|i| word_at(&bytes, PREAMBLE_BYTES + 8 * i));
        let entries_start = INDEX_HEADER_BYTES as u128 + 8 * u128::from(parts);
        let entries_end = entries_start + Entry::BYTES as u128 * u128::from(blocks);
        let expected = entries_end + u128::from(note) + 4;
        if expected != bytes.len() as u128 {
            return Err(Error::damaged(
                &path,
                format_args!("it has {} bytes where {expected} were expected", bytes.len()),
            ));
        }
        if !ends_in_checksum(&bytes) {
            return Err(Error::damaged(&path, "it fails its checksum"));
        }
        if hash != name.hash() {
            return Err(Error::damaged(&path, "it was written under another name"));
        }
        let part = |number: u32| Part {
            path: directory.join(name.file(Role::Part(number))),
            size: word_at(&bytes, INDEX_HEADER_BYTES + 8 * number as usize),
            bytes: OnceLock::new(),
        };
        let parts = (0..parts as u32).map(part).collect();
        let trusted = (0..blocks).map(|_| AtomicBool::new(false)).collect();
        Ok(Index { path, bytes, plan, rank_end, entries: entries_start as usize..entries_end as usize, parts, trusted })
    }

    #[inline(always)]
    fn entries(&self) -> &[[u8; Entry::BYTES]] {
        self.bytes[self.entries.clone()].as_chunks().0
    }

    pub(super) fn has_part(&self, number: u32) -> bool {
        self.parts.get(number as usize).is_some_and(|part| part.size > 0)
    }
}

impl Volume {
    pub(super) fn new(directory: &Path, name: VolumeName) -> Volume {
        Volume { directory: directory.to_owned(), name, index: OnceLock::new() }
    }

    pub fn name(&self) -> &VolumeName {
        &self.name
    }

    pub fn index_path(&self) -> PathBuf {
        self.directory.join(self.name.file(Role::Index))
    }

    #[inline(always)]
    pub(super) fn index(&self) -> Result<&Index> {
        self.index.get_or_init(|| Index::open(&self.directory, &self.name)).as_ref().map_err(Clone::clone)
    }

    pub fn rank_end(&self) -> Result<u64> {
        Ok(self.index()?.rank_end)
    }

    pub fn note(&self) -> Result<&[u8]> {
        self.index().map(|index| &index.bytes[index.entries.end..index.bytes.len() - 4])
    }

    #[inline(always)]
    fn part<'a>(&self, index: &'a Index, number: u32) -> Result<(&'a [u8], &'a Path)> {
        let unknown = || Error::damaged(&index.path, "it names a part that it does not list");
        let Part { path, size, bytes } = index.parts.get(number as usize).ok_or_else(unknown)?;
        let open = || {
            let bytes = map(path, 0, None)?;
            check_preamble(&bytes, PART_MAGIC, path)?;
            if bytes.len() as u64 != *size {
                return Err(Error::damaged(
                    path,
                    format_args!("it has {} bytes where {size} were expected", bytes.len()),
                ));
            }
            if !bytes.starts_with(&part_header(&self.name, index.plan, number)) {
                return Err(Error::damaged(path, "its header is corrupt or belongs to another volume"));
            }
            Ok(bytes)
        };
        Ok((bytes.get_or_init(open).as_ref().map_err(Clone::clone)?, path))
    }

    /// The first block that ends after `rank`, if it starts before `limit`.
    #[inline(always)]
    pub(super) fn block_from(&self, rank: u64, limit: u64) -> Result<Option<Block<'_>>> {
        let index = self.index()?;
        let entries = index.entries();
        let after = entries.partition_point(|entry| word_at(entry, 0) <= rank);
        let first = after.saturating_sub(1);
        for (number, entry) in (first..=after).zip(&entries[first..]) {
            let entry = Entry::from_bytes(entry);
            if entry.end() > rank && entry.start < limit {
                let (bytes, path) = self.part(index, entry.part)?;
                return Block::new(entry, bytes, entry.offset, path, &index.trusted[number]).map(Some);
            }
        }
        Ok(None)
    }

    /// Reads every byte of the volume, and returns one error for each file that is wrong. It stops early once
    /// `go_on` fails.
    pub fn check(&self, content: Content, go_on: &dyn Fn() -> Result<()>) -> Vec<Error> {
        let index = match self.index() {
            Ok(index) => index,
            Err(error) => return vec![error],
        };
        let (mut recorded, mut errors) = (Vec::new(), Vec::new());
        for number in (0..index.parts.len() as u32).filter(|&number| index.has_part(number)) {
            errors.extend(self.check_part(index, number, content, go_on, &mut recorded).err());
        }
        recorded.sort_unstable_by_key(|entry| entry.start);
        let listed = index.entries().iter().map(|entry| Entry::from_bytes(entry));
        let is_disjoint = recorded.windows(2).all(|pair| pair[0].end() <= pair[1].start);
        if errors.is_empty() && !(is_disjoint && listed.eq(recorded)) {
            errors.push(Error::damaged(&index.path, "it does not list the blocks that its parts hold"));
        }
        errors
    }

    fn check_part(
        &self,
        index: &Index,
        number: u32,
        content: Content,
        go_on: &dyn Fn() -> Result<()>,
        recorded: &mut Vec<Entry>,
    ) -> Result<()> {
        let (bytes, path) = self.part(index, number)?;
        let mut offset = part_header(&self.name, index.plan, number).len();
        while offset < bytes.len() {
            go_on()?;
            let broken = || Error::damaged(path, format_args!("the record at byte {offset} fails its checksum"));
            let (receipt, end) = Receipt::read(bytes, number, offset).ok_or_else(broken)?;
            let decode =
                |&entry: &Entry| Block::new(entry, bytes, entry.offset, path, &AtomicBool::new(true))?.check(content);
            receipt.entries.par_iter().with_min_len(8).try_for_each(decode)?;
            recorded.extend(receipt.entries);
            offset = end;
        }
        Ok(())
    }
}
