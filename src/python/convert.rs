//! Between Python's values and the library's.

use std::path::{Path, PathBuf};

use pyo3::{
    IntoPyObjectExt,
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    types::{PyString, PyTuple},
};

use crate::{
    Error, ErrorKind, Move, Position,
    front::parse_tail,
    position::{Syntax, joined},
};

/// The module's class for an error, with the message and the `solve` command.
pub fn raise(error: Error) -> PyErr {
    let class = match error.kind() {
        ErrorKind::BadInput => "BadInputError",
        ErrorKind::NotInTables => "NotInTablesError",
        _ => "DatabaseError",
    };
    Python::attach(|py| {
        let exception = py.import("chompdb")?.getattr(class)?.call1((error.to_string(),))?;
        exception.setattr("solve_command", error.solve_command())?;
        Ok(PyErr::from_value(exception))
    })
    .unwrap_or_else(|other| other)
}

/// With `~` expanded, and the same after a later `os.chdir`.
pub fn anchored(py: Python<'_>, path: PathBuf) -> PyResult<PathBuf> {
    let expanded: PathBuf = py.import("os.path")?.call_method1("expanduser", (path,))?.extract()?;
    Ok(std::path::absolute(Path::new(".").join(expanded))?)
}

pub fn move_of<'py>(py: Python<'py>, choice: &Move) -> PyResult<Bound<'py, PyAny>> {
    match choice {
        Move::Cell(numbers) | Move::Subset(numbers) => Ok(PyTuple::new(py, numbers)?.into_any()),
        Move::Divisor(number) | Move::Take(number) => number.into_bound_py_any(py),
        Move::Stones { heap, count } => (heap, count).into_bound_py_any(py),
        Move::Element(_) | Move::Pass => choice.to_string().into_bound_py_any(py),
    }
}

pub fn as_dict<'py>(py: Python<'py>, value: &impl serde::Serialize) -> PyResult<Bound<'py, PyAny>> {
    let json = serde_json::to_string(value).map_err(|cause| PyValueError::new_err(cause.to_string()))?;
    py.import("json")?.call_method1("loads", (json,))
}

/// The items as whole numbers that the library can take or refuse.
pub fn numbers_of(value: &Bound<'_, PyAny>) -> PyResult<Vec<u32>> {
    let mut lengths = Vec::new();
    for number in integers_of(value)? {
        let Ok(length) = u32::try_from(number) else {
            return Err(raise(Error::bad_input(format!(
                "{number} is no length; give whole numbers from 0 to 1000000000"
            ))));
        };
        lengths.push(length);
    }
    Ok(lengths)
}

fn integers_of(value: &Bound<'_, PyAny>) -> PyResult<Vec<i128>> {
    value.try_iter()?.map(|item| item?.extract()).collect()
}

pub fn position_of(value: &Bound<'_, PyAny>) -> PyResult<Position> {
    if let Ok(text) = value.extract::<String>() {
        return text.parse().map_err(raise);
    }
    match numbers_of(value) {
        Ok(lengths) => Position::from_rows(lengths).map_err(raise),
        Err(error) if error.is_instance_of::<PyTypeError>(value.py()) => {
            Err(PyTypeError::new_err("a position is a string such as '8x10', or a list of row lengths"))
        }
        Err(error) => Err(error),
    }
}

/// Like [`position_of`], where only a full board will do.
pub fn board_of(value: &Bound<'_, PyAny>) -> PyResult<Position> {
    let position = position_of(value)?;
    match position.as_board() {
        Ok(_) => Ok(position),
        Err(error) if value.is_instance_of::<PyString>() => Err(raise(error)),
        Err(error) => {
            Err(raise(error.followed_by("a list holds row lengths, and chompdb.board(10, 8) is the board '10x8'")))
        }
    }
}

/// A move in the form that [`move_of`] gives, or as text.
pub fn move_in(position: &Position, value: &Bound<'_, PyAny>) -> PyResult<Move> {
    let text = if let Ok(text) = value.extract::<String>() {
        text
    } else if let Ok(number) = value.extract::<i128>() {
        number.to_string()
    } else {
        joined(integers_of(value)?, ":")
    };
    Syntax::default().choice(position, &text).map_err(raise)
}

/// One length, a list of them, or their text.
pub fn tail_of(value: &Bound<'_, PyAny>) -> PyResult<Vec<u32>> {
    if value.extract::<i128>().is_ok() {
        return numbers_of(PyTuple::new(value.py(), [value])?.as_any());
    }
    match value.extract::<String>() {
        Ok(text) => parse_tail(&text).map_err(raise),
        Err(_) => numbers_of(value),
    }
}
