//! Lazy values whose making may fail.

use std::sync::OnceLock;

use crate::error::Result;

/// The cell's value, made now if it has none. A failure is not kept, since its cause may pass.
#[inline(always)]
pub fn get_or_try_init<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    #[cold]
    #[inline(never)]
    fn init<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        make().map(|value| cell.get_or_init(|| value))
    }
    cell.get().map_or_else(|| init(cell, make), Ok)
}
