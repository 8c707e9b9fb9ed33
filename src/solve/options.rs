//! What a solve is asked to do.

use crate::{answer::Detail, kernel::Tuning, ranking::RankingLimits, store::Scope};

const MAX_THREADS: usize = 4096;

/// How to solve. The default stores win/loss for every position, on all cores.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct SolveOptions {
    pub(crate) detail: Detail,
    threads: usize,
    openings_only: bool,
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

    /// Keeps only what [`Database::openings`] and [`Database::stats`] need.
    pub fn openings_only(self, openings_only: bool) -> Self {
        SolveOptions { openings_only, ..self }
    }

    /// First checks everything that is stored, and recomputes what is damaged.
    pub fn repair(self, repair: bool) -> Self {
        SolveOptions { repair, ..self }
    }

    pub(crate) fn thread_count(&self) -> usize {
        match self.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads.min(MAX_THREADS),
        }
    }

    pub(crate) fn request<'a>(&self, tuning: &'a Tuning) -> Request<'a> {
        let scope = if self.openings_only { Scope::Openings } else { Scope::EveryPosition };
        Request { detail: self.detail, scope, threads: self.thread_count(), tuning, limits: RankingLimits::FULL }
    }
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub detail: Detail,
    pub scope: Scope,
    pub threads: usize,
    pub tuning: &'a Tuning,
    pub limits: RankingLimits,
}
