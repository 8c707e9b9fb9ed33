//! One volume to compute, and the kernel that computes it.

use std::sync::Arc;

use super::{Estimate, Request, estimate};
use crate::{
    bits::with_simd,
    error::{Error, Result},
    kernel::{
        Kernel, Tuning,
        grid::{Family, GridLosses, GridValues},
        poset::{PosetLosses, PosetValues},
        strip,
    },
    ranking::Space,
    store::{Shape, Stored, TableKey, Tables},
    sweep::Sweep,
    table::{Content, Table, VolumeDirectory, VolumeName},
};

#[derive(Clone)]
pub enum Method {
    Grid,
    /// Without `keep_losses` the job yields a summary and no blocks.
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

impl Job {
    /// Picks the fastest kernel that fits in memory.
    pub fn new(key: TableKey, from: u32, to: u32, space: Option<Arc<Space>>, request: &Request) -> Job {
        let (method, estimate) = match (space, &key.shape) {
            (Some(space), shape) => {
                (Method::Poset(space.clone()), estimate::of_space(&space, shape.sides(), key.content))
            }
            (None, shape) => {
                let row_count = shape.rows();
                let grid = estimate::of_grid(row_count, from, to, key.content);
                let applies = key.content == Content::Losses && strip::ROW_COUNTS.contains(&(row_count as usize));
                let strip = applies.then(|| estimate::of_strip(row_count, from, to)).flatten();
                // The choice must not depend on the machine, or a run could not resume on another.
                let is_better =
                    |strip: &Estimate| strip.seconds < grid.seconds && (strip.memory_bytes < 16e9 || row_count < 5);
                match strip.filter(|strip| request.tuning.use_strip.unwrap_or_else(|| is_better(strip))) {
                    Some(strip) => (Method::Strip { keep_losses: true }, strip),
                    None => (Method::Grid, grid),
                }
            }
        };
        let threads = match method {
            Method::Strip { .. } => request.threads.min(strip::WORDS_IN_FLIGHT),
            Method::Grid if key.content == Content::Values && estimate::is_chain_of_values(key.shape.rows(), to) => 1,
            _ => request.threads,
        };
        Job { key, from, to, method, estimate: estimate.on(threads, request.tuning.backend) }
    }

    pub fn volume(&self) -> VolumeName {
        self.key.volume(self.from, self.to)
    }

    pub fn kernel<'a>(&'a self, narrower: &'a [&'a Table], tuning: &Tuning) -> Box<dyn Kernel + 'a> {
        let (row_count, sides) = (self.key.shape.rows() as usize, self.key.shape.sides());
        let family = || Family::new(row_count, self.from as usize..self.to as usize, narrower);
        with_simd!(tuning.backend, |simd| match (&self.method, self.key.content) {
            (Method::Poset(space), content) => poset_kernel(space, sides, content, tuning),
            (&Method::Strip { keep_losses }, _) => strip::kernel(simd, family(), keep_losses, tuning),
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
