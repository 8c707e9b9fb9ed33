//! NumPy arrays, through Python's own calls, so that NumPy is needed only by those who use them.

use std::time::{Duration, Instant};

use pyo3::{
    exceptions::{PyImportError, PyTypeError},
    prelude::*,
    types::{PyByteArray, PyBytes},
};

use super::convert::raise;
use crate::{Detail, Error, Evaluation, Outcome, Position, Result};

fn numpy(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    py.import("numpy").map_err(|_| PyImportError::new_err("arrays need NumPy; run `pip install numpy`"))
}

/// Whole numbers, row by row.
pub struct Matrix {
    bytes: Vec<u8>,
    columns: usize,
}

impl Matrix {
    /// For the row lengths of positions inside this one.
    pub fn for_positions_inside(outer: &Position) -> PyResult<Matrix> {
        let Some(rows) = outer.rows() else {
            return Err(raise(Error::bad_input("an array holds row lengths; give a 2D position such as 8x10")));
        };
        Ok(Matrix { bytes: Vec::new(), columns: rows.count() })
    }

    pub fn column() -> Matrix {
        Matrix { bytes: Vec::new(), columns: 1 }
    }

    /// Pads the row with zeros.
    pub fn push(&mut self, numbers: impl Iterator<Item = i64>) {
        self.bytes.extend(numbers.chain(std::iter::repeat(0)).take(self.columns).flat_map(i64::to_ne_bytes));
    }

    pub fn push_position(&mut self, position: &Position) {
        self.push(position.rows().into_iter().flatten().map(i64::from));
    }

    /// The Grundy value if `detail` has it, else 1 for a win and 0 for a loss.
    pub fn push_label(&mut self, found: Evaluation, detail: Detail) {
        let label = found.grundy.filter(|_| detail.has_values()).unwrap_or((found.outcome == Outcome::Win).into());
        self.push(std::iter::once(label as i64));
    }

    pub fn from_array(value: &Bound<'_, PyAny>) -> PyResult<Matrix> {
        let array = numpy(value.py())?.call_method1("asarray", (value,))?;
        let kind: String = array.getattr("dtype")?.getattr("kind")?.extract()?;
        let shape: Vec<usize> = array.getattr("shape")?.extract()?;
        let (&[_, columns @ 1..=usize::MAX], "i" | "u") = (&shape[..], &*kind) else {
            return Err(PyTypeError::new_err(
                "give a 2D array of integers, with one position's row lengths in each row",
            ));
        };
        let bytes = array.call_method1("astype", ("int64",))?.call_method0("tobytes")?;
        Ok(Matrix { bytes: bytes.cast::<PyBytes>()?.as_bytes().to_vec(), columns })
    }

    pub fn positions(&self) -> impl Iterator<Item = Result<Position>> {
        let rows = self.bytes.as_chunks().0.chunks(self.columns).enumerate();
        rows.map(|(index, row)| {
            position_in(row).map_err(|error| error.within(format_args!("row {index} of the array")))
        })
    }

    pub fn into_array(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let columns = self.columns;
        self.into_flat_array(py)?.call_method1("reshape", (-1, columns))
    }

    pub fn into_flat_array(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        numpy(py)?.call_method1("frombuffer", (PyByteArray::new(py, &self.bytes), "int64"))
    }
}

fn position_in(row: &[[u8; 8]]) -> Result<Position> {
    let lengths = row.iter().map(|&bytes| u32::try_from(i64::from_ne_bytes(bytes)));
    if lengths.clone().any(|length| length.is_err()) {
        return Err(Error::bad_input("a length is negative or too large; give whole numbers from 0 to 1000000000"));
    }
    Position::from_rows(lengths.flatten())
}

/// Takes the items without the GIL, and stops on Ctrl-C.
pub fn drain<T>(
    py: Python<'_>,
    items: impl Iterator<Item = Result<T>> + Send,
    mut take: impl FnMut(T) -> Result<()> + Send,
) -> PyResult<()>
where
    T: Send,
{
    const BETWEEN_CHECKS: Duration = Duration::from_millis(100);
    let mut items = items.fuse();
    loop {
        let some_more = || {
            let began = Instant::now();
            for (index, item) in items.by_ref().enumerate() {
                take(item?)?;
                if index % 64 == 0 && began.elapsed() > BETWEEN_CHECKS {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        if py.detach(some_more).map_err(raise)? {
            return Ok(());
        }
        py.check_signals()?;
    }
}
