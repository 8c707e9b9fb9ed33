//! Says what the winning moves of a board rest on, and what they have passed.

use std::sync::Arc;

use itertools::Itertools;

use crate::{
    answer::{Detail, Evidence, Opening},
    error::Result,
    known::{Ground, Known},
    position::{Board, Cell, Move},
    store::{Tables, stored_counts},
    theory::bundled,
};

pub struct Witness {
    tables: Arc<Tables>,
    is_only_stored: bool,
    /// Neighbouring boards often rest on the same table.
    last_digest: Option<(Board, Option<u64>)>,
}

impl Witness {
    pub fn new(tables: Arc<Tables>, is_only_stored: bool) -> Witness {
        Witness { tables, is_only_stored, last_digest: None }
    }

    /// For a row whose sides ascend.
    pub fn evidence(&mut self, opening: &Opening) -> Result<Evidence> {
        let board = Board::with_sides(&opening.board);
        let padding = opening.board.len() - board.sides().len();
        let cells = opening.winning_moves.iter().filter_map(Move::to_cell);
        let mut bites: Vec<Cell> = cells.map(|cell| cell[padding..].into()).collect();
        if bites.is_empty() {
            // Only the single cell has none, and its poison leads to its theorem.
            bites.push([0, 0][..].into());
        }
        let grounds = self.grounds(&board, &bites)?;
        let confirmations: Option<Vec<_>> = bites.iter().map(|bite| bundled::confirmation(&board, bite)).collect();
        let first_checks = grounds.iter().map(|ground| match ground {
            Ground::Theorem(_) => "proof",
            Ground::Bundled(..) => "sampled rules",
            Ground::Stored(_) => "checksum",
        });
        let checks = first_checks.chain(confirmations.iter().flatten().copied()).unique().collect();
        let derivations = if confirmations.is_some() { 2 } else { 1 };
        let Some(first) = grounds.first() else {
            return Ok(Evidence { evidence: "solve in memory".to_owned(), digest: None, derivations, checks });
        };
        let evidence = grounds.iter().map(Ground::name).join(" and ");
        Ok(Evidence {
            evidence,
            digest: self.digest(first)?.map(|digest| format!("{digest:016x}")),
            derivations,
            checks,
        })
    }

    fn grounds(&self, board: &Board, bites: &[Cell]) -> Result<Vec<Ground>> {
        let known = Known::new(&self.tables, Detail::Outcome);
        let known = if self.is_only_stored { known.only_stored() } else { known };
        let mut grounds = Vec::new();
        for bite in bites {
            let ground = known.ground(board, bite)?;
            grounds.extend(ground.filter(|ground| !grounds.contains(ground)));
        }
        Ok(grounds)
    }

    fn digest(&mut self, ground: &Ground) -> Result<Option<u64>> {
        match (ground, &self.last_digest) {
            (Ground::Theorem(_), _) => Ok(None),
            (Ground::Bundled(_, digest), _) => Ok(*digest),
            (Ground::Stored(board), Some((last, digest))) if last == board => Ok(*digest),
            (Ground::Stored(board), _) => {
                let counts = stored_counts(&self.tables, &board.position(), Detail::Outcome)?;
                let digest = counts.map(|counts| counts.digest);
                self.last_digest = Some((board.clone(), digest));
                Ok(digest)
            }
        }
    }
}
