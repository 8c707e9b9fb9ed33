//! The Python module. `chompdb.pyi` describes it.

mod answer;
mod arrays;
mod convert;
mod database;
mod progress;

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::{
    exceptions::{PyException, PyLookupError, PyOSError, PyValueError},
    prelude::*,
    types::{PyDict, PyTuple, PyType},
};

use self::{
    answer::Answer,
    convert::{move_in, move_of, position_of},
    database::Database,
};

/// The database that `chomp` uses by default, if there is one.
fn default_database(py: Python<'_>) -> PyResult<Database> {
    // It stays open, so that one search serves later questions.
    static DEFAULT: Mutex<Option<Arc<crate::Database>>> = Mutex::new(None);
    let usual = crate::front::DefaultDirectory::find();
    if let Some(warning) = usual.as_ref().and_then(|usual| usual.warning.as_deref()) {
        py.import("warnings")?.call_method1("warn", (warning,))?;
    }
    let directory = usual.map(|usual| convert::anchored(py, usual.path)).transpose()?;
    let known = DEFAULT.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let database = match known.filter(|database| database.directory() == directory.as_deref()) {
        Some(database) => database,
        None => Arc::new(
            directory.map_or_else(crate::Database::without_tables, crate::Database::open).map_err(convert::raise)?,
        ),
    };
    *DEFAULT.lock().unwrap_or_else(PoisonError::into_inner) = Some(database.clone());
    Ok(Database(database))
}

/// Answers from the database that `chomp` uses by default, if there is one, and otherwise without tables.
#[pyfunction]
#[pyo3(signature = (position, *, grundy = false, any = false))]
fn query(position: &Bound<'_, PyAny>, grundy: bool, any: bool) -> PyResult<Answer> {
    default_database(position.py())?.query(position, grundy, any)
}

/// The full board or box with these sides, as a position. A tuple by itself would mean row lengths.
#[pyfunction]
#[pyo3(signature = (*sides))]
fn board(sides: &Bound<'_, PyTuple>) -> PyResult<String> {
    // The `board` of `stats` is one list.
    let listed = sides.get_item(0).ok().filter(|first| sides.len() == 1 && first.try_iter().is_ok());
    let sides = convert::numbers_of(listed.as_ref().unwrap_or(sides))?;
    Ok(crate::Position::board(&sides).map_err(convert::raise)?.to_string())
}

/// Every move that does not lose at once, sorted.
#[pyfunction]
fn moves<'py>(position: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    position_of(position)?
        .moves()
        .map_err(convert::raise)?
        .iter()
        .map(|choice| move_of(position.py(), choice))
        .collect()
}

/// The position after a move.
#[pyfunction]
fn play(position: &Bound<'_, PyAny>, r#move: &Bound<'_, PyAny>) -> PyResult<String> {
    let position = position_of(position)?;
    Ok(position.play(&move_in(&position, r#move)?).map_err(convert::raise)?.to_string())
}

fn add_exception<'py>(
    module: &Bound<'py, PyModule>,
    name: &str,
    bases: &[Bound<'py, PyAny>],
) -> PyResult<Bound<'py, PyAny>> {
    let py = module.py();
    let members = PyDict::new(py);
    members.set_item("__module__", "chompdb")?;
    members.set_item("solve_command", py.None())?;
    let class = py.get_type::<PyType>().call1((name, PyTuple::new(py, bases)?, members))?;
    module.add(name, &class)?;
    Ok(class)
}

/// Who wins a position of Chomp, and how.
#[pymodule]
fn chompdb<'py>(module: &Bound<'py, PyModule>) -> PyResult<()> {
    let py = module.py();

    let base = add_exception(module, "ChompError", &[py.get_type::<PyException>().into_any()])?;
    add_exception(module, "BadInputError", &[base.clone(), py.get_type::<PyValueError>().into_any()])?;
    add_exception(module, "NotInTablesError", &[base.clone(), py.get_type::<PyLookupError>().into_any()])?;
    add_exception(module, "DatabaseError", &[base, py.get_type::<PyOSError>().into_any()])?;
    module.add_class::<Answer>()?;
    module.add_class::<Database>()?;
    module.add_function(wrap_pyfunction!(query, module)?)?;
    module.add_function(wrap_pyfunction!(board, module)?)?;
    module.add_function(wrap_pyfunction!(moves, module)?)?;
    module.add_function(wrap_pyfunction!(play, module)?)?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))
}
