//! Formulas: one or two rows, hooks, squares and the token games.

use super::{Finding, Means, Oracle, Question};
use crate::{analysis::on_flat, answer::Source, error::Result, position::Kind, theory::theorem};

pub struct Theorems;

impl Oracle for Theorems {
    fn is_search(&self) -> bool {
        false
    }

    fn ask(&self, question: &Question, _: &Means) -> Result<Option<Finding>> {
        let analysis = match &question.position.kind {
            Kind::Tokens(tokens) => theorem::tokens(tokens),
            Kind::Nim(nim) => Some(theorem::nim(nim)),
            _ => on_flat(question.position, |diagram| Ok(theorem::diagram(diagram, question.detail)))?,
        };
        Ok(Finding::of(analysis, Source::Theorem))
    }
}
