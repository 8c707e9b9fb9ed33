//! The results that are bundled with the program.

use super::{Means, Oracle, Question};
use crate::{
    analysis::{Analysis, on_full},
    answer::Source,
    error::Result,
    theory::bundled,
};

pub struct Records;

impl Oracle for Records {
    fn source(&self) -> Source {
        Source::Bundled
    }

    fn ask(&self, question: &Question, _: &Means) -> Result<Option<Analysis>> {
        on_full(question.position, |board| Ok(bundled::opening(board, question.detail)))
    }
}
