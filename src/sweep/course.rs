//! The tiles of volumes that are solved together, and the graph over all of them.

use std::ops::Range;

use super::{
    Schedule,
    graph::{Graph, Sources},
};
use crate::kernel::{Source, Tuning};

/// One volume, or those of consecutive families, the narrowest first. Tiles are numbered on from volume to volume, so
/// a family's first tiles fill the threads that the one before leaves idle.
pub struct Course<'k> {
    pub schedules: Vec<Schedule<'k>>,
    /// The number of each volume's first tile, and then the number of tiles.
    offsets: Vec<usize>,
    most_in_graph: usize,
}

impl<'k> Course<'k> {
    pub fn new(schedules: Vec<Schedule<'k>>, tuning: &Tuning) -> Self {
        let mut offsets = vec![0];
        for (volume, schedule) in schedules.iter().enumerate() {
            offsets.push(offsets[volume] + schedule.tiles.len());
        }
        Course { schedules, offsets, most_in_graph: tuning.graph_tiles }
    }

    pub fn tile_count(&self) -> usize {
        self.offsets[self.schedules.len()]
    }

    /// The volume, and the number that the tile has there.
    pub(super) fn locate(&self, number: usize) -> (usize, usize) {
        let volume = self.offsets.partition_point(|&first| first <= number) - 1;
        (volume, number - self.offsets[volume])
    }

    /// The runs of tiles that have a graph each, so that its memory is bounded. One ends before the next begins.
    pub fn stretches(&self) -> impl Iterator<Item = Range<usize>> {
        let count = self.tile_count();
        (0..count).step_by(self.most_in_graph).map(move |first| first..count.min(first + self.most_in_graph))
    }

    /// Its tiles are numbered from the stretch's first.
    pub fn graph(&self, stretch: &Range<usize>) -> Graph {
        Graph::new(stretch.len(), |place| self.sources_of(stretch.start + place, stretch.start))
    }

    /// Those from tile `first` on, counted from there. One in a volume that is sealed needs no waiting for.
    fn sources_of(&self, number: usize, first: usize) -> Sources {
        let (volume, own_number) = self.locate(number);
        let schedule = &self.schedules[volume];
        let mut sources = Sources::new();
        schedule.kernel.sources(&schedule.tiles[own_number], volume, &mut |source| {
            let (volume, tile) = match source {
                Source::Rank { fewer_rows, rank } => {
                    (volume - fewer_rows, self.schedules[volume - fewer_rows].holders.of(rank))
                }
                Source::Tile(number) => (volume, Some(number as u32)),
            };
            let source = tile.map(|tile| self.offsets[volume] + tile as usize);
            let awaited = source.filter(|&source| source >= first && source != number);
            sources.extend(awaited.map(|source| (source - first) as u32));
        });
        sources.sort_unstable();
        sources.dedup();
        sources
    }

    /// The positions that each tile has to work through.
    pub fn costs(&self, stretch: &Range<usize>) -> Vec<f64> {
        let mut costs = Vec::new();
        for (volume, number) in stretch.clone().map(|number| self.locate(number)) {
            let Schedule { kernel, tiles, .. } = &self.schedules[volume];
            costs.push(kernel.cost(&tiles[number]) as f64);
        }
        costs
    }

    /// The most that any number of threads could gain on the first stretch, which as a rule is the whole.
    pub fn parallelism(&self) -> f64 {
        let Some(stretch) = self.stretches().next() else { return 0.0 };
        let costs = self.costs(&stretch);
        costs.iter().sum::<f64>() / self.graph(&stretch).critical_path(&costs).max(1.0)
    }
}
