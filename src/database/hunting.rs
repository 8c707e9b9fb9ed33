//! Hunting for one winning opening of each of some boards.

use std::{ops::ControlFlow, sync::mpsc, time::Duration};

use rayon::prelude::*;
use serde::Serialize;

use super::Database;
use crate::{
    answer::Detail,
    error::{Error, ErrorKind, Result, refuse},
    position::{Board, Move, Position, boards_inside},
    solve::{
        Estimate, SolveOptions, Writer,
        hunt::{Given, Hunt, Quarry, Route, Share, Shortfall, adopt_scratch},
        ration::{Limit, Limits},
    },
    sources::by_openings,
    store::{Scope, Tables},
    sweep::{Control, Progress, Solo},
};

/// What is known of this many boards takes about half a gigabyte.
const MOST_BOARDS: f64 = 4e6;

/// How to hunt. The default takes the given boards, on all cores, until no step fits the machine.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct HuntOptions {
    inside: bool,
    limits: Limits,
    threads: usize,
    share: Option<Share>,
    dry_run: bool,
}

impl HuntOptions {
    /// Takes every board inside those that are given.
    pub fn inside(self, inside: bool) -> Self {
        HuntOptions { inside, ..self }
    }

    /// The time that the whole hunt may take.
    pub fn time(self, time: Option<Duration>) -> Self {
        HuntOptions { limits: Limits { time, ..self.limits }, ..self }
    }

    /// The bytes that the whole database may hold.
    pub fn max_disk(self, max_bytes: Option<u64>) -> Self {
        HuntOptions { limits: Limits { max_bytes, ..self.limits }, ..self }
    }

    /// The number of threads; 0 means one for each core.
    pub fn threads(self, threads: usize) -> Self {
        HuntOptions { threads, ..self }
    }

    /// Takes only one part of the steps. Machines with the same release and the same boards need no contact, and their
    /// databases may be copied into one.
    pub fn share(self, share: Option<Share>) -> Self {
        HuntOptions { share, ..self }
    }

    /// Only announces the steps that fit the budgets, as they would be if no bite won.
    pub fn dry_run(self, dry_run: bool) -> Self {
        HuntOptions { dry_run, ..self }
    }
}

/// What a running hunt reports.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum HuntEvent {
    /// A step begins, or one of the small ones that run side by side has ended.
    Step(HuntStep),
    /// How far the step in hand has come, about ten times a second.
    Progress(Progress),
}

/// One solve of a hunt.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HuntStep {
    /// Such as `13x100@2:10`.
    pub name: String,
    /// The board or shape that is solved.
    pub position: Position,
    /// Its cost.
    pub estimate: Estimate,
    /// The boards that earlier steps have settled.
    pub settled: usize,
    /// The boards that are still open.
    pub open: usize,
}

/// What a hunt has found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hunted {
    /// The boards that were given or, with [`HuntOptions::inside`], those that it has settled.
    pub boards: Vec<HuntedBoard>,
    /// How many of the boards that it looked at had no known opening before.
    pub sought: usize,
    /// How many of those it has tried at least one more bite of, or in a dry run would.
    pub tried: usize,
    /// The boards that it did not look at, since that may take only a quarter of its time.
    pub unlisted: usize,
    /// The steps that it has finished.
    pub steps: usize,
    /// Why some board is still open. Its kind is [`ErrorKind::NotInTables`] where a budget or the machine was too small.
    pub shortfall: Option<Error>,
}

/// What is known of one board after a hunt. It serialises to the JSON of `chomp hunt`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HuntedBoard {
    /// Its sides.
    pub board: Vec<u32>,
    /// Those that are known, sorted.
    pub winning_moves: Vec<Move>,
    /// Whether no other move wins.
    pub complete: bool,
}

impl HuntedBoard {
    fn known(board: &Position, tables: &Tables) -> Result<HuntedBoard> {
        let answer = by_openings(board, Detail::Outcome, tables)?.map(|known| known.analysis);
        let complete = answer.as_ref().is_some_and(|analysis| analysis.is_complete);
        let mut winning_moves = answer.map(|analysis| analysis.winning_moves).unwrap_or_default();
        winning_moves.sort();
        Ok(HuntedBoard { board: board.sides(), winning_moves, complete })
    }
}

impl Database {
    /// Looks for one winning opening of each full board or box, thinnest bites first, and stores what it learns. The
    /// same call goes on where it stopped.
    ///
    /// `report` is called on this thread; returning [`ControlFlow::Break`] stops the hunt. That and the end of a budget
    /// are no failures: they give what was found, with a [shortfall](Hunted::shortfall).
    ///
    /// ```
    /// # use std::ops::ControlFlow::Continue;
    /// # use chompdb::{Database, HuntOptions, Move};
    /// # let directory = tempfile::tempdir().unwrap();
    /// let database = Database::open(&directory)?;
    /// let hunted = database.hunt(&["31x101".parse()?], &HuntOptions::default(), |_| Continue(()))?;
    /// assert_eq!(hunted.boards[0].winning_moves, [Move::Cell(vec![2, 6])]);
    /// # Ok::<(), chompdb::Error>(())
    /// ```
    pub fn hunt(
        &self,
        boards: &[Position],
        options: &HuntOptions,
        mut report: impl FnMut(HuntEvent) -> ControlFlow<()>,
    ) -> Result<Hunted> {
        let control = if options.dry_run { Control::unlimited() } else { options.limits.control() };
        let solving = SolveOptions::default().openings_only(true).shape(true).threads(options.threads);
        let writer = self.writer(&Solo, &solving, &control)?;
        let (announce, announced) = mpsc::channel();
        let mut pass_on = |progress: &Progress| {
            let events = announced.try_iter().map(HuntEvent::Step).chain([HuntEvent::Progress(*progress)]);
            let stops = events.map(&mut report).filter(ControlFlow::is_break).count();
            if stops > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let chase = Chase { writer: &writer, control: &control, options, announce };
        let tables = self.tables.reload()?;
        let hunted = control.supervise(writer.request.threads, &mut pass_on, || chase.run(boards, &tables));
        self.tables.reload()?;
        hunted
    }
}

/// The part of a hunt that runs on its own threads.
struct Chase<'a> {
    writer: &'a Writer<'a>,
    control: &'a Control,
    options: &'a HuntOptions,
    announce: mpsc::Sender<HuntStep>,
}

