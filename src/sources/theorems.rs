//! Formulas: one or two rows, hooks, squares and the token games.

use super::{Means, Oracle, Question};
use crate::{
    analysis::{Analysis, on_flat},
    answer::Source,
    error::Result,
    position::Kind,
    theory::theorem,
};

pub struct Theorems;

impl Oracle for Theorems {
    fn source(&self) -> Source {
        Source::Theorem
    }

    fn ask(&self, question: &Question, _: &Means) -> Result<Option<Analysis>> {
        match &question.position.kind {
            Kind::Tokens(tokens) => Ok(theorem::tokens(tokens)),
            Kind::Nim(nim) => Ok(Some(theorem::nim(nim))),
            _ => on_flat(question.position, |diagram| Ok(theorem::diagram(diagram, question.detail))),
        }
    }
}
