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

/// Items of whole numbers, all of one shape.
pub struct Matrix {
    bytes: Vec<u8>,
    /// Row lengths have one side, stack heights two, and a label none.
    item_sides: Vec<usize>,
}

impl Matrix {
    /// For the row lengths or the stack heights of positions inside this one.
    pub fn for_positions_inside(outer: &Position) -> PyResult<Matrix> {
        if outer.rows().is_none() && outer.heights().is_none() {
            return Err(raise(Error::bad_input(
                "an array holds row lengths or stack heights; give a position such as 8x10 or 3x4x5",
            )));
        }
        let mut item_sides: Vec<usize> = outer.sides().into_iter().map(|side| side as usize).collect();
        item_sides.pop();
        Ok(Matrix { bytes: Vec::new(), item_sides })
    }

    pub fn column() -> Matrix {
        Matrix { bytes: Vec::new(), item_sides: Vec::new() }
    }

    fn row_len(&self) -> usize {
        self.item_sides.last().copied().unwrap_or(1)
    }

    /// Pads the row with zeros.
    pub fn push(&mut self, numbers: impl Iterator<Item = i64>) {
        let len = self.row_len();
        self.bytes.extend(numbers.chain(std::iter::repeat(0)).take(len).flat_map(i64::to_ne_bytes));
    }

    pub fn push_position(&mut self, position: &Position) {
        let Some(mut rows) = position.heights() else {
            return self.push(position.rows().into_iter().flatten().map(i64::from));
        };
        for _ in 0..self.item_sides[0] {
            self.push(rows.next().into_iter().flatten().map(i64::from));
        }
    }

    /// The Grundy value if `detail` has it, else 1 for a win and 0 for a loss.
    pub fn push_label(&mut self, found: Evaluation, detail: Detail) {
        let label = found.grundy.filter(|_| detail.has_values()).unwrap_or((found.outcome == Outcome::Win).into());
        self.push(std::iter::once(label as i64));
    }

    pub fn from_array(value: &Bound<'_, PyAny>) -> PyResult<Matrix> {
        let array = integers(value)?;
        let shape: Vec<usize> = array.getattr("shape")?.extract()?;
        if !(2..=3).contains(&shape.len()) || shape[1..].contains(&0) {
            return Err(wrong_array());
        }
        let bytes = array.call_method0("tobytes")?;
        Ok(Matrix { bytes: bytes.cast::<PyBytes>()?.as_bytes().to_vec(), item_sides: shape[1..].to_vec() })
    }

    pub fn positions(&self) -> impl Iterator<Item = Result<Position>> {
        let items = self.bytes.as_chunks().0.chunks(self.item_sides.iter().product()).enumerate();
        items.map(|(index, item)| {
            self.position_in(item).map_err(|error| error.within(format_args!("row {index} of the array")))
        })
    }

    fn position_in(&self, item: &[[u8; 8]]) -> Result<Position> {
        if item.iter().any(|&bytes| length_in(bytes).is_none()) {
            return Err(Error::bad_input("a length is negative or too large; give whole numbers from 0 to 1000000000"));
        }
        match self.item_sides[..] {
            [_] => Position::from_rows(item.iter().copied().filter_map(length_in)),
            _ => {
                Position::from_heights(item.chunks(self.row_len()).map(|row| row.iter().copied().filter_map(length_in)))
            }
        }
    }

    pub fn into_array(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let shape: Vec<isize> = [-1].into_iter().chain(self.item_sides.iter().map(|&side| side as isize)).collect();
        numpy(py)?
            .call_method1("frombuffer", (PyByteArray::new(py, &self.bytes), "int64"))?
            .call_method1("reshape", (shape,))
    }
}

fn length_in(bytes: [u8; 8]) -> Option<u32> {
    i64::from_ne_bytes(bytes).try_into().ok()
}

fn wrong_array() -> PyErr {
    PyTypeError::new_err(
        "give an array of integers with none missing: row lengths in a 2D one, or stack heights in a 3D one",
    )
}

/// As an array of 64-bit integers. Nothing is rounded or filled in.
fn integers<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let numpy = numpy(value.py())?;
    if numpy.getattr("ma")?.call_method1("is_masked", (value,))?.is_truthy()? {
        return Err(raise(Error::bad_input(
            "some entries are masked; fill them in, as with `filled(0)`, or drop their rows",
        )));
    }
    let mut array = numpy.call_method1("asarray", (value,))?;
    match &*array.getattr("dtype")?.getattr("kind")?.extract::<String>()? {
        "i" | "u" => {}
        // This is what becomes of the nullable integers of pandas.
        "O" => {
            let index = numpy.call_method1("frompyfunc", (value.py().import("operator")?.getattr("index")?, 1, 1))?;
            array = numpy.call_method1("asarray", (index.call1((array,)).map_err(|_| wrong_array())?,))?;
        }
        _ => return Err(wrong_array()),
    }
    array.call_method1("astype", ("int64",))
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