impl Chase<'_> {
    fn run(&self, positions: &[Position], tables: &Tables) -> Result<Hunted> {
        let Chase { writer, control, options, .. } = *self;
        let boards = distinct_boards(positions, options.inside)?;
        let list = |tables: &Tables| Quarry::new(&boards, tables, options.share.is_some(), control);
        let mut quarry = list(tables)?;
        let mut lock = None;
        let mut tables = tables.clone();
        if quarry.open() > 0 && !options.dry_run {
            lock = writer.lock()?;
            adopt_scratch(writer)?;
            let now = writer.layout.tables(Scope::EveryPosition)?;
            if now.catalog().files() != tables.catalog().files() {
                quarry = list(&now)?;
                tables = now;
            }
        }
        let given: Vec<Board> = positions.iter().map(Position::as_board).collect::<Result<_>>()?;
        let given = Given { boards: &given, takes_inside: options.inside };
        let route = Route::new(&mut quarry, given, options.share, &tables, writer.request, control);
        let announce = &|board: &Board, estimate: &Estimate, quarry: &Quarry| self.announce(board, estimate, quarry);
        let mut hunt = Hunt { writer, control, limits: options.limits, route, announce, steps_taken: 0 };
        if options.dry_run {
            hunt.forecast()?;
        } else if lock.is_some() {
            hunt.run()?;
        }
        let Hunt { steps_taken: steps, route: Route { shortfall, .. }, .. } = hunt;
        let shortfall = match shortfall.filter(|_| quarry.open() > 0) {
            Some(shortfall) => Some(explain(shortfall)),
            None if quarry.unlisted > 0 => Some(not_all_listed(control)),
            None => (options.share.is_some() && quarry.open() > 0).then(share_is_done),
        };
        let boards = self.found(positions, &quarry)?;
        Ok(Hunted {
            boards,
            sought: quarry.sought(),
            tried: quarry.tried(),
            unlisted: quarry.unlisted,
            steps,
            shortfall,
        })
    }

    fn found(&self, given: &[Position], quarry: &Quarry) -> Result<Vec<HuntedBoard>> {
        let tables = self.writer.layout.tables(Scope::EveryPosition)?;
        let settled: Vec<Position> = quarry.settled().into_iter().map(Position::full).collect();
        let boards = if self.options.inside { &settled } else { given };
        boards.par_iter().map(|board| HuntedBoard::known(board, &tables)).collect()
    }

    fn announce(&self, board: &Board, estimate: &Estimate, quarry: &Quarry) {
        let open = quarry.open();
        let settled = quarry.sought() - open;
        let step = HuntStep { name: board.to_string(), position: board.position(), estimate: *estimate, settled, open };
        self.announce.send(step).expect("the caller listens until the hunt has ended");
    }
}

/// Each once, but for those of one row.
fn distinct_boards(positions: &[Position], takes_inside: bool) -> Result<Vec<Board>> {
    let mut all = Vec::new();
    for position in positions {
        let board = position.as_board()?;
        let sides = board.sides();
        if sides.is_empty() {
            refuse!("{position} has no thin bites to hunt; `chomp query` or `chomp solve` finds its winning moves");
        }
        if !takes_inside {
            all.push(board);
        } else if sides.iter().map(|&side| f64::from(side)).product::<f64>() <= MOST_BOARDS {
            all.extend(boards_inside(&sides).map(|sides| Board::with_sides(&sides)));
        } else {
            refuse!("too many boards lie inside {position}; choose one of at most {MOST_BOARDS} cells");
        }
    }
    all.retain(|board| !matches!(board, Board::Flat { short: 1, .. }));
    // Those inside one 2D board are in order already.
    if positions.len() > 1 || all.iter().any(|board| matches!(board, Board::Box(_))) {
        all.sort_by_cached_key(|board| (board.sides().len(), board.sides()));
        all.dedup();
    }
    Ok(all)
}

/// Why some board is still open, and what would let the hunt go on.
fn explain(Shortfall { limit, board, estimate }: Shortfall) -> Error {
    let cost = estimate.map(|estimate| format!(", with {estimate}")).unwrap_or_default();
    let message = match limit {
        Limit::Failure(error) => return error,
        Limit::Machine(lack) => {
            format!("the next step is {board}, which does not fit: {lack}; what was learnt is kept")
        }
        Limit::Disk => {
            format!("the next step is {board}{cost}; what was learnt is kept, but to go on, raise --max-disk")
        }
        Limit::Time => {
            format!("the next step is {board}{cost}; what was learnt is kept, but to go on, give --for more time")
        }
    };
    Error::new(ErrorKind::NotInTables, message)
}

fn not_all_listed(control: &Control) -> Error {
    match Limit::reached(control) {
        Some(Limit::Failure(interruption)) => interruption,
        _ => Error::new(ErrorKind::NotInTables, "there was no time to look at every board; give --for more time"),
    }
}

fn share_is_done() -> Error {
    Error::new(
        ErrorKind::NotInTables,
        "the bites that are left belong to other shares; copy their databases into this one",
    )
}
