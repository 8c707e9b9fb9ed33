//! A volume's files while it is computed: what an earlier run has left, this run's records, and at last the index.

use std::{
    collections::BTreeMap,
    sync::Mutex,
    time::{Duration, Instant},
};

use super::{Schedule, Sweep};
use crate::{
    error::Result,
    summary::Summary,
    table::{Blocks, Contents, FreshBlock, Logs, Receipt, Recorded, Segment, Table, VolumeDirectory, VolumeName},
};

/// If a file changes under the solver, the records of about this long are dropped.
const VOUCH_INTERVAL: Duration = Duration::from_millis(250);

pub struct Journal<'a> {
    directory: &'a VolumeDirectory,
    name: &'a VolumeName,
    plan: u64,
    pub logs: Logs,
    /// Other members never open a part while it grows. They read a copy of each layer, closed before they hear of it.
    copies_layers: bool,
    /// The sizes of the parts that an earlier run wrote.
    recovered_sizes: BTreeMap<u32, u64>,
    vouched_at: Mutex<Instant>,
}

impl<'a> Journal<'a> {
    /// Also returns the records of an interrupted run.
    pub fn open(
        Sweep { team, threads, .. }: Sweep,
        schedule: &Schedule,
        directory: &'a VolumeDirectory,
        name: &'a VolumeName,
    ) -> Result<(Self, Vec<Recorded>)> {
        let plan = schedule.fingerprint();
        let mut records = Vec::new();
        let mut recovered_sizes = BTreeMap::new();
        let mut segments = Vec::new();
        for recovered in team.lead(|| directory.begin(name, plan))? {
            let segment = Segment::of_file(directory.part_path(name, recovered.part), 0..recovered.size, None);
            for receipt in recovered.receipts {
                records.push(Recorded { blocks: FreshBlock::all_of(&receipt, &segment, 0), receipt });
            }
            recovered_sizes.insert(recovered.part, recovered.size);
            segments.push(segment);
        }
        // Every member opens the old parts before any member appends to one.
        team.agree(segments.iter().try_for_each(|segment| segment.open()))?;
        let own_parts = (team.member() as u16..=u16::MAX).step_by(team.size()).take(threads);
        let logs = team.agree(Logs::open(directory, name, plan, own_parts))?;
        let copies_layers = team.size() > 1;
        let vouched_at = Mutex::new(Instant::now());
        Ok((Journal { directory, name, plan, logs, copies_layers, recovered_sizes, vouched_at }, records))
    }

    pub fn record(&self, receipt: Receipt, blocks: &Blocks, layer: u32) -> Result<Recorded> {
        self.logs.append(receipt, blocks, self.copies_layers.then_some(layer))
    }

    pub fn vouch_if_due(&self, check: impl FnOnce() -> Result<()>) -> Result<()> {
        let Ok(mut vouched_at) = self.vouched_at.try_lock() else { return Ok(()) };
        if vouched_at.elapsed() >= VOUCH_INTERVAL {
            self.logs.vouch(check)?;
            *vouched_at = Instant::now();
        }
        Ok(())
    }

    /// `written` has the size of each part that this run has closed.
    pub fn write_index(
        &self,
        table: &Table,
        written: impl IntoIterator<Item = (u32, u64)>,
        rank_end: u64,
        summary: &Summary,
    ) -> Result<()> {
        let mut part_sizes = self.recovered_sizes.clone();
        part_sizes.extend(written);
        let contents = Contents { plan: self.plan, rank_end, part_sizes: &part_sizes, note: &summary.to_bytes() };
        self.directory.write_index(self.name, table, &contents)
    }
}
