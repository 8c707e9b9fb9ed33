//! The Python module. `chompdb.pyi` describes it.

use std::{
    ops::ControlFlow,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use pyo3::{
    IntoPyObjectExt,
    exceptions::{PyException, PyLookupError, PyOSError, PyTypeError, PyValueError},
    prelude::*,
    types::{PyDict, PyTuple, PyType},
};

use crate::{Detail, Error, ErrorKind, Move, Position, SolveOptions, picture::position_svg, position::joined};

/// The module's class for an error, with the message and the `solve` command.
fn raise(error: Error) -> PyErr {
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

fn position_of(value: &Bound<'_, PyAny>) -> PyResult<Position> {
    let wrong_type = |_| PyTypeError::new_err("a position is a string such as '8x10', or a list of row lengths");
    let text = match value.extract::<String>() {
        Ok(text) => text,
        Err(_) => {
            let rows =
                value.try_iter().and_then(|rows| rows.map(|row| row?.extract::<i128>()).collect::<PyResult<Vec<_>>>());
            joined(rows.map_err(wrong_type)?, ",")
        }
    };
    text.parse().map_err(raise)
}

fn move_of<'py>(py: Python<'py>, choice: &Move) -> PyResult<Bound<'py, PyAny>> {
    match choice {
        Move::Cell(numbers) | Move::Subset(numbers) => Ok(PyTuple::new(py, numbers)?.into_any()),
        Move::Divisor(number) | Move::Take(number) => number.into_bound_py_any(py),
        Move::Stones { heap, count } => (heap, count).into_bound_py_any(py),
        Move::Element(_) | Move::Pass => choice.to_string().into_bound_py_any(py),
    }
}

fn as_dict<'py>(py: Python<'py>, value: &impl serde::Serialize) -> PyResult<Bound<'py, PyAny>> {
    let json = serde_json::to_string(value).map_err(|cause| PyValueError::new_err(cause.to_string()))?;
    py.import("json")?.call_method1("loads", (json,))
}

/// Who wins a position, and how. A notebook shows it as a picture.
#[pyclass(frozen, module = "chompdb")]
struct Answer(crate::Answer);

#[pymethods]
impl Answer {
    #[getter]
    fn position(&self) -> String {
        self.0.position.to_string()
    }

    #[getter]
    fn outcome(&self) -> String {
        self.0.outcome.to_string()
    }

    #[getter]
    fn winning_moves<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.0.winning_moves.iter().map(|choice| move_of(py, choice)).collect()
    }

    #[getter]
    fn grundy(&self) -> Option<u64> {
        self.0.grundy
    }

    #[getter]
    fn move_values<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let Some(values) = &self.0.move_values else { return Ok(None) };
        let dict = PyDict::new(py);
        values.iter().try_for_each(|(choice, value)| dict.set_item(move_of(py, choice)?, value))?;
        Ok(Some(dict))
    }

    #[getter]
    fn source(&self) -> String {
        self.0.source.to_string()
    }

    /// The JSON of `chomp query`.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        as_dict(py, &self.0)
    }

    fn __repr__(&self) -> String {
        let crate::Answer { position, outcome, winning_moves, .. } = &self.0;
        format!("<Answer {position}: {outcome}, winning moves [{}]>", joined(winning_moves, ", "))
    }

    fn _repr_svg_(&self) -> Option<String> {
        position_svg(&self.0, false).ok()
    }
}

/// The losing positions inside a board, as strings.
#[pyclass(module = "chompdb")]
struct Losses(crate::Export);

#[pymethods]
impl Losses {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<String>> {
        py.check_signals()?;
        Ok(self.0.next().transpose().map_err(raise)?.map(|(position, _)| position.to_string()))
    }
}

/// A directory of tables. It need not exist until `solve` writes to it.
#[pyclass(frozen, module = "chompdb")]
struct Database(Arc<crate::Database>);

#[pymethods]
impl Database {
    #[new]
    fn new(path: PathBuf) -> PyResult<Self> {
        Ok(Database(Arc::new(crate::Database::open(path).map_err(raise)?)))
    }

