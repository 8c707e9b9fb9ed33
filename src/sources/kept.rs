//! What earlier searches have left in memory, for later questions.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{
    ranking::Ideal,
    store::{Stored, Tables},
    theory::Tails,
};

#[derive(Default)]
pub struct Kept(Mutex<Results>);

#[derive(Default)]
pub(super) struct Results {
    pub boards: Arc<Tables>,
    pub shape: Option<Arc<SolvedShape>>,
    /// Estimated seconds spent on shapes since a whole board was last solved.
    pub spent_on_shapes: f64,
    pub tails: Option<Arc<Tails>>,
}

/// The positions inside one position.
pub(super) struct SolvedShape {
    pub whole: Ideal,
    pub stored: Arc<Stored>,
}

impl Kept {
    pub(super) fn lock(&self) -> MutexGuard<'_, Results> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
