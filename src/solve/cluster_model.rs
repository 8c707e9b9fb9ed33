//! What the tile plan of a board allows a cluster to do. It is a model: a tile costs its positions, and nothing else
//! costs anything.

use super::{Request, job::Job, plan::Plan};
use crate::{
    answer::Detail,
    bits::Portable,
    error::{Result, refuse},
    kernel::{KernelKind, Tile, Tuning, grid::Family, poset::PosetLosses},
    position::Board,
    ranking::{Numbering, RankingLimits},
    store::{Domain, Tables},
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

impl ClusterModel {
    pub fn of(board: &Board, cores: &[usize], tuning: &Tuning) -> Result<ClusterModel> {
        // Only the tile kernels share their work among machines.
        let tuning = &Tuning { forced: Some(KernelKind::Tiles), ..*tuning };
        let request = Request::in_memory(Detail::Outcome, RankingLimits::FULL, tuning);
        let Ok(plan) = Plan::new(std::slice::from_ref(board), &request, &Tables::default(), &[]) else {
            refuse!("{board} is too large to plan; choose a smaller board")
        };
        let mut model = ClusterModel { makespans: vec![0.0; cores.len()], ..ClusterModel::default() };
        for job in &plan.jobs {
            let mut tiles = job.kernel(&[], tuning).tiles();
            let read = positions_read(job, &mut tiles, tuning);
            let positions: f64 = tiles.iter().map(|tile| tile.len as f64).sum();
            model.positions += positions;
            model.tiles += tiles.len();
            model.bytes_written += job.estimate.disk_bytes;
            model.bytes_read += job.estimate.disk_bytes * read / positions.max(1.0);
            tiles.sort_unstable_by_key(|tile| (tile.layer, std::cmp::Reverse(tile.len)));
            for layer in tiles.chunk_by(|a, b| a.layer == b.layer) {
                model.layers += 1;
                model.critical_path += layer[0].len as f64;
                for (makespan, &cores) in model.makespans.iter_mut().zip(cores) {
                    let mut loads = vec![0; cores];
                    let shares = share_out(layer.iter().map(|tile| tile.len), cores);
                    for (tile, core) in layer.iter().zip(shares) {
                        loads[core] += tile.len;
                    }
                    *makespan += loads.into_iter().max().unwrap_or(0) as f64;
                }
            }
        }
        Ok(model)
    }
}

/// The positions in all the source ranges of the tiles. Drops the tile that a rule settles without work.
fn positions_read(job: &Job, tiles: &mut Vec<Tile>, tuning: &Tuning) -> f64 {
    match (&job.numbering, &job.key.domain) {
        (Numbering::Space(space), domain) => PosetLosses::new(Portable, space, domain.sides(), tuning).positions_read(),
        (Numbering::Families, &Domain::Family(row_count)) => {
            let family = Family::new(row_count as usize, job.from as usize..job.to as usize, &[]);
            tiles.retain(|tile| !family.is_square(&family.slabs(tile)));
            tiles.iter().map(|tile| family.positions_read(tile) as f64).sum()
        }
        _ => 0.0,
    }
}
