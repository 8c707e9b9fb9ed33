//! The one path that writes to a database.

use std::path::Path;

use rayon::prelude::*;

use super::{
    Planner, Request, SolveOptions,
    job::{Job, Method},
    plan::Plan,
    vetted,
};
use crate::{
    error::Result,
    kernel::Tuning,
    machine::Memory,
    position::Board,
    store::{Layout, Scope, Stored, TableKey, Tables, needs},
    sweep::{Control, Sweep, Team},
    table::{Access, Catalog, Content, Contents, Counts, Table, VolumeDirectory, VolumeName, WriteLock},
};

pub struct Writer<'a> {
    pub team: &'a dyn Team,
    pub request: Request<'a>,
    pub layout: Layout,
    tolerates_damage: bool,
}

impl<'a> Writer<'a> {
    /// Every member plans for the one with least memory, so that all choose the same kernels.
    pub fn new(directory: &Path, team: &'a dyn Team, options: &SolveOptions, tuning: &'a Tuning) -> Result<Self> {
        let own = options.request(tuning);
        let memory = team.gather(Ok(own.memory))?.into_iter().fold(Memory::UNLIMITED, Memory::least);
        let request = Request { memory, processes: team.size(), ..own };
        Ok(Writer { team, request, layout: Layout::new(directory), tolerates_damage: options.repair })
    }

    /// Takes the database for this team, and completes or clears what a crash has left.
    pub fn lock(&self) -> Result<Option<WriteLock>> {
        let mut lock = None;
        self.team.lead(|| {
            Catalog::scan(&[self.layout.main.directory()], &Access::Mapped)?.check_formats(self.tolerates_damage)?;
            lock = Some(WriteLock::acquire(self.layout.main.directory())?);
            [&self.layout.main, &self.layout.scratch].into_iter().try_for_each(VolumeDirectory::finish_sealing)?;
            self.tidy()?;
            [&self.layout.main, &self.layout.scratch]
                .into_iter()
                .filter(|_| self.team.size() > 1)
                .try_for_each(VolumeDirectory::prepare_for_team)
        })?;
        Ok(lock)
    }

    /// Removes scratch volumes and checkpoints that can no longer continue their tables.
    fn tidy(&self) -> Result<()> {
        let kept = Catalog::scan(&[self.layout.main.directory()], &Access::Mapped)?;
        let all = self.layout.tables(Scope::Openings)?;
        let is_in_use =
            |name: &VolumeName| all.catalog().volumes_of(&name.table).iter().any(|volume| volume.name() == name);
        self.layout.scratch.remove_sealed(|name| !is_in_use(name) || name.from < kept.length(&name.table))?;
        self.layout.scratch.remove_unfinished(|name| name.from != all.catalog().length(&name.table))?;
        let is_repair = |name: &VolumeName| kept.volumes().any(|volume| volume.name() == name);
        self.layout.main.remove_unfinished(|name| {
            name.from != kept.length(&name.table) && !(self.tolerates_damage && is_repair(name))
        })?;
        // This fails, as it should, while anything is left to resume.
        let _ = std::fs::remove_dir(self.layout.scratch.directory());
        Ok(())
    }

    /// The jobs for `boards`, unless they cannot fit.
    pub fn plan(&self, boards: &[Board], request: &Request) -> Result<Plan> {
        Planner::new(Some(self.layout.main.directory()), request)?.plan(boards, request, self.team.member() == 0)
    }

    pub fn solve(&self, boards: &[Board], request: &Request, control: &Control) -> Result<()> {
        let mut plan = self.team.agree(self.refuse_gaps().and_then(|()| self.plan(boards, request)))?;
        self.follow_leader(&mut plan.jobs)?;
        control.expect(plan.estimate().positions.round() as u64);
        let mut counted_only = None;
        for job in &plan.jobs {
            counted_only = self.run(job, request.scope, control)?;
        }
        self.team.lead(|| {
            if let Scope::Openings = request.scope {
                self.keep_openings(boards, request, counted_only)?;
            }
            self.tidy()
        })
    }

