//! The database's own tables.

use super::{Means, Moves, Oracle, Question};
use crate::{
    analysis::Analysis,
    answer::Source,
    error::Result,
    store::{Tables, analyse_stored, probe_stored, value_elsewhere},
};

pub struct StoredTables;

impl Oracle for StoredTables {
    fn source(&self) -> Source {
        Source::Table
    }

    fn ask(&self, question: &Question, means: &Means) -> Result<Option<Analysis>> {
        let found = means.tables.ask(|tables| read(tables, question))?;
        if found.is_some() || question.detail.has_values() {
            return Ok(found);
        }
        let Some(capped) = question.position.with_arms_capped() else { return Ok(None) };
        let found = means.tables.ask(|tables| read(tables, &Question { position: &capped, ..*question }))?;
        Ok(found.map(|analysis| analysis.with_only(question.detail)))
    }
}

fn read(tables: &Tables, question: &Question) -> Result<Option<Analysis>> {
    let position = question.position;
    if question.moves == Moves::None
        && let Some(probe) = probe_stored(tables, position, question.detail)?
    {
        let grundy = match probe.grundy {
            Some(value) => Some(value.into()),
            None => value_elsewhere(tables, position)?,
        };
        return Ok(Some(Analysis::of_outcome(probe.outcome, grundy)));
    }
    analyse_stored(tables, position, question.detail)
}
