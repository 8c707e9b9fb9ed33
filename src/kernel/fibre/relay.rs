//! State on its way from one tile to a later one.

use std::{
    hash::Hash,
    sync::{Mutex, MutexGuard, PoisonError},
};

use hashbrown::HashMap;

/// The wavefront never lets two tiles want the same key at once.
pub struct Relay<K, T>(Mutex<HashMap<K, T>>);

impl<K: Hash + Eq, T> Relay<K, T> {
    pub fn new() -> Self {
        Relay(Mutex::default())
    }

    fn waiting(&self) -> MutexGuard<'_, HashMap<K, T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take(&self, key: K) -> Option<T> {
        self.waiting().remove(&key)
    }

    pub fn pass(&self, key: K, state: T) {
        self.waiting().insert(key, state);
    }
}
