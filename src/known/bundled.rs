//! The evidence that is compiled into the program.

use super::{Boards, Evidence, Ground, Known, Record, Wanted};
use crate::{answer::Source, error::Result, position::Board, theory::bundled};

pub struct BundledRecords;

impl Evidence for BundledRecords {
    fn source(&self) -> Source {
        Source::Bundled
    }

    fn record(&self, board: &Board, known: &Known) -> Result<Option<Record>> {
        Ok(bundled::opening(board, known.detail).map(|analysis| Record::complete(board, analysis)))
    }

    fn ground(&self, board: &Board, _: &[u32], known: &Known) -> Result<Option<Ground>> {
        Ok(bundled::opening(board, known.detail).map(|_| {
            let solved = bundled::counted_around(board).unwrap_or_else(|| board.clone());
            let digest = bundled::counts(&solved).map(|counts| counts.digest);
            Ground::Bundled(solved, digest)
        }))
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

    fn ground(&self, board: &Board, bite: &[u32], _: &Known) -> Result<Option<Ground>> {
        let survey = bundled::surveys_deciding(board, bite).next();
        Ok(survey.map(|survey| Ground::Bundled(Board::of_solid(&survey.shape), survey.digest)))
    }

    fn boards(&self, wanted: Wanted, _: &Known) -> Result<Boards> {
        Ok(Box::new(wanted.surveyed.then(|| bundled::hunted_boards(wanted.min_moves)).into_iter().flatten()))
    }
}
