//! Solves the tiles of a few layers on several threads. A tile starts as soon as its own sources are done.

use std::{
    collections::VecDeque,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
};

use rayon::prelude::*;

use super::{
    Control,
    journal::{Journal, Recorded},
};
use crate::{
    error::Result,
    kernel::{Kernel, Output, Tile, Worker},
    table::{FreshBlock, Receipt, Table, is_any_mapping_cut},
};

/// How many waiting tiles a thread considers before it sleeps. The search takes the square of this, under the lock.
const LOOK_AHEAD: usize = 48;

/// One thread's scratch memory, made when it is first needed.
pub type Seat<'k> = Option<(Box<dyn Worker + 'k>, Output)>;

pub struct Round<'a, 'k> {
    pub control: &'a Control,
    pub kernel: &'k dyn Kernel,
    pub tiles: &'a [Tile],
    /// Tiles that are in the journal already; a stateful kernel may need to run some again.
    pub recorded: &'a [bool],
    pub first_layer: u32,
    /// Holds the tiles of all earlier rounds.
    pub table: &'a Table,
    pub journal: &'a dyn Journal,
}

/// What the threads share.
#[derive(Default)]
struct Queue {
    /// Tile numbers, in the schedule's order.
    waiting: VecDeque<usize>,
    running: Vec<usize>,
    finished: Vec<(Receipt, Vec<Arc<FreshBlock>>)>,
    sleepers: usize,
}

#[derive(Default)]
struct SharedQueue {
    queue: Mutex<Queue>,
    changed: Condvar,
}

impl SharedQueue {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whether a thread leaves for want of work, by an error or by a panic, nobody may go on waiting for it.
struct EndOnLeaving<'a>(&'a SharedQueue);

impl Drop for EndOnLeaving<'_> {
    fn drop(&mut self) {
        self.0.lock().waiting.clear();
        self.0.changed.notify_all();
    }
}

impl<'k> Round<'_, 'k> {
    pub fn solve(&self, numbers: Vec<usize>, seats: &mut [Seat<'k>]) -> Result<Vec<Recorded>> {
        let busy = seats.len().min(numbers.len());
        let shared = SharedQueue::default();
        shared.lock().waiting = numbers.into();
        if busy <= 1 {
            self.work(&shared, &mut seats[0])?;
        } else {
            let results: Vec<_> =
                seats[..busy].par_iter_mut().with_max_len(1).map(|seat| self.work(&shared, seat)).collect();
            results.into_iter().collect::<Result<()>>()?;
        }
        let finished = std::mem::take(&mut shared.lock().finished).into_iter();
        Ok(finished
            .map(|(receipt, blocks)| (receipt, blocks.into_iter().map(Arc::unwrap_or_clone).collect()))
            .collect())
    }

    /// The place in the queue of the first tile that needs no unfinished one.
    fn first_ready(&self, queue: &Queue) -> Option<usize> {
        (0..queue.waiting.len().min(LOOK_AHEAD)).find(|&place| {
            let tile = &self.tiles[queue.waiting[place]];
            let mut unfinished =
                queue.running.iter().chain(queue.waiting.range(..place)).map(|&other| &self.tiles[other]);
            !unfinished.any(|other| other.layer < tile.layer && self.kernel.may_need(tile, other))
        })
    }

    fn work(&self, shared: &SharedQueue, seat: &mut Seat<'k>) -> Result<()> {
        let _guard = EndOnLeaving(shared);
        let mut view = self.table.clone();
        let mut seen = 0;
        let mut queue = shared.lock();

        while !queue.waiting.is_empty() {
            let Some(number) = self.first_ready(&queue).and_then(|place| queue.waiting.remove(place)) else {
                queue.sleepers += 1;
                queue = shared.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
                queue.sleepers -= 1;
                continue;
            };
            queue.running.push(number);
            if self.tiles[number].layer > self.first_layer {
                for (_, blocks) in &queue.finished[seen..] {
                    view.add_to_view(blocks);
                }
                seen = queue.finished.len();
            }
            drop(queue);
            let (worker, output) = seat.get_or_insert_with(|| (self.kernel.worker(), Output::default()));
            let solved = self.solve_tile(number, &view, &mut **worker, output)?;
            let solved = solved.map(|(receipt, blocks)| (receipt, blocks.into_iter().map(Arc::new).collect()));
            queue = shared.lock();
            queue.running.retain(|&other| other != number);
            queue.finished.extend(solved);
            if queue.sleepers > 0 {
                shared.changed.notify_all();
            }
        }
        Ok(())
    }

    fn solve_tile(
        &self,
        number: usize,
        view: &Table,
        worker: &mut dyn Worker,
        output: &mut Output,
    ) -> Result<Option<Recorded>> {
        let control = self.control;
        let tile = &self.tiles[number];
        control.check()?;
        output.blocks.clear();
        let solved = worker.solve(tile, view, output, &|| control.check());
        if is_any_mapping_cut() {
            ensure_sources_unchanged(self.kernel, view)?;
        }
        solved?;
        control.advance(tile.len);
        let note = std::mem::take(&mut output.summary).to_bytes();
        if self.recorded[number] {
            return Ok(None);
        }
        control.spend_bytes(output.blocks.disk_bytes() + 2 * note.len() as u64)?;
        self.journal.record(number as u64, &output.blocks, note).map(Some)
    }
}

pub fn ensure_sources_unchanged(kernel: &dyn Kernel, table: &Table) -> Result<()> {
    for table in kernel.other_tables().iter().chain([&table]) {
        table.ensure_unchanged()?;
    }
    Ok(())
}
