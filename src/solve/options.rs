//! What a solve is asked to do.

use crate::{
    answer::Detail,
    error::Result,
    kernel::Tuning,
    platform,
    platform::Memory,
    position::{Board, Position},
    ranking::RankingLimits,
    store::Scope,
};

const MAX_THREADS: usize = 4096;

/// How to solve. The default stores win/loss for every position, on all cores.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct SolveOptions {
    pub(crate) detail: Detail,
    pub(crate) threads: usize,
    openings_only: bool,
    shape: bool,
    pub(crate) repair: bool,
}

impl SolveOptions {
    /// What to store for each position.
    pub fn detail(self, detail: Detail) -> Self {
        SolveOptions { detail, ..self }
    }

    /// The number of threads; 0 means one for each core.
    pub fn threads(self, threads: usize) -> Self {
        SolveOptions { threads, ..self }
    }

    /// Keeps only what [`crate::Database::openings`] and [`crate::Database::stats`] need.
    pub fn openings_only(self, openings_only: bool) -> Self {
        SolveOptions { openings_only, ..self }
    }

    /// Solves only the positions inside the one that is given, and not its whole board.
    pub fn shape(self, shape: bool) -> Self {
        SolveOptions { shape, ..self }
    }

    /// First checks everything that is stored, and recomputes what is damaged.
    pub fn repair(self, repair: bool) -> Self {
        SolveOptions { repair, ..self }
    }

    /// What is solved when this position is given.
    pub(crate) fn board(&self, position: &Position) -> Result<Board> {
        if self.shape { Board::inside(position) } else { Board::around(position) }
    }

    pub(crate) fn request<'a>(&self, tuning: &'a Tuning) -> Request<'a> {
        let scope = if self.openings_only { Scope::Openings } else { Scope::EveryPosition };
        Request {
            detail: self.detail,
            scope,
            threads: thread_count(self.threads),
            processes: 1,
            memory: Memory::available(),
            tuning,
            limits: RankingLimits::FULL,
        }
    }
}

/// What to solve, and with what.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub detail: Detail,
    pub scope: Scope,
    pub threads: usize,
    /// MPI processes that share the work.
    pub processes: usize,
    pub memory: Memory,
    pub tuning: &'a Tuning,
    pub limits: RankingLimits<'a>,
}

impl<'a> Request<'a> {
    /// For one thread that solves in memory.
    pub fn in_memory(detail: Detail, limits: RankingLimits<'a>, tuning: &'a Tuning) -> Self {
        Request {
            detail,
            scope: Scope::EveryPosition,
            threads: 1,
            processes: 1,
            memory: Memory::UNLIMITED,
            tuning,
            limits,
        }
    }
}

/// The threads to start when this many are asked for; 0 means one for each core.
pub fn thread_count(asked: usize) -> usize {
    if asked == 0 { platform::cores() } else { asked.min(MAX_THREADS) }
}
