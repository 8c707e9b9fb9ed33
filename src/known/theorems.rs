//! The evidence that needs no computing.

use std::iter;

use itertools::Itertools;

use super::{Boards, Evidence, Ground, Known, Record, Wanted};
use crate::{
    answer::Source,
    error::Result,
    position::{Bites, Board, is_off_axes},
    theory::theorem,
};

/// One or two rows, and squares.
pub struct Formulas;

impl Evidence for Formulas {
    fn source(&self) -> Source {
        Source::Theorem
    }

    fn record(&self, board: &Board, _: &Known) -> Result<Option<Record>> {
        Ok(theorem::opening(board).map(|analysis| Record::complete(board, analysis)))
    }

    fn ground(&self, board: &Board, _: &[u32], _: &Known) -> Result<Option<Ground>> {
        Ok(theorem::opening(board).map(|_| match board.sides()[0] {
            1 => Ground::Theorem("one row"),
            2 => Ground::Theorem("two rows"),
            _ => Ground::Theorem("squares"),
        }))
    }

    fn boards(&self, wanted: Wanted, _: &Known) -> Result<Boards> {
        let Some(&[.., short, long]) = wanted.inside else { return Ok(Box::new(iter::empty())) };
        let thin = (1..=short.min(2)).flat_map(move |rows| (rows..=long).map(move |length| vec![rows, length]));
        Ok(Box::new(thin.merge((1..=short).map(|side| vec![side, side]))))
    }
}

/// A bite on an axis loses, and so does one that leaves a hook of unequal arms.
pub struct Hooks;

impl Evidence for Hooks {
    fn source(&self) -> Source {
        Source::Theorem
    }

    fn record(&self, board: &Board, _: &Known) -> Result<Option<Record>> {
        Ok(Some(Record::partial(Bites::new(&board.sides()))))
    }

    fn ground(&self, _: &Board, bite: &[u32], _: &Known) -> Result<Option<Ground>> {
        Ok(match bite {
            [1, 1] => Some(Ground::Theorem("hooks")),
            _ => (!is_off_axes(bite)).then_some(Ground::Theorem("full boards")),
        })
    }

    fn boards(&self, _: Wanted, _: &Known) -> Result<Boards> {
        Ok(Box::new(iter::empty()))
    }
}
