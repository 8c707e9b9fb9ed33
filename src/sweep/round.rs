//! Solves the tiles of a few layers on several threads. A tile starts as soon as its own sources are done.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::{
    Control,
    journal::{Journal, Recorded},
    queue::Queue,
};
use crate::{
    error::Result,
    kernel::{Kernel, Output, Tile, Worker},
    platform::is_any_mapping_cut,
    table::{FreshBlock, Receipt, Table},
};

/// How many waiting tiles are considered, for each thread, before a thread sleeps. They are searched under the lock, so
/// a long search is serial work.
const LOOK_AHEAD: usize = 4;
const LEAST_LOOK_AHEAD: usize = 256;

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
struct State<'a> {
    queue: Queue<'a>,
    finished: Vec<Arc<(Receipt, Vec<Arc<FreshBlock>>)>>,
    sleepers: usize,
}

struct Shared<'a> {
    /// The number of the tile at each place of the queue.
    numbers: Vec<usize>,
    state: Mutex<State<'a>>,
    changed: Condvar,
}

impl<'a> Shared<'a> {
    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whether a thread leaves for want of work, by an error or by a panic, nobody may go on waiting for it.
struct EndOnLeaving<'s, 'a>(&'s Shared<'a>);

impl Drop for EndOnLeaving<'_, '_> {
    fn drop(&mut self) {
        self.0.lock().queue.abandon();
        self.0.changed.notify_all();
    }
}

impl<'k> Round<'_, 'k> {
    pub fn solve(&self, numbers: Vec<usize>, seats: &mut [Seat<'k>]) -> Result<Vec<Recorded>> {
        let busy = seats.len().min(numbers.len());
        let tiles = numbers.iter().map(|&number| &self.tiles[number]).collect();
        let look_ahead = (LOOK_AHEAD * busy).max(LEAST_LOOK_AHEAD);
        let state = State { queue: Queue::new(self.kernel, tiles, look_ahead), finished: Vec::new(), sleepers: 0 };
        let shared = Shared { numbers, state: Mutex::new(state), changed: Condvar::new() };
        if busy <= 1 {
            self.work(&shared, &mut seats[0])?;
        } else {
            let results: Vec<_> =
                seats[..busy].par_iter_mut().with_max_len(1).map(|seat| self.work(&shared, seat)).collect();
            results.into_iter().collect::<Result<()>>()?;
        }
        let finished = std::mem::take(&mut shared.lock().finished).into_iter().map(Arc::unwrap_or_clone);
        Ok(finished
            .map(|(receipt, blocks)| (receipt, blocks.into_iter().map(Arc::unwrap_or_clone).collect()))
            .collect())
    }

    fn work(&self, shared: &Shared, seat: &mut Seat<'k>) -> Result<()> {
        let _guard = EndOnLeaving(shared);
        let mut view = self.table.clone();
        let mut seen = 0;
        let mut state = shared.lock();
        while !state.queue.is_empty() {
            let Some(place) = state.queue.start() else {
                state.sleepers += 1;
                state = shared.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.sleepers -= 1;
                continue;
            };
            let sleepers = state.sleepers;
            let spare_tiles = state.queue.ready(sleepers).len();
            let number = shared.numbers[place];
            let reads_this_round = self.tiles[number].layer > self.first_layer && !self.kernel.is_stateful();
            let news = if reads_this_round { state.finished[seen..].to_vec() } else { Vec::new() };
            drop(state);
            // Woken under the lock, they would only wait for it.
            for _ in 0..spare_tiles {
                shared.changed.notify_one();
            }
            seen += news.len();
            for tile in news {
                view.add_to_view(&tile.1);
            }
            let (worker, output) = seat.get_or_insert_with(|| (self.kernel.worker(), Output::default()));
            let solved = self.solve_tile(number, &view, &mut **worker, output)?;
            let solved =
                solved.map(|(receipt, blocks)| Arc::new((receipt, blocks.into_iter().map(Arc::new).collect())));
            state = shared.lock();
            state.queue.finish(place);
            state.finished.extend(solved);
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
