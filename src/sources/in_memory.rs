//! Solving in memory, with the same kernels and sweep as on disk.

use std::sync::Arc;

use super::{Finding, Means, Oracle, Question};
use crate::{
    analysis::{Analysis, on_flat},
    answer::{Detail, Source},
    budget::{Budget, SEARCH_SECONDS, unless_spent},
    error::Result,
    position::{Board, Kind, Position},
    ranking::RankingLimits,
    solve::{Estimate, Plan, Request, vetted},
    store::{Scope, Tables, analyse_stored},
};

/// Too short for anyone to notice, so nothing cleverer is tried first.
const QUICK_SECONDS: f64 = 0.025;
/// No kernel for posets solves more positions than this in a second.
const MOST_POSITIONS_A_SECOND: f64 = 1e9;
/// The ranking that leaves most of a second for the solve, in words of [`RankingLimits::effort`].
const RANKING_EFFORT_A_SECOND: f64 = 3.75e6;

pub enum InMemory {
    /// What earlier searches have left, or what takes next to no time.
    Quick,
    Thorough,
}

impl Oracle for InMemory {
    fn is_search(&self) -> bool {
        true
    }

    fn ask(&self, question: &Question, means: &Means) -> Result<Option<Finding>> {
        let position = question.position;
        if matches!(position.kind, Kind::Nim(_) | Kind::Tokens(_)) {
            return Ok(None);
        }
        let analysis = match position.flattened() {
            None => self.analyse(position, question, means)?,
            Some(_) => on_flat(position, |diagram| {
                let diagram = match question.detail {
                    Detail::Outcome => diagram.with_arms_capped(),
                    Detail::Grundy => diagram.clone(),
                };
                self.analyse(&Kind::Diagram(diagram).into(), question, means)
            })?,
        };
        Ok(Finding::of(analysis, Source::Search))
    }
}

impl InMemory {
    fn analyse(&self, position: &Position, question: &Question, means: &Means) -> Result<Option<Analysis>> {
        let Some(budget) = question.budget else {
            return match self {
                InMemory::Quick => recall(position, question.detail, means),
                InMemory::Thorough => Ok(None),
            };
        };
        let search = Search::new(means, question.detail, budget);
        match self {
            InMemory::Quick => search.quick().analyse(position),
            InMemory::Thorough => search.analyse(position),
        }
    }
}

fn recall(position: &Position, detail: Detail, means: &Means) -> Result<Option<Analysis>> {
    let boards = means.kept.lock().boards.clone();
    if let Some(analysis) = analyse_stored(&boards, position, detail)? {
        return Ok(Some(analysis));
    }
    let shape = means.kept.lock().shape.clone();
    analyse_stored(&shape, position, detail)
}

pub struct Search<'a> {
    means: Means<'a>,
    detail: Detail,
    budget: Budget,
    /// The longest that one solve may be expected to take.
    seconds: f64,
}

impl<'a> Search<'a> {
    pub fn new(means: &Means<'a>, detail: Detail, budget: Budget) -> Self {
        Search { means: *means, detail, budget, seconds: means.search_seconds }
    }

    /// Only what takes next to no time.
    pub fn quick(&self) -> Self {
        Search { seconds: self.seconds.min(QUICK_SECONDS), ..*self }
    }

    pub(super) fn analyse(&self, position: &Position) -> Result<Option<Analysis>> {
        if let Some(analysis) = recall(position, self.detail, &self.means)? {
            return Ok(Some(analysis));
        }
        let Some(tables) = self.solve(position)? else { return Ok(None) };
        analyse_stored(&tables, position, self.detail)
    }

    /// Tables in memory with every position inside this one, if they can be had in time.
    pub fn tables(&self, position: &Position) -> Result<Option<Arc<Tables>>> {
        let board = Board::inside(position)?;
        let kept = {
            let kept = self.means.kept.lock();
            [kept.boards.clone(), kept.shape.clone()]
        };
        match kept.into_iter().find(|tables| tables.hold(&board, self.detail)) {
            Some(tables) => Ok(Some(tables)),
            None => self.solve(position),
        }
    }

    /// Solves the position's whole board, or only what lies inside the position, whichever is cheaper. A whole board
    /// serves later questions too, so it is also chosen once shapes have cost as much.
    fn solve(&self, position: &Position) -> Result<Option<Arc<Tables>>> {
        if let Some(tables) = self.whole_board(position, QUICK_SECONDS)? {
            return Ok(Some(tables));
        }
        let Some(plan) = self.plan_inside(&Board::inside(position)?, Scope::EveryPosition, self.seconds) else {
            return self.whole_board(position, self.seconds);
        };
        match self.whole_board(position, plan.estimate().seconds)? {
            Some(tables) => Ok(Some(tables)),
            None => self.solve_shape(&plan),
        }
    }