    /// Stores every position inside the board, and returns the board's answer. Ctrl-C stops it, and the same call
    /// resumes. `progress(done, total)` is called about ten times a second.
    #[pyo3(signature = (board, *, grundy = false, threads = 0, openings_only = false, repair = false, progress = None))]
    fn solve(
        &self,
        board: &Bound<'_, PyAny>,
        grundy: bool,
        threads: usize,
        openings_only: bool,
        repair: bool,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Answer> {
        let (py, board, detail) = (board.py(), position_of(board)?.whole().map_err(raise)?, Detail::grundy_if(grundy));
        let options =
            SolveOptions::default().detail(detail).threads(threads).openings_only(openings_only).repair(repair);
        let mut stopped_by = None;
        let report = |state: &crate::Progress| {
            let call = |py: Python<'_>| {
                progress.iter().try_for_each(|call| call.call1(py, (state.done, state.total)).map(drop))
            };
            if stopped_by.is_none() {
                stopped_by = Python::attach(|py| py.check_signals().and_then(|()| call(py))).err();
            }
            if stopped_by.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let solved =
            py.detach(|| self.0.solve(&board, &options, report).and_then(|()| self.0.query_board(&board, detail)));
        stopped_by.map_or_else(|| solved.map(Answer).map_err(raise), Err)
    }

    /// The outcome, every winning move and, if asked, Grundy values.
    #[pyo3(signature = (position, *, grundy = false))]
    fn query(&self, position: &Bound<'_, PyAny>, grundy: bool) -> PyResult<Answer> {
        let (py, position) = (position.py(), position_of(position)?);
        py.detach(|| self.0.query(&position, Detail::grundy_if(grundy))).map(Answer).map_err(raise)
    }

    /// The answer for every full board inside the board, once each, with ascending sides.
    #[pyo3(signature = (board, *, grundy = false, min_moves = 0))]
    fn openings(&self, board: &Bound<'_, PyAny>, grundy: bool, min_moves: usize) -> PyResult<Vec<Answer>> {
        let (py, board, mut answers) = (board.py(), position_of(board)?, Vec::new());
        for opening in py.detach(|| self.0.openings(&board, Detail::grundy_if(grundy))).map_err(raise)? {
            py.check_signals()?;
            let crate::Opening { board, outcome, winning_moves, grundy, source } = opening.map_err(raise)?;
            if winning_moves.len() >= min_moves {
                let (position, detail) = (Position::full(&board), Detail::Outcome);
                answers.push(Answer(crate::Answer {
                    position,
                    outcome,
                    winning_moves,
                    grundy,
                    move_values: None,
                    source,
                    detail,
                }));
            }
        }
        Ok(answers)
    }

    /// The JSON of `chomp stats`.
    #[pyo3(signature = (board, *, grundy = false))]
    fn stats<'py>(&self, board: &Bound<'py, PyAny>, grundy: bool) -> PyResult<Bound<'py, PyAny>> {
        let (py, board) = (board.py(), position_of(board)?);
        as_dict(py, &py.detach(|| self.0.stats(&board, Detail::grundy_if(grundy))).map_err(raise)?)
    }

    /// Iterates over the losing positions inside the board, in constant memory.
    fn losses(&self, board: &Bound<'_, PyAny>) -> PyResult<Losses> {
        let (py, board) = (board.py(), position_of(board)?);
        py.detach(|| self.0.export(&board, Detail::Outcome)).map(Losses).map_err(raise)
    }

    fn __repr__(&self) -> String {
        format!("Database({:?})", self.0.directory().unwrap_or("".as_ref()))
    }
}

/// Answers from the database that `chomp` uses by default, if there is one, and otherwise without tables.
#[pyfunction]
#[pyo3(signature = (position, *, grundy = false))]
fn query(position: &Bound<'_, PyAny>, grundy: bool) -> PyResult<Answer> {
    // It stays open, so that one search serves later questions.
    static DEFAULT: Mutex<Option<Arc<crate::Database>>> = Mutex::new(None);
    let directory = crate::database::default_directory();
    let known = DEFAULT.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let database = match known.filter(|database| database.directory() == directory.as_deref()) {
        Some(database) => database,
        None => Arc::new(directory.map_or_else(crate::Database::without_tables, crate::Database::open).map_err(raise)?),
    };
    *DEFAULT.lock().unwrap_or_else(PoisonError::into_inner) = Some(database.clone());
    Database(database).query(position, grundy)
}

/// Who wins a position of Chomp, and how.
#[pymodule]
fn chompdb<'py>(module: &Bound<'py, PyModule>) -> PyResult<()> {
    let py = module.py();
    let add_exception = |name: &str, bases: &[Bound<'py, PyAny>]| -> PyResult<Bound<'py, PyAny>> {
        let members = PyDict::new(py);
        members.set_item("__module__", "chompdb")?;
        members.set_item("solve_command", py.None())?;
        let class = py.get_type::<PyType>().call1((name, PyTuple::new(py, bases)?, members))?;
        module.add(name, &class).map(|()| class)
    };
    let base = add_exception("ChompError", &[py.get_type::<PyException>().into_any()])?;
    add_exception("BadInputError", &[base.clone(), py.get_type::<PyValueError>().into_any()])?;
    add_exception("NotInTablesError", &[base.clone(), py.get_type::<PyLookupError>().into_any()])?;
    add_exception("DatabaseError", &[base, py.get_type::<PyOSError>().into_any()])?;
    module.add_class::<Answer>()?;
    module.add_class::<Database>()?;
    module.add_function(wrap_pyfunction!(query, module)?)?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))
}
