//! The tiles of volumes that are solved together, and the graph over all of them.

use once_cell::unsync::OnceCell;

use super::{
    Schedule,
    graph::{Graph, Sources},
};
use crate::kernel::Source;

/// One volume, or those of consecutive families, the narrowest first. Tiles are numbered on from volume to volume, so
/// a family's first tiles fill the threads that the one before leaves idle.
pub struct Course<'k> {
    pub schedules: Vec<Schedule<'k>>,
    /// One thread takes the tiles in order, and needs none.
    graph: OnceCell<Graph>,
}

/// The number of each volume's first tile, and then the number of tiles.
pub(super) struct Offsets(Vec<usize>);

impl Offsets {
    /// The volume, and the number that the tile has there.
    pub fn locate(&self, number: usize) -> (usize, usize) {
        let volume = self.0.partition_point(|&first| first <= number) - 1;
        (volume, number - self.0[volume])
    }

    pub fn tile_count(&self) -> usize {
        self.0[self.0.len() - 1]
    }
}

impl<'k> Course<'k> {
    pub fn new(schedules: Vec<Schedule<'k>>) -> Self {
        Course { schedules, graph: OnceCell::new() }
    }

    pub(super) fn offsets(&self) -> Offsets {
        let mut offsets = vec![0];
        for schedule in &self.schedules {
            offsets.push(offsets[offsets.len() - 1] + schedule.tiles.len());
        }
        Offsets(offsets)
    }

    pub fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| {
            let schedules = &self.schedules;
            let offsets = self.offsets();
            Graph::new(offsets.tile_count(), |number| sources_of(schedules, &offsets, number))
        })
    }

    /// The positions that each tile has to work through.
    pub fn costs(&self) -> Vec<f64> {
        let mut costs = Vec::new();
        for Schedule { kernel, tiles, .. } in &self.schedules {
            costs.extend(tiles.iter().map(|tile| kernel.cost(tile) as f64));
        }
        costs
    }

    /// The most that any number of threads could gain.
    pub fn parallelism(&self) -> f64 {
        let costs = self.costs();
        costs.iter().sum::<f64>() / self.graph().critical_path(&costs).max(1.0)
    }
}

/// A source in a volume that is sealed already needs no waiting for.
fn sources_of(schedules: &[Schedule], offsets: &Offsets, number: usize) -> Sources {
    let (volume, own_number) = offsets.locate(number);
    let schedule = &schedules[volume];
    let mut sources = Sources::new();
    let mut add = |volume: usize, tile: Option<u32>| sources.extend(tile.map(|tile| offsets.0[volume] as u32 + tile));
    schedule.kernel.sources(&schedule.tiles[own_number], volume, &mut |source| match source {
        Source::Rank { fewer_rows, rank } => add(volume - fewer_rows, schedules[volume - fewer_rows].holders.of(rank)),
        Source::Tile { start, shape } => add(volume, Some(schedule.numbers[&(start, shape)])),
    });
    sources.sort_unstable();
    sources.dedup();
    sources.retain(|source| *source as usize != number);
    sources
}
