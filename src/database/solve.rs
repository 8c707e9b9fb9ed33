//! The one path that writes to a database.

use std::{ops::ControlFlow, path::Path};

use rayon::prelude::*;

use super::{
    Database, Detail, Estimate,
    key::{TableKey, needs},
    plan::{Plan, Request, Room},
    stage::{Method, Stage},
    stored::Stored,
    tables::{Holding, Tables},
};
use crate::{
    error::{Error, Result, refuse},
    kernel::{Shell, Summary, Tuning},
    position::{Board, Patience, Position},
    sweep::{Control, Progress, Solo, Sweep, Team},
    table::{Catalog, Content, Contents, Shelf, Table, VolumeName, WriteLock},
};

/// Tables that are needed only until their openings are known go in this subdirectory.
pub const SCRATCH: &str = "scratch";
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

    pub(super) fn request<'a>(&self, tuning: &'a Tuning) -> Request<'a> {
        let holding = if self.openings_only { Holding::Openings } else { Holding::EveryPosition };
        Request { detail: self.detail, holding, threads: self.thread_count(), tuning, patience: Patience::FULL }
    }
}

pub type Report<'a> = &'a mut dyn FnMut(&Progress) -> ControlFlow<()>;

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

    /// The estimate, and the refusal that the job would meet.
    pub(crate) fn dry_run(&self, board: &Board, options: &SolveOptions) -> Result<(Estimate, Option<Error>)> {
        let (request, tables) = (options.request(&self.tuning), self.current_tables()?);
        let room = Room::at(self.directory().unwrap_or(Path::new(".")));
        let (estimate, fits) = match Plan::new(std::slice::from_ref(board), &request, &tables, &[]) {
            Ok(plan) => {
                let exact = super::stats::positions_inside(board)?;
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
        let (writer, control) = (Writer::new(self, team, options)?, Control::unlimited());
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

pub(super) struct Writer<'a> {
    pub team: &'a dyn Team,
    pub request: Request<'a>,
    pub main: Shelf,
    pub scratch: Shelf,
    tolerates_damage: bool,
}

impl<'a> Writer<'a> {
    pub fn new(database: &'a Database, team: &'a dyn Team, options: &SolveOptions) -> Result<Self> {
        let Some(directory) = database.directory() else {
            refuse!("this database has no directory to store tables in; open one with a path")
        };
        let (main, scratch) = (Shelf::new(directory.to_owned()), Shelf::new(directory.join(SCRATCH)));
        Ok(Writer { team, request: options.request(&database.tuning), main, scratch, tolerates_damage: options.repair })
    }

    /// Takes the database for this team, and completes or clears what a crash has left.
    pub fn lock(&self) -> Result<Option<WriteLock>> {
        let mut lock = None;
        self.team.lead(|| {
            Catalog::scan(&[self.main.directory()])?.check_formats(self.tolerates_damage)?;
            lock = Some(WriteLock::acquire(self.main.directory())?);
            [&self.main, &self.scratch].into_iter().try_for_each(Shelf::finish_sealing)?;
            self.tidy()
        })?;
        Ok(lock)
    }

    /// The tables that a job may build on.
    pub fn tables(&self, holding: Holding) -> Result<Tables> {
        let directories = [self.main.directory(), self.scratch.directory()];
        Catalog::scan(&directories[..if holding == Holding::Openings { 2 } else { 1 }]).map(Tables::on_disk)
    }

    fn shelf(&self, holding: Holding) -> &Shelf {
        if holding == Holding::Openings { &self.scratch } else { &self.main }
    }

    /// Removes scratch volumes and checkpoints that can no longer continue their tables.
    fn tidy(&self) -> Result<()> {
        let (kept, all) = (Catalog::scan(&[self.main.directory()])?, self.tables(Holding::Openings)?);
        let is_chained =
            |name: &VolumeName| all.catalog().chain(&name.table).iter().any(|volume| volume.name() == name);
        self.scratch.remove_sealed(|name| !is_chained(name) || name.from < kept.height(&name.table))?;
        self.scratch.remove_unfinished(|name| name.from != all.catalog().height(&name.table))?;
        let is_repair = |name: &VolumeName| kept.volumes().any(|volume| volume.name() == name);
        self.main.remove_unfinished(|name| {
            name.from != kept.height(&name.table) && !(self.tolerates_damage && is_repair(name))
        })?;
        // This fails, as it should, while anything is left to resume.
        let _ = std::fs::remove_dir(self.scratch.directory());
        Ok(())
    }

    /// The stages for `boards`, unless they cannot fit.
    pub fn plan(&self, boards: &[Board], request: &Request) -> Result<Plan> {
        let (tables, unfinished) = (self.tables(request.holding)?, self.shelf(request.holding).unfinished()?);
        let (names, written): (Vec<VolumeName>, Vec<u64>) = unfinished.into_iter().unzip();
        let mut room = Room::at(self.main.directory());
        room.disk_bytes += written.iter().sum::<u64>() as f64;
        let plan = Plan::new(boards, request, &tables, &names)
            .map_err(|hopeless| room.refuse(&hopeless.board, &hopeless.estimate, request, &tables))?;
        let largest = boards.iter().max_by(|a, b| a.least_positions().total_cmp(&b.least_positions()));
        match largest.filter(|_| self.team.rank() == 0 && !room.holds(&plan.estimate())) {
            Some(board) => {
                let positions = plan.estimate().positions.max(board.least_positions());
                Err(room.refuse(board, &Estimate { positions, ..plan.estimate() }, request, &tables))
            }
            None => Ok(plan),
        }
    }

    pub fn solve(&self, boards: &[Board], request: &Request, control: &Control) -> Result<()> {
        let plan = self.team.agree(self.refuse_gaps().and_then(|()| self.plan(boards, request)))?;
        control.expect(plan.estimate().positions.round() as u64);
        let mut counted_only = None;
        for stage in &plan.stages {
            counted_only = self.run(stage, request.holding, control)?;
        }
        self.team.lead(|| {
            if request.holding == Holding::Openings {
                self.keep_openings(boards, request, counted_only)?;
            }
            self.tidy()
        })
    }

    fn refuse_gaps(&self) -> Result<()> {
        let catalog = Catalog::scan(&[self.main.directory()])?;
        catalog.missing().first().filter(|_| !self.tolerates_damage).map_or(Ok(()), |(_, error)| Err(error.clone()))
    }

    /// Runs one stage. One that stores no losses yields the tables with its summary in memory.
    pub fn run(&self, stage: &Stage, holding: Holding, control: &Control) -> Result<Option<Tables>> {
        let sweep = Sweep { team: self.team, control, threads: self.request.threads };
        let mut tables = self.team.agree(self.tables(holding))?;
        if !matches!(stage.method, Method::Strip { keep_losses: false }) {
            return stage.run_on_disk(sweep, &tables, self.shelf(holding), self.request.tuning).map(|()| None);
        }
        self.team.lead(|| stage.run_in_memory(sweep, &mut tables, self.request.tuning))?;
        Ok(Some(tables))
    }

    /// Seals the summaries of the scratch tables as tables of their own, then removes the scratch tables.
    fn keep_openings(&self, boards: &[Board], request: &Request, solved: Option<Tables>) -> Result<()> {
        let (solved, content) = (solved.map_or_else(|| self.tables(Holding::Openings), Ok)?, request.detail.content());
        let mut used = Vec::new();
        for (shape, to) in boards.iter().flat_map(|board| needs(board, content)) {
            let (key, kept) = (TableKey::full(content, shape), self.tables(Holding::EveryPosition)?);
            if let Some(stored) = solved.get(&key).filter(|stored| stored.height >= to)
                && kept.find(&key.shape, to, request.detail, Holding::Openings).is_none()
            {
                self.seal_summary(stored, kept.height(&key.with_openings_only(true)), to)?;
            }
            used.push(key.to_string());
        }
        self.scratch.remove_sealed(|name| used.contains(&name.table))?;
        self.scratch.remove_unfinished(|name| used.contains(&name.table))
    }

    pub fn seal_summary(&self, stored: &Stored, from: u32, to: u32) -> Result<()> {
        let (all, is_family) = (stored.summary()?, stored.is_family());
        let is_wanted = |height: u32| !is_family || (from + 1..=to).contains(&height);
        let mut summary = Summary { shells: Vec::new(), ..all.clone() };
        summary.openings.retain(|opening| opening.sides.last().copied().is_some_and(is_wanted));
        let shell = |height| match stored.table.content() {
            Content::Values => stored.shell_with_histogram(height),
            Content::Losses => stored.shell(height),
        };
        summary.shells = (from + 1..=to).into_par_iter().map(shell).collect::<Result<Vec<Shell>>>()?;
        let name = stored.key.with_openings_only(true).volume(from, to);
        self.main.begin(&name, 0, false)?;
        // An empty part lets either file show that the other is missing.
        let part_sizes = &[self.main.log(&name, 0, 0)?.close()?];
        let contents = Contents { plan: 0, rank_end: 0, part_sizes, note: &summary.to_bytes() };
        self.main.seal(&name, &Table::new(stored.table.content(), Vec::new()), &contents)
    }
}
