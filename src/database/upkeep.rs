//! Checking a database, and freeing its disk space.

use std::ops::ControlFlow;

use super::Database;
use crate::{
    error::{Error, Result},
    machine,
    solve::{PruneOptions, Pruned, thread_count},
    store::{Layout, Tables},
    sweep::{Control, Progress, thread_pool},
    table::Access,
    verify::{Verification, VerifyOptions, file_problems},
};

impl Database {
    /// Reads every file through and checks its checksums. Returns one error for each file that is damaged, foreign or
    /// missing; [`SolveOptions::repair`](crate::SolveOptions::repair) recomputes them. Fails if there is no directory.
    pub fn verify(&self) -> Result<Vec<Error>> {
        let tables = self.mapped_tables()?;
        thread_pool(machine::cores())?.install(|| file_problems(&tables, &|_| Ok(())))
    }

    /// Like [`Database::verify`], and as deep as `options` say. `progress` is as for [`Database::solve`], but counts
    /// each [pass](Progress::pass) by itself.
    pub fn verify_with(
        &self,
        options: &VerifyOptions,
        mut progress: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Verification> {
        let tables = self.mapped_tables()?;
        let control = Control::unlimited();
        control.supervise(thread_count(options.threads), &mut progress, || {
            crate::verify::verify(&tables, options, &control)
        })
    }

    fn mapped_tables(&self) -> Result<Tables> {
        Tables::on_disk(self.existing_directory()?.as_slice(), Access::Mapped)
    }

    /// Deletes what `options` say, but never what a table that stays builds on. It takes the writer's lock, and
    /// leaves a whole database even if it is killed.
    pub fn prune(&self, options: &PruneOptions) -> Result<Vec<Pruned>> {
        let Some(directory) = self.existing_directory()? else { return Ok(Vec::new()) };
        let pruned = crate::solve::prune(&Layout::new(directory), options);
        self.tables.reload()?;
        pruned
    }
}
