//! Where finished tiles go, and how they come back as sources for later layers.

use std::{ops::Range, sync::Arc};

use super::Team;
use crate::{
    error::{Error, Result},
    table::{Allowance, Blocks, Contents, FreshBlock, Log, Receipt, Segment, Table, VolumeDirectory, VolumeName},
};

/// A finished tile's receipt, and its blocks.
pub type Recorded = (Receipt, Vec<FreshBlock>);

pub trait Journal: Sync {
    /// `number` tells the rounds of one volume apart.
    fn begin_round(&self, _number: u32) -> Result<()> {
        Ok(())
    }

    fn record(&self, tile: u64, blocks: &Blocks, note: Vec<u8>) -> Result<Recorded>;

    /// Drops this process's records of the current round, which rest on a file that changed.
    fn retract_round(&self, _cause: &Error) {}

    /// Returns the whole team's tiles of the round.
    fn end_round(&mut self, _number: u32, own: Result<Vec<Recorded>>, _table: &mut Table) -> Result<Vec<Recorded>> {
        own
    }
}

pub struct MemoryJournal;

impl Journal for MemoryJournal {
    fn record(&self, tile: u64, blocks: &Blocks, note: Vec<u8>) -> Result<Recorded> {
        let (receipt, bytes) = blocks.detach(tile, note);
        let fresh = FreshBlock::all_of(&receipt, &Arc::new(Segment::Memory(bytes)), 0);
        Ok((receipt, fresh))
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
    /// Where the current round starts in this member's part.
    round_start: u64,
    /// The sizes of the parts that an earlier run wrote, by part.
    recovered_sizes: Vec<u64>,
    /// There is a copy for each member and layer, which may be more than can be mapped at once.
    mappings_left: Arc<Allowance>,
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
        let mut receipts = Vec::new();
        let mut recovered_sizes = Vec::new();
        let mut segments = Vec::new();
        for recovered in team.lead(|| volumes.begin(name, plan))? {
            let segment = Segment::of_file(volumes.part_path(name, recovered.part), 0..recovered.size, None);
            for receipt in &recovered.receipts {
                table.add(FreshBlock::all_of(receipt, &segment, 0));
            }
            receipts.extend(recovered.receipts);
            recovered_sizes.resize(recovered.part as usize, 0);
            recovered_sizes.push(recovered.size);
            segments.push(segment);
        }
        // Every member opens the old parts before any member appends to one.
        team.agree(segments.iter().try_for_each(|segment| segment.open()))?;
        let log = team.agree(volumes.log(name, plan, team.member() as u32))?;
        let round_start = team.agree(log.flush())?;
        let mappings_left = Allowance::of_mappings();
        Ok((DiskJournal { team, volumes, name, plan, log, round_start, recovered_sizes, mappings_left }, receipts))
    }

    /// What the other members need to know: where this one's records of the round lie, and what they hold.
    fn finish_writing(&mut self, own: &[Recorded]) -> Result<(Range<u64>, Vec<Receipt>)> {
        let bytes = self.round_start..self.log.flush()?;
        self.round_start = bytes.end;
        if self.team.size() == 1 {
            return Ok((bytes, Vec::new()));
        }
        Ok((bytes, own.iter().map(|(receipt, _)| receipt.clone()).collect()))
    }

    /// Makes this member's part durable, and returns its size.
    pub fn close(&mut self) -> Result<u64> {
        self.log.close()
    }

    pub fn write_index(&self, table: &Table, mut part_sizes: Vec<u64>, rank_end: u64, note: &[u8]) -> Result<()> {
        part_sizes.extend(self.recovered_sizes.iter().skip(part_sizes.len()));
        self.volumes.write_index(
            self.name,
            table,
            &Contents { plan: self.plan, rank_end, part_sizes: &part_sizes, note },
        )
    }
}

impl Journal for DiskJournal<'_> {
    fn begin_round(&self, number: u32) -> Result<()> {
        match self.team.size() {
            1 => Ok(()),
            _ => self.log.copy_into(self.volumes.exchange_path(self.name, number, self.team.member() as u32)),
        }
    }

    fn record(&self, tile: u64, blocks: &Blocks, note: Vec<u8>) -> Result<Recorded> {
        self.log.append(tile, blocks, note)
    }

    fn retract_round(&self, cause: &Error) {
        self.log.retract(self.round_start, cause);
    }

    fn end_round(&mut self, number: u32, own: Result<Vec<Recorded>>, table: &mut Table) -> Result<Vec<Recorded>> {
        let (mut all, written) = match own {
            Ok(own) => {
                let written = self.finish_writing(&own);
                (own, written)
            }
            Err(error) => (Vec::new(), Err(error)),
        };
        if self.mappings_left.is_spent() {
            self.mappings_left = Allowance::of_mappings();
            table.renew_mappings(&self.mappings_left);
        }
        let members = self.team.gather(written)?.into_iter().enumerate();
        for (member, (bytes, receipts)) in members.filter(|&(member, _)| member != self.team.member()) {
            let path = self.volumes.exchange_path(self.name, number, member as u32);
            let segment = Segment::of_file(path, 0..bytes.end - bytes.start, Some(self.mappings_left.clone()));
            for receipt in receipts {
                let fresh = FreshBlock::all_of(&receipt, &segment, bytes.start);
                all.push((receipt, fresh));
            }
        }
        Ok(all)
    }
}
