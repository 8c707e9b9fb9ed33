//! Solving in memory, with the same kernels and sweep as on disk. Results are kept for later questions.

use std::{
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use crate::{
    answer::{Analysis, Detail, Source, on_flat},
    error::{ErrorKind, Result},
    kernel::{Tuning, poset::Extent},
    machine::Memory,
    position::{Board, Diagram, Kind, Move, Position},
    ranking::{Ideal, RankingLimits, Space},
    solve::{Estimate, Plan, Request, poset_kernel, vetted},
    store::{Region, Scope, Shape, Stored, TableKey, Tables, analyse_stored, space_reader},
    sweep::{Control, Solo, Sweep},
    table::Table,
    theory::{FULL_EFFORT, Minimax, Tails, parts, parts::Parts},
};

/// The longest that a search may be expected to take.
const BUDGET_SECONDS: f64 = 2.0;
/// A search that overruns its estimate is given up after this long, counting all that was tried.
const DEADLINE: Duration = Duration::from_millis(2600);
/// So cheap that nothing cleverer is tried first.
const TRIFLE_SECONDS: f64 = 0.025;
const MOST_BYTES: f64 = (400 << 20) as f64;
const LIMITS: RankingLimits = RankingLimits { most_positions: 2e9, effort: RankingLimits::FULL.effort / 8 };
/// The effort of a first, quick try at a poset's parts.
const QUICK_PARTS: usize = 2_000_000;
/// A second row of this length makes periodicity the first choice, if its effort is at most the first figure. It is
/// the last resort up to the second.
const LONG_SECOND_ROW: u32 = 256;
const PERIODIC_EFFORTS: [f64; 2] = [2e7, 3e8];

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Only what earlier searches have left.
    Recall,
    Solve,
}

#[derive(Default)]
pub struct SearchMemory(Mutex<Kept>);

#[derive(Clone, Default)]
struct Kept {
    boards: Arc<Tables>,
    /// The last position that was solved by itself.
    lone: Option<(Arc<Ideal>, Arc<Stored>)>,
    /// Estimated seconds spent on lone positions since a whole board was last solved.
    spent_on_lone: f64,
    tails: Option<Arc<Tails>>,
}

impl SearchMemory {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn attempt<'a>(&'a self, detail: Detail, effort: Effort, tuning: &'a Tuning) -> Search<'a> {
        Search { memory: self, detail, effort, tuning, deadline: Instant::now() + DEADLINE }
    }
}

/// The work for one question.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    memory: &'a SearchMemory,
    detail: Detail,
    effort: Effort,
    tuning: &'a Tuning,
    deadline: Instant,
}

fn most_bytes() -> f64 {
    static MOST: LazyLock<f64> = LazyLock::new(|| MOST_BYTES.min(Memory::available().heap / 2.0));
    *MOST
}

fn is_affordable(estimate: &Estimate, seconds: f64) -> bool {
    estimate.seconds <= seconds.min(BUDGET_SECONDS) && estimate.disk_bytes + estimate.memory_bytes <= most_bytes()
}

/// The first of the attempts that has an answer.
macro_rules! first_of {
    ($($attempt:expr),*) => {{
        $(if let Some(found) = $attempt? {
            return Ok(Some(found));
        })*
        Ok(None)
    }};
}

