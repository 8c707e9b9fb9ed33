//! Plans against what a directory holds, interrupted work included. It changes nothing.

use std::path::Path;

use super::{Estimate, Plan, Request, plan::Hopeless, room::Room};
use crate::{
    error::{Error, Result},
    position::Board,
    store::{Layout, Tables},
    table::Checkpoint,
};

pub struct Planner {
    pub tables: Tables,
    checkpoints: Vec<Checkpoint>,
    pub room: Room,
}

impl Planner {
    pub fn new(directory: Option<&Path>, request: &Request) -> Result<Planner> {
        let room = Room::at(directory.unwrap_or(Path::new(".")), request.memory);
        let Some(directory) = directory else {
            return Ok(Planner { tables: Tables::default(), checkpoints: Vec::new(), room });
        };
        let layout = Layout::new(directory);
        Ok(Planner {
            tables: layout.tables(request.scope)?,
            checkpoints: layout.target(request.scope).unfinished()?,
            room,
        })
    }

    /// The jobs for `boards`, whether or not they fit.
    pub fn jobs(&self, boards: &[Board], request: &Request) -> Result<Plan, Box<Hopeless>> {
        Plan::new(boards, request, &self.tables, &self.checkpoints)
    }

    pub fn refuse(&self, hopeless: &Hopeless, request: &Request) -> Error {
        self.room.refuse(&hopeless.board, &hopeless.reason(), request, &self.tables)
    }

    /// The error blames this board.
    pub fn ensure_room(&self, plan: &Plan, board: &Board, request: &Request) -> Result<()> {
        if plan.jobs.is_empty() || self.room.holds(&plan.estimate()) {
            return Ok(());
        }
        Err(self.room.refuse(board, &self.room.shortfall(&plan.estimate_for(board)), request, &self.tables))
    }

    /// Like [`Planner::jobs`], with the error for a board that cannot be ranked.
    pub fn plan(&self, boards: &[Board], request: &Request) -> Result<Plan> {
        self.jobs(boards, request).map_err(|hopeless| self.refuse(&hopeless, request))
    }

    /// What solving one board would take, whether or not it fits.
    pub fn estimate(&self, board: &Board, request: &Request) -> Estimate {
        match self.jobs(std::slice::from_ref(board), request) {
            Ok(plan) => plan.estimate_for(board),
            Err(hopeless) => hopeless.estimate,
        }
    }

    /// The jobs for one board, or else why this machine cannot do them.
    pub fn fitting(&self, board: &Board, request: &Request) -> Result<Plan, String> {
        let plan = self.jobs(std::slice::from_ref(board), request).map_err(|hopeless| hopeless.reason())?;
        if !plan.jobs.is_empty() && !self.room.holds(&plan.estimate()) {
            return Err(self.room.shortfall(&plan.estimate_for(board)));
        }
        Ok(plan)
    }
}
