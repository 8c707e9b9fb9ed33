//! Checks the tables that have only a summary, by solving them again in scratch space.

use std::{cmp::Reverse, env, slice, sync::Arc};

use rayon::prelude::*;

use super::{Plan, Request, SolveOptions, Writer, job::Job, room::Room, round::Load};
use crate::{
    answer::Detail,
    error::{ErrorKind, IoContext, Result},
    kernel::{KernelKind, Tuning},
    position::Board,
    ranking::{Numbering, Space},
    store::{Domain, Scope, Stored, Tables},
    sweep::{Control, Solo},
    table::Content,
    units::duration,
    verify::{SolvedAgain, Verification, VerifyOptions, compare},
};

/// Another kernel is taken if it is at most this many times as slow, or if it is quick anyway.
const MOST_SLOWDOWN: f64 = 5.0;
const QUICK_SECONDS: f64 = 0.5;
const SECONDS_UNDER_SAMPLE: f64 = 60.0;

/// Some tables that one solve gives. The first has the others inside it.
type Group<'t> = Vec<&'t Stored>;

struct Task<'t> {
    tables: Group<'t>,
    plan: Plan,
    report: SolvedAgain,
}

/// It works on the threads of the current pool.
pub fn recheck(
    summaries: &[&Stored],
    options: &VerifyOptions,
    tuning: &Tuning,
    control: &Control,
    found: &mut Verification,
) -> Result<()> {
    if summaries.is_empty() {
        return Ok(());
    }
    let solving = SolveOptions::default().openings_only(true).threads(options.threads);
    let request = Request { limits: control.ranking_limits(), ..solving.request(tuning) };
    let checker = Checker { solving, request, control, room: Room::at(&env::temp_dir(), request.memory) };
    let mut tasks = checker.tasks(summaries, found)?;
    if options.is_sampled() {
        leave_out_the_dearest(&mut tasks, found);
    }
    control.begin_pass("solves", tasks.iter().map(|task| task.plan.estimate().positions.round() as u64));
    control.forecast(tasks.iter().map(|task| task.plan.estimate().seconds).sum());
    let mut waiting = &tasks[..];
    while !waiting.is_empty() {
        let (round, later) = waiting.split_at(checker.round_size(waiting));
        let results: Vec<_> = round.par_iter().with_max_len(1).map(|task| checker.solve_and_compare(task)).collect();
        for (task, result) in round.iter().zip(results) {
            note(task, result, found)?;
        }
        waiting = later;
    }
    Ok(())
}

struct Checker<'a> {
    solving: SolveOptions,
    request: Request<'a>,
    control: &'a Control,
    room: Room,
}

impl Checker<'_> {
    /// Cheapest first.
    fn tasks<'t>(&self, summaries: &[&'t Stored], found: &mut Verification) -> Result<Vec<Task<'t>>> {
        let groups = groups_of(summaries);
        let plans: Vec<_> =
            groups.par_iter().map(|group| self.control.check().and_then(|()| self.plan(group[0]))).collect();
        let mut tasks = Vec::new();
        for (tables, planned) in groups.into_iter().zip(plans) {
            match found.unless_damaged(planned)? {
                Some(Ok((plan, report))) => tasks.push(Task { tables, plan, report }),
                Some(Err(lack)) => leave_out(&tables, &lack, found),
                None => {}
            }
        }
        tasks.sort_by(|a, b| a.plan.estimate().seconds.total_cmp(&b.plan.estimate().seconds));
        Ok(tasks)
    }

    /// By another kernel than the first if one fits, or else why no kernel does.
    fn plan(&self, stored: &Stored) -> Result<Result<(Plan, SolvedAgain), String>> {
        let request = Request { detail: Detail::of(stored.key.content), ..self.request };
        let Some(board) = board_of(stored)? else { return self.plan_poset(stored, &request) };
        let plan_with = |forced| {
            let request = Request { tuning: &Tuning { forced, ..*request.tuning }, ..request };
            let plan = Plan::new(slice::from_ref(&board), &request, &Tables::default(), &[]);
            self.fitting(plan.map_err(|hopeless| hopeless.reason())?)
        };
        let usual = match plan_with(request.tuning.forced) {
            Ok(usual) => usual,
            Err(lack) => return Ok(Err(lack)),
        };
        let first = stored.kernel().unwrap_or(kind_of(&usual));
        let most_seconds = QUICK_SECONDS.max(MOST_SLOWDOWN * usual.estimate().seconds);
        let is_flat = board.solid().is_some_and(|solid| solid.sides().len() == 2);
        let kinds = [KernelKind::Fibres, KernelKind::Tiles, KernelKind::Posets].into_iter();
        let mut others = kinds.filter(|&kind| is_flat && kind != first).filter_map(|kind| plan_with(Some(kind)).ok());
        let other = others.find(|plan| kind_of(plan) != first && plan.estimate().seconds <= most_seconds);
        let plan = other.unwrap_or(usual);
        let kernel = kind_of(&plan);
        let by_another_kernel = kernel != first;
        Ok(Ok((
            plan,
            SolvedAgain { solved: board.to_string(), kernel, first_kernel: stored.kernel(), by_another_kernel },
        )))
    }

    /// From the elements that its summary has.
    fn plan_poset(&self, stored: &Stored, request: &Request) -> Result<Result<(Plan, SolvedAgain), String>> {
        let summary = stored.summary()?;
        let Some(space) = Space::of_stored(summary.elements.clone()) else {
            return Err(stored.inconsistent("its positions cannot be ranked"));
        };
        let key = stored.key.with_scope(Scope::EveryPosition);
        let job = Job::new(key, 0..1, &Numbering::Space(Arc::new(space)), None, request);
        let solved = summary.title.clone().unwrap_or_else(|| stored.key.to_string());
        let report = SolvedAgain { solved, kernel: job.kind(), first_kernel: None, by_another_kernel: false };
        Ok(self.fitting(Plan::of_jobs(vec![job], request)).map(|plan| (plan, report)))
    }

    fn fitting(&self, plan: Plan) -> Result<Plan, String> {
        if self.room.holds(&plan.estimate()) { Ok(plan) } else { Err(self.room.shortfall(&plan.estimate())) }
    }

    /// How many of the first tasks run at once.
    fn round_size(&self, tasks: &[Task]) -> usize {
        let loads = tasks.iter().scan(Load::default(), |load, task| {
            *load = load.with(&task.plan.estimate());
            Some(*load)
        });
        loads.take_while(|load| load.is_small(&self.request) && self.room.holds(&load.total)).count().max(1)
    }

    /// Returns the number of openings compared.
    fn solve_and_compare(&self, task: &Task) -> Result<u64> {
        let scratch = tempfile::tempdir().or_cannot("create a directory in", &env::temp_dir())?;
        let writer = Writer::new(scratch.path(), &Solo, &self.solving, self.request.tuning, self.control)?;
        let solved = writer.all_tables(writer.run_all(&task.plan, &self.request, self.control)?)?;
        let mut openings = 0;
        for stored in &task.tables {
            let full = solved.get(&stored.key.with_scope(Scope::EveryPosition));
            let full = full.ok_or_else(|| stored.inconsistent("it is named like a table that cannot exist"))?;
            openings += compare(stored, full, self.control)?;
        }
        Ok(openings)
    }
}

