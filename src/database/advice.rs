//! What to run when nothing answers.

use super::Database;
use crate::{
    answer::Detail,
    error::{Error, ErrorKind, Result},
    known::Known,
    platform::shell_word,
    position::{Board, Position, excerpt, joined},
    ranking::Obstacle,
    solve::{BittenBox, Estimate, Planner, SolveOptions},
    sources::{Moves, Question, by_openings},
    store::{Scope, Tables},
    units::count,
};

/// A job that would take longer than this on this machine is not worth naming, even for a cluster.
const MOST_SECONDS: f64 = 100.0 * 31_557_600.0;
/// A whole board serves more questions than a shape, so it is advised unless it takes this many times as long.
const WORTH_OF_WHOLE_BOARD: f64 = 2.0;

/// A command that would supply an answer.
struct Remedy {
    command: String,
    /// Its cost and whether it fits this machine, or else why no machine would take it.
    cost: Result<(Estimate, bool), String>,
}

impl Remedy {
    fn seconds(&self) -> f64 {
        self.cost.as_ref().map_or(f64::INFINITY, |(estimate, _)| estimate.seconds)
    }

    fn into_error(self, position: &Position) -> Error {
        let command = self.command;
        match self.cost {
            Ok((estimate, fits)) => {
                let place = if fits { "" } else { " on a larger machine" };
                refusal(position, &format!("not in the tables; run `{command}`{place} ({estimate})"))
                    .with_solve_command(command)
            }
            Err(obstacle) => refusal(position, &format!("not in the tables, and {obstacle}; choose a smaller game")),
        }
    }
}

impl Database {
    /// The error for a question about one position. It names the moves that are known, and the way to just one.
    pub(crate) fn unanswered(&self, question: &Question) -> Error {
        let &Question { position, detail, .. } = question;
        if detail.has_values() {
            return self.not_in_tables(position, detail);
        }
        let tables = match self.tables.current() {
            Ok(tables) => tables,
            Err(error) => return error,
        };
        let known = match by_openings(position, detail, &tables) {
            Ok(known) => known,
            Err(error) => return error,
        };
        let hunt = hunt_command(position, &tables);
        if let (Some(hunt), Moves::One) = (&hunt, question.moves) {
            return refusal(position, &format!("not in the tables, and no quick bite wins; run `{hunt}`"));
        }
        let capped = position.with_arms_capped();
        let error = match self.cheapest_remedy(capped.as_ref().unwrap_or(position), detail, Scope::EveryPosition) {
            Ok(Some(remedy)) => remedy.into_error(position),
            Ok(None) => return too_large(position, detail),
            Err(error) => return error,
        };
        match (known.map(|known| known.analysis.winning_moves), hunt) {
            (Some(moves), _) if moves.is_empty() => {
                error.within("it is a win for the player to move, but no winning move is known")
            }
            (Some(mut moves), _) => {
                moves.sort();
                let moves = joined(&moves, " ");
                error.followed_by(format_args!(
                    "or settle with --any for the winning moves that are known, row first: {moves}"
                ))
            }
            (_, Some(hunt)) => {
                error.followed_by(format_args!("or look for just one winning move, with --any or `{hunt}`"))
            }
            (_, None) => error,
        }
    }

    /// Where a board inside `outer` is not in the tables, the advice is to solve `outer`.
    pub(super) fn advise_outer(&self, error: Error, outer: &Position, detail: Detail) -> Error {
        match error.kind() {
            ErrorKind::NotInTables => self.advise_solving(outer, detail, Scope::Openings),
            _ => error,
        }
    }

    pub(crate) fn not_in_tables(&self, position: &Position, detail: Detail) -> Error {
        self.advise_solving(position, detail, Scope::EveryPosition)
    }

    /// The "not in the tables" error, with the cheapest command that would solve all inside the position, and its cost.
    pub(super) fn advise_solving(&self, position: &Position, detail: Detail, scope: Scope) -> Error {
        match self.cheapest_remedy(position, detail, scope) {
            Ok(Some(remedy)) => remedy.into_error(position),
            Ok(None) => too_large(position, detail),
            Err(error) => error,
        }
    }

    /// `None` for a game that has no tables.
    fn cheapest_remedy(&self, position: &Position, detail: Detail, scope: Scope) -> Result<Option<Remedy>> {
        let Ok(whole) = position.whole() else { return Ok(None) };
        let options = SolveOptions::default().detail(detail).openings_only(scope == Scope::Openings);
        let by_board = self.remedy(&whole, options)?;
        if whole == *position {
            return Ok(Some(by_board));
        }
        let by_shape = self.remedy(position, options.shape(true))?;
        // Only the whole board's openings are kept, so that would not tell of a shape.
        let is_board_better =
            scope == Scope::EveryPosition && by_board.seconds() < WORTH_OF_WHOLE_BOARD * by_shape.seconds();
        Ok(Some(if is_board_better { by_board } else { by_shape }))
    }

    fn remedy(&self, position: &Position, options: SolveOptions) -> Result<Remedy> {
        let board = options.board(position)?;
        let mut request = options.request(&self.tuning);
        // Ranking with the solver's full effort would keep the question waiting for seconds.
        request.limits = request.limits.divided_by(8);
        let flags = [
            (matches!(board, Board::Shape(_)), " --shape"),
            (request.detail.has_values(), " --grundy"),
            (request.scope == Scope::Openings, " --openings-only"),
        ];
        let flags: String = flags.into_iter().filter(|&(is_set, _)| is_set).map(|(_, flag)| flag).collect();
        let command = format!("chomp solve {}{flags}", shell_word(position.brief()));
        let planner = Planner::new(self.directory(), &request)?;
        let cost = match planner.jobs(std::slice::from_ref(&board), &request).map(|plan| plan.estimate_for(&board)) {
            Err(hopeless) if matches!(hopeless.obstacle, Obstacle::Effort) => {
                Err("its order is too tangled to plan a table for at once (`solve --dry-run` tries harder)".to_owned())
            }
            Err(hopeless) => Err(format!("`{command}` would be refused: {}", hopeless.reason())),
            Ok(estimate) if estimate.seconds > MOST_SECONDS => {
                Err(format!("`{command}` would be refused: {} positions are out of reach", count(estimate.positions)))
            }
            Ok(estimate) => Ok((estimate, planner.room.holds(&estimate))),
        };
        Ok(Remedy { command, cost })
    }
}

/// `None` unless it is a full board, of which a hunt could try at least one more bite.
fn hunt_command(position: &Position, tables: &Tables) -> Option<String> {
    let board = position.whole().ok().filter(|_| position.is_full_board())?;
    let bites = Known::new(tables, Detail::Outcome).bites(&Board::around(&board).ok()?).ok()?;
    let (cheapest, nanoseconds) = BittenBox::cheapest_open(&bites)?;
    let can_begin = cheapest.is_within_limits() && nanoseconds * 1e-9 <= MOST_SECONDS;
    can_begin.then(|| format!("chomp hunt {}", shell_word(board.to_string())))
}

fn too_large(position: &Position, detail: Detail) -> Error {
    let remedy = if detail.has_values() { "ask without Grundy values, or " } else { "" };
    refusal(position, &format!("too large to answer in full; {remedy}choose a smaller game"))
}

fn refusal(position: &Position, predicate: &str) -> Error {
    Error::new(ErrorKind::NotInTables, format!("{} is {predicate}", excerpt(&position.brief())))
}