    /// Makes every member use the first one's kernels, since machines of different speeds could choose differently.
    pub fn follow_leader(&self, jobs: &mut [Job]) -> Result<()> {
        let strip_of =
            |job: &Job| if let Method::Strip { keep_losses } = job.method { Some(keep_losses) } else { None };
        let choices: Vec<Option<bool>> = self.team.lead(|| Ok(jobs.iter().map(strip_of).collect()))?;
        for (job, strip) in jobs.iter_mut().zip(choices).filter(|(job, strip)| strip_of(job) != *strip) {
            job.method = strip.map_or(Method::Grid, |keep_losses| Method::Strip { keep_losses });
        }
        Ok(())
    }

    fn refuse_gaps(&self) -> Result<()> {
        let catalog = Catalog::scan(&[self.layout.main.directory()], &Access::Mapped)?;
        catalog.missing().first().filter(|_| !self.tolerates_damage).map_or(Ok(()), |(_, error)| Err(error.clone()))
    }

    /// Runs one job. One that stores no losses yields the tables with its summary in memory.
    pub fn run(&self, job: &Job, scope: Scope, control: &Control) -> Result<Option<Tables>> {
        let sweep = Sweep { team: self.team, control, threads: self.request.threads };
        let tuning = &vetted(self.request.tuning);
        let mut tables = self.team.agree(self.layout.tables(scope))?;
        if !matches!(job.method, Method::Strip { keep_losses: false }) {
            return job.run_on_disk(sweep, &tables, self.layout.target(scope), tuning).map(|()| None);
        }
        self.team.lead(|| job.run_in_memory(sweep, &mut tables, tuning))?;
        Ok(Some(tables))
    }

    /// Seals the summaries of the scratch tables as tables of their own, then removes the scratch tables.
    fn keep_openings(&self, boards: &[Board], request: &Request, solved: Option<Tables>) -> Result<()> {
        let solved = solved.map_or_else(|| self.layout.tables(Scope::Openings), Ok)?;
        let content = request.detail.content();
        let mut used = Vec::new();
        for (shape, to) in boards.iter().flat_map(|board| needs(board, content)) {
            let key = TableKey::full(content, shape);
            let kept = self.layout.tables(Scope::EveryPosition)?;
            if let Some(stored) = solved.get(&key).filter(|stored| stored.length >= to)
                && kept.find(&key.shape, to, request.detail, Scope::Openings).is_none()
            {
                self.seal_summary(stored, kept.length(&key.with_openings_only(true)), to)?;
            }
            used.push(key.to_string());
        }
        // NFS cannot remove a file that is still mapped.
        drop(solved);
        self.layout.scratch.remove_sealed(|name| used.contains(&name.table))?;
        self.layout.scratch.remove_unfinished(|name| used.contains(&name.table))
    }

    pub fn seal_summary(&self, stored: &Stored, from: u32, to: u32) -> Result<()> {
        let mut summary = stored.summary()?.clone();
        if stored.is_family() {
            summary.retain_lengths(from + 1..=to);
        }
        let counts = |length| match stored.table.content() {
            Content::Values => stored.counts_with_histogram(length),
            Content::Losses => stored.counts(length),
        };
        summary.counts = (from + 1..=to).into_par_iter().map(counts).collect::<Result<Vec<Counts>>>()?;
        stored.table.ensure_unchanged()?;
        let name = stored.key.with_openings_only(true).volume(from, to);
        self.layout.main.begin(&name, 0)?;
        // An empty part lets either file show that the other is missing.
        let part_sizes = &[self.layout.main.log(&name, 0, 0)?.close()?];
        let contents = Contents { plan: 0, rank_end: 0, part_sizes, note: &summary.to_bytes() };
        self.layout.main.seal(&name, &Table::new(stored.table.content(), Vec::new()), &contents)
    }
}
