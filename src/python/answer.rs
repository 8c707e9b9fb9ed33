//! The class `Answer`.

use pyo3::{
    exceptions::PyValueError,
    prelude::*,
    types::{PyBytes, PyDict, PyType},
};
use serde::{Deserialize, Serialize};

use super::convert::move_of;
use crate::{
    Detail, Move, Position, Source, analysis::Analysis, front::Axes, front::picture::position_svg, position::joined,
};

/// A move in a form that can be stored and read back.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Move")]
enum StoredMove {
    Cell(Vec<u32>),
    Divisor(u64),
    Subset(Vec<u32>),
    Element(String),
    Stones { heap: u32, count: u64 },
    Take(u64),
    Pass,
}

#[derive(Serialize, Deserialize)]
struct PickledMove(#[serde(with = "StoredMove")] Move);

/// Who wins a position, and how. A notebook shows it as a picture.
#[pyclass(frozen, module = "chompdb")]
#[derive(Serialize, Deserialize)]
pub struct Answer {
    #[pyo3(get)]
    position: String,
    #[pyo3(get)]
    outcome: String,
    #[pyo3(get)]
    grundy: Option<u64>,
    #[pyo3(get)]
    source: String,

    winning_moves: Vec<PickledMove>,
    move_values: Option<Vec<(PickledMove, u64)>>,
    json: String,
    /// Lost in pickling, and then read from the text when a picture is wanted.
    #[serde(skip)]
    parsed: Option<Position>,
}

impl From<crate::Answer> for Answer {
    fn from(answer: crate::Answer) -> Answer {
        let json = serde_json::to_string(&answer).expect("answers have only string keys");
        Answer {
            position: answer.position.to_string(),
            outcome: answer.outcome.to_string(),
            grundy: answer.grundy,
            source: answer.source.to_string(),
            winning_moves: answer.winning_moves.into_iter().map(PickledMove).collect(),
            move_values: answer
                .move_values
                .map(|values| values.into_iter().map(|(choice, value)| (PickledMove(choice), value)).collect()),
            json,
            parsed: Some(answer.position),
        }
    }
}

#[pymethods]
impl Answer {
    #[getter]
    fn winning_moves<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.winning_moves.iter().map(|choice| move_of(py, &choice.0)).collect()
    }

    /// Whether no move wins but those listed.
    #[getter]
    fn complete(&self) -> bool {
        // It is read from the JSON, so that the pickles of every release have the same fields.
        serde_json::from_str::<serde_json::Value>(&self.json).is_ok_and(|answer| answer["complete"] != false)
    }

    fn __eq__(&self, other: &Answer) -> bool {
        self.json == other.json
    }

    fn __hash__(&self) -> u64 {
        crate::bits::hash_words(self.json.bytes().map(u64::from))
    }

    #[getter]
    fn move_values<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let Some(values) = &self.move_values else { return Ok(None) };
        let dict = PyDict::new(py);
        for (choice, value) in values {
            dict.set_item(move_of(py, &choice.0)?, value)?;
        }
        Ok(Some(dict))
    }

    /// The JSON of `chomp query`.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("json")?.call_method1("loads", (&self.json,))
    }

    fn __repr__(&self) -> String {
        let moves = joined(self.winning_moves.iter().map(|choice| &choice.0), ", ");
        let others = if self.complete() { "" } else { " and perhaps others" };
        format!("<Answer {}: {}, winning moves [{moves}]{others}>", self.position, self.outcome)
    }

    fn _repr_svg_(&self) -> Option<String> {
        let position = self.parsed.clone().or_else(|| self.position.parse().ok())?;
        let analysis =
            Analysis::of_winning_moves(self.winning_moves.iter().map(|choice| choice.0.clone()).collect(), None);
        let answer = analysis.into_answer(&position, Detail::Outcome, Source::Search);
        position_svg(&crate::Answer { complete: Some(self.complete()), ..answer }, Axes::RowColumn).ok()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Bound<'py, PyBytes>,))> {
        let bytes = postcard::to_stdvec(self).map_err(|cause| PyValueError::new_err(cause.to_string()))?;
        Ok((py.get_type::<Answer>().getattr("_unpickle")?, (PyBytes::new(py, &bytes),)))
    }

    #[classmethod]
    fn _unpickle(_class: &Bound<'_, PyType>, state: &[u8]) -> PyResult<Answer> {
        postcard::from_bytes(state)
            .map_err(|_| PyValueError::new_err("this pickled answer is damaged; ask the question again"))
    }
}
