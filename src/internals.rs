//! Handles on the interior for this crate's own tests, benchmarks and fuzz targets. Nothing here is API.

use std::io::Read;

use crate::{
    Database, Result,
    bits::{Backend, with_simd},
    kernel::{
        Kernel, KernelKind, Output, Tuning,
        grid::{Family, GridLosses},
    },
    position::NamedPoset,
    solve::vetted,
    sweep::{Control, Course, Schedule, Sweep},
    table::{Content, Table},
};
pub use crate::{
    position::FileKind,
    ranking::{Bitboard, Ranks},
    sources::Moves,
};

/// One way to run the kernels.
#[derive(Clone, Copy, Debug)]
pub struct Setup(Tuning);

impl Setup {
    /// Tiny tiles on every back end of this CPU, then the usual tiles.
    pub fn all() -> Result<Vec<Setup>> {
        let tiny = Backend::available().into_iter().map(Tuning::tiny);
        Ok(tiny.chain([Tuning::standard(Backend::chosen()?)]).map(Setup).collect())
    }

    /// Forces the choice between the fibre and the grid kernel.
    pub fn use_fibres(self, use_fibres: bool) -> Setup {
        let kind = if use_fibres { KernelKind::Fibres } else { KernelKind::Tiles };
        Setup(Tuning { forced: Some(kind), ..self.0 })
    }

    /// Forces the cut for this many threads.
    pub fn cut_for(self, threads: usize) -> Setup {
        Setup(Tuning { forced_width: Some(Tuning::width_for(threads)), ..self.0 })
    }

    pub fn back_end(self) -> &'static str {
        self.0.backend.name()
    }

    /// Whether the back end passes the self-test that comes before a first solve.
    pub fn passes_self_test(self) -> bool {
        vetted(&self.0).backend.name() == self.0.backend.name()
    }

    pub fn apply(self, database: &mut Database) {
        database.tuning = self.0;
    }
}

/// From now on only tables, theorems and bundled records answer about boards and posets.
pub fn forbid_searches(database: &mut Database) {
    database.search_seconds = 0.0;
}

/// Takes effect when the tables are next read anew.
pub fn limit_cache(database: &mut Database, bytes: usize) {
    database.tables.cache_bytes = Some(bytes);
}

/// Solves the families of a board in memory, and lends `measure` the number of positions in the last one's largest
/// tile, and a function that solves that tile again.
pub fn with_largest_tile(
    row_count: usize,
    length: usize,
    measure: impl FnOnce(u64, &mut dyn FnMut() -> Result<()>),
) -> Result<()> {
    fn kernel<'a>(narrower: &'a [&'a Table], length: usize, tuning: &Tuning) -> Box<dyn Kernel + 'a> {
        let family = Family::new(narrower.len() + 1, 0..length, narrower);
        with_simd!(tuning.backend, |simd| Box::new(GridLosses::new(simd, family, tuning)))
    }
    let tuning = Tuning::standard(Backend::chosen()?);
    let control = Control::unlimited();
    let mut tables = Vec::new();
    for _ in 0..row_count {
        let narrower = tables.iter().collect::<Vec<_>>();
        let course = Course::new(vec![Schedule::new(kernel(&narrower, length, &tuning))], &tuning);
        let solved = Sweep::alone(&control).in_memory(&course, &[Table::new(Content::Losses, Vec::new())])?;
        drop(course);
        tables.extend(solved.into_iter().map(|(table, _)| table));
    }
    let narrower: Vec<&Table> = tables[..row_count - 1].iter().collect();
    let kernel = kernel(&narrower, length, &tuning);
    if let Some(tile) = kernel.tiles().into_iter().filter(|tile| tile.shape > 0).max_by_key(|tile| tile.len) {
        let mut worker = kernel.worker();
        measure(tile.len, &mut || worker.solve(&tile, &tables[row_count - 1], &mut Output::default(), &|| Ok(())));
    }
    Ok(())
}

/// The number of elements in a poset or graph file.
pub fn read_poset(input: impl Read, kind: FileKind) -> Result<usize> {
    NamedPoset::read(kind, "input", input).map(|poset| poset.names().len())
}

/// The bytes of blocks that the database's cache holds.
pub fn cached_bytes(database: &Database) -> Result<usize> {
    Ok(database.tables.current()?.cached_bytes())
}
