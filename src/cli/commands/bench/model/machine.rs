//! A model of one solve on a machine with some number of cores: the real tiles timed, the real graph replayed, and all
//! else counted as serial.

use std::{
    collections::{HashMap, hash_map::Entry},
    ops::Range,
    time::Instant,
};

use super::{reads::bytes_read, replay::replay, timing::Timing};
use crate::{
    cli::signals,
    error::{Error, Result, refuse},
    position::Board,
    solve::{Batch, Plan, Request},
    store::Tables,
    sweep::{Course, Schedule},
};

/// Timings by the fingerprints of their volumes, since machines of different sizes may take the same cut.
pub type Timings = HashMap<Vec<u64>, Timing>;

#[derive(Default)]
pub struct Machine {
    pub tiles: usize,
    pub layers: usize,
    pub positions: f64,
    pub critical_path_positions: f64,
    pub bytes_written: f64,
    pub bytes_read: f64,
    pub serial_seconds: f64,
    pub tile_seconds: f64,
    /// The part of those that was measured.
    pub timed_seconds: f64,
    timed_positions: f64,
    pub critical_path_seconds: f64,
    replayed_seconds: f64,
}

impl Machine {
    /// It has a core for each of the request's threads. Planning is timed, so the current pool must have one thread.
    pub fn solving(board: &Board, request: &Request, timings: &mut Timings) -> Result<Machine> {
        let began = Instant::now();
        let plan = plan(board, request)?;
        let mut machine = Machine { serial_seconds: began.elapsed().as_secs_f64(), ..Machine::default() };
        let batches = Batch::all_of(&plan.jobs, request);
        let mut fingerprints = Vec::new();
        for batch in &batches {
            fingerprints.extend(batch.course(&[], request.tuning).schedules.iter().map(Schedule::fingerprint));
        }
        let timing = match timings.entry(fingerprints) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(Timing::of(&batches, request.tuning)?),
        };
        machine.serial_seconds += timing.other_seconds;
        for batch in batches {
            if signals::is_stopping() {
                return Err(Error::interrupted());
            }
            machine.add_batch(batch, request, timing);
        }
        Ok(machine)
    }

    fn add_batch(&mut self, batch: Batch, request: &Request, timing: &Timing) {
        let began = Instant::now();
        let course = batch.course(&[], request.tuning);
        // The timed solve has counted this for the batches that it began.
        if timing.tile_seconds.len() <= self.tiles {
            self.serial_seconds += began.elapsed().as_secs_f64();
        }
        for stretch in course.stretches() {
            self.add_stretch(&course, &stretch, request.threads, timing);
        }
        self.count_layers_and_bytes(batch, &course, request);
    }

    fn add_stretch(&mut self, course: &Course, stretch: &Range<usize>, cores: usize, timing: &Timing) {
        let began = Instant::now();
        let graph = course.graph(stretch);
        // One thread needs no graph.
        if cores > 1 {
            self.serial_seconds += began.elapsed().as_secs_f64();
        }
        let costs = course.costs(stretch);
        let seconds = self.seconds_of(&costs, timing.tile_seconds.get(self.tiles..).unwrap_or_default());
        self.tiles += costs.len();
        self.positions += costs.iter().sum::<f64>();
        self.tile_seconds += seconds.iter().sum::<f64>();
        self.critical_path_positions += graph.critical_path(&costs);
        self.critical_path_seconds += graph.critical_path(&seconds);
        self.replayed_seconds += replay(&graph, &seconds, cores);
    }

    /// Tiles past the `timed` ones take the average time for each of their positions.
    fn seconds_of(&mut self, costs: &[f64], timed: &[f64]) -> Vec<f64> {
        let (timed_costs, other_costs) = costs.split_at(timed.len().min(costs.len()));
        let mut seconds = timed[..timed_costs.len()].to_vec();
        self.timed_seconds += seconds.iter().sum::<f64>();
        self.timed_positions += timed_costs.iter().sum::<f64>();
        let seconds_for_each = self.timed_seconds / self.timed_positions.max(1.0);
        seconds.extend(other_costs.iter().map(|cost| cost * seconds_for_each));
        seconds
    }

    fn count_layers_and_bytes(&mut self, batch: Batch, course: &Course, request: &Request) {
        for (job, schedule) in batch.jobs.iter().zip(&course.schedules) {
            self.layers += schedule.layers().count();
            self.bytes_written += job.estimate.disk_bytes;
            self.bytes_read += bytes_read(job, schedule, request.tuning);
        }
    }

    pub fn seconds(&self) -> f64 {
        self.serial_seconds + self.replayed_seconds
    }

    /// The time that the same tiles take on one thread.
    pub fn work_seconds(&self) -> f64 {
        self.serial_seconds + self.tile_seconds
    }
}

pub fn plan(board: &Board, request: &Request) -> Result<Plan> {
    match Plan::new(std::slice::from_ref(board), request, &Tables::default(), &[]) {
        Ok(plan) => Ok(plan),
        Err(hopeless) => refuse!("{board} cannot be modelled: {}; choose a smaller board", hopeless.reason()),
    }
}
