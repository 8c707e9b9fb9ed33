//! Long work without the GIL, which still hears Ctrl-C.

use std::ops::ControlFlow;

use pyo3::prelude::*;

use super::convert::raise;
use crate::{Progress, Result, sweep::Report};

/// Runs `work`, and stops it once a signal's handler or `callback(done, total)` raises an exception.
pub fn with_progress<T: Send>(
    py: Python<'_>,
    callback: Option<Py<PyAny>>,
    work: impl FnOnce(Report) -> Result<T> + Send,
) -> PyResult<T> {
    let mut stopped_by = None;
    let result = py.detach(|| {
        work(&mut |progress| {
            if stopped_by.is_none() {
                stopped_by = Python::attach(|py| report(py, callback.as_ref(), progress)).err();
            }
            if stopped_by.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    });
    match stopped_by {
        Some(exception) => Err(exception),
        None => result.map_err(raise),
    }
}

fn report(py: Python<'_>, callback: Option<&Py<PyAny>>, progress: &Progress) -> PyResult<()> {
    py.check_signals()?;
    if let Some(callback) = callback {
        callback.call1(py, (progress.done, progress.total))?;
    }
    Ok(())
}
