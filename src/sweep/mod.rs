//! Runs a kernel's tiles in the order of their layers, on threads and across machines, and keeps the results.

mod control;
mod journal;
mod queue;
mod round;
mod schedule;
mod team;

pub use self::{
    control::{Control, Progress, Report, thread_pool},
    schedule::{Schedule, share_out},
    team::{Solo, Team},
};
use self::{
    journal::{DiskJournal, Journal, MemoryJournal},
    round::{Round, Seat, ensure_sources_unchanged},
};
use crate::{
    error::{Error, Result},
    kernel::{Kernel, Tile},
    summary::Summary,
    table::{Receipt, Table, VolumeDirectory, VolumeName},
};

/// Threads meet after about this many tiles each, to merge what they have finished into the table. The wait for the last
/// tile is then a small share of a round.
const TILES_IN_ROUND: usize = 512;

/// Who does the work. With more than one thread, it must be called inside a rayon pool of that size.
#[derive(Clone, Copy)]
pub struct Sweep<'a> {
    pub team: &'a dyn Team,
    pub control: &'a Control,
    pub threads: usize,
}

impl<'a> Sweep<'a> {
    /// On this thread.
    pub fn alone(control: &'a Control) -> Self {
        Sweep { team: &Solo, control, threads: 1 }
    }
    /// Adds the kernel's blocks to `table`, on the heap.
    pub fn in_memory(self, kernel: &dyn Kernel, table: &mut Table) -> Result<Summary> {
        let schedule = Schedule::new(kernel.tiles());
        let mut summary =
            Sweep { team: &Solo, ..self }.run(kernel, &schedule, table, &mut MemoryJournal, Vec::new())?;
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
            let described = kernel.describe(&table, &mut summary);
            ensure_sources_unchanged(kernel, &table).and(described)?;
            journal.write_index(&table, part_sizes, kernel.rank_end(), &summary.to_bytes())
        })?;
        // A mapped file may refuse to move on Windows, and to go on NFS.
        drop((table, journal));
        self.team.agree(Ok(()))?;
        self.team.lead(|| {
            volumes.clear_exchange();
            volumes.finish_sealing()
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
        let tiles = schedule.tiles();
        let mut summary = Summary::default();
        let mut recorded = vec![false; tiles.len()];
        for receipt in earlier {
            if let Some(recorded) = recorded.get_mut(receipt.tile as usize) {
                *recorded = true;
            }
            summary.absorb(summary_of(&receipt)?);
        }
        let mut done = recorded.clone();
        let restored = kernel.restore(table, tiles, &mut done, &|| self.control.check());
        self.team.agree(ensure_sources_unchanged(kernel, table).and(restored))?;
        self.control.skip(tiles.iter().zip(&done).filter(|(_, done)| **done).map(|(tile, _)| tile.len).sum());

        let mut seats: Vec<Seat> = (0..self.threads).map(|_| None).collect();
        // Processes hear of each other's tiles only between rounds, and one thread gains nothing from longer ones.
        let least_tiles = if self.team.size() == 1 && self.threads > 1 { TILES_IN_ROUND * self.threads } else { 1 };
        for numbers in schedule.rounds(least_tiles) {
            let open: Vec<usize> = numbers.filter(|&number| !done[number]).collect();
            let Some(layer) = open.first().map(|&first| tiles[first].layer) else { continue };
            let (mine, others) = self.divide(open, tiles);
            let round = Round {
                control: self.control,
                kernel,
                tiles,
                recorded: &recorded,
                first_layer: layer,
                table,
                journal: &*journal,
            };

            let solved = journal.begin_round(layer).and_then(|()| round.solve(mine, &mut seats));
            let unchanged = ensure_sources_unchanged(kernel, table).inspect_err(|cause| journal.retract_round(cause));
            for (receipt, blocks) in journal.end_round(layer, unchanged.and(solved), table)? {
                summary.absorb(summary_of(&receipt)?);
                table.add(blocks);
            }
            self.control.advance(others.iter().map(|&number| tiles[number].len).sum());
        }
        Ok(summary)
    }

    /// The numbers of this member's tiles, and of the others'.
    fn divide(self, numbers: Vec<usize>, tiles: &[Tile]) -> (Vec<usize>, Vec<usize>) {
        let members = share_out(numbers.iter().map(|&number| tiles[number].len), self.team.size());
        let mut mine = Vec::new();
        let mut others = Vec::new();
        for (number, member) in numbers.into_iter().zip(members) {
            if member == self.team.member() {
                mine.push(number);
            } else {
                others.push(number);
            }
        }
        (mine, others)
    }
}

fn summary_of(receipt: &Receipt) -> Result<Summary> {
    let summary = Summary::from_bytes(&receipt.note);
    summary.ok_or_else(|| Error::damaged("unfinished".as_ref(), "a record's summary cannot be decoded"))
}
