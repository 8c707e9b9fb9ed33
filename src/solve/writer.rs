//! The one path that writes to a database.

use std::path::Path;

use rayon::prelude::*;

use super::{
    Estimate, Request, Room, SolveOptions,
    job::{Job, Method},
    plan::Plan,
};
use crate::{
    error::Result,
    kernel::Tuning,
    position::Board,
    store::{Scope, Stored, TableKey, Tables, needs},
    sweep::{Control, Sweep, Team},
    table::{Catalog, Content, Contents, Counts, Summary, Table, VolumeDirectory, VolumeName, WriteLock},
};

/// Tables that are needed only until their openings are known go in this subdirectory.
pub const SCRATCH: &str = "scratch";

pub struct Writer<'a> {
    pub team: &'a dyn Team,
    pub request: Request<'a>,
    pub main: VolumeDirectory,
    pub scratch: VolumeDirectory,
    tolerates_damage: bool,
}

impl<'a> Writer<'a> {
    pub fn new(directory: &Path, team: &'a dyn Team, options: &SolveOptions, tuning: &'a Tuning) -> Self {
        let (main, scratch) =
            (VolumeDirectory::new(directory.to_owned()), VolumeDirectory::new(directory.join(SCRATCH)));
        Writer { team, request: options.request(tuning), main, scratch, tolerates_damage: options.repair }
    }

    /// Takes the database for this team, and completes or clears what a crash has left.
    pub fn lock(&self) -> Result<Option<WriteLock>> {
        let mut lock = None;
        self.team.lead(|| {
            Catalog::scan(&[self.main.directory()])?.check_formats(self.tolerates_damage)?;
            lock = Some(WriteLock::acquire(self.main.directory())?);
            [&self.main, &self.scratch].into_iter().try_for_each(VolumeDirectory::finish_sealing)?;
            self.tidy()
        })?;
        Ok(lock)
    }

    /// The tables that a job may build on.
    pub fn tables(&self, scope: Scope) -> Result<Tables> {
        let directories = [self.main.directory(), self.scratch.directory()];
        Catalog::scan(&directories[..if scope == Scope::Openings { 2 } else { 1 }]).map(Tables::on_disk)
    }

    fn volumes(&self, scope: Scope) -> &VolumeDirectory {
        if scope == Scope::Openings { &self.scratch } else { &self.main }
    }

    /// Removes scratch volumes and checkpoints that can no longer continue their tables.
    fn tidy(&self) -> Result<()> {
        let (kept, all) = (Catalog::scan(&[self.main.directory()])?, self.tables(Scope::Openings)?);
        let is_in_use =
            |name: &VolumeName| all.catalog().volumes_of(&name.table).iter().any(|volume| volume.name() == name);
        self.scratch.remove_sealed(|name| !is_in_use(name) || name.from < kept.length(&name.table))?;
        self.scratch.remove_unfinished(|name| name.from != all.catalog().length(&name.table))?;
        let is_repair = |name: &VolumeName| kept.volumes().any(|volume| volume.name() == name);
        self.main.remove_unfinished(|name| {
            name.from != kept.length(&name.table) && !(self.tolerates_damage && is_repair(name))
        })?;
        // This fails, as it should, while anything is left to resume.
        let _ = std::fs::remove_dir(self.scratch.directory());
        Ok(())
    }

