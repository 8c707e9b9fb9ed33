//! The one path that writes to a database.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use rayon::prelude::*;

use super::{Batch, Planner, Request, SolveOptions, candidates::Method, job::Job, plan::Plan, vetted};
use crate::{
    error::{Error, Result, refuse},
    kernel::{LossOutput, Tuning},
    platform::Memory,
    position::Board,
    store::{Domain, Layout, Scope, Stored, TableKey, Tables, needs},
    summary::Counts,
    sweep::{Control, Sweep, Team},
    table::{Content, Contents, Logs, Table, VolumeDirectory, VolumeName, WriteLock},
};

/// Parts are numbered in 16 bits.
const MOST_PROCESSES: usize = 1 << 16;
/// Threads share the waits for the disk among this many summaries. Each lists those that are not sealed yet.
const SEALED_AT_ONCE: usize = 32;

pub struct Writer<'a> {
    pub team: &'a dyn Team,
    pub request: Request<'a>,
    pub layout: Layout,
    tolerates_damage: bool,
}

impl<'a> Writer<'a> {
    /// Every member plans for the one with least memory, so that all choose the same kernels.
    pub fn new(
        directory: &Path,
        team: &'a dyn Team,
        options: &SolveOptions,
        tuning: &'a Tuning,
        control: &'a Control,
    ) -> Result<Self> {
        if team.size() > MOST_PROCESSES {
            refuse!("a volume has parts for at most {MOST_PROCESSES} processes; start fewer, with more threads each")
        }
        let own = options.request(tuning);
        let memory = team.gather(Ok(own.memory))?.into_iter().fold(Memory::UNLIMITED, Memory::least);
        let request = Request { memory, processes: team.size(), limits: control.ranking_limits(), ..own };
        Ok(Writer { team, request, layout: Layout::new(directory), tolerates_damage: options.repair })
    }

    /// Takes the database for this team, and completes or clears what a crash has left.
    pub fn lock(&self) -> Result<Option<WriteLock>> {
        let mut lock = None;
        self.team.lead(|| {
            let catalog = self.layout.main_catalog()?;
            if self.tolerates_damage {
                catalog.refuse_newer_formats()?;
            } else {
                catalog.check_headers()?;
            }
            lock = Some(WriteLock::acquire(self.layout.main.directory())?);
            self.layout.main.finish_sealing()?;
            self.layout.scratch.finish_sealing()?;
            self.tidy()?;
            if self.team.size() > 1 {
                self.layout.main.prepare_for_team()?;
                self.layout.scratch.prepare_for_team()?;
            }
            Ok(())
        })?;
        Ok(lock)
    }

    /// Removes scratch volumes and checkpoints that can no longer continue their tables.
    fn tidy(&self) -> Result<()> {
        let kept = self.layout.main_catalog()?;
        let all = self.layout.tables(Scope::Openings)?;
        self.layout
            .scratch
            .remove_sealed(|name| !all.catalog().is_in_use(name) || name.from < kept.length(&name.table))?;
        self.layout.scratch.remove_unfinished(|name| name.from != all.catalog().length(&name.table))?;
        self.layout.main.remove_unfinished(|name| {
            let is_repair = self.tolerates_damage && kept.volumes().any(|volume| volume.name() == name);
            name.from != kept.length(&name.table) && !is_repair
        })?;
        self.layout.remove_empty_scratch();
        Ok(())
    }

    /// For what the directory holds now.
    pub fn planner(&self) -> Result<Planner> {
        Planner::new(Some(self.layout.main.directory()), &self.request)
    }

    /// The jobs for `boards`, unless they cannot fit.
    pub fn plan(&self, boards: &[Board], request: &Request) -> Result<Plan> {
        let planner = Planner::new(Some(self.layout.main.directory()), request)?;
        let plan = planner.plan(boards, request);
        if request.limits.are_over() {
            return Err(Error::interrupted());
        }
        let plan = plan?;
        let largest = boards.iter().max_by(|a, b| a.least_positions().total_cmp(&b.least_positions()));
        if let Some(board) = largest
            && self.team.member() == 0
        {
            planner.ensure_room(&plan, board, request)?;
        }
        Ok(plan)
    }

    pub fn solve(&self, boards: &[Board], request: &Request, control: &Control) -> Result<()> {
        self.team.agree(self.refuse_gaps())?;
        let plan = self.team.agree(self.plan(boards, request))?;
        self.carry_out(plan, boards, request, control)
    }

    /// The plan is the one for these boards.
    pub fn carry_out(&self, mut plan: Plan, boards: &[Board], request: &Request, control: &Control) -> Result<()> {
        self.follow_leader(&mut plan.jobs)?;
        control.expect(plan.estimate().positions.round() as u64);
        let counted_only = self.run_all(&plan, request, control)?;
        self.team.lead(|| {
            if let Scope::Openings = request.scope {
                self.keep_openings(boards, request, counted_only)?;
            }
            self.tidy()
        })
    }

    /// Returns the tables that store no losses, and so are only in memory.
    pub(super) fn run_all(&self, plan: &Plan, request: &Request, control: &Control) -> Result<Vec<Arc<Stored>>> {
        let mut counted_only = Vec::new();
        for batch in Batch::all_of(&plan.jobs, request) {
            self.run(batch, request.scope, &mut counted_only, control)?;
        }
        Ok(counted_only)
    }

