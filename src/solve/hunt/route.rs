//! Which steps a hunt takes, and which of them run side by side. A forecast follows the same route.

use super::{
    Quarry,
    outlay::Outlay,
    share::{Dealer, Share},
    step::Step,
};
use crate::{
    position::Board,
    solve::{
        Estimate, Plan, Planner, Request,
        ration::{Allowance, Limit},
        round::Load,
    },
    store::Tables,
    sweep::Control,
};

/// Once this many steps in a row do not fit, the rest are not tried either, since they are larger.
const MOST_REFUSALS: usize = 20;

/// The cheapest step that was not finished, and why.
pub struct Shortfall {
    pub limit: Limit,
    pub board: Board,
    /// `None` if it could not be planned.
    pub estimate: Option<Estimate>,
}

/// The boards that a hunt was asked for.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub boards: &'a [Board],
    pub takes_inside: bool,
}

/// A step that is chosen, and fits.
pub struct Leg {
    pub board: Board,
    pub plan: Plan,
    pub estimate: Estimate,
    /// The places in the quarry of the boards that it may settle.
    pub targets: Vec<usize>,
}

#[derive(Default)]
pub struct Round {
    pub legs: Vec<Leg>,
    pub load: Load,
    /// Whether its steps are solved in memory, side by side. If not, it has only one.
    pub is_small: bool,
}

pub struct Route<'a> {
    pub quarry: &'a mut Quarry,
    given: &'a [Board],
    request: Request<'a>,
    control: &'a Control,
    outlay: Outlay<'a>,
    dealer: Option<Dealer>,
    refusals: usize,
    has_ended: bool,
    pub shortfall: Option<Shortfall>,
}

impl Leg {
    pub fn summary_bytes(&self) -> f64 {
        self.plan.jobs.iter().map(|job| job.summary_bytes()).sum()
    }
}

impl Round {
    /// Whether the leg and those of the round can all run at once. Whole boards build on each other's tables.
    fn is_small_with(&self, leg: &Leg, request: &Request) -> bool {
        let is_new_shape = matches!((&leg.board, &leg.plan.jobs[..]), (Board::Shape(_), [job]) if !job.is_begun);
        is_new_shape && self.load.with(&leg.estimate).is_small(request)
    }
}

impl<'a> Route<'a> {
    pub fn new(
        quarry: &'a mut Quarry,
        given: Given<'a>,
        share: Option<Share>,
        tables: &Tables,
        request: Request<'a>,
        control: &'a Control,
    ) -> Self {
        let mut outlay = Outlay::new(&request, if given.takes_inside { given.boards } else { &[] }, share.is_some());
        if share.is_none() {
            let surveys = tables.iter().filter(|stored| stored.is_survey());
            surveys.filter_map(|stored| stored.bound().ok()).for_each(|shape| outlay.add(Board::of_solid(shape)));
        }
        let dealer = share.map(Dealer::new);
        Route {
            quarry,
            given: given.boards,
            request,
            control,
            outlay,
            dealer,
            refusals: 0,
            has_ended: false,
            shortfall: None,
        }
    }

    /// `None` once no step is left that fits.
    pub fn next_round(&mut self, planner: &Planner, allowance: Allowance) -> Option<Round> {
        let mut round = Round::default();
        // A step that is much dearer than the first waits, since the first may make it needless.
        let mut most_work = f64::INFINITY;
        while let Some(step) = self.next_step().filter(|step| step.least.work() <= most_work) {
            let boards = self.outlay.boards_for(&step);
            let chosen = if self.dealer.is_some() {
                self.dealt_leg(&boards, planner, allowance)
            } else {
                self.first_fitting(&boards, planner, allowance).map(Some)
            };
            let is_first = round.legs.is_empty();
            let mut leg = match chosen {
                Ok(Some(leg)) => leg,
                Ok(None) => {
                    self.pass(&boards[0]);
                    continue;
                }
                Err(shortfall) if is_first => {
                    self.refuse(&step, &boards[0], *shortfall);
                    continue;
                }
                Err(_) => break,
            };
            let is_small = round.is_small_with(&leg, &self.request);
            let load = round.load.with(&leg.estimate);
            if !is_first && (!is_small || allowance.exceeded_by(&load.total).is_some()) {
                break;
            }
            leg.targets = self.pass(&leg.board);
            if leg.targets.is_empty() {
                continue;
            }
            self.quarry.mark_tried(&leg.targets);
            self.refusals = 0;
            most_work = most_work.min(step.most_work);
            round.legs.push(leg);
            round = Round { load, is_small, ..round };
            if !is_small {
                break;
            }
        }
        (!round.legs.is_empty()).then_some(round)
    }

