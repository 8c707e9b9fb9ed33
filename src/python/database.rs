//! The class `Database`.

use std::{
    num::NonZeroU64,
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use pyo3::{
    IntoPyObjectExt,
    prelude::*,
    types::{PyString, PyTuple, PyType},
};

use super::{
    answer::Answer,
    arrays::{Matrix, drain},
    convert::{anchored, as_dict, board_of, move_of, position_of, raise, tail_of},
    progress::with_progress,
};
use crate::{
    Detail, Error, ErrorKind, ExportOptions, HuntEvent, HuntOptions, OpeningsOptions, Position, QueryOptions, Result,
    SampleOptions, SolveOptions, VerifyOptions, analysis::Analysis, front::solved_answer,
};

/// The losing positions inside a position as strings, or all of them with their Grundy values.
#[pyclass(module = "chompdb")]
struct Exported {
    export: crate::Export,
    detail: Detail,
}

#[pymethods]
impl Exported {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        py.check_signals()?;
        let Some(entry) = self.export.next() else { return Ok(None) };
        let (position, value) = entry.map_err(raise)?;
        let item = match self.detail {
            Detail::Outcome => position.to_string().into_bound_py_any(py)?,
            Detail::Grundy => (position.to_string(), value).into_bound_py_any(py)?,
        };
        Ok(Some(item))
    }
}

type Object<'py> = Bound<'py, PyAny>;

fn counted_position(value: &Object<'_>, may_be_rows: bool) -> PyResult<Position> {
    if may_be_rows || value.is_instance_of::<PyString>() { position_of(value) } else { board_of(value) }
}

/// A directory of tables, by default the one that `chomp` uses. It need not exist until `solve` writes to it.
#[pyclass(frozen, module = "chompdb")]
pub struct Database(pub Arc<crate::Database>);

impl Database {
    fn export(
        &self,
        outer: &Object<'_>,
        detail: Detail,
        containing: Option<Object<'_>>,
        max_cells: Option<u64>,
    ) -> PyResult<crate::Export> {
        let py = outer.py();
        let outer = position_of(outer)?;
        let mut options = ExportOptions::default().detail(detail);
        if let Some(part) = containing {
            options = options.containing(position_of(&part)?);
        }
        if let Some(cells) = max_cells {
            options = options.max_cells(cells);
        }
        py.detach(|| self.0.export(&outer, options)).map_err(raise)
    }
}

#[pymethods]
impl Database {
    #[new]
    #[pyo3(signature = (path = None))]
    fn new(py: Python<'_>, path: Option<PathBuf>) -> PyResult<Self> {
        let Some(path) = path else { return super::default_database(py) };
        Ok(Database(Arc::new(crate::Database::open(anchored(py, path)?).map_err(raise)?)))
    }

