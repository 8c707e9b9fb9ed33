//! One volume to compute, and the kernel that computes it.

use std::{ops::Range, sync::Arc};

use super::{Estimate, Request};
use crate::{
    bits::with_simd,
    error::{Error, Result},
    kernel::{
        Kernel, Tuning,
        cost::{Cost, Span},
        grid,
        grid::{Family, GridLosses, GridValues},
        poset::{Extent, PosetLosses, PosetValues},
        strip,
    },
    ranking::Space,
    store::{Shape, Stored, TableKey, Tables},
    sweep::{Schedule, Sweep},
    table::{Checkpoint, Content, Table, VolumeDirectory, VolumeName},
};

#[derive(Clone)]
pub enum Method {
    Grid,
    /// Without `keep_losses` a win/loss job yields a summary and no blocks.
    Strip {
        keep_losses: bool,
    },
    Poset(Arc<Space>),
}

#[derive(Clone)]
pub struct Job {
    pub key: TableKey,
    pub from: u32,
    pub to: u32,
    pub method: Method,
    pub estimate: Estimate,
}

pub fn poset_kernel<'a>(space: &'a Space, sides: &'a [u32], content: Content, tuning: &Tuning) -> Box<dyn Kernel + 'a> {
    with_simd!(tuning.backend, |simd| match content {
        Content::Losses => Box::new(PosetLosses::new(simd, space, sides, tuning)),
        Content::Values => Box::new(PosetValues::new(simd, space, sides, tuning)),
    })
}

/// Each kernel that can do the job, with its cost and the bytes of tables that it maps.
fn candidates(key: &TableKey, span: Span, space: Option<Arc<Space>>, tuning: &Tuning) -> Vec<(Method, Cost, f64)> {
    if let Some(space) = space {
        let cost = Extent::of(&space, key.shape.sides()).cost(key.content);
        return vec![(Method::Poset(space), cost, cost.disk_bytes)];
    }
    let grid_cost = |span| match key.content {
        Content::Losses => grid::cost_of_losses(span, tuning),
        Content::Values => grid::cost_of_values(span, tuning),
    };
    let strip_cost = match key.content {
        Content::Losses => strip::cost_of_losses(span),
        Content::Values => strip::cost_of_values(span, tuning),
    };
    let stored: f64 = (1..=span.rows).map(|rows| grid_cost(Span { rows, from: 0, ..span }).disk_bytes).sum();
    let grid = (Method::Grid, grid_cost(span), stored);
    // A strip kernel reads tables only to continue them.
    let strip =
        strip_cost.map(|cost| (Method::Strip { keep_losses: true }, cost, if span.from == 0 { 0.0 } else { stored }));
    match (strip, tuning.use_strip) {
        (Some(strip), None) => vec![grid, strip],
        (Some(strip), Some(true)) => vec![strip],
        _ => vec![grid],
    }
}

impl Job {
    /// Picks the kernel that the checkpoint belongs to, or else the fastest, among those that fit in memory.
    pub fn new(
        key: TableKey,
        lengths: Range<u32>,
        space: Option<Arc<Space>>,
        checkpoint: Option<&Checkpoint>,
        request: &Request,
    ) -> Job {
        let span = Span { rows: key.shape.rows(), from: lengths.start, to: lengths.end };
        let job = |(method, cost, mapped_bytes): (Method, Cost, f64)| {
            let mut estimate = Estimate { mapped_bytes, ..Estimate::of(cost, request.threads, request.tuning.backend) };
            if !matches!(method, Method::Strip { .. }) {
                estimate.seconds /= request.processes as f64;
            }
            Job { key: key.clone(), from: span.from, to: span.to, method, estimate }
        };
        let mut jobs: Vec<Job> = candidates(&key, span, space, request.tuning).into_iter().map(job).collect();
        let order = |job: &Job| match job.estimate.fits_in(request.memory) {
            true => (false, job.estimate.seconds),
            false => (true, job.estimate.memory_bytes + job.estimate.mapped_bytes),
        };
        jobs.sort_by(|a, b| order(a).partial_cmp(&order(b)).unwrap_or(std::cmp::Ordering::Equal));
        let is_begun = |job: &Job| checkpoint.is_some_and(|checkpoint| job.can_resume(checkpoint, request));
        let Some((begun, checkpoint)) = jobs.iter().position(is_begun).zip(checkpoint) else {
            return jobs.swap_remove(0);
        };
        let mut job = jobs.swap_remove(begun);
        // An estimate can be low, so some work is always taken to be left.
        let share_left = (1.0 - checkpoint.bytes as f64 / job.estimate.disk_bytes).max(0.01);
        job.estimate.disk_bytes *= share_left;
        job.estimate.seconds *= share_left;
        job
    }

