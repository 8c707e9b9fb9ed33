//! Answers many positions on every core, and prints them in their order.

use std::{
    collections::VecDeque,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::cells::Written;
use crate::{
    Database, Result,
    cli::{
        answers::print_answer,
        failure::{Done, Failure, Failures},
        output::Output,
        row::RowLayout,
    },
    platform::Memory,
    position::Syntax,
    solve::thread_count,
    sources::Effort,
    sweep::thread_pool,
};

/// The positions that are in hand at once, and those that one thread takes in a row.
pub const CHUNK: usize = 8192;
const GROUP: usize = 64;
/// Threads stop working ahead once this much of their output waits to be printed.
const MOST_WAITING_BYTES: usize = 4 << 20;
/// A thread's stack and buffers, rounded up.
const MEMORY_PER_THREAD: f64 = 8e6;

/// A line's number and what it holds.
pub type Numbered = (u64, Result<Written>);

pub struct Answering<'a> {
    database: &'a Database,
    layout: &'a RowLayout,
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
    pub fn new(database: &'a Database, layout: &'a RowLayout, syntax: Syntax, threads: usize) -> Result<Self> {
        let affordable = (Memory::available().heap / MEMORY_PER_THREAD) as usize;
        let pool = thread_pool(thread_count(threads).min(affordable.max(1)))?;
        Ok(Answering { database, layout, syntax, pool, failures: Failures::default() })
    }

    /// Returns whether the line has got its row.
    fn answer(
        &self,
        (line, written): &Numbered,
        effort: Effort,
        out: &mut Output,
        failures: &mut Failures,
    ) -> Result<bool, Failure> {
        let position = match written {
            Ok(written) => written.parse(self.syntax),
            Err(error) => Err(error.clone()),
        };
        let answered = match position {
            Ok(position) => print_answer(self.database, &position, self.layout, effort, out),
            Err(error) => Err(error.into()),
        };
        let Err(failure) = answered else { return answered };
        self.layout.print_failure(*line, &failures.note(failure)?, out)?;
        Ok(true)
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
                for line in left {
                    self.answer(line, Effort::Search, out, &mut failures)?;
                }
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
