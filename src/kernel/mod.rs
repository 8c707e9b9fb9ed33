//! Kernels solve one tile from finished ones. They do no I/O and start no threads.

pub mod cost;
pub mod fibre;
pub mod fitted;
pub mod grid;
mod outline_summary;
pub mod poset;
mod shape_summary;
mod value_sets;

pub use crate::summary::KernelKind;
use crate::{
    bits::Backend,
    error::{Result, refuse},
    summary::Summary,
    table::{Blocks, Table},
};

/// A piece of work that depends only on tiles of earlier layers.
#[derive(Clone, Copy, Debug)]
pub struct Tile {
    pub layer: u32,
    /// How many positions it settles.
    pub len: u64,
    /// With `shape`, says which tile this is; a tile that is one range of ranks has its first.
    pub start: u64,
    pub shape: u32,
}

/// A tile that another one waits for.
#[derive(Clone, Copy)]
pub enum Source {
    /// The one that holds this rank, in the same table or in that of a narrower family.
    Rank { fewer_rows: usize, rank: u64 },
    /// One of a stateful kernel's own, by its layer. Such a kernel has one tile in each.
    Tile(usize),
}

/// What solving a tile yields.
#[derive(Default)]
pub struct Output {
    pub blocks: Blocks,
    pub summary: Summary,
}

/// Fails once the work should stop. A kernel asks within any tile that may take long.
pub type GoOn<'a> = &'a dyn Fn() -> Result<()>;

/// The rules for computing one volume of one table.
pub trait Kernel: Send + Sync {
    /// The same list on every machine and thread count.
    fn tiles(&self) -> Vec<Tile>;

    /// The rows that it solves inside, where the tiles alone could be those of the mirror image.
    fn row_bounds(&self) -> &[usize] {
        &[]
    }

    /// One past the volume's last rank.
    fn rank_end(&self) -> u64;

    /// The scratch memory of one thread.
    fn worker(&self) -> Box<dyn Worker + '_>;

    /// Names what must be finished before `tile`. A source's own sources go without saying. Of the narrower families,
    /// only the `overlapping` nearest ones can be unfinished.
    fn sources(&self, tile: &Tile, overlapping: usize, name: &mut dyn FnMut(Source));

    /// Where each range that `tile` fills begins, unless the kernel is stateful.
    fn first_ranks(&self, tile: &Tile) -> Vec<u64> {
        vec![tile.start]
    }

    /// The positions that solving `tile` has to work through.
    fn cost(&self, tile: &Tile) -> u64 {
        tile.len
    }

    /// The finished tables that it reads besides its own.
    fn other_tables(&self) -> &[&Table] {
        &[]
    }

    /// Whether tiles pass state to later ones in memory, so that one process must solve them all.
    fn is_stateful(&self) -> bool {
        false
    }

    /// Of the tiles that an earlier run has recorded, leaves those that [`Kernel::replay`] can stand in for.
    fn keep_replayable(&self, _recorded: &mut [bool]) {}

    /// Passes on the state that solving `tile` would, from its blocks in `table`.
    fn replay(&self, _tile: &Tile, _table: &Table) -> Result<()> {
        Ok(())
    }

    /// Adds what is known only once every tile is in `table`.
    fn describe(&self, table: &Table, summary: &mut Summary) -> Result<()>;
}

pub trait Worker: Send {
    /// `table` holds every tile that this one needs.
    fn solve(&mut self, tile: &Tile, table: &Table, output: &mut Output, go_on: GoOn) -> Result<()>;
}

/// Sizes that trade cache against overhead. No answer depends on them.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub backend: Backend,
    /// The threads that the tiles are cut for: one of [`Tuning::WIDTHS`].
    pub width: usize,
    /// Most positions in a tile, and in a leaf, of each kernel.
    pub grid_tile: u64,
    pub grid_leaf: u64,
    pub grid_value_tile: u64,
    pub poset_tile: u64,
    pub poset_value_tile: u64,
    pub poset_leaf: u64,
    /// Most steps that are spent on tracing the sources of a poset's pieces beforehand.
    pub poset_tracing: u64,
    /// The fibres in a tile of the fibre kernel, for each top length of the shape.
    pub fibre_tile: u64,
    /// The fibres in a tile of the fibre kernel for values.
    pub fibre_value_tile: u64,
    /// The top lengths in a band: at most 64.
    pub fibre_band: usize,
    /// Sections are cut by their third lengths if the largest then has this many fibres.
    pub fibre_section: u64,
    /// Most tiles in one graph. Each takes about 100 bytes.
    pub graph_tiles: usize,
    /// Overrides the choice by cost, where a kernel of that kind can do the job.
    pub forced: Option<KernelKind>,
    /// Overrides the choice of the cut.
    pub forced_width: Option<usize>,
}

/// What a win/loss kernel that keeps its own state does with the losses that it finds.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum LossOutput {
    Stored,
    /// It yields a summary and no blocks.
    OnlyCounted,
}

impl Tuning {
    /// Finer tiles keep more threads busy, but cost more work in all. There are few cuts, so that any run can find the
    /// one that another has begun.
    pub const WIDTHS: [usize; 3] = [4, 16, 64];

    pub fn width_for(threads: usize) -> usize {
        let [.., widest] = Tuning::WIDTHS;
        Tuning::WIDTHS.into_iter().find(|&width| threads <= width).unwrap_or(widest)
    }

    /// How many times finer than the coarsest this cut is.
    pub fn fineness(&self) -> u64 {
        (self.width / Tuning::WIDTHS[0]) as u64
    }

    /// Each size is a power of two, chosen by timing the jobs of `chomp bench`. A leaf's tables and a tile's marks then fit the
    /// first and the last level of the cache.
    pub fn standard(backend: Backend) -> Tuning {
        Tuning {
            backend,
            width: Tuning::WIDTHS[0],
            grid_tile: 1 << 24,
            grid_leaf: 2048,
            grid_value_tile: 1 << 15,
            poset_tile: poset::USUAL_TILE,
            poset_value_tile: 1 << 16,
            poset_leaf: 256,
            poset_tracing: 1 << 30,
            fibre_tile: 1 << 12,
            fibre_value_tile: 1 << 15,
            fibre_band: 64,
            fibre_section: 1 << 12,
            graph_tiles: 1 << 19,
            forced: None,
            forced_width: None,
        }
    }

    /// The standard one, on the back end that `CHOMP_SIMD` names and with the kind of kernel that `CHOMP_KERNEL` does.
    pub fn chosen() -> Result<Tuning> {
        let forced = match std::env::var("CHOMP_KERNEL").unwrap_or_default().as_str() {
            "" => None,
            "tiles" => Some(KernelKind::Tiles),
            "fibres" => Some(KernelKind::Fibres),
            "posets" => Some(KernelKind::Posets),
            other => refuse!("CHOMP_KERNEL is {other:?}; set it to tiles, fibres or posets, or unset it"),
        };
        Ok(Tuning { forced, ..Tuning::standard(Backend::chosen()?) })
    }

    /// Tiles so small that small boards cross every boundary.
    pub fn tiny(backend: Backend) -> Tuning {
        Tuning {
            backend,
            width: Tuning::WIDTHS[0],
            grid_tile: 480,
            grid_leaf: 20,
            grid_value_tile: 300,
            poset_tile: 400,
            poset_value_tile: 200,
            poset_leaf: 12,
            poset_tracing: 1 << 20,
            fibre_tile: 4,
            fibre_value_tile: 64,
            fibre_band: 5,
            fibre_section: 12,
            graph_tiles: 300,
            forced: None,
            forced_width: None,
        }
    }
}
