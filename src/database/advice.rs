//! What to run when nothing answers.

use super::Database;
use crate::{
    answer::Detail,
    error::{Error, ErrorKind},
    position::{Board, Position, excerpt},
    ranking::{Obstacle, RankingLimits},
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
        let subject = excerpt(&position.to_string());
        let refusal = |rest: String| Error::new(ErrorKind::NotInTables, format!("{subject} is {rest}"));
        let (Ok(board), Ok(whole)) = (Board::around(position), position.whole()) else {
            let remedy = if detail.has_values() { "ask without Grundy values, or " } else { "" };
            return refusal(format!("too large to answer in full; {remedy}choose a smaller game"));
        };
        let openings_only = matches!(scope, Scope::Openings);
        let request = SolveOptions::default().detail(detail).openings_only(openings_only).request(&self.tuning);
        let request =
            Request { limits: RankingLimits { effort: RankingLimits::FULL.effort / 8, ..request.limits }, ..request };
        let planner = match Planner::new(self.directory(), &request) {
            Ok(planner) => planner,
            Err(error) => return error,
        };
        let flags = [(detail.has_values(), " --grundy"), (openings_only, " --openings-only")];
        let flags: String = flags.into_iter().filter_map(|(is_needed, flag)| is_needed.then_some(flag)).collect();
        let command = format!("chomp solve {}{flags}", shell_word(whole.to_string()));
        let out_of_reach = |how: String| refusal(format!("not in the tables, and {how}; choose a smaller game"));
        let beyond_machines = |positions: String| out_of_reach(format!("`{command}` would be refused: {positions}"));
        match planner.jobs(std::slice::from_ref(&board), &request).map(|plan| plan.estimate_for(&board)) {
            // Ranking with the solver's full effort would keep the question waiting for seconds.
            Err(hopeless) if matches!(hopeless.obstacle, Obstacle::Effort) => out_of_reach(
                "its order is too tangled to plan a table for at once (`solve --dry-run` tries harder)".to_owned(),
            ),
            Err(hopeless) => beyond_machines(hopeless.reason()),
            Ok(estimate) if estimate.seconds > MOST_SECONDS => {
                beyond_machines(format!("{} positions are out of reach", count(estimate.positions)))
            }
            Ok(estimate) => {
                let place = if planner.room.holds(&estimate) { "" } else { " on a larger machine" };
                refusal(format!("not in the tables; run `{command}`{place} ({estimate})")).with_solve_command(command)
            }
        }
    }
}

fn shell_word(text: String) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || ":/._-".contains(c));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
