//! What a hunt has spent, and so when a whole board is the better step.
//!
//! All its figures are forecasts for one thread and an empty database, which every machine makes alike.

use std::cell::OnceCell;

use hashbrown::HashMap;
use itertools::Itertools;

use super::step::Step;
use crate::{
    bits::{Backend, Portable},
    kernel::Tuning,
    platform::Memory,
    position::Board,
    solve::{BittenBox, Plan, Request},
    store::Tables,
};

/// Bites get dearer fast, so this many times the next is less than all those that are left.
const WHOLE_TO_NEXT: f64 = 4.0;
/// Shapes stop at half the cost of the whole board. So a hunt stays within twice that, even if forecasts err.
const WHOLE_TO_SPENT: f64 = 2.0;
/// No kernel settles this many positions in a hundred units of work, so a larger board need not be planned.
const MOST_POSITIONS_FOR_WORK: f64 = 1e6;
/// Machines that share a hunt all weigh its steps as if they had this much.
const SHARED_MEMORY: Memory = Memory { heap: 16e9, ..Memory::UNLIMITED };

pub struct Outlay<'a> {
    request: Request<'a>,
    /// The boards that all those of the hunt lie in, if it takes every board inside.
    outer: &'a [Board],
    /// The steps so far. Those of earlier runs may be thousands, so each is priced when it first matters.
    taken: Vec<Taken>,
    seconds_by_name: HashMap<String, f64>,
}

struct Taken {
    board: Board,
    whole: Board,
    seconds: OnceCell<f64>,
}

impl<'a> Outlay<'a> {
    pub fn new(request: &Request<'a>, outer: &'a [Board], is_shared: bool) -> Self {
        let memory = if is_shared { SHARED_MEMORY } else { request.memory };
        let request = Request { threads: 1, memory, ..*request };
        Outlay { request, outer, taken: Vec::new(), seconds_by_name: HashMap::new() }
    }

    pub fn add(&mut self, board: Board) {
        let seconds = self.seconds_by_name.get(&board.to_string()).map_or_else(OnceCell::new, |&known| known.into());
        self.taken.push(Taken { whole: board.whole(), board, seconds });
    }

    /// Infinite if it cannot be planned.
    pub fn seconds(&mut self, board: &Board) -> f64 {
        *self.seconds_by_name.entry(board.to_string()).or_insert_with(|| forecast(board, &self.request))
    }

    /// What the step may solve, the most useful first.
    pub fn boards_for(&mut self, step: &Step) -> Vec<Board> {
        let mut boards = Vec::new();
        for bitten in step.shapes() {
            let own = Board::with_sides(&bitten.sides);
            let around = self.outer.iter().filter(|outer| own.fits_inside(&outer.sides()));
            for whole in around.cloned().chain([own.clone()]).collect_vec() {
                if !boards.contains(&whole) && self.is_whole_better(&whole, bitten) {
                    boards.push(whole);
                }
            }
            boards.push(bitten.shape());
        }
        boards
    }

    fn is_whole_better(&mut self, whole: &Board, bitten: &BittenBox) -> bool {
        if whole.least_positions() > bitten.work() * MOST_POSITIONS_FOR_WORK {
            return false;
        }
        let next = self.seconds(&bitten.shape());
        let seconds = self.seconds(whole);
        seconds <= WHOLE_TO_NEXT * next || seconds <= WHOLE_TO_SPENT * (self.spent_inside(whole) + next)
    }

    fn spent_inside(&self, whole: &Board) -> f64 {
        let sides = whole.sides();
        let inside = self.taken.iter().filter(|taken| taken.whole.fits_inside(&sides));
        inside.map(|taken| taken.seconds.get_or_init(|| forecast(&taken.board, &self.request))).sum()
    }
}

fn forecast(board: &Board, request: &Request) -> f64 {
    let tuning = &Tuning::standard(Backend::Portable(Portable));
    let plan = Plan::new(std::slice::from_ref(board), &Request { tuning, ..*request }, &Tables::default(), &[]);
    plan.map_or(f64::INFINITY, |plan| plan.estimate().seconds)
}
