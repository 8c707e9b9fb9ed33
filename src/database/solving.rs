//! Adding to a database.

use std::ops::ControlFlow;

use super::Database;
use crate::{
    error::{Result, refuse},
    position::{Board, Position},
    solve::{Estimate, Planner, SolveOptions, Writer},
    sweep::{Control, Progress, Report, Solo, Team},
};

impl Database {
    /// Stores every position inside `board`, or, without [`SolveOptions::shape`], inside the smallest board around it.
    /// What is stored already is skipped, and an interrupted run is resumed.
    ///
    /// `progress` is called on this thread about ten times a second; returning [`ControlFlow::Break`] stops the work
    /// with [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted). A job that cannot fit is refused at once.
    ///
    /// ```
    /// # use std::ops::ControlFlow::Continue;
    /// # use chompdb::{Database, Detail, SolveOptions, Source};
    /// # let directory = tempfile::tempdir().unwrap();
    /// let database = Database::open(&directory)?;
    /// database.solve(&"6x8".parse()?, &SolveOptions::default().detail(Detail::Grundy), |_| Continue(()))?;
    /// assert_eq!(database.query(&"8,5,5,1".parse()?, Detail::Grundy)?.source, Source::Table);
    /// # Ok::<(), chompdb::Error>(())
    /// ```
    pub fn solve(
        &self,
        board: &Position,
        options: &SolveOptions,
        mut progress: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        self.solve_together(&Solo, &[options.board(board)?], options, &mut progress)?;
        Ok(())
    }

    /// What [`Database::solve`] would take, given what is stored and what an interrupted run has left.
    pub fn estimate(&self, board: &Position, options: &SolveOptions) -> Result<Estimate> {
        let request = options.request(&self.tuning);
        Ok(Planner::new(self.directory(), &request)?.estimate(&options.board(board)?, &request))
    }

    pub(crate) fn writer<'a>(
        &'a self,
        team: &'a dyn Team,
        options: &SolveOptions,
        control: &'a Control,
    ) -> Result<Writer<'a>> {
        let Some(directory) = self.directory() else {
            refuse!("this database has no directory to store tables in; open one with a path")
        };
        Writer::new(directory, team, options, &self.tuning, control)
    }

    /// Every member of the team calls this with the same arguments. It returns the last progress.
    pub(crate) fn solve_together(
        &self,
        team: &dyn Team,
        boards: &[Board],
        options: &SolveOptions,
        report: Report,
    ) -> Result<Progress> {
        let control = Control::unlimited();
        let writer = self.writer(team, options, &control)?;
        let solved = control.supervise(writer.request.threads, report, || {
            team.lead(|| self.refuse_early(&writer, boards))?;
            let _lock = writer.lock()?;
            if options.repair {
                writer.repair(boards, &control)?;
            }
            writer.solve(boards, &writer.request, &control)
        });
        self.tables.reload()?;
        solved?;
        Ok(control.progress())
    }

    /// A refusal comes before anything is created, and needs no lock.
    fn refuse_early(&self, writer: &Writer, boards: &[Board]) -> Result<()> {
        if boards.is_empty() {
            self.existing_directory()?;
        } else if !writer.layout.main.directory().exists() {
            writer.plan(boards, &writer.request)?;
        }
        Ok(())
    }
}
