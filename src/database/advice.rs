//! What to run when nothing answers.

use super::Database;
use crate::{
    answer::Detail,
    error::{Error, ErrorKind},
    position::{Board, Position, excerpt},
    ranking::Obstacle,
    solve::{Planner, Request, SolveOptions},
    store::Scope,
    units::count,
};

/// A job that would take longer than this on this machine is not worth naming, even for a cluster.
const MOST_SECONDS: f64 = 100.0 * 31_557_600.0;

impl Database {
    pub(crate) fn not_in_tables(&self, position: &Position, detail: Detail) -> Error {
        self.advise_solving(position, detail, Scope::EveryPosition)
    }

    /// The "not in the tables" error, with the command that would solve the position's board and that command's cost.
    pub(super) fn advise_solving(&self, position: &Position, detail: Detail, scope: Scope) -> Error {
        let (Ok(board), Ok(whole)) = (Board::around(position), position.whole()) else {
            let remedy = if detail.has_values() { "ask without Grundy values, or " } else { "" };
            return refusal(position, &format!("too large to answer in full; {remedy}choose a smaller game"));
        };
        let options = SolveOptions::default().detail(detail).openings_only(scope == Scope::Openings);
        let mut request = options.request(&self.tuning);
        // Ranking with the solver's full effort would keep the question waiting for seconds.
        request.limits = request.limits.divided_by(8);
        let planner = match Planner::new(self.directory(), &request) {
            Ok(planner) => planner,
            Err(error) => return error,
        };
        let command = solve_command(&whole, &request);
        let obstacle = match planner.jobs(std::slice::from_ref(&board), &request) {
            Err(hopeless) if matches!(hopeless.obstacle, Obstacle::Effort) => {
                "its order is too tangled to plan a table for at once (`solve --dry-run` tries harder)".to_owned()
            }
            Err(hopeless) => format!("`{command}` would be refused: {}", hopeless.reason()),
            Ok(plan) => {
                let estimate = plan.estimate_for(&board);
                if estimate.seconds <= MOST_SECONDS {
                    let place = if planner.room.holds(&estimate) { "" } else { " on a larger machine" };
                    let advice = format!("not in the tables; run `{command}`{place} ({estimate})");
                    return refusal(position, &advice).with_solve_command(command);
                }
                format!("`{command}` would be refused: {} positions are out of reach", count(estimate.positions))
            }
        };
        refusal(position, &format!("not in the tables, and {obstacle}; choose a smaller game"))
    }
}

fn refusal(position: &Position, predicate: &str) -> Error {
    Error::new(ErrorKind::NotInTables, format!("{} is {predicate}", excerpt(&position.to_string())))
}

fn solve_command(whole: &Position, request: &Request) -> String {
    let mut command = format!("chomp solve {}", shell_word(whole.to_string()));
    if request.detail.has_values() {
        command += " --grundy";
    }
    if request.scope == Scope::Openings {
        command += " --openings-only";
    }
    command
}

fn shell_word(text: String) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || ":/._-".contains(c));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
