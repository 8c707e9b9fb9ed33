//! Where finished tiles go, and how they come back as sources for later layers.

use std::sync::{Arc, Mutex, PoisonError};

use super::Team;
use crate::{
    error::{Error, Result},
    table::{Blocks, Contents, Log, Receipt, Segment, Summary, Table, VolumeDirectory, VolumeName},
};

pub trait Journal: Sync {
    fn begin_layer(&self, layer: u32) -> Result<()>;

    fn record(&self, tile: u64, blocks: &Blocks, note: Vec<u8>) -> Result<Receipt>;

    /// Makes the whole team's tiles of the layer readable in `table`, and returns their receipts.
    fn end_layer(&mut self, layer: u32, own: Result<Vec<Receipt>>, table: &mut Table) -> Result<Vec<Receipt>>;

    fn summary_of(&self, receipt: &Receipt) -> Result<Summary> {
        let garbled = || Error::damaged("unfinished".as_ref(), "a record's summary cannot be decoded");
        Summary::from_bytes(&receipt.note).ok_or_else(garbled)
    }
}

#[derive(Default)]
pub struct MemoryJournal(Mutex<Vec<(Receipt, Vec<u8>)>>);

impl Journal for MemoryJournal {
    fn begin_layer(&self, _: u32) -> Result<()> {
        Ok(())
    }

    fn record(&self, tile: u64, blocks: &Blocks, note: Vec<u8>) -> Result<Receipt> {
        let (receipt, bytes) = blocks.detach(tile, note);
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push((receipt.clone(), bytes));
        Ok(receipt)
    }

    fn end_layer(&mut self, _: u32, own: Result<Vec<Receipt>>, table: &mut Table) -> Result<Vec<Receipt>> {
        for (receipt, bytes) in self.0.get_mut().unwrap_or_else(PoisonError::into_inner).drain(..) {
            table.add(&receipt, &Arc::new(Segment::Memory(bytes)), 0);
        }
        own
    }
}

/// Each member appends to its own part. Other members never open that part while it grows: they read a copy of each
/// layer, which is closed before they hear of it.
pub struct DiskJournal<'a> {
    team: &'a dyn Team,
    volumes: &'a VolumeDirectory,
    name: &'a VolumeName,
    plan: u64,
    log: Log,
    /// Where the current layer starts in this member's part.
    layer_start: u64,
    /// The sizes of the parts that an earlier run wrote, by part.
    recovered_sizes: Vec<u64>,
}

impl<'a> DiskJournal<'a> {
    /// Also adds the tiles of an interrupted run to `table`, and returns their receipts.
    pub fn open(
        team: &'a dyn Team,
        volumes: &'a VolumeDirectory,
        name: &'a VolumeName,
        plan: u64,
        table: &mut Table,
    ) -> Result<(Self, Vec<Receipt>)> {
        let (mut receipts, mut recovered_sizes, mut segments) = (Vec::new(), Vec::new(), Vec::new());
        for recovered in team.lead(|| volumes.begin(name, plan, team.size() > 1))? {
            let segment = Arc::new(Segment::of_file(volumes.part_path(name, recovered.part), 0, recovered.size));
            recovered.receipts.iter().for_each(|receipt| table.add(receipt, &segment, 0));
            receipts.extend(recovered.receipts);
            recovered_sizes.resize(recovered.part as usize, 0);
            recovered_sizes.push(recovered.size);
            segments.push(segment);
        }
        // Every member opens the old parts before any member appends to one.
        team.agree(segments.iter().try_for_each(|segment| segment.bytes().map(drop)))?;
        let opened = volumes.log(name, plan, team.member() as u32).and_then(|log| Ok((log.flush()?, log)));
        let (layer_start, log) = team.agree(opened)?;
        Ok((DiskJournal { team, volumes, name, plan, log, layer_start, recovered_sizes }, receipts))
    }

    /// Makes this member's part durable, and returns its size.
    pub fn close(&mut self) -> Result<u64> {
        self.log.close()
    }

    pub fn seal(&self, table: &Table, mut part_sizes: Vec<u64>, rank_end: u64, note: &[u8]) -> Result<()> {
        part_sizes.extend(self.recovered_sizes.iter().skip(part_sizes.len()));
        self.volumes.seal(self.name, table, &Contents { plan: self.plan, rank_end, part_sizes: &part_sizes, note })
    }
}

impl Journal for DiskJournal<'_> {
    fn begin_layer(&self, layer: u32) -> Result<()> {
        match self.team.size() {
            1 => Ok(()),
            _ => self.log.copy_into(self.volumes.exchange_path(self.name, layer, self.team.member() as u32)),
        }
    }

    fn record(&self, tile: u64, blocks: &Blocks, note: Vec<u8>) -> Result<Receipt> {
        self.log.append(tile, blocks, note)
    }

    fn end_layer(&mut self, layer: u32, own: Result<Vec<Receipt>>, table: &mut Table) -> Result<Vec<Receipt>> {
        let written = own.and_then(|receipts| {
            let end = self.log.flush()?;
            Ok((std::mem::replace(&mut self.layer_start, end)..end, receipts))
        });
        let mut all = Vec::new();
        for (member, (bytes, receipts)) in self.team.gather(written)?.into_iter().enumerate() {
            let (path, offset) = match member == self.team.member() {
                true => (self.log.path().to_owned(), bytes.start),
                false => (self.volumes.exchange_path(self.name, layer, member as u32), 0),
            };
            let segment = Arc::new(Segment::of_file(path, offset, bytes.end - bytes.start));
            receipts.iter().for_each(|receipt| table.add(receipt, &segment, bytes.start));
            all.extend(receipts);
        }
        Ok(all)
    }
}