    /// The tables of the database, the scratch ones, and these.
    pub(super) fn all_tables(&self, in_memory: Vec<Arc<Stored>>) -> Result<Tables> {
        let mut tables = self.layout.tables(Scope::Openings)?;
        in_memory.into_iter().for_each(|stored| tables.insert(stored));
        Ok(tables)
    }

    /// Makes every member use the first one's kernels, since machines of different speeds could choose differently.
    pub fn follow_leader(&self, jobs: &mut [Job]) -> Result<()> {
        let choices: Vec<_> = self.team.lead(|| Ok(jobs.iter().map(|job| (job.method, job.width)).collect()))?;
        for (job, choice) in jobs.iter_mut().zip(choices) {
            (job.method, job.width) = choice;
        }
        Ok(())
    }

    pub fn refuse_gaps(&self) -> Result<()> {
        if self.tolerates_damage {
            return Ok(());
        }
        self.layout.main_catalog()?.refuse_gaps()
    }

    /// A job that stores no losses adds its table to `counted_only`, with the summary in memory.
    pub fn run(
        &self,
        batch: Batch,
        scope: Scope,
        counted_only: &mut Vec<Arc<Stored>>,
        control: &Control,
    ) -> Result<()> {
        let job = &batch.jobs[0];
        let sweep = Sweep::new(self.team, control, self.request.threads);
        let tuning = &vetted(self.request.tuning);
        // Only a family builds on other tables, and a run of many shapes must not list them all for each.
        let is_family = matches!(job.key.domain, Domain::Family(_));
        let mut tables = if is_family { self.team.agree(self.layout.tables(scope))? } else { Tables::default() };
        if job.method != Method::Fibres(LossOutput::OnlyCounted) {
            return batch.run(sweep, &tables, self.layout.target(scope), tuning);
        }
        counted_only.iter().for_each(|stored| tables.insert(stored.clone()));
        self.team.lead(|| {
            batch.run_in_memory(sweep, &mut tables, tuning)?;
            counted_only.extend(batch.jobs.iter().filter_map(|job| tables.get(&job.key).cloned()));
            Ok(())
        })
    }

    /// Seals the summaries of the scratch tables as tables of their own, then removes the scratch tables.
    fn keep_openings(&self, boards: &[Board], request: &Request, in_memory: Vec<Arc<Stored>>) -> Result<()> {
        let content = request.detail.content();
        let mut lengths = BTreeMap::<TableKey, u32>::new();
        for (domain, to) in boards.iter().flat_map(|board| needs(board, content)) {
            let length = lengths.entry(TableKey::full(content, domain)).or_default();
            *length = to.max(*length);
        }
        self.keep_summaries(self.all_tables(in_memory)?, |key| lengths.get(key).copied())?;
        let is_used = |name: &VolumeName| TableKey::parse(&name.table).is_some_and(|key| lengths.contains_key(&key));
        self.layout.scratch.remove_sealed(is_used)?;
        self.layout.scratch.remove_unfinished(is_used)
    }

    /// Seals the summary of each table up to the length that is wanted of it, unless the database has that already. It
    /// drops the tables, since NFS and Windows cannot remove a file that is still mapped.
    pub(super) fn keep_summaries(&self, solved: Tables, wanted: impl Fn(&TableKey) -> Option<u32>) -> Result<()> {
        let kept = self.layout.tables(Scope::EveryPosition)?;
        let wanted = solved.iter().filter_map(|stored| Some((stored, wanted(&stored.key)?)));
        let missing: Vec<_> =
            wanted.filter(|&(stored, to)| stored.length >= to && !kept.has_summary(&stored.key, to)).collect();
        let directory = &self.layout.main;
        for group in missing.chunks(SEALED_AT_ONCE) {
            group.par_iter().try_for_each(|&(stored, to)| {
                write_summary(directory, stored, kept.length(&stored.key.with_scope(Scope::Openings)), to)
            })?;
            directory.finish_sealing()?;
        }
        Ok(())
    }
}

/// Writes a table of only the summary, for `finish_sealing` to publish.
pub(super) fn write_summary(directory: &VolumeDirectory, stored: &Stored, from: u32, to: u32) -> Result<()> {
    let mut summary = stored.summary()?.clone();
    if stored.is_family() {
        summary.retain_lengths(from + 1..=to);
    }
    let counts = (from + 1..=to).into_par_iter().map(|length| match stored.table.content() {
        Content::Values => stored.counts_with_histogram(length),
        Content::Losses => stored.counts(length),
    });
    summary.counts = counts.collect::<Result<Vec<Counts>>>()?;
    stored.table.ensure_unchanged()?;
    let name = stored.key.with_scope(Scope::Openings).volume(from, to);
    directory.begin(&name, 0)?;
    // An empty part lets either file show that the other is missing.
    let part_sizes = &Logs::open(directory, &name, 0, [0])?.close()?;
    let contents = Contents { plan: 0, rank_end: 0, part_sizes, note: &summary.to_bytes() };
    directory.write_index(&name, &Table::new(stored.table.content(), Vec::new()), &contents)
}
