//! Runs kernels' tiles, each after its sources, on threads and across machines, and keeps the results.

mod control;
mod course;
mod graph;
mod journal;
mod layers;
mod schedule;
mod seats;
mod team;
#[cfg(test)]
mod tests;
mod work;

use std::time::{Duration, Instant};

use rayon::prelude::*;

pub use self::{
    control::{Control, Progress, Report, thread_pool},
    course::Course,
    graph::Graph,
    schedule::Schedule,
    team::{Solo, Team},
};
use self::{journal::Journal, seats::Seats, work::Work};
use crate::{
    error::Result,
    summary::Summary,
    table::{Table, VolumeDirectory, VolumeName},
};

/// Who does the work. With more than one thread, or on disk, it must be called inside a rayon pool of that size.
#[derive(Clone, Copy)]
pub struct Sweep<'a> {
    pub team: &'a dyn Team,
    pub control: &'a Control,
    pub threads: usize,
    /// Hears how long each tile of this process took.
    pub stopwatch: &'a (dyn Fn(Duration) + Sync),
}

impl<'a> Sweep<'a> {
    pub fn new(team: &'a dyn Team, control: &'a Control, threads: usize) -> Self {
        Sweep { team, control, threads, stopwatch: &drop }
    }

    /// On this thread.
    pub fn alone(control: &'a Control) -> Self {
        Sweep::new(&Solo, control, 1)
    }

    /// Each of `tables` with the blocks of its volume added on the heap, and their summary.
    pub fn in_memory(self, course: &Course, tables: &[Table]) -> Result<Vec<(Table, Summary)>> {
        let begin = |(schedule, table)| Work::begin(schedule, table, None, Vec::new(), self.control);
        let works: Vec<Work> = course.schedules.iter().zip(tables).map(begin).collect::<Result<_>>()?;
        self.solve(course, &works, tables)?;
        works.iter().zip(tables).map(|(work, table)| Ok((table.settled(), work.describe(table)?))).collect()
    }

    /// Computes, in this process alone, the volumes that continue `tables`, or what an interrupted run has left of
    /// them. Each that is complete gets its index, even if a later one fails.
    pub fn to_disk(
        self,
        course: &Course,
        tables: &[Table],
        directory: &VolumeDirectory,
        names: &[VolumeName],
    ) -> Result<()> {
        let sweep = Sweep { team: &Solo, ..self };
        let begun = (&course.schedules, tables, names).into_par_iter().map(|(schedule, table, name)| {
            let (journal, earlier) = Journal::open(sweep, schedule, directory, name)?;
            Work::begin(schedule, table, Some(journal), earlier, self.control)
        });
        let mut works = begun.collect::<Result<Vec<Work>>>()?;
        let solved = self.solve(course, &works, tables);
        // Whatever happened, the finished tiles are worth syncing.
        let closed: Vec<Result<_>> = works.par_iter_mut().map(Work::close).collect();
        let is_whole = |(work, closed): &(&Work, &Result<_>)| work.is_complete() && closed.is_ok();
        let whole = works.iter().zip(&closed).take_while(is_whole).count();
        let volumes = (&works[..whole], tables, &closed).into_par_iter();
        let indexed = volumes.try_for_each(|(work, table, part_sizes)| work.write_index(table, part_sizes.clone()?));
        let failure_to_close = closed.into_iter().find_map(Result::err);
        solved.and(failure_to_close.map_or(indexed, Err))
    }

    fn solve(self, course: &Course, works: &[Work], tables: &[Table]) -> Result<()> {
        let seats = Seats::new(self.threads);
        // A skipped tile stays in the graph, since its readers wait for its sources through it.
        let solve_tile = |number: usize| {
            let (volume, number) = course.locate(number);
            let work = &works[volume];
            if work.skipped[number] {
                return work.pass_over(number);
            }
            let began = Instant::now();
            work.solve_and_keep(number, &tables[volume], &seats, volume)?;
            (self.stopwatch)(began.elapsed());
            Ok(())
        };
        let mut solved = match self.threads {
            1 => (0..course.tile_count()).try_for_each(solve_tile),
            _ => course
                .stretches()
                .try_for_each(|stretch| course.graph(&stretch).run(&|place| solve_tile(stretch.start + place))),
        };
        for (work, table) in works.iter().zip(tables) {
            solved = work.vouch(table).and(solved);
        }
        solved
    }
}