impl Search<'_> {
    /// Runs `work` on this thread; `None` if it passes the limits on time and memory.
    fn bounded<T>(&self, work: impl FnOnce(Sweep) -> Result<T>) -> Result<Option<T>> {
        let control = Control::new(Some(self.deadline), most_bytes() as u64);
        match work(Sweep { team: &Solo, control: &control, threads: 1 }) {
            Err(error) if matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::NoRoom) => Ok(None),
            other => other.map(Some),
        }
    }

    pub fn analyse(&self, position: &Position) -> Result<Option<(Analysis, Source)>> {
        let periodic = |is_first: bool| {
            Result::<_>::Ok(
                on_flat(position, |diagram| self.by_periodicity(diagram, is_first))?
                    .map(|found| (found, Source::Theorem)),
            )
        };
        let searched = || -> Result<_> {
            let found = match (&position.kind, position.flattened(), self.detail) {
                (Kind::Nim(_) | Kind::Tokens(_), ..) => (self.effort == Effort::Solve)
                    .then(|| Minimax::of(position, FULL_EFFORT))
                    .flatten()
                    .map(|found| found.into_analysis(self.detail)),
                (_, Some(_), Detail::Outcome) => {
                    on_flat(position, |diagram| self.by_kernels(&Kind::Diagram(diagram.with_arms_capped()).into()))?
                }
                (_, Some(_), Detail::Grundy) => {
                    on_flat(position, |diagram| self.by_kernels(&Kind::Diagram(diagram.clone()).into()))?
                }
                (_, None, _) => self.by_kernels(position)?,
            };
            Ok(found.map(|found| (found, Source::Search)))
        };
        let last_resort = || -> Result<_> { if self.effort == Effort::Solve { periodic(false) } else { Ok(None) } };
        first_of!(periodic(true), searched(), last_resort())
    }

    /// For a position that has two long rows or columns over a small tail. With `is_first`, only where no other
    /// method could be better.
    pub fn by_periodicity(&self, diagram: &Diagram, is_first: bool) -> Result<Option<Analysis>> {
        const MOST_ROWS: u32 = 1000;
        let tail_of = |(diagram, is_mirrored): (Diagram, bool)| {
            let is_worthwhile = diagram.rows() <= MOST_ROWS && (!is_first || diagram.row_length(1) >= LONG_SECOND_ROW);
            let tail: Vec<u32> =
                (is_worthwhile && !self.detail.has_values()).then(|| diagram.row_lengths().skip(2).collect())?;
            Some((Tails::effort(&tail), tail, diagram, is_mirrored))
                .filter(|found| found.0 <= PERIODIC_EFFORTS[usize::from(!is_first)])
        };
        let ways = [(diagram.clone(), false), (diagram.mirror(), true)].into_iter().filter_map(tail_of);
        let Some((_, tail, diagram, is_mirrored)) = ways.min_by(|a, b| a.0.total_cmp(&b.0)) else { return Ok(None) };
        let mut tails = self.memory.kept().tails.clone().filter(|tails| tails.contains(&tail));
        if tails.is_none() && self.effort == Effort::Solve {
            tails = self.bounded(|sweep| Tails::solve(&tail, &|| sweep.control.check()))?.map(Arc::new);
            self.memory.kept().tails = tails.clone();
        }
        let analysis = |tails: Arc<Tails>| {
            Analysis::of_winning_moves(tails.winning_moves(diagram.columns(), diagram.row_length(1), &tail), None)
        };
        Ok(tails.map(analysis).map(|found| if is_mirrored { found.rename_moves(Move::transposed) } else { found }))
    }

    /// Solves the position's whole board, or only what lies below the position, whichever is cheaper. A whole board
    /// serves later questions too, so it is also chosen once lone positions have cost as much.
    fn by_kernels(&self, position: &Position) -> Result<Option<Analysis>> {
        let kept = self.memory.kept().clone();
        let detail = self.detail;
        let (board, Some(ideal)) = (Board::around(position)?, Ideal::of(position)) else { return Ok(None) };
        let read = |stored: Option<Arc<Stored>>| {
            stored.map_or(Ok(None), |stored| space_reader::analyse(&ideal, stored.space()?, &stored.table, detail))
        };
        let recalled = || -> Result<_> {
            let lone = kept
                .lone
                .clone()
                .filter(|(origin, stored)| origin.is_same_game(&ideal) && Detail::of(stored.key.content).tells(detail));
            first_of!(analyse_stored(&kept.boards, position, detail), read(lone.map(|(_, stored)| stored)))
        };
        let recalled = recalled()?;
        if recalled.is_some() || self.effort == Effort::Recall {
            return Ok(recalled);
        }
        let whole = |seconds: f64| -> Result<_> {
            let has_formula = (2..=3).contains(&board.sides().len());
            let tables =
                has_formula.then(|| self.board_within(&board, seconds + kept.spent_on_lone)).transpose()?.flatten();
            tables.map_or(Ok(None), |tables| analyse_stored(&tables, position, detail))
        };
        if let Some(analysis) = whole(TRIFLE_SECONDS)? {
            return Ok(Some(analysis));
        }
        let lone = self.affordable_space(&ideal);
        let seconds = lone.as_ref().map_or(BUDGET_SECONDS, |&(_, seconds)| seconds);
        let mut parts = match &position.kind {
            Kind::Poset(remainder) if seconds > TRIFLE_SECONDS => Some(Parts::new(remainder, self.deadline)),
            _ => None,
        };
        first_of!(
            whole(seconds),
            parts.as_mut().map_or(Ok(None), |parts| self.by_parts(parts, QUICK_PARTS)),
            parts.as_mut().map_or(Ok(None), |parts| self.each_part_alone(parts.positions())),
            read(self.solve_lone(&ideal, lone)?),
            parts.as_mut().map_or(Ok(None), |parts| self.by_parts(parts, usize::MAX))
        )
    }

    fn by_parts(&self, parts: &mut Parts, effort: usize) -> Result<Option<Analysis>> {
        Ok(parts.analyse(effort).map(|found| found.with_only(self.detail)))
    }

    fn each_part_alone(&self, parts: Vec<Position>) -> Result<Option<Analysis>> {
        if parts.len() < 2 {
            return Ok(None);
        }
        let search = Search { detail: Detail::Grundy, ..*self };
        let analyse = |part| if Instant::now() < self.deadline { search.by_kernels(part) } else { Ok(None) };
        let analyses = parts.iter().map(analyse).collect::<Result<Option<Vec<_>>>>()?;
        Ok(analyses.and_then(parts::of_whole).map(|found| found.with_only(self.detail)))
    }

    /// The positions below this one, with the seconds that solving them should take.
    fn affordable_space(&self, ideal: &Ideal) -> Option<(Space, f64)> {
        let space = (Instant::now() < self.deadline).then(|| ideal.own_space(LIMITS))??;
        let estimate = Estimate::of(Extent::of(&space, &[]).cost(self.detail.content()), 1, self.tuning.backend);
        is_affordable(&estimate, BUDGET_SECONDS).then_some((space, estimate.seconds))
    }

    fn solve_lone(&self, ideal: &Ideal, space: Option<(Space, f64)>) -> Result<Option<Arc<Stored>>> {
        let (Some((space, seconds)), content) = (space, self.detail.content()) else { return Ok(None) };
        let mut table = Table::new(content, Vec::new());
        let solved = self
            .bounded(|sweep| sweep.in_memory(&*poset_kernel(&space, &[], content, &vetted(self.tuning)), &mut table))?;
        let Some(summary) = solved else { return Ok(None) };
        let stored = Arc::new(Stored::in_memory(
            TableKey::full(content, Shape::Poset(0)),
            table,
            1,
            summary,
            Some(Arc::new(space)),
        ));
        let mut kept = self.memory.kept();
        (kept.lone, kept.spent_on_lone) =
            (Some((Arc::new(ideal.clone()), stored.clone())), kept.spent_on_lone + seconds);
        Ok(Some(stored))
    }

    /// The positions inside this one, if they can be solved quickly.
    pub fn region(&self, position: &Position) -> Result<Option<Region>> {
        let alone = |ideal: Ideal| {
            self.solve_lone(&ideal, self.affordable_space(&ideal))?
                .map_or(Ok(None), |stored| Region::inside(&stored, position))
        };
        match self.board(&Board::around(position)?)? {
            Some(tables) => Region::find(&tables, position, self.detail),
            None if position.as_board().is_ok() => Ok(None),
            None => Ideal::of(position).map_or(Ok(None), alone),
        }
    }

    /// Tables in memory that cover the board, if they can be had quickly.
    pub fn board(&self, board: &Board) -> Result<Option<Arc<Tables>>> {
        self.board_within(board, BUDGET_SECONDS)
    }

    fn board_within(&self, board: &Board, seconds: f64) -> Result<Option<Arc<Tables>>> {
        let known = self.memory.kept().boards.clone();
        if known.cover(board, self.detail, Scope::EveryPosition) {
            return Ok(Some(known));
        }
        let is_crowded = known.iter().map(|stored| stored.table.heap_bytes()).sum::<u64>() as f64 > most_bytes() / 2.0;
        let request = Request::in_memory(self.detail, LIMITS, self.tuning);
        // Whether a board is answered must not depend on earlier questions, so the limit counts it from nothing.
        let from_nothing = Plan::new(std::slice::from_ref(board), &request, &Tables::default(), &[]);
        if !from_nothing.is_ok_and(|plan| is_affordable(&plan.estimate(), BUDGET_SECONDS)) {
            return Ok(None);
        }
        let mut tables = if is_crowded { Tables::default() } else { Tables::clone(&known) };
        let plan = Plan::new(std::slice::from_ref(board), &request, &tables, &[]).ok();
        let Some(plan) = plan.filter(|plan| is_affordable(&plan.estimate(), seconds)) else { return Ok(None) };
        let solve = |sweep: Sweep| {
            plan.jobs.iter().try_for_each(|job| job.run_in_memory(sweep, &mut tables, &vetted(self.tuning)))
        };
        if self.bounded(solve)?.is_none() {
            return Ok(None);
        }
        let mut kept = self.memory.kept();
        (kept.boards, kept.spent_on_lone) = (Arc::new(tables), 0.0);
        Ok(Some(kept.boards.clone()))
    }
}