    /// Tables with at least the summary of the shape, if they can be had in the time left, which this uses up.
    pub(super) fn survey(&self, shape: &Board, seconds_left: &mut f64) -> Result<Option<Tables>> {
        let Some(plan) = self.plan_inside(shape, Scope::Openings, *seconds_left) else { return Ok(None) };
        *seconds_left -= plan.estimate().seconds;
        self.run(&plan, Tables::default())
    }

    /// Tables in memory that cover the board, if they can be had in time.
    pub fn board(&self, board: &Board) -> Result<Option<Arc<Tables>>> {
        self.solve_board(board, self.seconds)
    }

    fn whole_board(&self, position: &Position, seconds: f64) -> Result<Option<Arc<Tables>>> {
        let board = Board::around(position)?;
        // Other boards would have to be ranked before their cost is known.
        if !(2..=3).contains(&board.sides().len()) {
            return Ok(None);
        }
        let spent = self.means.kept.lock().spent_on_shapes;
        self.solve_board(&board, seconds + spent)
    }

    fn limits(&self, seconds: f64) -> RankingLimits<'static> {
        RankingLimits {
            most_positions: MOST_POSITIONS_A_SECOND * seconds,
            effort: (RANKING_EFFORT_A_SECOND * seconds) as usize,
            budget: self.budget,
            ..RankingLimits::FULL
        }
    }

    fn affords(&self, estimate: &Estimate, seconds: f64) -> bool {
        let bytes = estimate.disk_bytes + estimate.memory_bytes;
        estimate.seconds <= seconds.min(self.means.search_seconds) && self.budget.allows(bytes as usize)
    }

    fn plan(&self, board: &Board, tables: &Tables, seconds: f64) -> Option<Plan> {
        let request = Request::in_memory(self.detail, self.limits(SEARCH_SECONDS), self.means.tuning);
        let plan = Plan::new(std::slice::from_ref(board), &request, tables, &[]).ok()?;
        self.affords(&plan.estimate(), seconds).then_some(plan)
    }

    fn solve_board(&self, board: &Board, seconds: f64) -> Result<Option<Arc<Tables>>> {
        let known = self.means.kept.lock().boards.clone();
        if known.cover(board, self.detail, Scope::EveryPosition) {
            return Ok(Some(known));
        }
        // Whether a board is answered must not depend on earlier questions, so the limit counts it from nothing.
        if self.plan(board, &Tables::default(), SEARCH_SECONDS).is_none() {
            return Ok(None);
        }
        let is_crowded = known.heap_bytes() > self.budget.bytes() / 2;
        let tables = if is_crowded { Tables::default() } else { Tables::clone(&known) };
        let Some(plan) = self.plan(board, &tables, seconds) else { return Ok(None) };
        let Some(tables) = self.run(&plan, tables)? else { return Ok(None) };
        let mut kept = self.means.kept.lock();
        kept.boards = Arc::new(tables);
        kept.spent_on_shapes = 0.0;
        Ok(Some(kept.boards.clone()))
    }

    fn plan_inside(&self, board: &Board, scope: Scope, seconds: f64) -> Option<Plan> {
        let request = Request { scope, ..Request::in_memory(self.detail, self.limits(seconds), self.means.tuning) };
        let plan = Plan::new(std::slice::from_ref(board), &request, &Tables::default(), &[]).ok()?;
        self.affords(&plan.estimate(), seconds).then_some(plan)
    }

    /// `None` if the budget ends first.
    fn run(&self, plan: &Plan, mut tables: Tables) -> Result<Option<Tables>> {
        let finished = unless_spent(plan.run_in_memory(&mut tables, self.budget, &vetted(self.means.tuning)))?;
        Ok(finished.map(|()| tables))
    }

    fn solve_shape(&self, plan: &Plan) -> Result<Option<Arc<Tables>>> {
        let Some(tables) = self.run(plan, Tables::default())? else { return Ok(None) };
        let mut kept = self.means.kept.lock();
        kept.shape = Arc::new(tables);
        kept.spent_on_shapes += plan.estimate().seconds;
        Ok(Some(kept.shape.clone()))
    }
}
