//! Checking a database, and freeing its disk space.

use std::ops::ControlFlow;

use super::Database;
use crate::{
    error::Result,
    solve::{PruneOptions, Pruned, recheck, thread_count},
    store::{Layout, Tables},
    sweep::{Control, Progress},
    table::Access,
    verify::{Verification, VerifyOptions, verify},
};

impl Database {
    /// Reads every file through and checks its checksums, and goes as much deeper as `options` say.
    /// [`SolveOptions::repair`](crate::SolveOptions::repair) recomputes what is damaged or missing.
    ///
    /// `progress` is as for [`Database::solve`], but counts each [pass](Progress::pass) by itself. Fails if the
    /// directory does not exist.
    ///
    /// ```
    /// # use std::ops::ControlFlow::Continue;
    /// # use chompdb::{Database, SolveOptions, VerifyOptions};
    /// # let directory = tempfile::tempdir().unwrap();
    /// let database = Database::open(&directory)?;
    /// database.solve(&"5x6".parse()?, &SolveOptions::default(), |_| Continue(()))?;
    /// assert!(database.verify_with(&VerifyOptions::default().deep(true), |_| Continue(()))?.ok);
    /// # Ok::<(), chompdb::Error>(())
    /// ```
    pub fn verify_with(
        &self,
        options: &VerifyOptions,
        mut progress: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Verification> {
        let tables = Tables::on_disk(self.existing_directory()?.as_slice(), Access::Mapped)?;
        let control = Control::unlimited();
        control.supervise(thread_count(options.threads), &mut progress, || {
            let (mut found, summaries) = verify(&tables, options, &control)?;
            recheck(&summaries, options, &self.tuning, &control, &mut found)?;
            Ok(found)
        })
    }

    /// Deletes what `options` say, but never what a table that stays builds on. It takes the writer's lock, and
    /// leaves a whole database even if it is killed.
    ///
    /// ```
    /// # use std::ops::ControlFlow::Continue;
    /// # use chompdb::{Database, PruneOptions, SolveOptions};
    /// # let directory = tempfile::tempdir().unwrap();
    /// let database = Database::open(&directory)?;
    /// for board in ["2x2x2", "2x2x3"] {
    ///     database.solve(&board.parse()?, &SolveOptions::default(), |_| Continue(()))?;
    /// }
    /// assert_eq!(database.prune(&PruneOptions::default())?[0].volume, "wins-box-2x2x2.0-1");
    /// # Ok::<(), chompdb::Error>(())
    /// ```
    pub fn prune(&self, options: &PruneOptions) -> Result<Vec<Pruned>> {
        let Some(directory) = self.existing_directory()? else { return Ok(Vec::new()) };
        let pruned = crate::solve::prune(&Layout::new(directory), options);
        self.tables.reload()?;
        pruned
    }
}
