//! One volume to compute, and the kernel that computes it.

use std::ops::Range;

use super::{
    Estimate, Request,
    candidates::{Method, candidates},
};
use crate::{
    bits::{Simd, with_simd},
    error::{Error, Result},
    kernel::{
        Kernel, KernelKind, Tuning,
        cost::Span,
        fibre::{self, Destination, FibreValues},
        grid::{Family, GridLosses, GridValues},
        poset::{PosetLosses, PosetValues},
    },
    ranking::Numbering,
    store::{Stored, TableKey, Tables},
    summary::Summary,
    sweep::Schedule,
    table::{Checkpoint, Content, Table, VolumeName},
};

#[derive(Clone)]
pub struct Job {
    pub key: TableKey,
    pub from: u32,
    pub to: u32,
    pub numbering: Numbering,
    pub method: Method,
    /// The threads that its tiles are cut for.
    pub width: usize,
    /// Whether a cut for fewer may be taken, if its graph keeps them all busy.
    pub may_be_coarser: bool,
    /// Whether an earlier run has left a part of it.
    pub is_begun: bool,
    pub estimate: Estimate,
}

impl Job {
    /// Picks the kernel and the cut that the checkpoint belongs to, or else the fastest that fits in memory.
    pub fn new(
        key: TableKey,
        lengths: Range<u32>,
        numbering: &Numbering,
        checkpoint: Option<&Checkpoint>,
        request: &Request,
    ) -> Job {
        let span = Span { rows: key.domain.rows(), from: lengths.start, to: lengths.end };
        let forced_width = request.tuning.forced_width;
        let widest_of_use = forced_width.unwrap_or(Tuning::width_for(request.threads * request.processes));
        // Of two cuts that are expected to take equally long, the finer is the safer on many threads.
        let finest_first =
            Tuning::WIDTHS.into_iter().rev().filter(|&width| forced_width.is_none_or(|forced| forced == width));
        let mut jobs = Job::fastest_first(
            &key,
            span,
            numbering,
            finest_first.clone().filter(|&width| width <= widest_of_use),
            request,
        );
        let Some(checkpoint) = checkpoint else { return jobs.swap_remove(0) };
        jobs.extend(Job::fastest_first(
            &key,
            span,
            numbering,
            finest_first.filter(|&width| width > widest_of_use),
            request,
        ));
        let Some(begun) = jobs.iter().position(|job| job.can_resume(checkpoint, request)) else {
            return Job { is_begun: true, ..jobs.swap_remove(0) };
        };
        let mut job = Job { is_begun: true, may_be_coarser: false, ..jobs.swap_remove(begun) };
        // An estimate can be low, so some work is always taken to be left.
        let share_left = (1.0 - checkpoint.bytes as f64 / job.estimate.disk_bytes).max(0.01);
        job.estimate.disk_bytes *= share_left;
        job.estimate.seconds *= share_left;
        job
    }

    /// One for each kernel and each of these cuts. Those that do not fit in memory come last.
    fn fastest_first(
        key: &TableKey,
        span: Span,
        numbering: &Numbering,
        widths: impl Iterator<Item = usize>,
        request: &Request,
    ) -> Vec<Job> {
        let Span { from, to, .. } = span;
        let mut jobs = Vec::new();
        for width in widths {
            for candidate in candidates(key, span, numbering, &Tuning { width, ..*request.tuning }) {
                let estimate = candidate.estimate(request);
                let method = candidate.method;
                // A poset takes too long to cut twice, and processes that meet after each layer need the finest cut.
                let has_cuts = method == Method::Tiles && !matches!(numbering, Numbering::Space(_));
                let may_be_coarser = has_cuts && request.processes == 1 && request.tuning.forced_width.is_none();
                let numbering = numbering.clone();
                jobs.push(Job {
                    key: key.clone(),
                    from,
                    to,
                    numbering,
                    method,
                    width,
                    may_be_coarser,
                    is_begun: false,
                    estimate,
                });
            }
        }
        jobs.sort_by(|a, b| a.estimate.compare(&b.estimate, request.memory));
        jobs
    }

    fn can_resume(&self, checkpoint: &Checkpoint, request: &Request) -> bool {
        // Listing the tiles of a hopeless job would itself take too long.
        const MOST_SECONDS: f64 = 3e6;
        if !self.estimate.fits_in(request.memory) || self.estimate.seconds >= MOST_SECONDS {
            return false;
        }
        let schedule = Schedule::new(self.kernel(&[], self.width, request.tuning));
        checkpoint.plan == Some(schedule.fingerprint())
    }

