//! Solving in memory, with the same kernels and sweep as on disk.

use std::sync::Arc;

use super::{Means, Oracle, Question, kept::SolvedShape};
use crate::{
    analysis::{Analysis, on_flat},
    answer::{Detail, Source},
    budget::{Budget, SEARCH_SECONDS, unless_spent},
    error::Result,
    kernel::poset::Extent,
    position::{Board, Kind, Position},
    ranking::{Ideal, RankingLimits, Space},
    solve::{Estimate, Plan, Request, poset_kernel, vetted},
    store::{Domain, Region, Scope, Stored, TableKey, Tables, analyse_stored, space_reader},
    sweep::{Control, Sweep},
    table::Table,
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
    fn source(&self) -> Source {
        Source::Search
    }

    fn ask(&self, question: &Question, means: &Means) -> Result<Option<Analysis>> {
        let position = question.position;
        if matches!(position.kind, Kind::Nim(_) | Kind::Tokens(_)) {
            return Ok(None);
        }
        if position.flattened().is_none() {
            return self.analyse(position, question, means);
        }
        on_flat(position, |diagram| {
            let diagram = match question.detail {
                Detail::Outcome => diagram.with_arms_capped(),
                Detail::Grundy => diagram.clone(),
            };
            self.analyse(&Kind::Diagram(diagram).into(), question, means)
        })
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
        let seconds = match self {
            InMemory::Quick => QUICK_SECONDS,
            InMemory::Thorough => SEARCH_SECONDS,
        };
        Search { seconds, ..Search::new(means, question.detail, budget) }.analyse(position)
    }
}

fn recall(position: &Position, detail: Detail, means: &Means) -> Result<Option<Analysis>> {
    let boards = means.kept.lock().boards.clone();
    if let Some(analysis) = analyse_stored(&boards, position, detail)? {
        return Ok(Some(analysis));
    }
    let Some(shape) = means.kept.lock().shape.clone() else { return Ok(None) };
    let Some(ideal) = Ideal::of(position) else { return Ok(None) };
    if !shape.whole.is_same_game(&ideal) || !Detail::of(shape.stored.key.content).tells(detail) {
        return Ok(None);
    }
    space_reader::analyse(&ideal, &shape.stored, detail)
}

pub struct Search<'a> {
    means: Means<'a>,
    detail: Detail,
    budget: Budget,
    /// The longest that one solve may be expected to take.
    seconds: f64,
}

/// The positions inside one position, ready to be solved.
struct RankedShape {
    space: Space,
    seconds: f64,
}

impl<'a> Search<'a> {
    pub fn new(means: &Means<'a>, detail: Detail, budget: Budget) -> Self {
        Search { means: *means, detail, budget, seconds: SEARCH_SECONDS }
    }

    /// Solves the position's whole board, or only what lies inside the position, whichever is cheaper. A whole board
    /// serves later questions too, so it is also chosen once shapes have cost as much.
    pub(super) fn analyse(&self, position: &Position) -> Result<Option<Analysis>> {
        if let Some(analysis) = recall(position, self.detail, &self.means)? {
            return Ok(Some(analysis));
        }
        if let Some(analysis) = self.by_whole_board(position, QUICK_SECONDS)? {
            return Ok(Some(analysis));
        }
        let Some(ideal) = Ideal::of(position) else { return Ok(None) };
        let Some(shape) = self.rank_shape(&ideal) else { return self.by_whole_board(position, self.seconds) };
        if let Some(analysis) = self.by_whole_board(position, shape.seconds)? {
            return Ok(Some(analysis));
        }
        let Some(stored) = self.solve_shape(&ideal, shape)? else { return Ok(None) };
        space_reader::analyse(&ideal, &stored, self.detail)
    }

    /// The positions inside this one, if they can be solved in time.
    pub fn region(&self, position: &Position) -> Result<Option<Region>> {
        if let Some(tables) = self.board(&Board::around(position)?)? {
            return Region::find(&tables, position, self.detail);
        }
        if position.as_board().is_ok() {
            return Ok(None);
        }
        let Some(ideal) = Ideal::of(position) else { return Ok(None) };
        let Some(shape) = self.rank_shape(&ideal) else { return Ok(None) };
        let Some(stored) = self.solve_shape(&ideal, shape)? else { return Ok(None) };
        Region::inside(&stored, position)
    }

    /// Tables in memory that cover the board, if they can be had in time.
    pub fn board(&self, board: &Board) -> Result<Option<Arc<Tables>>> {
        self.solve_board(board, self.seconds)
    }

    fn by_whole_board(&self, position: &Position, seconds: f64) -> Result<Option<Analysis>> {
        let board = Board::around(position)?;
        // Other boards would have to be ranked before their cost is known.
        if !(2..=3).contains(&board.sides().len()) {
            return Ok(None);
        }
        let spent = self.means.kept.lock().spent_on_shapes;
        let Some(tables) = self.solve_board(&board, seconds + spent)? else { return Ok(None) };
        analyse_stored(&tables, position, self.detail)
    }

    fn limits(&self, seconds: f64) -> RankingLimits {
        RankingLimits {
            most_positions: MOST_POSITIONS_A_SECOND * seconds,
            effort: (RANKING_EFFORT_A_SECOND * seconds) as usize,
            budget: self.budget,
        }
    }

    fn affords(&self, estimate: &Estimate, seconds: f64) -> bool {
        let bytes = estimate.disk_bytes + estimate.memory_bytes;
        estimate.seconds <= seconds.min(SEARCH_SECONDS) && self.budget.allows(bytes as usize)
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
        let mut tables = if is_crowded { Tables::default() } else { Tables::clone(&known) };
        let Some(plan) = self.plan(board, &tables, seconds) else { return Ok(None) };
        if unless_spent(plan.run_in_memory(&mut tables, self.budget, &vetted(self.means.tuning)))?.is_none() {
            return Ok(None);
        }
        let mut kept = self.means.kept.lock();
        kept.boards = Arc::new(tables);
        kept.spent_on_shapes = 0.0;
        Ok(Some(kept.boards.clone()))
    }

    fn rank_shape(&self, ideal: &Ideal) -> Option<RankedShape> {
        let space = ideal.own_space(self.limits(self.seconds))?;
        let cost = Extent::of(&space, &[]).cost(self.detail.content());
        let estimate = Estimate::of(cost, 1, self.means.tuning.backend);
        self.affords(&estimate, self.seconds).then_some(RankedShape { space, seconds: estimate.seconds })
    }

    fn solve_shape(&self, ideal: &Ideal, shape: RankedShape) -> Result<Option<Arc<Stored>>> {
        let content = self.detail.content();
        let control = Control::new(self.budget);
        let mut table = Table::new(content, Vec::new());
        let kernel = poset_kernel(&shape.space, &[], content, &vetted(self.means.tuning));
        let Some(summary) = unless_spent(Sweep::alone(&control).in_memory(&*kernel, &mut table))? else {
            return Ok(None);
        };
        drop(kernel);
        let key = TableKey::full(content, Domain::Poset(0));
        let stored = Arc::new(Stored::in_memory(key, table, 1, summary, Some(Arc::new(shape.space))));
        let mut kept = self.means.kept.lock();
        kept.shape = Some(Arc::new(SolvedShape { whole: ideal.clone(), stored: stored.clone() }));
        kept.spent_on_shapes += shape.seconds;
        Ok(Some(stored))
    }
}
