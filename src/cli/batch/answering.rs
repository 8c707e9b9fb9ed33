//! Answers many positions on every core, and prints them in their order.

use std::{
    collections::VecDeque,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::Written;
use crate::{
    Error, ErrorKind, Result,
    cli::{Done, Failure, answers::Question, exit_status, output::Output},
    database::Effort,
    machine::Memory,
    position::Syntax,
    solve::thread_count,
    sweep::thread_pool,
};

/// The positions that are in hand at once, and those that one thread takes in a row.
pub const CHUNK: usize = 8192;
const GROUP: usize = 64;
/// Threads stop working ahead once this much of their output waits to be printed.
const MOST_WAITING_BYTES: usize = 4 << 20;
const MEMORY_PER_THREAD: f64 = 8e6;

/// A line's number and what it holds.
pub type Numbered = (u64, Result<Written>);

/// The positions that could not be answered.
#[derive(Clone, Copy, Default)]
pub struct Failures {
    pub count: u64,
    /// Bad input outranks a position that is not in the tables.
    pub status: Option<u8>,
}

impl Failures {
    /// Counts an error about one position, which leaves the others worth answering, and passes on any other.
    pub fn note(&mut self, failure: Failure) -> Result<Error, Failure> {
        match failure {
            Failure::Error(error) if matches!(error.kind(), ErrorKind::BadInput | ErrorKind::NotInTables) => {
                self.add(Failures { count: 1, status: Some(exit_status(&error)) });
                Ok(error)
            }
            other => Err(other),
        }
    }

    fn add(&mut self, other: Failures) {
        *self = Failures { count: self.count + other.count, status: self.status.into_iter().chain(other.status).min() };
    }

    pub fn finish(self) -> Done {
        self.status.map_or(Ok(()), |status| Err(Failure::Reported(status)))
    }
}

pub struct Answering<'a> {
    question: &'a Question<'a>,
    syntax: Syntax,
    pool: rayon::ThreadPool,
    pub failures: Failures,
}

struct Group<'a> {
    left: &'a [Numbered],
    rows: Output,
    failures: Failures,
}

impl<'a> Answering<'a> {
    pub fn new(question: &'a Question<'a>, syntax: Syntax, threads: usize) -> Result<Self> {
        let affordable = (Memory::available().heap / MEMORY_PER_THREAD) as usize;
        let pool = thread_pool(thread_count(threads).min(affordable.max(1)))?;
        Ok(Answering { question, syntax, pool, failures: Failures::default() })
    }

    /// Returns whether the line has got its row.
    fn answer(
        &self,
        (line, written): &Numbered,
        effort: Effort,
        out: &mut Output,
        failures: &mut Failures,
    ) -> Result<bool, Failure> {
        let position = written.as_ref().map_err(Clone::clone).and_then(|written| written.parse(self.syntax));
        let answered =
            position.map_err(Failure::from).and_then(|position| self.question.answer(&position, effort, out));
        answered.or_else(|failure| self.question.print_failure(*line, &failures.note(failure)?, out).map(|()| true))
    }

    /// Searches need much memory and serve later lines, so they are left to this thread, as are errors that end the run.
    pub fn print(&mut self, lines: &[Numbered], out: &mut Output) -> Done {
        let mut groups: VecDeque<Group> = lines
            .chunks(GROUP)
            .map(|left| Group { left, rows: out.detached(), failures: Failures::default() })
            .collect();
        while !groups.is_empty() {
            let waiting = AtomicUsize::new(groups.iter().map(|group| group.rows.collected_bytes()).sum());
            self.pool.install(|| groups.par_iter_mut().for_each(|group| self.work_ahead(group, &waiting)));
            while let Some(Group { left, mut rows, mut failures }) = groups.pop_front() {
                out.append(&mut rows)?;
                left.iter().try_for_each(|line| self.answer(line, Effort::Solve, out, &mut failures).map(drop))?;
                self.failures.add(failures);
                if !left.is_empty() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn work_ahead(&self, group: &mut Group, waiting: &AtomicUsize) {
        let mut reported = group.rows.collected_bytes();
        while let Some((line, later)) = group.left.split_first()
            && waiting.load(Relaxed) < MOST_WAITING_BYTES
            && matches!(self.answer(line, Effort::Recall, &mut group.rows, &mut group.failures), Ok(true))
        {
            group.left = later;
            // Telling the other threads after every row would slow them all.
            let unreported = group.rows.collected_bytes() - reported;
            if later.is_empty() || unreported > MOST_WAITING_BYTES / 64 {
                waiting.fetch_add(unreported, Relaxed);
                reported += unreported;
            }
        }
    }
}
