//! Runs a kernel's tiles layer by layer, on threads and across machines, and keeps the results.

mod control;
mod journal;
#[cfg(feature = "mpi")]
mod mpi;
mod schedule;
mod team;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

#[cfg(feature = "mpi")]
pub use self::mpi::MpiTeam;
pub use self::{
    control::{Control, Progress, Report},
    schedule::share_out,
    team::{Solo, Team},
};
use self::{
    journal::{DiskJournal, Journal, MemoryJournal},
    schedule::Schedule,
};
use crate::{
    error::Result,
    kernel::{Kernel, Output, Tile, Worker},
    table::{Receipt, Summary, Table, VolumeDirectory, VolumeName},
};

/// Who does the work. With more than one thread, it must be called inside a rayon pool of that size.
#[derive(Clone, Copy)]
pub struct Sweep<'a> {
    pub team: &'a dyn Team,
    pub control: &'a Control,
    pub threads: usize,
}

impl Sweep<'_> {
    /// Adds the kernel's blocks to `table`, on the heap.
    pub fn in_memory(self, kernel: &dyn Kernel, table: &mut Table) -> Result<Summary> {
        let schedule = Schedule::new(kernel.tiles());
        let mut summary =
            Sweep { team: &Solo, ..self }.run(kernel, &schedule, table, &mut MemoryJournal::default(), Vec::new())?;
        kernel.describe(table, &mut summary)?;
        Ok(summary)
    }

    /// Computes and seals the volume that continues `table`, or what an interrupted run has left of it.
    pub fn to_disk(
        self,
        kernel: &dyn Kernel,
        mut table: Table,
        volumes: &VolumeDirectory,
        name: &VolumeName,
    ) -> Result<()> {
        if kernel.is_stateful() && self.team.size() > 1 {
            return self.team.lead(|| Sweep { team: &Solo, ..self }.to_disk(kernel, table, volumes, name));
        }
        let schedule = Schedule::new(kernel.tiles());
        let (mut journal, earlier) = DiskJournal::open(self.team, volumes, name, schedule.fingerprint(), &mut table)?;
        let solved = self.run(kernel, &schedule, &mut table, &mut journal, earlier);
        // Whatever happened, the finished tiles are worth syncing.
        let closed = journal.close();
        let mut summary = solved?;
        let part_sizes = self.team.gather(closed)?;
        self.team.lead(|| {
            kernel.describe(&table, &mut summary)?;
            journal.seal(&table, part_sizes, kernel.rank_end(), &summary.to_bytes())
        })
    }

    fn run(
        self,
        kernel: &dyn Kernel,
        schedule: &Schedule,
        table: &mut Table,
        journal: &mut dyn Journal,
        earlier: Vec<Receipt>,
    ) -> Result<Summary> {
        let (tiles, mut summary) = (schedule.tiles(), Summary::default());
        let mut recorded = vec![false; tiles.len()];
        for receipt in earlier {
            if let Some(recorded) = recorded.get_mut(receipt.tile as usize) {
                *recorded = true;
            }
            summary.absorb(journal.summary_of(&receipt)?);
        }
        let mut done = recorded.clone();
        kernel.restore(table, tiles, &mut done)?;
        self.control.skip(tiles.iter().zip(&done).filter(|(_, done)| **done).map(|(tile, _)| tile.len).sum());

        let mut workers: Vec<Option<(Box<dyn Worker>, Output)>> = (0..self.threads).map(|_| None).collect();
        for layer in schedule.layers() {
            let open: Vec<usize> = layer.filter(|&index| !done[index]).collect();
            let Some(&first) = open.first() else { continue };
            let shares = share_out(open.iter().map(|&index| tiles[index].len), self.team.size());
            let (mine, others): (Vec<_>, Vec<_>) =
                open.into_iter().zip(shares).partition(|&(_, member)| member == self.team.member());
            let layer = Layer {
                sweep: self,
                kernel,
                tiles,
                recorded: &recorded,
                table,
                journal: &*journal,
                queue: &mine,
                next: 0.into(),
            };
            let solved = journal.begin_layer(tiles[first].layer).and_then(|()| layer.solve(&mut workers));
            for receipt in journal.end_layer(tiles[first].layer, solved, table)? {
                summary.absorb(journal.summary_of(&receipt)?);
            }
            self.control.advance(others.iter().map(|&(index, _)| tiles[index].len).sum());
        }
        Ok(summary)
    }
}

/// This process's tiles of one layer.
struct Layer<'a, 'k> {
    sweep: Sweep<'a>,
    kernel: &'k dyn Kernel,
    tiles: &'a [Tile],
    /// Tiles that are in the journal already; a stateful kernel may need to run some again.
    recorded: &'a [bool],
    table: &'a Table,
    journal: &'a dyn Journal,
    /// Tile numbers, largest first, each with the member it was given to.
    queue: &'a [(usize, usize)],
    next: AtomicUsize,
}

type Seat<'k> = Option<(Box<dyn Worker + 'k>, Output)>;

impl<'k> Layer<'_, 'k> {
    fn solve(&self, seats: &mut [Seat<'k>]) -> Result<Vec<Receipt>> {
        let busy = seats.len().min(self.queue.len());
        if busy <= 1 {
            return self.work(&mut seats[0]);
        }
        let results: Vec<_> = seats[..busy].par_iter_mut().with_max_len(1).map(|seat| self.work(seat)).collect();
        Ok(results.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn work(&self, seat: &mut Seat<'k>) -> Result<Vec<Receipt>> {
        let mut receipts = Vec::new();
        while let Some(&(index, _)) = self.queue.get(self.next.fetch_add(1, Relaxed)) {
            let (worker, output) = seat.get_or_insert_with(|| (self.kernel.worker(), Output::default()));
            let receipt = self.solve_tile(index, &mut **worker, output);
            receipts.extend(receipt.inspect_err(|_| self.next.store(self.queue.len(), Relaxed))?);
        }
        Ok(receipts)
    }

    fn solve_tile(&self, index: usize, worker: &mut dyn Worker, output: &mut Output) -> Result<Option<Receipt>> {
        let control = self.sweep.control;
        control.check()?;
        output.blocks.clear();
        worker.solve(&self.tiles[index], self.table, output)?;
        control.advance(self.tiles[index].len);
        let note = std::mem::take(&mut output.summary).to_bytes();
        if self.recorded[index] {
            return Ok(None);
        }
        control.spend_bytes(output.blocks.disk_bytes() + 2 * note.len() as u64)?;
        self.journal.record(index as u64, &output.blocks, note).map(Some)
    }
}
