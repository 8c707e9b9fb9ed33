//! The database's own tables.

use super::{Finding, Means, Moves, Oracle, Question};
use crate::{
    analysis::Analysis,
    answer::Source,
    error::Result,
    store::{Tables, analyse_stored, probe_stored, value_elsewhere},
};

pub struct StoredTables;

impl Oracle for StoredTables {
    fn is_search(&self) -> bool {
        false
    }

    fn ask(&self, question: &Question, means: &Means) -> Result<Option<Finding>> {
        let found = means.tables.ask(|tables| read(tables, question))?;
        if found.is_some() || question.detail.has_values() {
            return Ok(Finding::of(found, Source::Table));
        }
        let Some(capped) = question.position.with_arms_capped() else { return Ok(None) };
        let found = means.tables.ask(|tables| read(tables, &Question { position: &capped, ..*question }))?;
        Ok(Finding::of(found.map(|analysis| analysis.with_only(question.detail)), Source::Table))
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
