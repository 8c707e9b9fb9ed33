//! What earlier searches have left in memory, for later questions.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{position::Bites, store::Tables, theory::Tails};

#[derive(Default)]
pub struct Kept(Mutex<Results>);

#[derive(Default)]
pub(super) struct Results {
    pub boards: Arc<Tables>,
    /// The last shape that was solved.
    pub shape: Arc<Tables>,
    /// The last board whose thin bites gave a winning one.
    pub bites: Option<Bites>,
    /// Estimated seconds spent on shapes since a whole board was last solved.
    pub spent_on_shapes: f64,
    pub tails: Option<Arc<Tails>>,
}

impl Kept {
    pub(super) fn lock(&self) -> MutexGuard<'_, Results> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
