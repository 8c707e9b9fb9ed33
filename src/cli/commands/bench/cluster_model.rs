//! What the tile plan of a board allows a cluster to do. It is a model: planning and tiles take the time that they take
//! here, and communication and files cost nothing.

use std::time::Instant;

use crate::{
    answer::Detail,
    bits::Portable,
    error::{Result, refuse},
    kernel::{KernelKind, Output, Tile, Tuning, grid::Family, poset::PosetLosses},
    position::Board,
    ranking::{Numbering, RankingLimits},
    solve::{Plan, Request, job::Job},
    store::{Domain, Tables},
    sweep::{Control, Schedule, Sweep, share_out},
};

/// Volumes are solved, and their tiles timed, until the forecasts add up to this.
const MOST_TIMED_SECONDS: f64 = 15.0;

#[derive(Debug, Default)]
pub struct ClusterModel {
    pub tiles: usize,
    pub layers: usize,
    pub positions: f64,
    /// Positions in the largest tile of each layer, summed.
    pub critical_path: f64,
    pub bytes_written: f64,
    /// Bytes of finished tiles that are decoded, with no caching between tiles.
    pub bytes_read: f64,
    /// Ranking and planning, which every process does on one thread.
    pub serial_seconds: f64,
    pub tile_seconds: f64,
    /// The part of those that was measured. The rest is forecast.
    pub timed_seconds: f64,
    /// For each number of cores asked about, the seconds on the busiest core of each layer, summed.
    makespans: Vec<f64>,
}

impl ClusterModel {
    pub fn of(board: &Board, cores: &[usize], tuning: &Tuning) -> Result<ClusterModel> {
        // Only the tile kernels share their work among machines.
        let tuning = &Tuning { forced: Some(KernelKind::Tiles), ..*tuning };
        let request = Request::in_memory(Detail::Outcome, RankingLimits::FULL, tuning);
        let began = Instant::now();
        let Ok(mut plan) = Plan::new(std::slice::from_ref(board), &request, &Tables::default(), &[]) else {
            refuse!("{board} is too large to plan; choose a smaller board")
        };
        let serial_seconds = began.elapsed().as_secs_f64();
        let mut model = ClusterModel { serial_seconds, makespans: vec![0.0; cores.len()], ..ClusterModel::default() };
        let mut tables = Tables::default();
        let mut forecast = 0.0;
        for job in &mut plan.jobs {
            job.width = Tuning::width_for(cores.iter().copied().max().unwrap_or(1));
            forecast += job.estimate.seconds;
            let tiles = model.plan_tiles(job, tuning);
            let seconds = if forecast <= MOST_TIMED_SECONDS {
                let seconds = time_tiles(job, &tiles, &mut tables, tuning)?;
                model.timed_seconds += seconds.iter().sum::<f64>();
                seconds
            } else {
                forecast_tiles(job, &tiles)
            };
            model.deal_out(&tiles, &seconds, cores);
        }
        Ok(model)
    }

    /// For each number of cores asked about.
    pub fn speed_ups(&self) -> impl Iterator<Item = f64> {
        self.makespans
            .iter()
            .map(|makespan| (self.serial_seconds + self.tile_seconds) / (self.serial_seconds + makespan))
    }

    /// The job's tiles in their order, without the one that a rule settles.
    fn plan_tiles(&mut self, job: &Job, tuning: &Tuning) -> Vec<Tile> {
        let began = Instant::now();
        let mut tiles = Schedule::new(job.kernel(&[], tuning).tiles()).tiles().to_vec();
        self.serial_seconds += began.elapsed().as_secs_f64();
        let read = positions_read(job, &mut tiles, tuning);
        let positions = positions_in(&tiles);
        self.positions += positions;
        self.tiles += tiles.len();
        self.bytes_written += job.estimate.disk_bytes;
        self.bytes_read += job.estimate.disk_bytes * read / positions.max(1.0);
        tiles
    }

    /// Shares out each layer by positions, as a team does, and charges each core the time of its tiles.
    fn deal_out(&mut self, tiles: &[Tile], mut seconds: &[f64], cores: &[usize]) {
        self.tile_seconds += seconds.iter().sum::<f64>();
        for layer in tiles.chunk_by(|a, b| a.layer == b.layer) {
            self.layers += 1;
            self.critical_path += layer[0].len as f64;
            for (makespan, &cores) in self.makespans.iter_mut().zip(cores) {
                let mut loads = vec![0.0; cores];
                for (core, seconds) in share_out(layer.iter().map(|tile| tile.len), cores).into_iter().zip(seconds) {
                    loads[core] += seconds;
                }
                *makespan += loads.into_iter().fold(0.0, f64::max);
            }
            seconds = &seconds[layer.len()..];
        }
    }
}

fn positions_in(tiles: &[Tile]) -> f64 {
    tiles.iter().map(|tile| tile.len as f64).sum()
}

/// Adds the job's volume to the tables, and then solves each tile again by the clock.
fn time_tiles(job: &Job, tiles: &[Tile], tables: &mut Tables, tuning: &Tuning) -> Result<Vec<f64>> {
    job.run_in_memory(Sweep::alone(&Control::unlimited()), tables, tuning)?;
    let (narrower, _) = job.sources(tables)?;
    let table = &tables.get(&job.key).expect("the job has added it").table;
    let kernel = job.kernel(&narrower, tuning);
    let mut worker = kernel.worker();
    let mut seconds = Vec::new();
    for tile in tiles {
        let began = Instant::now();
        worker.solve(tile, table, &mut Output::default(), &|| Ok(()))?;
        seconds.push(began.elapsed().as_secs_f64());
    }
    Ok(seconds)
}

fn forecast_tiles(job: &Job, tiles: &[Tile]) -> Vec<f64> {
    let seconds_for_each = job.estimate.seconds / positions_in(tiles);
    tiles.iter().map(|tile| tile.len as f64 * seconds_for_each).collect()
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