    /// The JSON of `chomp verify`. `deep`, `sample` and `seed` are as its flags, and `progress` is as for `solve`.
    #[pyo3(signature = (*, deep = false, sample = None, seed = 0, threads = 0, progress = None))]
    fn verify<'py>(
        &self,
        py: Python<'py>,
        deep: bool,
        sample: Option<NonZeroU64>,
        seed: u64,
        threads: usize,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Object<'py>> {
        let mut options = VerifyOptions::default().deep(deep).threads(threads);
        if let Some(count) = sample {
            options = options.sample(count.get(), seed);
        }
        as_dict(py, &with_progress(py, progress, |report| self.0.verify_with(&options, report))?)
    }

    /// Stores every position inside the board, and returns the board's answer. Ctrl-C stops it, and the same call
    /// resumes. `progress(done, total)` is called about ten times a second.
    #[pyo3(signature = (board, *, grundy = false, threads = 0, openings_only = false, shape = false, repair = false, progress = None))]
    #[expect(clippy::too_many_arguments, reason = "Python names them")]
    fn solve(
        &self,
        board: &Bound<'_, PyAny>,
        grundy: bool,
        threads: usize,
        openings_only: bool,
        shape: bool,
        repair: bool,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Answer> {
        let py = board.py();
        let position = position_of(board)?;
        let board = if shape { position } else { position.whole().map_err(raise)? };
        let detail = Detail::grundy_if(grundy);
        let options = SolveOptions::default()
            .detail(detail)
            .threads(threads)
            .openings_only(openings_only)
            .shape(shape)
            .repair(repair);
        with_progress(py, progress, |report| self.0.solve(&board, &options, report))?;
        py.detach(|| solved_answer(&self.0, &board, detail)).map(Answer::from).map_err(raise)
    }

    /// The rows of `chomp hunt`. A board that is still open when a budget ends has no winning moves. Ctrl-C stops it,
    /// and the same call goes on. `progress` is as for `solve`, and starts again with each step.
    #[pyo3(signature = (*boards, inside = false, seconds = None, max_disk = None, share = None, threads = 0, progress = None))]
    #[expect(clippy::too_many_arguments, reason = "Python names them")]
    fn hunt<'py>(
        &self,
        boards: &Bound<'py, PyTuple>,
        inside: bool,
        seconds: Option<f64>,
        max_disk: Option<u64>,
        share: Option<&str>,
        threads: usize,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Object<'py>> {
        let py = boards.py();
        let boards = boards.iter().map(|board| board_of(&board)).collect::<PyResult<Vec<_>>>()?;
        let Ok(time) = seconds.map(Duration::try_from_secs_f64).transpose() else {
            return Err(raise(Error::bad_input("that is no time; give seconds of 0 or more, or None")));
        };
        let options = HuntOptions::default().inside(inside).time(time).max_disk(max_disk).threads(threads);
        let options = options.share(share.map(str::parse).transpose().map_err(raise)?);
        let hunted = with_progress(py, progress, |report| {
            self.0.hunt(&boards, &options, |event| match event {
                HuntEvent::Progress(progress) => report(&progress),
                HuntEvent::Step(_) => ControlFlow::Continue(()),
            })
        })?;
        match hunted.shortfall {
            // With no step taken, an empty list would pass for a hunt that found nothing.
            Some(error) if error.kind() != ErrorKind::NotInTables || inside && hunted.steps == 0 => Err(raise(error)),
            _ => as_dict(py, &hunted.boards),
        }
    }

    /// The rows of `chomp bites`.
    fn bites<'py>(&self, board: &Bound<'py, PyAny>) -> PyResult<Object<'py>> {
        let py = board.py();
        let board = board_of(board)?;
        as_dict(py, &py.detach(|| self.0.bites(&board)?.collect::<crate::Result<Vec<_>>>()).map_err(raise)?)
    }

    /// The outcome, every winning move and, if asked, Grundy values. With `any`, one winning move is enough.
    #[pyo3(signature = (position, *, grundy = false, any = false))]
    pub fn query(&self, position: &Bound<'_, PyAny>, grundy: bool, any: bool) -> PyResult<Answer> {
        let py = position.py();
        let position = position_of(position)?;
        py.detach(|| self.0.query(&position, QueryOptions::from(Detail::grundy_if(grundy)).any(any)))
            .map(Answer::from)
            .map_err(raise)
    }

    /// The answer for every full board inside the board, once each, with ascending sides. With `any`, one winning
    /// move is enough, and a board with none known is left out.
    #[pyo3(signature = (board, *, grundy = false, min_moves = 0, any = false))]
    fn openings(&self, board: &Bound<'_, PyAny>, grundy: bool, min_moves: usize, any: bool) -> PyResult<Vec<Answer>> {
        let py = board.py();
        let board = board_of(board)?;
        let options = OpeningsOptions::from(Detail::grundy_if(grundy)).any(any).min_moves(min_moves);
        let mut answers = Vec::new();
        for opening in py.detach(|| self.0.openings(&board, options)).map_err(raise)? {
            py.check_signals()?;
            let crate::Opening { board, outcome, winning_moves, grundy, source, complete, .. } =
                opening.map_err(raise)?;
            let analysis = Analysis::of_winning_moves(winning_moves, grundy);
            let answer = analysis.into_answer(&Position::board(&board).map_err(raise)?, Detail::Outcome, source);
            answers.push(crate::Answer { outcome, grundy, complete, ..answer }.into());
        }
        Ok(answers)
    }

    /// The JSON of `chomp stats`. A list of row lengths could be meant for the sides of a board, so it needs `shape`.
    #[pyo3(signature = (board, *, grundy = false, shape = false))]
    fn stats<'py>(&self, board: &Bound<'py, PyAny>, grundy: bool, shape: bool) -> PyResult<Bound<'py, PyAny>> {
        let py = board.py();
        let board = counted_position(board, shape)?;
        as_dict(py, &py.detach(|| self.0.stats(&board, Detail::grundy_if(grundy))).map_err(raise)?)
    }

    /// The rows of `chomp stats --by cells`, or of `--by length`.
    #[pyo3(signature = (board, by, *, max_cells = None))]
    fn stats_by<'py>(&self, board: &Object<'py>, by: &str, max_cells: Option<u64>) -> PyResult<Object<'py>> {
        let py = board.py();
        let board = counted_position(board, false)?;
        let by_length = || self.0.stats_by_length(&board, Detail::Outcome)?.collect::<Result<Vec<_>>>();
        match by {
            "cells" => as_dict(py, &py.detach(|| self.0.stats_by_cells(&board, max_cells)).map_err(raise)?),
            "length" if max_cells.is_some() => {
                Err(raise(Error::bad_input("'length' counts whole boards; drop max_cells")))
            }
            "length" => as_dict(py, &py.detach(by_length).map_err(raise)?),
            _ => Err(raise(Error::bad_input("counts go by 'cells' or by 'length'; choose one"))),
        }
    }

    /// Iterates over the losing positions inside a position, in constant memory.
    #[pyo3(signature = (board, *, containing = None, max_cells = None))]
    fn losses(&self, board: &Object<'_>, containing: Option<Object<'_>>, max_cells: Option<u64>) -> PyResult<Exported> {
        Ok(Exported { export: self.export(board, Detail::Outcome, containing, max_cells)?, detail: Detail::Outcome })
    }

    /// Iterates over every position inside a position, with its Grundy value, in constant memory.
    #[pyo3(signature = (board, *, containing = None, max_cells = None))]
    fn grundy_values(
        &self,
        board: &Object<'_>,
        containing: Option<Object<'_>>,
        max_cells: Option<u64>,
    ) -> PyResult<Exported> {
        Ok(Exported { export: self.export(board, Detail::Grundy, containing, max_cells)?, detail: Detail::Grundy })
    }

    /// The same losses as a NumPy array, with one position's row lengths or stack heights in each item.
    #[pyo3(signature = (board, *, containing = None, max_cells = None))]
    fn losses_array<'py>(
        &self,
        board: &Object<'py>,
        containing: Option<Object<'_>>,
        max_cells: Option<u64>,
    ) -> PyResult<Object<'py>> {
        let mut rows = Matrix::for_positions_inside(&position_of(board)?)?;
        drain(board.py(), self.export(board, Detail::Outcome, containing, max_cells)?, |(loss, _)| {
            rows.push_position(&loss);
            Ok(())
        })?;
        rows.into_array(board.py())
    }

    /// For each item of an array of row lengths or stack heights: 1 for a win and 0 for a loss, or the Grundy value.
    #[pyo3(signature = (rows, *, grundy = false))]
    fn probe_array<'py>(&self, rows: &Object<'py>, grundy: bool) -> PyResult<Object<'py>> {
        let py = rows.py();
        let rows = Matrix::from_array(rows)?;
        let mut labels = Matrix::column();
        let detail = Detail::grundy_if(grundy);
        drain(py, rows.positions(), |position| {
            self.0.evaluate(&position, detail).map(|found| labels.push_label(found, detail))
        })?;
        labels.into_array(py)
    }

    /// The answers for the positions that `chomp sample` draws.
    #[pyo3(signature = (board, count, *, seed = 0, balanced = false, grundy = false))]
    fn sample(&self, board: &Object<'_>, count: u64, seed: u64, balanced: bool, grundy: bool) -> PyResult<Vec<Answer>> {
        let py = board.py();
        let board = position_of(board)?;
        let mut answers = Vec::new();
        let detail = Detail::grundy_if(grundy);
        let options = SampleOptions::new(count, seed).balanced(balanced).detail(detail);
        let draws = py.detach(|| self.0.sample(&board, &options)).map_err(raise)?;
        drain(py, draws, |position| self.0.query(&position, detail).map(|answer| answers.push(answer.into())))?;
        Ok(answers)
    }

    /// The same positions as an array of row lengths, and their labels as `probe_array` gives them.
    #[pyo3(signature = (board, count, *, seed = 0, balanced = false, grundy = false))]
    fn sample_array<'py>(
        &self,
        board: &Object<'py>,
        count: u64,
        seed: u64,
        balanced: bool,
        grundy: bool,
    ) -> PyResult<(Object<'py>, Object<'py>)> {
        let py = board.py();
        let board = position_of(board)?;
        let detail = Detail::grundy_if(grundy);
        let mut rows = Matrix::for_positions_inside(&board)?;
        let mut labels = Matrix::column();
        let options = SampleOptions::new(count, seed).balanced(balanced).detail(detail);
        drain(py, py.detach(|| self.0.sample(&board, &options)).map_err(raise)?, |position| {
            rows.push_position(&position);
            self.0.evaluate(&position, detail).map(|found| labels.push_label(found, detail))
        })?;
        Ok((rows.into_array(py)?, labels.into_array(py)?))
    }

    /// The fastest win or longest defence where depth is known, else a good move; `None` if every move is fatal.
    fn best_move<'py>(&self, position: &Object<'py>) -> PyResult<Option<Object<'py>>> {
        let py = position.py();
        let position = position_of(position)?;
        py.detach(|| self.0.best_move(&position)).map_err(raise)?.map(|choice| move_of(py, &choice)).transpose()
    }

    /// The number of moves until only a fatal one is left; `None` for a large game.
    fn depth(&self, position: &Object<'_>) -> PyResult<Option<u32>> {
        let py = position.py();
        let position = position_of(position)?;
        Ok(py.detach(|| self.0.depth(&position)))
    }

    /// The JSON of `chomp query --sum`.
    fn sum<'py>(&self, py: Python<'py>, positions: Vec<Object<'py>>) -> PyResult<Object<'py>> {
        let positions = positions.iter().map(position_of).collect::<PyResult<Vec<_>>>()?;
        as_dict(py, &py.detach(|| self.0.sum(&positions)).map_err(raise)?)
    }

    /// What `solve` would take, as in the JSON of `chomp solve --dry-run`.
    #[pyo3(signature = (board, *, grundy = false, threads = 0, openings_only = false, shape = false))]
    fn estimate<'py>(
        &self,
        board: &Object<'py>,
        grundy: bool,
        threads: usize,
        openings_only: bool,
        shape: bool,
    ) -> PyResult<Object<'py>> {
        let py = board.py();
        let board = position_of(board)?;
        let options = SolveOptions::default()
            .detail(Detail::grundy_if(grundy))
            .threads(threads)
            .openings_only(openings_only)
            .shape(shape);
        as_dict(py, &py.detach(|| self.0.estimate(&board, &options)).map_err(raise)?)
    }

    /// The JSON of `chomp period`.
    fn period<'py>(&self, tail: &Object<'py>) -> PyResult<Object<'py>> {
        let py = tail.py();
        let tail = tail_of(tail)?;
        as_dict(py, &py.detach(|| self.0.period(&tail)).map_err(raise)?)
    }

    /// The rows of `chomp period --all`.
    fn periods<'py>(&self, tail: &Object<'py>) -> PyResult<Object<'py>> {
        let py = tail.py();
        let tail = tail_of(tail)?;
        as_dict(py, &py.detach(|| self.0.periods(&tail)).map_err(raise)?)
    }

    /// The JSON of `chomp info`.
    fn info<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        as_dict(py, &py.detach(|| self.0.info()).map_err(raise)?)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Option<&Path>,)) {
        (py.get_type::<Database>(), (self.0.directory(),))
    }

    fn __repr__(&self) -> String {
        format!("Database({:?})", self.0.directory().unwrap_or("".as_ref()))
    }
}
