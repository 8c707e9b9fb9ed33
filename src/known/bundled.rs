//! The evidence that is compiled into the program.

use super::{Boards, Evidence, Known, Record, Wanted};
use crate::{answer::Source, error::Result, position::Board, theory::bundled};

pub struct BundledRecords;

impl Evidence for BundledRecords {
    fn source(&self) -> Source {
        Source::Bundled
    }

    fn record(&self, board: &Board, known: &Known) -> Result<Option<Record>> {
        Ok(bundled::opening(board, known.detail).map(|analysis| Record::complete(board, analysis)))
    }

    fn boards(&self, wanted: Wanted, known: &Known) -> Result<Boards> {
        Ok(Box::new(bundled::boards(known.detail, wanted.min_moves)))
    }
}

pub struct BundledSurveys;

impl Evidence for BundledSurveys {
    fn source(&self) -> Source {
        Source::Bundled
    }

    fn record(&self, board: &Board, _: &Known) -> Result<Option<Record>> {
        Ok(bundled::surveyed_bites(board).map(Record::partial))
    }

    fn boards(&self, wanted: Wanted, _: &Known) -> Result<Boards> {
        Ok(Box::new(wanted.surveyed.then(|| bundled::hunted_boards(wanted.min_moves)).into_iter().flatten()))
    }
}