/// That of its last job, which is the largest.
fn kind_of(plan: &Plan) -> KernelKind {
    plan.jobs.last().map_or(KernelKind::Tiles, Job::kind)
}

/// A family is solved with the narrower ones.
fn groups_of<'t>(summaries: &[&'t Stored]) -> Vec<Group<'t>> {
    let (mut families, others): (Vec<&Stored>, Vec<&Stored>) = summaries.iter().partition(|stored| stored.is_family());
    families.sort_by_key(|family| Reverse(family.key.domain.rows()));
    let mut groups = Vec::<Group>::new();
    for family in families {
        let holds = |widest: &Stored| widest.key.content == family.key.content && widest.length >= family.length;
        match groups.iter_mut().find(|group| holds(group[0])) {
            Some(group) => group.push(family),
            None => groups.push(vec![family]),
        }
    }
    groups.extend(others.into_iter().map(|stored| vec![stored]));
    groups
}

/// `None` for a poset file or a part of one.
fn board_of(stored: &Stored) -> Result<Option<Board>> {
    Ok(match &stored.key.domain {
        &Domain::Family(short) => {
            // The last family of a square is left to a rule.
            let shortest = short + u32::from(stored.key.content == Content::Losses);
            Some(Board::Flat { short, long: stored.length.max(shortest) })
        }
        Domain::Box(sides) => Some(Board::Box(sides.clone())),
        Domain::Shape { .. } => Some(Board::of_solid(stored.shape()?)),
        Domain::Poset(_) | Domain::Part { .. } => None,
    })
}

fn leave_out_the_dearest(tasks: &mut Vec<Task>, found: &mut Verification) {
    let mut total = 0.0;
    tasks.retain(|task| {
        let seconds = task.plan.estimate().seconds;
        total += seconds;
        if total > SECONDS_UNDER_SAMPLE {
            leave_out(&task.tables, &format!("that takes about {}; check without a sample", duration(seconds)), found);
        }
        total <= SECONDS_UNDER_SAMPLE
    });
}

fn leave_out(tables: &[&Stored], reason: &str, found: &mut Verification) {
    for stored in tables {
        let title = stored.summary().ok().and_then(|summary| summary.title.as_ref());
        let title = title.map(|title| format!(" ({title})")).unwrap_or_default();
        found.unchecked.push(format!("{}{title}, which was not solved again: {reason}", stored.key));
    }
}

fn note(task: &Task, result: Result<u64>, found: &mut Verification) -> Result<()> {
    if let Err(error) = &result
        && error.kind() == ErrorKind::NoRoom
    {
        leave_out(&task.tables, &error.to_string(), found);
    } else if let Some(openings) = found.unless_damaged(result)? {
        found.checked_openings += openings;
        found.solved_again.push(task.report.clone());
    }
    Ok(())
}
