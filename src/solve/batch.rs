//! Jobs that run as one graph. A family starts and ends with few tiles that can run at once, so neighbours overlap.

use rayon::prelude::*;

use super::{Estimate, Request, candidates::Method, job::Job};
use crate::{
    error::Result,
    kernel::Tuning,
    store::Tables,
    sweep::{Course, Schedule, Sweep},
    table::{Table, VolumeDirectory},
};

/// Each holds up to 32 descriptors, and the usual limit is 1,024.
const MOST_VOLUMES: usize = 24;
/// The directories of all its volumes are on the heap at once. Larger volumes keep the threads busy by themselves.
const MOST_DISK_BYTES: f64 = 4e9;
/// A finer cut costs up to twice the work, so it is taken only if this one could not use this share of the threads.
const LEAST_BUSY_SHARE: f64 = 0.75;

/// One job, or those of consecutive families over the same lengths.
#[derive(Clone, Copy)]
pub struct Batch<'j> {
    pub jobs: &'j [Job],
    /// The threads that it is planned for.
    threads: usize,
}

impl<'j> Batch<'j> {
    pub fn of(job: &'j Job, request: &Request) -> Self {
        Batch { jobs: std::slice::from_ref(job), threads: request.threads }
    }

    /// The jobs in their order.
    pub fn all_of(mut jobs: &'j [Job], request: &Request) -> Vec<Batch<'j>> {
        let mut batches = Vec::new();
        while !jobs.is_empty() {
            let joining = (2..=jobs.len()).take_while(|&count| can_overlap(&jobs[..count], request)).count();
            let (batch, later) = jobs.split_at(1 + joining);
            batches.push(Batch { jobs: batch, threads: request.threads });
            jobs = later;
        }
        batches
    }

    /// Computes and seals its volumes.
    pub fn run(self, sweep: Sweep, tables: &Tables, directory: &VolumeDirectory, tuning: &Tuning) -> Result<()> {
        let first = &self.jobs[0];
        // A mapped file may refuse to move on Windows, and to go on NFS. So each arm drops the tables that it writes.
        if sweep.team.size() == 1 || first.method != Method::Tiles {
            return sweep.team.lead(|| {
                let solved = self.write_alone(sweep, tables, directory, tuning);
                solved.and(directory.finish_sealing())
            });
        }
        let (narrower, mut own) = sweep.team.agree(first.sources(tables))?;
        let schedule = Schedule::new(first.kernel(&narrower, first.width, tuning));
        sweep.by_layers(&schedule, &mut own, directory, &first.volume())?;
        drop(own);
        sweep.team.agree(Ok(()))?;
        sweep.team.lead(|| {
            directory.clear_exchange();
            directory.finish_sealing()
        })
    }

    fn write_alone(self, sweep: Sweep, tables: &Tables, directory: &VolumeDirectory, tuning: &Tuning) -> Result<()> {
        let (mut families, _) = self.jobs[0].sources(tables)?;
        let own: Vec<Table> = self.jobs.iter().map(|job| job.own_table(tables)).collect::<Result<_>>()?;
        families.extend(&own);
        let names: Vec<_> = self.jobs.iter().map(Job::volume).collect();
        sweep.to_disk(&self.course(&families, tuning), &own, directory, &names)
    }

    /// Its tiles, in the coarsest cut that keeps the threads busy. `families` are the tables from one row on, or none
    /// if the tiles are not to be solved.
    pub fn course<'t>(self, families: &'t [&'t Table], tuning: &Tuning) -> Course<'t>
    where
        'j: 't,
    {
        let finest = self.jobs.iter().filter(|job| job.may_be_coarser).map(|job| job.width).max().unwrap_or(0);
        for width in Tuning::WIDTHS.into_iter().filter(|&width| width < finest) {
            let course = self.cut_for(width, families, tuning);
            if course.parallelism() >= LEAST_BUSY_SHARE * self.threads as f64 {
                return course;
            }
        }
        self.cut_for(finest, families, tuning)
    }

    fn cut_for<'t>(self, width: usize, families: &'t [&'t Table], tuning: &Tuning) -> Course<'t>
    where
        'j: 't,
    {
        let schedules = self.jobs.par_iter().map(|job| {
            let narrower = families.get(..job.key.narrower().count()).unwrap_or_default();
            let width = if job.may_be_coarser { width.min(job.width) } else { job.width };
            Schedule::new(job.kernel(narrower, width, tuning))
        });
        Course::new(schedules.collect(), tuning)
    }
}

/// Whether the last of these jobs may join the others.
fn can_overlap(jobs: &[Job], request: &Request) -> bool {
    let [.., before, last] = jobs else { return false };
    let is_next_family = last.key.narrower().last().as_ref() == Some(&before.key);
    let is_alike = (before.from, before.to, before.method) == (last.from, last.to, last.method);
    let mut together = jobs.iter().fold(Estimate::default(), |total, job| total.then(job.estimate));
    // A thread may hold the scratch memory of two volumes.
    together.memory_bytes *= 2.0;
    let is_small = jobs.len() <= MOST_VOLUMES && together.disk_bytes <= MOST_DISK_BYTES;
    let has_threads = request.threads > 1 && request.processes == 1;
    has_threads
        && is_next_family
        && is_alike
        && last.method == Method::Tiles
        && is_small
        && together.fits_in(request.memory)
}
