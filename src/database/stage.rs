//! One volume to compute, and the kernel that computes it.

use std::sync::Arc;

use super::{
    Estimate,
    key::{Shape, TableKey},
    stored::Stored,
    tables::Tables,
};
use crate::{
    bits::with_simd,
    error::{Error, Result},
    kernel::{
        Kernel, Tuning,
        grid::{Family, GridLosses, GridValues},
        poset::{PosetLosses, PosetValues},
        strip,
    },
    position::Space,
    sweep::Sweep,
    table::{Content, Shelf, Table, VolumeName},
};

#[derive(Clone)]
pub enum Method {
    Grid,
    /// Without `keep_losses` the stage yields a summary and no blocks.
    Strip {
        keep_losses: bool,
    },
    Poset(Arc<Space>),
}

#[derive(Clone)]
pub struct Stage {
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

impl Stage {
    pub fn volume(&self) -> VolumeName {
        self.key.volume(self.from, self.to)
    }

    pub fn kernel<'a>(&'a self, narrower: &'a [&'a Table], tuning: &Tuning) -> Box<dyn Kernel + 'a> {
        let (width, sides) = (self.key.shape.width() as usize, self.key.shape.sides());
        let family = || Family::new(width, self.from as usize..self.to as usize, narrower);
        with_simd!(tuning.backend, |simd| match (&self.method, self.key.content) {
            (Method::Poset(space), content) => poset_kernel(space, sides, content, tuning),
            (&Method::Strip { keep_losses }, _) => strip::kernel(simd, family(), keep_losses, tuning),
            (Method::Grid, Content::Losses) => Box::new(GridLosses::new(simd, family(), tuning)),
            (Method::Grid, Content::Values) => Box::new(GridValues::new(simd, family(), tuning)),
        })
    }

    /// The finished tables that the stage reads: the narrower families, and its own table up to where it starts.
    pub fn sources<'t>(&self, tables: &'t Tables) -> Result<(Vec<&'t Table>, Table)> {
        let reaching = |key: TableKey, height| {
            let vanished = || Error::damaged(key.to_string().as_ref(), "it has gone missing during the run");
            tables.get(&key).filter(|stored| stored.height >= height).map(|stored| &stored.table).ok_or_else(vanished)
        };
        let narrower =
            (1..self.key.shape.width()).map(|width| reaching(self.key.with_shape(Shape::Family(width)), self.to));
        let own = match self.from {
            0 => Table::new(self.key.content, Vec::new()),
            from => reaching(self.key.clone(), from)?.up_to(from),
        };
        Ok((narrower.collect::<Result<_>>()?, own))
    }

    pub fn run_on_disk(&self, sweep: Sweep, tables: &Tables, shelf: &Shelf, tuning: &Tuning) -> Result<()> {
        let (narrower, own) = sweep.team.agree(self.sources(tables))?;
        sweep.to_disk(&*self.kernel(&narrower, tuning), own, shelf, &self.volume())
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
