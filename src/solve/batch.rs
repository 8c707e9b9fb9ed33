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
    pub fn of(job: &'j Job, threads: usize) -> Self {
        Batch { jobs: std::slice::from_ref(job), threads }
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
        let narrower = sweep.team.agree(first.narrower_tables(tables))?;
        let mut own = sweep.team.agree(first.own_table(tables))?;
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
        let names: Vec<_> = self.jobs.iter().map(Job::volume).collect();
        self.with_course(tables, tuning, |course, own| sweep.to_disk(course, own, directory, &names))
    }

    /// Adds its volumes to `tables`, on the heap.
    pub fn run_in_memory(self, sweep: Sweep, tables: &mut Tables, tuning: &Tuning) -> Result<()> {
        let solved = self.with_course(tables, tuning, |course, own| sweep.in_memory(course, own))?;
        for (job, (table, added)) in self.jobs.iter().zip(solved) {
            job.add_to(tables, table, added)?;
        }
        Ok(())
    }

    /// Lends `solve` the tiles, and the tables that they continue.
    fn with_course<T>(
        self,
        tables: &Tables,
        tuning: &Tuning,
        solve: impl FnOnce(&Course, &[Table]) -> Result<T>,
    ) -> Result<T> {
        let own: Vec<Table> = self.jobs.iter().map(|job| job.own_table(tables)).collect::<Result<_>>()?;
        let mut families = self.jobs[0].narrower_tables(tables)?;
        families.extend(&own);
        solve(&self.course(&families, tuning), &own)
    }

    pub fn estimate(self) -> Estimate {
        self.jobs.iter().map(|job| job.estimate).reduce(Estimate::beside).unwrap_or_default()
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
        let schedule = |job: &'j Job| {
            let narrower = families.get(..job.key.narrower().count()).unwrap_or_default();
            let width = if job.may_be_coarser { width.min(job.width) } else { job.width };
            Schedule::new(job.kernel(narrower, width, tuning))
        };
        // A search in memory runs outside any pool, and must not start one.
        let schedules = match self.jobs {
            [only] => vec![schedule(only)],
            jobs => jobs.par_iter().map(schedule).collect(),
        };
        Course::new(schedules, tuning)
    }
}

/// Whether the last of these jobs may join the others.
fn can_overlap(jobs: &[Job], request: &Request) -> bool {
    let [.., before, last] = jobs else { return false };
    let together = Batch { jobs, threads: request.threads }.estimate();
    let is_small = jobs.len() <= MOST_VOLUMES && together.disk_bytes <= MOST_DISK_BYTES;
    let has_threads = request.threads > 1 && request.processes == 1;
    // A fibre kernel resumes from the finished tables of the narrower families.
    let must_wait = last.method != Method::Tiles && last.is_begun;
    let is_alike = last.is_next_family_after(before) && last.method == before.method;
    has_threads && is_alike && !must_wait && is_small && together.fits_in(request.memory)
}
