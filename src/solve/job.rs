//! One volume to compute, and the kernel that computes it.

use std::{ops::Range, sync::Arc};

use super::{Estimate, Request};
use crate::{
    bits::with_simd,
    error::{Error, Result},
    kernel::{
        Kernel, KernelKind, LossOutput, Tuning,
        cost::{Cost, Span},
        grid,
        grid::{Family, GridLosses, GridValues},
        poset::{Extent, PosetLosses, PosetValues},
        strip,
    },
    ranking::Space,
    store::{Stored, TableKey, Tables},
    sweep::{Schedule, Sweep},
    table::{Checkpoint, Content, Summary, Table, VolumeDirectory, VolumeName},
};

#[derive(Clone)]
pub enum Method {
    Grid,
    Strip(LossOutput),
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

/// A kernel that can do a job.
struct Candidate {
    method: Method,
    cost: Cost,
    /// Of the tables that it reads.
    mapped_bytes: f64,
}

fn candidates(key: &TableKey, span: Span, space: Option<Arc<Space>>, tuning: &Tuning) -> Vec<Candidate> {
    if let Some(space) = space {
        let cost = Extent::of(&space, key.domain.sides()).cost(key.content);
        return vec![Candidate { method: Method::Poset(space), cost, mapped_bytes: cost.disk_bytes }];
    }
    let families = (1..=span.rows).map(|rows| Span { rows, from: 0, ..span });
    let mapped_bytes = families.map(|family| grid_cost(family, key.content, tuning).disk_bytes).sum();
    let grid = Candidate { method: Method::Grid, cost: grid_cost(span, key.content, tuning), mapped_bytes };
    let strip_cost = match key.content {
        Content::Losses => strip::cost_of_losses(span),
        Content::Values => strip::cost_of_values(span, tuning),
    };
    let Some(cost) = strip_cost else { return vec![grid] };
    // A strip kernel reads tables only to continue them.
    let mapped_bytes = if span.from == 0 { 0.0 } else { mapped_bytes };
    let strip = Candidate { method: Method::Strip(LossOutput::Stored), cost, mapped_bytes };
    match tuning.forced {
        None => vec![grid, strip],
        Some(KernelKind::Fibres) => vec![strip],
        Some(KernelKind::Tiles) => vec![grid],
    }
}

fn grid_cost(span: Span, content: Content, tuning: &Tuning) -> Cost {
    match content {
        Content::Losses => grid::cost_of_losses(span, tuning),
        Content::Values => grid::cost_of_values(span, tuning),
    }
}

impl Candidate {
    fn estimate(&self, request: &Request) -> Estimate {
        let mut estimate = Estimate::of(self.cost, request.threads, request.tuning.backend);
        estimate.mapped_bytes = self.mapped_bytes;
        if self.method.loss_output().is_none() {
            estimate.seconds /= request.processes as f64;
        }
        estimate
    }
}

impl Method {
    /// `None` for a kernel that reads its own table, and so must store it. Only those share their work among processes.
    pub fn loss_output(&self) -> Option<LossOutput> {
        match self {
            Method::Strip(output) => Some(*output),
            Method::Grid | Method::Poset(_) => None,
        }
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
        let span = Span { rows: key.domain.rows(), from: lengths.start, to: lengths.end };
        let mut jobs = Vec::new();
        for candidate in candidates(&key, span, space, request.tuning) {
            let estimate = candidate.estimate(request);
            jobs.push(Job { key: key.clone(), from: span.from, to: span.to, method: candidate.method, estimate });
        }
        jobs.sort_by(|a, b| a.estimate.compare(&b.estimate, request.memory));
        let Some(checkpoint) = checkpoint else { return jobs.swap_remove(0) };
        let Some(begun) = jobs.iter().position(|job| job.can_resume(checkpoint, request)) else {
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
        if !self.estimate.fits_in(request.memory) || self.estimate.seconds >= MOST_SECONDS {
            return false;
        }
        let schedule = Schedule::new(self.kernel(&[], request.tuning).tiles());
        checkpoint.plan == Some(schedule.fingerprint())
    }

    pub fn volume(&self) -> VolumeName {
        self.key.volume(self.from, self.to)
    }

    pub fn kernel<'a>(&'a self, narrower: &'a [&'a Table], tuning: &Tuning) -> Box<dyn Kernel + 'a> {
        let content = self.key.content;
        if let Method::Poset(space) = &self.method {
            return poset_kernel(space, self.key.domain.sides(), content, tuning);
        }
        let family = Family::new(self.key.domain.rows() as usize, self.from as usize..self.to as usize, narrower);
        with_simd!(tuning.backend, |simd| match (self.method.loss_output(), content) {
            (Some(output), Content::Losses) => strip::losses_kernel(simd, family, output, tuning),
            (Some(_), Content::Values) => Box::new(strip::StripValues::new(simd, family, tuning)),
            (None, Content::Losses) => Box::new(GridLosses::new(simd, family, tuning)),
            (None, Content::Values) => Box::new(GridValues::new(simd, family, tuning)),
        })
    }

    /// The finished tables that the job reads: the narrower families, and its own table up to where it starts.
    pub fn sources<'t>(&self, tables: &'t Tables) -> Result<(Vec<&'t Table>, Table)> {
        let mut narrower = Vec::new();
        for key in self.key.narrower() {
            narrower.push(table_reaching(self.to, &key, tables)?);
        }
        let own = match self.from {
            0 => Table::new(self.key.content, Vec::new()),
            from => table_reaching(from, &self.key, tables)?.up_to(from),
        };
        Ok((narrower, own))
    }

    pub fn run_on_disk(&self, sweep: Sweep, tables: &Tables, volumes: &VolumeDirectory, tuning: &Tuning) -> Result<()> {
        let (narrower, own) = sweep.team.agree(self.sources(tables))?;
        sweep.to_disk(&*self.kernel(&narrower, tuning), own, volumes, &self.volume())
    }

    pub fn run_in_memory(&self, sweep: Sweep, tables: &mut Tables, tuning: &Tuning) -> Result<()> {
        let (narrower, mut table) = self.sources(tables)?;
        let added = sweep.in_memory(&*self.kernel(&narrower, tuning), &mut table)?;
        let mut summary = match tables.get(&self.key) {
            Some(stored) => stored.summary()?.clone(),
            None => Summary::default(),
        };
        summary.absorb(added);
        let space = if let Method::Poset(space) = &self.method { Some(space.clone()) } else { None };
        tables.insert(Stored::in_memory(self.key.clone(), table, self.to, summary, space));
        Ok(())
    }
}

fn table_reaching<'t>(length: u32, key: &TableKey, tables: &'t Tables) -> Result<&'t Table> {
    match tables.get(key) {
        Some(stored) if stored.length >= length => Ok(&stored.table),
        _ => Err(Error::damaged(key.to_string().as_ref(), "it has gone missing during the run")),
    }
}
