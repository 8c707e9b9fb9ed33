//! The finished blocks of a volume that is still being written.

use std::{
    ops::Range,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{
            AtomicBool,
            Ordering::{Relaxed, SeqCst},
        },
    },
};

use once_cell::sync::OnceCell;

use super::{Allowance, Blocks, Receipt, block::Block, file::open_table_file, format::record::Entry, mapping::Mapping};
use crate::{error::Result, platform::CAN_MAP_PAST_END};

/// Every page size is a multiple of the first and a divisor of the second.
const SMALLEST_PAGE: u64 = 4096;
pub const LARGEST_PAGE: u64 = 1 << 16;

/// Bytes in memory, or a range of a file.
#[allow(clippy::large_enum_variant, reason = "segments are shared, never moved")]
pub enum Segment {
    Memory(Vec<u8>),
    File(FileRange),
}

pub struct FileRange {
    path: PathBuf,
    bytes: Range<u64>,
    /// Made on first use, since many ranges are never read. Without one, each block is read by itself.
    mapping: OnceCell<Option<Mapping>>,
    /// Set before the mapping is made.
    is_in_use: AtomicBool,
    mappings_left: Option<Arc<Allowance>>,
}

impl Segment {
    /// The range must start at a multiple of [`LARGEST_PAGE`].
    pub fn of_file(path: PathBuf, bytes: Range<u64>, mappings_left: Option<Arc<Allowance>>) -> Arc<Segment> {
        Arc::new(Segment::File(FileRange {
            path,
            bytes,
            mapping: OnceCell::new(),
            is_in_use: false.into(),
            mappings_left,
        }))
    }

    /// The same bytes without their mapping, if that counts against an allowance.
    pub fn renewed(&self, mappings_left: &Arc<Allowance>) -> Option<Arc<Segment>> {
        let Segment::File(FileRange { path, bytes, mappings_left: Some(_), .. }) = self else { return None };
        Some(Segment::of_file(path.clone(), bytes.clone(), Some(mappings_left.clone())))
    }

    /// Whether it will show what has been added to its range of the file by now.
    pub fn can_grow(&self) -> bool {
        matches!(self, Segment::File(range) if CAN_MAP_PAST_END || !range.is_in_use.load(SeqCst))
    }

    pub fn open(&self) -> Result<()> {
        if let Segment::File(range) = self {
            range.mapping()?;
        }
        Ok(())
    }

    pub fn ensure_uncut(&self) -> Result<()> {
        let Segment::File(FileRange { path, mapping, .. }) = self else { return Ok(()) };
        let Some(Some(mapping)) = mapping.get() else { return Ok(()) };
        mapping.ensure_uncut(path)
    }
}

impl FileRange {
    #[inline(always)]
    fn mapping(&self) -> Result<&Option<Mapping>> {
        self.mapping.get_or_try_init(|| {
            if self.mappings_left.as_ref().is_some_and(|left| !left.take(1)) {
                return Ok(None);
            }
            self.is_in_use.store(true, SeqCst);
            let len = self.bytes.end - self.bytes.start;
            Ok(Some(Mapping::new(&self.path, self.bytes.start, Some(len))?))
        })
    }
}

/// A finished tile's receipt, and its blocks.
pub struct Recorded {
    pub receipt: Receipt,
    pub blocks: Vec<FreshBlock>,
}

impl Recorded {
    pub fn on_heap(receipt: Receipt, blocks: &Blocks) -> Recorded {
        let segment = Arc::new(Segment::Memory(blocks.bytes.clone()));
        Recorded { blocks: FreshBlock::all_of(&receipt, &segment, 0), receipt }
    }
}

/// A block, and where it lies.
pub struct FreshBlock {
    pub entry: Entry,
    pub segment: Arc<Segment>,
    offset: u64,
    trusted: AtomicBool,
}

impl Clone for FreshBlock {
    fn clone(&self) -> FreshBlock {
        FreshBlock { segment: self.segment.clone(), trusted: AtomicBool::new(self.trusted.load(Relaxed)), ..*self }
    }
}

impl FreshBlock {
    /// The blocks of a record whose offsets count from `origin` bytes before the segment.
    pub fn all_of(receipt: &Receipt, segment: &Arc<Segment>, origin: u64) -> Vec<FreshBlock> {
        let is_in_memory = matches!(**segment, Segment::Memory(_));
        let mut blocks = Vec::with_capacity(receipt.entries.len());
        for &entry in &receipt.entries {
            let offset = entry.offset - origin;
            blocks.push(FreshBlock { entry, segment: segment.clone(), offset, trusted: is_in_memory.into() });
        }
        blocks
    }

    #[inline(always)]
    pub(super) fn read(&self) -> Result<Block<'_>> {
        let entry = self.entry;
        let start = self.offset as usize;
        let range = match &*self.segment {
            Segment::Memory(bytes) => {
                return Block::new(entry, &bytes[start..], "a table in memory".as_ref(), &self.trusted);
            }
            Segment::File(range) => range,
        };
        let Some(mapping) = range.mapping()? else {
            let (file, _) = open_table_file(&range.path)?;
            return Block::read(entry, &file, &range.path, range.bytes.start + self.offset);
        };
        // The file may end with this block, and only the rest of its last page can be read.
        let end = (self.offset + u64::from(entry.size)).next_multiple_of(SMALLEST_PAGE) as usize;
        let onward = mapping.get(start..end.min(mapping.len())).unwrap_or_default();
        Block::new(entry, onward, &range.path, &self.trusted)
    }
}
