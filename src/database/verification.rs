//! Checking a database.

use super::Database;
use crate::{
    error::{Error, Result},
    solve::SolveOptions,
    store::Tables,
    sweep::{Control, Report},
    verify::{Depth, Verified, deep, file_problems},
};

impl Database {
    /// Reads every file through and checks its checksums. Returns one error for each file that is damaged, foreign or
    /// missing; [`SolveOptions::repair`] recomputes them.
    pub fn verify(&self) -> Result<Vec<Error>> {
        file_problems(&self.fresh_tables()?, &Control::unlimited())
    }

    /// Tables that remember no checksum from before.
    fn fresh_tables(&self) -> Result<Tables> {
        crate::table::Catalog::scan(self.directory().as_slice()).map(Tables::on_disk)
    }

    pub(crate) fn verify_to(&self, depth: Depth, threads: usize, report: Report) -> Result<Verified> {
        let (tables, control) = (self.fresh_tables()?, Control::unlimited());
        control.supervise(SolveOptions::default().threads(threads).thread_count(), report, || {
            let (mut problems, mut checked) = (file_problems(&tables, &control)?, deep::Checked::default());
            if problems.is_empty() && !matches!(depth, Depth::Checksums) {
                (checked, problems) = deep::check(&tables, depth, &control)?;
            }
            Ok(Verified {
                ok: problems.is_empty(),
                files: tables.catalog().files().len(),
                checked_wins: checked.wins,
                checked_losses: checked.losses,
                problems: problems.iter().map(Error::to_string).collect(),
            })
        })
    }
}