    /// The jobs for `boards`, unless they cannot fit.
    pub fn plan(&self, boards: &[Board], request: &Request) -> Result<Plan> {
        let (tables, unfinished) = (self.tables(request.scope)?, self.volumes(request.scope).unfinished()?);
        let (names, written): (Vec<VolumeName>, Vec<u64>) = unfinished.into_iter().unzip();
        let mut room = Room::at(self.main.directory());
        room.disk_bytes += written.iter().sum::<u64>() as f64;
        let plan = Plan::new(boards, request, &tables, &names)
            .map_err(|hopeless| room.refuse(&hopeless.board, &hopeless.estimate, request, &tables))?;
        let largest = boards.iter().max_by(|a, b| a.least_positions().total_cmp(&b.least_positions()));
        match largest.filter(|_| self.team.member() == 0 && !room.holds(&plan.estimate())) {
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
        for job in &plan.jobs {
            counted_only = self.run(job, request.scope, control)?;
        }
        self.team.lead(|| {
            if request.scope == Scope::Openings {
                self.keep_openings(boards, request, counted_only)?;
            }
            self.tidy()
        })
    }

    fn refuse_gaps(&self) -> Result<()> {
        let catalog = Catalog::scan(&[self.main.directory()])?;
        catalog.missing().first().filter(|_| !self.tolerates_damage).map_or(Ok(()), |(_, error)| Err(error.clone()))
    }

    /// Runs one job. One that stores no losses yields the tables with its summary in memory.
    pub fn run(&self, job: &Job, scope: Scope, control: &Control) -> Result<Option<Tables>> {
        let sweep = Sweep { team: self.team, control, threads: self.request.threads };
        let mut tables = self.team.agree(self.tables(scope))?;
        if !matches!(job.method, Method::Strip { keep_losses: false }) {
            return job.run_on_disk(sweep, &tables, self.volumes(scope), self.request.tuning).map(|()| None);
        }
        self.team.lead(|| job.run_in_memory(sweep, &mut tables, self.request.tuning))?;
        Ok(Some(tables))
    }

    /// Seals the summaries of the scratch tables as tables of their own, then removes the scratch tables.
    fn keep_openings(&self, boards: &[Board], request: &Request, solved: Option<Tables>) -> Result<()> {
        let (solved, content) = (solved.map_or_else(|| self.tables(Scope::Openings), Ok)?, request.detail.content());
        let mut used = Vec::new();
        for (shape, to) in boards.iter().flat_map(|board| needs(board, content)) {
            let (key, kept) = (TableKey::full(content, shape), self.tables(Scope::EveryPosition)?);
            if let Some(stored) = solved.get(&key).filter(|stored| stored.length >= to)
                && kept.find(&key.shape, to, request.detail, Scope::Openings).is_none()
            {
                self.seal_summary(stored, kept.length(&key.with_openings_only(true)), to)?;
            }
            used.push(key.to_string());
        }
        self.scratch.remove_sealed(|name| used.contains(&name.table))?;
        self.scratch.remove_unfinished(|name| used.contains(&name.table))
    }

    pub fn seal_summary(&self, stored: &Stored, from: u32, to: u32) -> Result<()> {
        let (all, is_family) = (stored.summary()?, stored.is_family());
        let is_wanted = |length: u32| !is_family || (from + 1..=to).contains(&length);
        let mut summary = Summary { counts: Vec::new(), ..all.clone() };
        summary.openings.retain(|opening| opening.sides.last().copied().is_some_and(is_wanted));
        let counts = |length| match stored.table.content() {
            Content::Values => stored.counts_with_histogram(length),
            Content::Losses => stored.counts(length),
        };
        summary.counts = (from + 1..=to).into_par_iter().map(counts).collect::<Result<Vec<Counts>>>()?;
        let name = stored.key.with_openings_only(true).volume(from, to);
        self.main.begin(&name, 0, false)?;
        // An empty part lets either file show that the other is missing.
        let part_sizes = &[self.main.log(&name, 0, 0)?.close()?];
        let contents = Contents { plan: 0, rank_end: 0, part_sizes, note: &summary.to_bytes() };
        self.main.seal(&name, &Table::new(stored.table.content(), Vec::new()), &contents)
    }
}

/// The size of the table files in a database directory and its own subdirectories.
pub fn bytes_under(directory: &Path) -> u64 {
    let size = |entry: std::fs::DirEntry| match (entry.metadata(), entry.file_name().to_str()) {
        (Ok(file), _) if file.is_file() => file.len(),
        (_, Some(SCRATCH | "unfinished")) => bytes_under(&entry.path()),
        _ => 0,
    };
    std::fs::read_dir(directory).into_iter().flatten().flatten().map(size).sum()
}