    fn next_step(&mut self) -> Option<Step> {
        if self.has_ended || self.refusals >= MOST_REFUSALS || self.quarry.open() == 0 {
            return None;
        }
        let step = self.quarry.next_step(self.given)?;
        let Some(limit) = Limit::reached(self.control) else { return Some(step) };
        self.end(Shortfall { limit, board: step.least.shape(), estimate: None });
        None
    }

    /// `None` if the step is another machine's, or is done already. What fits here must not change the route of all.
    fn dealt_leg(
        &mut self,
        boards: &[Board],
        planner: &Planner,
        allowance: Allowance,
    ) -> Result<Option<Leg>, Box<Shortfall>> {
        let is_own = self.dealer.as_ref().is_some_and(Dealer::is_own_turn);
        let is_hopeless = self.outlay.seconds(&boards[0]).is_infinite();
        let is_done = boards[0].solid().is_some_and(|solid| planner.tables.survey(&solid));
        if is_hopeless || is_own && !is_done {
            return self.leg(&boards[0], planner, allowance).map(Some);
        }
        Ok(None)
    }

    /// The most useful of the boards that fits, or else why the least of them does not.
    fn first_fitting(&self, boards: &[Board], planner: &Planner, allowance: Allowance) -> Result<Leg, Box<Shortfall>> {
        let (least, wider) = boards.split_last().expect("a step has its own shape");
        let wide = wider.iter().find_map(|board| self.leg(board, planner, allowance).ok());
        wide.map_or_else(|| self.leg(least, planner, allowance), Ok)
    }

    fn leg(&self, board: &Board, planner: &Planner, allowance: Allowance) -> Result<Leg, Box<Shortfall>> {
        let shortfall = |limit, estimate| Box::new(Shortfall { limit, board: board.clone(), estimate });
        let plan = planner.fitting(board, &self.request);
        if let Some(limit) = Limit::reached(self.control) {
            return Err(shortfall(limit, None));
        }
        let plan = plan.map_err(|lack| shortfall(Limit::Machine(lack), None))?;
        let estimate = plan.estimate_for(board);
        match allowance.exceeded_by(&estimate) {
            Some(limit) => Err(shortfall(limit, Some(estimate))),
            None => Ok(Leg { board: board.clone(), plan, estimate, targets: Vec::new() }),
        }
    }

    /// Goes past a step, whoever takes it. Returns the places of the boards that it may settle.
    fn pass(&mut self, board: &Board) -> Vec<usize> {
        if let Some(dealer) = &mut self.dealer {
            dealer.deal(self.outlay.seconds(board));
        }
        self.outlay.add(board.clone());
        self.quarry.suppose_fruitless(board)
    }

    fn refuse(&mut self, step: &Step, most_useful: &Board, shortfall: Shortfall) {
        if let Limit::Time | Limit::Failure(_) = shortfall.limit {
            return self.end(shortfall);
        }
        self.shortfall.get_or_insert(shortfall);
        self.refusals += 1;
        if self.dealer.is_some() && self.outlay.seconds(most_useful).is_finite() {
            self.pass(most_useful);
        } else {
            self.quarry.give_up(step.target);
        }
    }

    pub fn end(&mut self, shortfall: Shortfall) {
        self.shortfall = Some(shortfall);
        self.has_ended = true;
    }
}
