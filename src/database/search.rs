//! Solving in memory, with the same kernels and sweep as on disk. Results are kept for later questions.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use crate::{
    answer::{Analysis, Detail},
    error::{ErrorKind, Result},
    kernel::Tuning,
    position::{Board, Position},
    ranking::{Ideal, RankingLimits, Space},
    solve::{Estimate, Plan, Request, estimate, poset_kernel},
    store::{Scope, Tables, analyse_stored, space_reader},
    sweep::{Control, Solo, Sweep},
    table::{Content, Table},
};

/// The longest that a search may be expected to take.
const BUDGET_SECONDS: f64 = 2.0;
/// So cheap that the whole board is solved without a look at the position.
const TRIFLE_SECONDS: f64 = 0.025;
/// A search that takes this long, on a slow or busy machine, is given up.
const DEADLINE: Duration = Duration::from_secs(12);
const MOST_BYTES: u64 = 400 << 20;
const PATIENCE: RankingLimits = RankingLimits { most_positions: 2e9, effort: RankingLimits::FULL.effort / 8 };

#[derive(Default)]
pub struct Search(Mutex<Kept>);

#[derive(Clone, Default)]
struct Kept {
    boards: Arc<Tables>,
    /// The last position that was solved by itself.
    lone: Option<Arc<Lone>>,
    /// Estimated seconds spent on lone positions since a whole board was last solved.
    spent_on_lone: f64,
}

struct Lone {
    origin: Ideal,
    space: Space,
    table: Table,
}

impl Lone {
    fn analyse(&self, ideal: &Ideal, detail: Detail) -> Result<Option<Analysis>> {
        let is_same_game = match (&self.origin, ideal) {
            (Ideal::Words(origin), Ideal::Words(position)) => {
                origin.poset().fingerprint() == position.poset().fingerprint()
            }
            (origin, position) => matches!((origin, position), (Ideal::Cells(_), Ideal::Cells(_))),
        };
        let has_detail = detail == Detail::Outcome || self.table.content() == Content::Values;
        if is_same_game && has_detail {
            space_reader::analyse(ideal, &self.space, &self.table, detail)
        } else {
            Ok(None)
        }
    }
}

/// Runs `work` on this thread; `None` if it passes the limits on time and memory.
fn bounded<T>(work: impl FnOnce(Sweep) -> Result<T>) -> Result<Option<T>> {
    let control = Control::new(Some(Instant::now() + DEADLINE), MOST_BYTES);
    match work(Sweep { team: &Solo, control: &control, threads: 1 }) {
        Err(error) if matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::NoRoom) => Ok(None),
        other => other.map(Some),
    }
}

fn is_affordable(estimate: &Estimate, seconds: f64) -> bool {
    estimate.seconds <= seconds.min(BUDGET_SECONDS) && estimate.disk_bytes + estimate.memory_bytes <= MOST_BYTES as f64
}

impl Search {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Solves the position's whole board, or only what lies below the position, whichever is cheaper. A whole board
    /// serves later questions too, so it is also chosen once lone positions have cost as much.
    pub fn analyse(&self, position: &Position, detail: Detail, tuning: &Tuning) -> Result<Option<Analysis>> {
        let kept = self.kept().clone();
        if let Some(analysis) = analyse_stored(&kept.boards, position, detail)? {
            return Ok(Some(analysis));
        }
        let (board, Some(ideal)) = (Board::around(position)?, Ideal::of(position)) else { return Ok(None) };
        if let Some(analysis) = kept.lone.map_or(Ok(None), |lone| lone.analyse(&ideal, detail))? {
            return Ok(Some(analysis));
        }
        let whole = |seconds| match self.board_within(&board, detail, tuning, seconds)? {
            Some(tables) => analyse_stored(&tables, position, detail),
            None => Ok(None),
        };
        let has_formula = (2..=3).contains(&board.sides().len());
        if has_formula && let Some(analysis) = whole(TRIFLE_SECONDS + kept.spent_on_lone)? {
            return Ok(Some(analysis));
        }
        let space = ideal.own_space(PATIENCE);
        let estimate = space.as_ref().map(|space| estimate::of_space(space, &[], detail.content()));
        let lone_seconds =
            estimate.filter(|estimate| is_affordable(estimate, BUDGET_SECONDS)).map(|estimate| estimate.seconds);
        if has_formula && let Some(analysis) = whole(lone_seconds.unwrap_or(BUDGET_SECONDS) + kept.spent_on_lone)? {
            return Ok(Some(analysis));
        }
        let (Some(space), Some(seconds)) = (space, lone_seconds) else { return Ok(None) };
        let mut table = Table::new(detail.content(), Vec::new());
        if bounded(|sweep| sweep.in_memory(&*poset_kernel(&space, &[], detail.content(), tuning), &mut table))?
            .is_none()
        {
            return Ok(None);
        }
        let lone = Arc::new(Lone { origin: ideal.clone(), space, table });
        let mut kept = self.kept();
        (kept.lone, kept.spent_on_lone) = (Some(lone.clone()), kept.spent_on_lone + seconds);
        drop(kept);
        lone.analyse(&ideal, detail)
    }

    /// Tables in memory that cover the board, if they can be had quickly.
    pub fn board(&self, board: &Board, detail: Detail, tuning: &Tuning) -> Result<Option<Arc<Tables>>> {
        self.board_within(board, detail, tuning, BUDGET_SECONDS)
    }

    fn board_within(
        &self,
        board: &Board,
        detail: Detail,
        tuning: &Tuning,
        seconds: f64,
    ) -> Result<Option<Arc<Tables>>> {
        let known = self.kept().boards.clone();
        if known.cover(board, detail, Scope::EveryPosition) {
            return Ok(Some(known));
        }
        let is_crowded = known.iter().map(|stored| stored.table.heap_bytes()).sum::<u64>() > MOST_BYTES / 2;
        let request = Request { detail, scope: Scope::EveryPosition, threads: 1, tuning, limits: PATIENCE };
        // Whether a board is answered must not depend on earlier questions, so the limit counts it from nothing.
        let from_nothing = Plan::new(std::slice::from_ref(board), &request, &Tables::default(), &[]);
        if !from_nothing.is_ok_and(|plan| is_affordable(&plan.estimate(), BUDGET_SECONDS)) {
            return Ok(None);
        }
        let mut tables = if is_crowded { Tables::default() } else { Tables::clone(&known) };
        let plan = Plan::new(std::slice::from_ref(board), &request, &tables, &[]).ok();
        let Some(plan) = plan.filter(|plan| is_affordable(&plan.estimate(), seconds)) else { return Ok(None) };
        let solve = |sweep: Sweep| plan.jobs.iter().try_for_each(|job| job.run_in_memory(sweep, &mut tables, tuning));
        if bounded(solve)?.is_none() {
            return Ok(None);
        }
        let mut kept = self.kept();
        (kept.boards, kept.spent_on_lone) = (Arc::new(tables), 0.0);
        Ok(Some(kept.boards.clone()))
    }
}
