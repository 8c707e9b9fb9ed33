//! Adding to a database.

use std::{ops::ControlFlow, path::Path};

use super::Database;
use crate::{
    error::{Error, Result, refuse},
    position::{Board, Position},
    ranking::positions_inside,
    solve::{Estimate, Plan, Room, SolveOptions, Writer},
    sweep::{Control, Progress, Report, Solo, Team},
};

impl Database {
    /// Stores every position inside `board`, or inside the smallest board around it. What is stored already is
    /// skipped, and an interrupted run is resumed.
    ///
    /// `progress` is called on this thread about ten times a second; returning [`ControlFlow::Break`] stops the work
    /// with [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted). A job that cannot fit is refused at once.
    pub fn solve(
        &self,
        board: &Position,
        options: &SolveOptions,
        mut progress: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        self.solve_together(&Solo, &[Board::around(board)?], options, &mut progress).map(drop)
    }

    /// What [`Database::solve`] would take, given what is stored.
    pub fn estimate(&self, board: &Position, options: &SolveOptions) -> Result<Estimate> {
        Ok(self.dry_run(&Board::around(board)?, options)?.0)
    }

    pub(super) fn writer<'a>(&'a self, team: &'a dyn Team, options: &SolveOptions) -> Result<Writer<'a>> {
        let Some(directory) = self.directory() else {
            refuse!("this database has no directory to store tables in; open one with a path")
        };
        Ok(Writer::new(directory, team, options, &self.tuning))
    }

    /// The estimate, and the refusal that the job would meet.
    pub(crate) fn dry_run(&self, board: &Board, options: &SolveOptions) -> Result<(Estimate, Option<Error>)> {
        let (request, tables) = (options.request(&self.tuning), self.current_tables()?);
        let room = Room::at(self.directory().unwrap_or(Path::new(".")));
        let (estimate, fits) = match Plan::new(std::slice::from_ref(board), &request, &tables, &[]) {
            Ok(plan) => {
                let exact = positions_inside(board)?;
                let (positions, exact_positions) = (exact as f64, Some(exact));
                (Estimate { positions, exact_positions, ..plan.estimate() }, room.holds(&plan.estimate()))
            }
            Err(hopeless) => (hopeless.estimate, false),
        };
        Ok((estimate, (!fits).then(|| room.refuse(board, &estimate, &request, &tables))))
    }

    /// Every member of the team calls this with the same arguments. It returns the last progress.
    pub(crate) fn solve_together(
        &self,
        team: &dyn Team,
        boards: &[Board],
        options: &SolveOptions,
        report: Report,
    ) -> Result<Progress> {
        let (writer, control) = (self.writer(team, options)?, Control::unlimited());
        let solved = control.supervise(options.thread_count(), report, || {
            // A refusal comes before anything is created, and needs no lock.
            let is_new = || !writer.main.directory().exists();
            team.lead(|| if is_new() { writer.plan(boards, &writer.request).map(drop) } else { Ok(()) })?;
            let _lock = writer.lock()?;
            if options.repair {
                writer.repair(boards, &control)?;
            }
            writer.solve(boards, &writer.request, &control)
        });
        self.reload().and(solved).map(|()| control.progress())
    }
}
