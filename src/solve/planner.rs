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

/// What solving one board would take, and the refusal that it would meet.
pub struct Forecast {
    pub estimate: Estimate,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program reports it"))]
    pub refusal: Option<Error>,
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

    fn refuse(&self, hopeless: &Hopeless, request: &Request) -> Error {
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

    pub fn forecast(&self, board: &Board, request: &Request) -> Forecast {
        match self.jobs(std::slice::from_ref(board), request) {
            Ok(plan) => {
                Forecast { estimate: plan.estimate_for(board), refusal: self.ensure_room(&plan, board, request).err() }
            }
            Err(hopeless) => Forecast { estimate: hopeless.estimate, refusal: Some(self.refuse(&hopeless, request)) },
        }
    }
}
