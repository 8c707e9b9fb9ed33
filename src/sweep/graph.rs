//! Which tiles wait for which. Each has a counter, and is ready for a rayon task when that reaches zero.

use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    sync::{
        Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicU32, Ordering::AcqRel},
    },
};

use rayon::prelude::*;
use smallvec::SmallVec;

use crate::error::{Error, Result};

pub type Sources = SmallVec<[u32; 6]>;

/// Making a task wakes a thread, under locks that all wakers queue for. So few are made at a time, and each makes more.
const MOST_UNSTARTED_TASKS: usize = 4;

/// A tile's sources have lower numbers than it has. Of the tiles that are ready, the lowest runs first.
pub struct Graph {
    source_counts: Vec<u32>,
    /// The tiles that wait for each tile, one list after another, and where each list ends.
    readers: Vec<u32>,
    reader_ends: Vec<usize>,
}

impl Graph {
    pub fn new(tiles: usize, sources_of: impl Fn(usize) -> Sources + Sync + Send) -> Graph {
        let sources: Vec<Sources> = (0..tiles).into_par_iter().map(sources_of).collect();
        let mut next_free = vec![0; tiles];
        for &source in sources.iter().flatten() {
            next_free[source as usize] += 1;
        }
        let mut edges = 0;
        for reader_count in &mut next_free {
            edges += std::mem::replace(reader_count, edges);
        }
        let mut readers = vec![0; edges];
        for (tile, sources) in (0..).zip(&sources) {
            for &source in sources {
                assert!(source < tile, "a source lies in an earlier layer");
                readers[next_free[source as usize]] = tile;
                next_free[source as usize] += 1;
            }
        }
        let source_counts = sources.iter().map(|sources| sources.len() as u32).collect();
        Graph { source_counts, readers, reader_ends: next_free }
    }

    pub fn source_counts(&self) -> &[u32] {
        &self.source_counts
    }

    pub fn readers(&self, tile: usize) -> &[u32] {
        let start = tile.checked_sub(1).map_or(0, |before| self.reader_ends[before]);
        &self.readers[start..self.reader_ends[tile]]
    }

    /// The cost of the dearest chain of tiles.
    pub fn critical_path(&self, costs: &[f64]) -> f64 {
        let mut starts = vec![0.0; costs.len()];
        let mut longest: f64 = 0.0;
        for (tile, cost) in costs.iter().enumerate() {
            let end = starts[tile] + cost;
            longest = longest.max(end);
            for &reader in self.readers(tile) {
                starts[reader as usize] = end.max(starts[reader as usize]);
            }
        }
        longest
    }

    /// Solves each tile after its sources, in the current pool. No tile starts after one has failed.
    pub fn run(&self, solve: &(dyn Fn(usize) -> Result<()> + Sync)) -> Result<()> {
        let waiting = self.source_counts.iter().map(|&count| AtomicU32::new(count)).collect();
        let first = (0..).zip(&self.source_counts).filter(|&(_, &count)| count == 0);
        let ready = Ready { tiles: first.map(|(tile, _)| Reverse(tile)).collect(), unstarted_tasks: 1 };
        let run = Run { graph: self, solve, waiting, ready: ready.into(), failure: OnceLock::new() };
        rayon::scope(|scope| run.task(scope));
        run.failure.into_inner().map_or(Ok(()), Err)
    }
}

struct Run<'a> {
    graph: &'a Graph,
    solve: &'a (dyn Fn(usize) -> Result<()> + Sync),
    /// For each tile, its sources that are not finished.
    waiting: Vec<AtomicU32>,
    ready: Mutex<Ready>,
    failure: OnceLock<Error>,
}

/// Rayon has no priorities, so its tasks take their tiles from here.
struct Ready {
    tiles: BinaryHeap<Reverse<u32>>,
    unstarted_tasks: usize,
}

impl Run<'_> {
    fn ready(&self) -> MutexGuard<'_, Ready> {
        self.ready.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Solves tiles until none is ready, and makes tasks for those that it leaves.
    fn task<'s>(&'s self, scope: &rayon::Scope<'s>) {
        let mut ready = self.ready();
        ready.unstarted_tasks -= 1;
        while self.failure.get().is_none()
            && let Some(Reverse(tile)) = ready.tiles.pop()
        {
            let new_tasks = ready.tiles.len().min(MOST_UNSTARTED_TASKS).saturating_sub(ready.unstarted_tasks);
            ready.unstarted_tasks += new_tasks;
            drop(ready);
            for _ in 0..new_tasks {
                scope.spawn(|scope| self.task(scope));
            }
            if let Err(error) = (self.solve)(tile as usize) {
                self.failure.get_or_init(|| error);
                return;
            }
            let released = self.release_readers(tile);
            ready = self.ready();
            ready.tiles.extend(released.into_iter().map(Reverse));
        }
    }

    /// The tiles whose last unfinished source this was.
    fn release_readers(&self, tile: u32) -> SmallVec<[u32; 8]> {
        let mut released = SmallVec::new();
        for &reader in self.graph.readers(tile as usize) {
            if self.waiting[reader as usize].fetch_sub(1, AcqRel) == 1 {
                released.push(reader);
            }
        }
        released
    }
}
