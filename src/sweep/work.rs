//! A volume while its tiles are being solved.

use std::{
    collections::BTreeMap,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use super::{
    Control, Schedule,
    journal::Journal,
    seats::{Seat, Seats},
};
use crate::{
    error::{Error, Result},
    platform::is_any_mapping_cut,
    summary::{Pile, Summary},
    table::{Receipt, Recorded, Table},
};

pub struct Work<'a> {
    pub schedule: &'a Schedule<'a>,
    control: &'a Control,
    /// Without one, the blocks stay on the heap.
    journal: Option<Journal<'a>>,
    /// By tile: whether an earlier run has recorded it.
    recorded: Vec<bool>,
    /// The same, but for the tiles that a stateful kernel must run again.
    pub skipped: Vec<bool>,
    /// The table as that run left it, if a stateful kernel must replay it.
    earlier: Option<Table>,
    kept_tiles: AtomicUsize,
    /// Merged only at the end, since they come in no order.
    summaries: Mutex<Pile>,
}

impl<'a> Work<'a> {
    /// Readies `table` for the volume's blocks, beginning with those of the `earlier` run.
    pub fn begin(
        schedule: &'a Schedule<'a>,
        table: &Table,
        journal: Option<Journal<'a>>,
        earlier: Vec<Recorded>,
        control: &'a Control,
    ) -> Result<Self> {
        let Schedule { kernel, tiles, .. } = schedule;
        table.set_up(schedule.empty_shelves());
        let recorded = vec![false; tiles.len()];
        let mut work = Work {
            schedule,
            control,
            journal,
            recorded,
            skipped: Vec::new(),
            earlier: None,
            kept_tiles: 0.into(),
            summaries: Mutex::default(),
        };
        for record in earlier {
            let number = record.receipt.tile as usize;
            if work.recorded.get(number) == Some(&false) {
                work.recorded[number] = true;
                work.keep(record, table)?;
            }
        }
        work.skipped = work.recorded.clone();
        if kernel.is_stateful() && work.recorded.contains(&true) {
            kernel.keep_replayable(&mut work.skipped);
            work.earlier = Some(table.settled());
        }
        let skipped_tiles = tiles.iter().zip(&work.skipped).filter(|&(_, &is_skipped)| is_skipped);
        control.skip(skipped_tiles.map(|(tile, _)| tile.len).sum());
        Ok(work)
    }

    /// Does what a skipped tile owes to later ones.
    pub fn pass_over(&self, number: usize) -> Result<()> {
        let Some(earlier) = &self.earlier else { return Ok(()) };
        self.control.check()?;
        let replayed = self.schedule.kernel.replay(&self.schedule.tiles[number], earlier);
        if is_any_mapping_cut() {
            self.ensure_sources_unchanged(earlier)?;
        }
        replayed
    }

    /// Returns the tile's receipt, unless it had a record. `volume` tells this one's seats from the others'.
    pub fn solve_and_keep(
        &self,
        number: usize,
        table: &Table,
        seats: &Seats<'a>,
        volume: usize,
    ) -> Result<Option<Receipt>> {
        let mut seat = seats.take(volume, &*self.schedule.kernel);
        let record = self.solve(number, table, &mut seat)?;
        seats.give_back(seat);
        record.map(|record| self.keep(record, table)).transpose()
    }

    pub(super) fn solve(&self, number: usize, table: &Table, seat: &mut Seat) -> Result<Option<Recorded>> {
        let control = self.control;
        let tile = &self.schedule.tiles[number];
        let Seat { worker, output, .. } = seat;
        control.check()?;
        output.blocks.clear();
        let solved = worker.solve(tile, table, output, &|| control.check());
        if is_any_mapping_cut() {
            self.ensure_sources_unchanged(table)?;
        }
        solved?;
        control.advance(tile.len);
        let note = std::mem::take(&mut output.summary).to_bytes();
        if self.recorded[number] {
            return Ok(None);
        }
        control.spend_bytes(output.blocks.disk_bytes() + 2 * note.len() as u64)?;
        let receipt = output.blocks.receipt(number as u64, note);
        let Some(journal) = &self.journal else { return Ok(Some(Recorded::on_heap(receipt, &output.blocks))) };
        let record = journal.record(receipt, &output.blocks, tile.layer)?;
        journal.vouch_if_due(|| self.ensure_sources_unchanged(table))?;
        Ok(Some(record))
    }

    /// Makes a tile's blocks readable, and counts its summary.
    pub fn keep(&self, Recorded { receipt, blocks }: Recorded, table: &Table) -> Result<Receipt> {
        let Some(summary) = Summary::from_bytes(&receipt.note) else {
            return Err(Error::damaged("unfinished".as_ref(), "a record's summary cannot be decoded"));
        };
        table.publish(receipt.tile as usize, blocks);
        self.summaries().add(summary);
        self.kept_tiles.fetch_add(1, Relaxed);
        Ok(receipt)
    }

    pub fn is_complete(&self) -> bool {
        self.kept_tiles.load(Relaxed) == self.schedule.tiles.len()
    }

    fn summaries(&self) -> MutexGuard<'_, Pile> {
        self.summaries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails if a file that the tiles have read was changed. The records that may rest on it are then dropped.
    pub fn vouch(&self, table: &Table) -> Result<()> {
        match &self.journal {
            Some(journal) => journal.logs.vouch(|| self.ensure_sources_unchanged(table)),
            None => self.ensure_sources_unchanged(table),
        }
    }

    fn ensure_sources_unchanged(&self, table: &Table) -> Result<()> {
        for table in self.schedule.kernel.other_tables().iter().chain([&table]) {
            table.ensure_unchanged()?;
        }
        Ok(())
    }

    /// The volume's summary, once every tile is in `table`.
    pub fn describe(&self, table: &Table) -> Result<Summary> {
        let mut summary = std::mem::take(&mut *self.summaries()).merged();
        let described = self.schedule.kernel.describe(table, &mut summary);
        self.ensure_sources_unchanged(table).and(described)?;
        Ok(summary)
    }

    pub fn journal(&self) -> &Journal<'a> {
        self.journal.as_ref().expect("the volume is on disk")
    }

    /// Makes this process's parts durable, and returns their sizes.
    pub fn close(&mut self) -> Result<BTreeMap<u32, u64>> {
        self.journal.as_mut().expect("the volume is on disk").logs.close()
    }

    pub fn write_index(&self, table: &Table, part_sizes: impl IntoIterator<Item = (u32, u64)>) -> Result<()> {
        let summary = self.describe(table)?;
        self.journal().write_index(table, part_sizes, self.schedule.kernel.rank_end(), &summary)
    }
}
