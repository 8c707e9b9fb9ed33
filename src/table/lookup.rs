//! A table: its sealed volumes, then the blocks of the volume that is being computed. It finds a rank's block.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use hashbrown::HashMap;

use super::{Allowance, Content, FreshBlock, Volume, block::Block, copies::Purpose, format::record::Entry};
use crate::{error::Result, platform::is_any_mapping_cut};

#[derive(Clone)]
pub struct Table {
    content: Content,
    volumes: Vec<Arc<Volume>>,
    /// Keyed by the rank after the block's last.
    fresh: Arc<BTreeMap<u64, FreshBlock>>,
    /// The same for one thread's view of the tiles that have finished since `fresh` was shared out.
    recent: BTreeMap<u64, Arc<FreshBlock>>,
}

impl Table {
    /// `volumes` must cover the lengths from 0 on, in order. They may overlap.
    pub fn new(content: Content, volumes: Vec<Arc<Volume>>) -> Table {
        Table { content, volumes, fresh: Arc::default(), recent: BTreeMap::new() }
    }

    pub fn content(&self) -> Content {
        self.content
    }

    pub fn volumes(&self) -> &[Arc<Volume>] {
        &self.volumes
    }

    /// The table without the volumes that start at `length` or later.
    pub fn up_to(&self, length: u32) -> Table {
        let mut table = self.clone();
        table.volumes.retain(|volume| volume.name().from < length);
        table
    }

    pub fn add(&mut self, blocks: impl IntoIterator<Item = FreshBlock>) {
        let fresh = Arc::make_mut(&mut self.fresh);
        for block in blocks {
            fresh.insert(block.entry.end(), block);
        }
    }

    /// Like [`Table::add`], for a clone that must stay cheap.
    pub fn add_to_view(&mut self, blocks: &[Arc<FreshBlock>]) {
        self.recent.extend(blocks.iter().map(|block| (block.entry.end(), block.clone())));
    }

    /// Lets go of the mappings that count against an allowance. Those that are read again count against this one.
    pub fn renew_mappings(&mut self, mappings_left: &Arc<Allowance>) {
        let mut renewed = HashMap::new();
        for FreshBlock { segment, .. } in Arc::make_mut(&mut self.fresh).values_mut() {
            // Keeping the old segment keeps its address from being used again.
            let (_, new) = renewed
                .entry(Arc::as_ptr(segment))
                .or_insert_with(|| (segment.clone(), segment.renewed(mappings_left)));
            if let Some(new) = new {
                *segment = new.clone();
            }
        }
    }

    /// Fails if a mapped file was changed or cut, so that what was read from it cannot be trusted.
    pub fn ensure_unchanged(&self) -> Result<()> {
        for volume in &self.volumes {
            volume.ensure_unchanged()?;
        }
        if !is_any_mapping_cut() {
            return Ok(());
        }
        let blocks = self.fresh.values().chain(self.recent.values().map(|block| &**block));
        for block in blocks {
            block.segment.ensure_uncut()?;
        }
        Ok(())
    }

    pub(super) fn fresh_entries(&self) -> impl ExactSizeIterator<Item = Entry> + '_ {
        self.fresh.values().map(|fresh| fresh.entry)
    }

    /// The first block that ends after `rank`, if it starts before `limit`.
    #[inline(always)]
    pub(super) fn block_from(&self, rank: u64, limit: u64, purpose: Purpose) -> Result<Option<Block<'_>>> {
        for volume in &self.volumes {
            let end = volume.rank_end()?;
            if rank < end {
                let block = volume.block_from(rank, limit, purpose)?;
                if block.is_some() || limit <= end {
                    return Ok(block);
                }
            }
        }
        self.fresh_from(rank, limit).map(FreshBlock::read).transpose()
    }

    #[inline(never)]
    fn fresh_from(&self, rank: u64, limit: u64) -> Option<&FreshBlock> {
        let shared = self.fresh.range(rank + 1..).next().map(|(_, block)| block);
        if shared.is_some_and(|block| block.entry.start <= rank) {
            return shared;
        }
        let blocks = shared.into_iter().chain(self.recent.range(rank + 1..).next().map(|(_, block)| &**block));
        blocks.filter(|block| block.entry.start < limit).min_by_key(|block| block.entry.start)
    }

    /// The file to blame for what is stored at `rank`.
    pub fn file_of(&self, rank: u64) -> PathBuf {
        let volume = self.volumes.iter().find(|volume| volume.rank_end().is_ok_and(|end| rank < end));
        match (self.block_from(rank, rank + 1, Purpose::Scan), volume.or(self.volumes.last())) {
            (Ok(Some(block)), _) => block.path.to_owned(),
            (_, Some(volume)) => volume.index_path(),
            _ => Path::new("the table being computed").to_owned(),
        }
    }

    /// Bytes held in memory.
    pub fn heap_bytes(&self) -> u64 {
        self.fresh.values().map(|fresh| u64::from(fresh.entry.size) + 4 * Entry::BYTES as u64).sum()
    }
}
