//! A real solve on one thread, with each tile timed.

use std::{
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use crate::{
    budget::Budget,
    cli::{progress::Meter, signals},
    error::{ErrorKind, IoContext, Result},
    kernel::Tuning,
    solve::Batch,
    store::{Layout, Scope},
    sweep::{Control, Sweep},
};

/// A longer solve is cut short, and its other tiles are taken to go on at the same rate.
const MOST_TIMED: Duration = Duration::from_secs(90);

pub struct Timing {
    /// Of the first tiles, or of all, in their order through the batches.
    pub tile_seconds: Vec<f64>,
    /// Cutting, opening, syncing and sealing, for the batches that were begun.
    pub other_seconds: f64,
}

impl Timing {
    pub fn of(batches: &[Batch], tuning: &Tuning) -> Result<Timing> {
        let scratch = tempfile::tempdir().or_cannot("create a directory in", &std::env::temp_dir())?;
        let layout = Layout::new(scratch.path());
        let tile_seconds = Mutex::new(Vec::new());
        let stopwatch =
            |took: Duration| tile_seconds.lock().unwrap_or_else(PoisonError::into_inner).push(took.as_secs_f64());
        let began = Instant::now();
        let control = Control::new(Budget::new(Some(began + MOST_TIMED), u64::MAX));
        let mut meter = Meter::hidden();
        let solved = control.supervise(1, &mut |progress| meter.update(progress), || {
            let sweep = Sweep { stopwatch: &stopwatch, ..Sweep::alone(&control) };
            for batch in batches {
                batch.run(sweep, &layout.tables(Scope::EveryPosition)?, &layout.main, tuning)?;
            }
            Ok(())
        });
        let seconds = began.elapsed().as_secs_f64();
        if let Err(error) = solved
            && (error.kind() != ErrorKind::Interrupted || signals::is_stopping())
        {
            return Err(error);
        }
        let tile_seconds = tile_seconds.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(Timing { other_seconds: seconds - tile_seconds.iter().sum::<f64>(), tile_seconds })
    }
}