    fn can_resume(&self, checkpoint: &Checkpoint, request: &Request) -> bool {
        // Listing the tiles of a hopeless job would itself take too long.
        const MOST_SECONDS: f64 = 3e6;
        let fingerprint = || Schedule::new(self.kernel(&[], request.tuning).tiles()).fingerprint();
        self.estimate.fits_in(request.memory)
            && self.estimate.seconds < MOST_SECONDS
            && checkpoint.plan == Some(fingerprint())
    }

    pub fn volume(&self) -> VolumeName {
        self.key.volume(self.from, self.to)
    }

    pub fn kernel<'a>(&'a self, narrower: &'a [&'a Table], tuning: &Tuning) -> Box<dyn Kernel + 'a> {
        let row_count = self.key.shape.rows() as usize;
        let sides = self.key.shape.sides();
        let family = || Family::new(row_count, self.from as usize..self.to as usize, narrower);
        with_simd!(tuning.backend, |simd| match (&self.method, self.key.content) {
            (Method::Poset(space), content) => poset_kernel(space, sides, content, tuning),
            (&Method::Strip { keep_losses }, Content::Losses) =>
                strip::losses_kernel(simd, family(), keep_losses, tuning),
            (Method::Strip { .. }, Content::Values) => Box::new(strip::StripValues::new(simd, family(), tuning)),
            (Method::Grid, Content::Losses) => Box::new(GridLosses::new(simd, family(), tuning)),
            (Method::Grid, Content::Values) => Box::new(GridValues::new(simd, family(), tuning)),
        })
    }

    /// The finished tables that the job reads: the narrower families, and its own table up to where it starts.
    pub fn sources<'t>(&self, tables: &'t Tables) -> Result<(Vec<&'t Table>, Table)> {
        let reaching = |key: TableKey, length| {
            let vanished = || Error::damaged(key.to_string().as_ref(), "it has gone missing during the run");
            tables.get(&key).filter(|stored| stored.length >= length).map(|stored| &stored.table).ok_or_else(vanished)
        };
        let narrower = (1..self.key.shape.rows())
            .map(|row_count| reaching(self.key.with_shape(Shape::Family(row_count)), self.to));
        let own = match self.from {
            0 => Table::new(self.key.content, Vec::new()),
            from => reaching(self.key.clone(), from)?.up_to(from),
        };
        Ok((narrower.collect::<Result<_>>()?, own))
    }

    pub fn run_on_disk(&self, sweep: Sweep, tables: &Tables, volumes: &VolumeDirectory, tuning: &Tuning) -> Result<()> {
        let (narrower, own) = sweep.team.agree(self.sources(tables))?;
        sweep.to_disk(&*self.kernel(&narrower, tuning), own, volumes, &self.volume())
    }

    pub fn run_in_memory(&self, sweep: Sweep, tables: &mut Tables, tuning: &Tuning) -> Result<()> {
        let (narrower, mut table) = self.sources(tables)?;
        let added = sweep.in_memory(&*self.kernel(&narrower, tuning), &mut table)?;
        let mut summary =
            tables.get(&self.key).map(|stored| stored.summary().cloned()).transpose()?.unwrap_or_default();
        summary.absorb(added);
        let space = if let Method::Poset(space) = &self.method { Some(space.clone()) } else { None };
        tables.insert(Stored::in_memory(self.key.clone(), table, self.to, summary, space));
        Ok(())
    }
}
