//! What the tile plan of a board allows a cluster to do. It is a model: a tile costs its positions, and nothing else
//! costs anything.

use super::{
    Database, SolveOptions,
    key::Shape,
    plan::Plan,
    stage::{Method, Stage},
    tables::Tables,
};
use crate::{
    error::{Result, refuse},
    kernel::{Tile, grid::Family, poset::Tiling},
    position::Board,
    sweep::share_out,
};

#[derive(Debug, Default)]
pub struct ClusterModel {
    pub tiles: usize,
    pub layers: usize,
    pub positions: f64,
    /// Positions in the largest tile of each layer, summed: the time with unlimited cores.
    pub critical_path: f64,
    pub bytes_written: f64,
    /// Bytes of finished tiles that are decoded, with no caching between tiles.
    pub bytes_read: f64,
    /// For each number of cores asked about, the positions on the busiest core of each layer, summed.
    pub makespans: Vec<f64>,
}

impl Database {
    pub(crate) fn cluster_model(&self, board: &Board, cores: &[usize]) -> Result<ClusterModel> {
        let request = SolveOptions::default().request(&self.tuning);
        let Ok(plan) = Plan::new(std::slice::from_ref(board), &request, &Tables::default(), &[]) else {
            refuse!("{board} is too large to plan; choose a smaller board")
        };
        let mut model = ClusterModel { makespans: vec![0.0; cores.len()], ..ClusterModel::default() };
        for stage in &plan.stages {
            let mut tiles = stage.kernel(&[], &self.tuning).tiles();
            let read = positions_read(stage, &mut tiles);
            let positions: f64 = tiles.iter().map(|tile| tile.len as f64).sum();
            model.positions += positions;
            model.tiles += tiles.len();
            model.bytes_written += stage.estimate.disk_bytes;
            model.bytes_read += stage.estimate.disk_bytes * read / positions.max(1.0);
            tiles.sort_unstable_by_key(|tile| (tile.layer, std::cmp::Reverse(tile.len)));
            for layer in tiles.chunk_by(|a, b| a.layer == b.layer) {
                model.layers += 1;
                model.critical_path += layer[0].len as f64;
                for (makespan, &cores) in model.makespans.iter_mut().zip(cores) {
                    let mut loads = vec![0; cores];
                    let shares = share_out(layer.iter().map(|tile| tile.len), cores);
                    layer.iter().zip(shares).for_each(|(tile, core)| loads[core] += tile.len);
                    *makespan += loads.into_iter().max().unwrap_or(0) as f64;
                }
            }
        }
        Ok(model)
    }
}

/// The positions in all the source ranges of the tiles. Drops the tile that a rule settles without work.
fn positions_read(stage: &Stage, tiles: &mut Vec<Tile>) -> f64 {
    match (&stage.method, &stage.key.shape) {
        (Method::Poset(space), _) => {
            let tiling = Tiling { space, sides: &[], most: 0 };
            let sources = tiles.iter().flat_map(|tile| tiling.head(tile).sources);
            sources.map(|source| space.ideals.count(source.node) as f64).sum()
        }
        (Method::Grid, &Shape::Family(width)) => {
            let family = Family::new(width as usize, stage.from as usize..stage.to as usize, &[]);
            tiles.retain(|tile| tile.shape > 0 || family.slabs(tile).first + 1 != family.width);
            tiles.iter().map(|tile| family.positions_read(tile) as f64).sum()
        }
        _ => 0.0,
    }
}