    /// Whether it adds the same lengths to the family of one more row.
    pub fn is_next_family_after(&self, other: &Job) -> bool {
        self.key.narrower().last().as_ref() == Some(&other.key) && (self.from, self.to) == (other.from, other.to)
    }

    pub fn kind(&self) -> KernelKind {
        match (&self.numbering, self.method) {
            (Numbering::Space(_), _) => KernelKind::Posets,
            (_, Method::Tiles) => KernelKind::Tiles,
            (_, Method::Fibres(_)) => KernelKind::Fibres,
        }
    }

    /// About what is left on disk if only its summary is kept.
    pub fn summary_bytes(&self) -> f64 {
        const FOR_FILES: f64 = 300.0;
        const FOR_EACH_LENGTH: f64 = 30.0;
        /// Each cell is the far corner of a board that lies inside, and so has a record.
        const FOR_EACH_CELL: f64 = 12.0;
        FOR_FILES
            + match &self.numbering {
                Numbering::Families => FOR_EACH_LENGTH * f64::from(self.to),
                Numbering::Outline(outline) => FOR_EACH_CELL * outline.bounds().iter().sum::<usize>() as f64,
                Numbering::Space(space) => FOR_EACH_CELL * space.poset.len() as f64,
            }
    }

    pub fn volume(&self) -> VolumeName {
        self.key.volume(self.from, self.to)
    }

    pub fn kernel<'a>(&'a self, narrower: &'a [&'a Table], width: usize, tuning: &Tuning) -> Box<dyn Kernel + 'a> {
        let tuning = &Tuning { width, ..*tuning };
        with_simd!(tuning.backend, |simd| self.kernel_on(simd, narrower, tuning))
    }

    fn kernel_on<'a, S: Simd>(&'a self, simd: S, narrower: &'a [&'a Table], tuning: &Tuning) -> Box<dyn Kernel + 'a> {
        let domain = &self.key.domain;
        match &self.numbering {
            Numbering::Space(space) => match self.key.content {
                Content::Losses => Box::new(PosetLosses::new(simd, space, domain.sides(), tuning)),
                Content::Values => Box::new(PosetValues::new(simd, space, domain.sides(), tuning)),
            },
            Numbering::Outline(outline) => match self.method {
                Method::Fibres(output) => {
                    fibre::losses_kernel(simd, Destination::shape(outline.clone()), output, tuning)
                }
                Method::Tiles => Box::new(GridLosses::new(simd, Family::inside(outline), tuning)),
            },
            Numbering::Families => {
                let rows = domain.rows() as usize;
                let added = self.from as usize..self.to as usize;
                let family = || Family::new(rows, added.clone(), narrower);
                match (self.method, self.key.content) {
                    (Method::Fibres(output), Content::Losses) => {
                        fibre::losses_kernel(simd, Destination::family(rows, added, narrower), output, tuning)
                    }
                    (Method::Fibres(_), Content::Values) => Box::new(FibreValues::new(simd, family(), tuning)),
                    (Method::Tiles, Content::Losses) => Box::new(GridLosses::new(simd, family(), tuning)),
                    (Method::Tiles, Content::Values) => Box::new(GridValues::new(simd, family(), tuning)),
                }
            }
        }
    }

    /// The finished tables that the job reads besides its own.
    pub fn narrower_tables<'t>(&self, tables: &'t Tables) -> Result<Vec<&'t Table>> {
        self.key.narrower().map(|key| table_reaching(self.to, &key, tables)).collect()
    }

    /// Up to where the job starts.
    pub fn own_table(&self, tables: &Tables) -> Result<Table> {
        match self.from {
            0 => Ok(Table::new(self.key.content, Vec::new())),
            from => Ok(table_reaching(from, &self.key, tables)?.up_to(from)),
        }
    }

    /// Puts a volume that was solved in memory among the tables.
    pub fn add_to(&self, tables: &mut Tables, table: Table, added: Summary) -> Result<()> {
        let mut summary = match tables.get(&self.key) {
            Some(stored) => stored.summary()?.clone(),
            None => Summary::default(),
        };
        summary.absorb(added);
        tables.insert(Stored::in_memory(self.key.clone(), table, self.to, summary, self.numbering.clone()).into());
        Ok(())
    }
}

fn table_reaching<'t>(length: u32, key: &TableKey, tables: &'t Tables) -> Result<&'t Table> {
    match tables.get(key) {
        Some(stored) if stored.length >= length => Ok(&stored.table),
        _ => Err(Error::damaged(key.to_string().as_ref(), "it has gone missing during the run")),
    }
}
