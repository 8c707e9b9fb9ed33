//! What to run when nothing answers.

use super::Database;
use crate::{
    answer::Detail,
    error::{Error, ErrorKind},
    position::{Board, Position},
    ranking::RankingLimits,
    solve::{Plan, Request, SolveOptions},
    store::Scope,
};

impl Database {
    /// The "not in the tables" error about `subject`, with the command that would solve its board.
    pub(super) fn advise_solving(&self, board: &Board, subject: &Position, detail: Detail, scope: Scope) -> Error {
        let threads = SolveOptions::default().thread_count();
        let limits = RankingLimits { effort: RankingLimits::FULL.effort / 8, ..RankingLimits::FULL };
        let request = Request { detail, scope, threads, tuning: &self.tuning, limits };
        let plan = Plan::new(std::slice::from_ref(board), &request, &self.tables(), &[]);
        let estimate = plan.map_or_else(|hopeless| hopeless.estimate, |plan| plan.estimate());
        let name = subject.whole().map_or_else(|_| board.to_string(), |whole| whole.to_string());
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || ":/._-".contains(c));
        let name = if is_plain { name } else { format!("'{}'", name.replace('\'', r"'\''")) };
        let grundy = if detail == Detail::Grundy { " --grundy" } else { "" };
        let command = format!("chomp solve {name}{grundy}");
        let subject: String = subject.to_string().chars().take(200).collect();
        let message = format!("{subject} is not in the tables; run `{command}` ({estimate})");
        Error::new(ErrorKind::NotInTables, message).with_solve_command(command)
    }
}
