//! A table: its sealed volumes, then the blocks of the volume that is being computed. It finds a rank's block.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use hashbrown::HashMap;

use super::{
    Allowance, Content, FreshBlock, Shelves, Volume, block::Block, copies::Purpose, format::record::Entry,
    shelves::first_within,
};
use crate::{error::Result, platform::is_any_mapping_cut};

#[derive(Clone)]
pub struct Table {
    content: Content,
    volumes: Vec<Arc<Volume>>,
    /// The ascending blocks that follow, and that no volume holds.
    unsealed: Arc<Vec<FreshBlock>>,
    /// Those that a running sweep adds after them.
    shelves: OnceLock<Shelves>,
}

impl Table {
    /// `volumes` must cover the lengths from 0 on, in order. They may overlap.
    pub fn new(content: Content, volumes: Vec<Arc<Volume>>) -> Table {
        Table { content, volumes, unsealed: Arc::default(), shelves: OnceLock::new() }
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

    pub fn set_up(&self, shelves: Shelves) {
        assert!(self.shelves.set(shelves).is_ok(), "a table has one sweep at a time");
    }

    pub fn publish(&self, tile: usize, blocks: Vec<FreshBlock>) {
        self.shelves.get().expect("the sweep has set up its shelves").publish(tile, blocks);
    }

    fn fresh_blocks(&self) -> impl Iterator<Item = &FreshBlock> {
        self.unsealed.iter().chain(self.shelves.get().into_iter().flat_map(Shelves::blocks))
    }

    /// The table as it stands, without shelves. Every block of it can be found, and another sweep may continue it.
    pub fn settled(&self) -> Table {
        let mut blocks: Vec<FreshBlock> = self.fresh_blocks().cloned().collect();
        blocks.sort_unstable_by_key(|block| block.entry.start);
        Table { unsealed: blocks.into(), ..Table::new(self.content, self.volumes.clone()) }
    }

    /// Lets go of the mappings that count against an allowance. Those that are read again count against this one.
    pub fn renew_mappings(&mut self, mappings_left: &Arc<Allowance>) {
        let mut renewed = HashMap::new();
        for FreshBlock { segment, .. } in self.shelves.get_mut().into_iter().flat_map(Shelves::blocks_mut) {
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
        for block in self.fresh_blocks() {
            block.segment.ensure_uncut()?;
        }
        Ok(())
    }

    /// Of the blocks that no volume holds, ascending.
    pub fn fresh_entries(&self) -> Vec<Entry> {
        let mut entries: Vec<Entry> = self.fresh_blocks().map(|block| block.entry).collect();
        entries.sort_unstable_by_key(|entry| entry.start);
        entries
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
        first_within(&self.unsealed, rank, limit).or_else(|| self.shelves.get()?.block_from(rank, limit))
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
        self.fresh_blocks().map(|fresh| u64::from(fresh.entry.size) + 4 * Entry::BYTES as u64).sum()
    }
}
