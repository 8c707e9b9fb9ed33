//! Which tiles wait for which. Each has a counter, and becomes a rayon task when that reaches zero.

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
        let run = Run { graph: self, solve, waiting, ready: Mutex::default(), failure: OnceLock::new() };
        rayon::scope(|scope| {
            let first = (0..).zip(&self.source_counts).filter(|&(_, &count)| count == 0);
            run.release(first.map(|(tile, _)| tile).collect(), scope);
        });
        run.failure.into_inner().map_or(Ok(()), Err)
    }
}

struct Run<'a> {
    graph: &'a Graph,
    solve: &'a (dyn Fn(usize) -> Result<()> + Sync),
    /// For each tile, its sources that are not finished.
    waiting: Vec<AtomicU32>,
    /// Rayon has no priorities, so a task takes the first tile from here, which need not be the one it was made for.
    ready: Mutex<BinaryHeap<Reverse<u32>>>,
    failure: OnceLock<Error>,
}

impl Run<'_> {
    fn ready(&self) -> MutexGuard<'_, BinaryHeap<Reverse<u32>>> {
        self.ready.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn release<'s>(&'s self, tiles: SmallVec<[u32; 8]>, scope: &rayon::Scope<'s>) {
        self.ready().extend(tiles.iter().copied().map(Reverse));
        for _ in tiles {
            scope.spawn(|scope| self.solve_next(scope));
        }
    }

    fn solve_next<'s>(&'s self, scope: &rayon::Scope<'s>) {
        if self.failure.get().is_some() {
            return;
        }
        let Reverse(tile) = self.ready().pop().expect("there is a task for each ready tile");
        if let Err(error) = (self.solve)(tile as usize) {
            self.failure.get_or_init(|| error);
            return;
        }
        let mut released = SmallVec::new();
        for &reader in self.graph.readers(tile as usize) {
            if self.waiting[reader as usize].fetch_sub(1, AcqRel) == 1 {
                released.push(reader);
            }
        }
        self.release(released, scope);
    }
}
