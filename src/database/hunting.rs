//! Hunting for one winning opening of each of some boards.

use super::Database;
use crate::{
    error::{Result, refuse},
    position::{Bites, Board, Position, boards_inside},
    solve::{
        SolveOptions,
        hunt::{self, Hunt, Outlook, Quarry, Shortfall, Stage},
        ration::{Limits, Ration},
    },
    sources::known_bites,
    sweep::{Report, Solo},
};

/// What is known of this many boards takes about half a gigabyte.
const MOST_BOARDS: f64 = 4e6;

pub struct HuntRequest {
    /// Full boards or boxes.
    pub boards: Vec<Position>,
    /// Whether it is after all the boards inside those.
    pub is_inside: bool,
    pub limits: Limits,
    pub threads: usize,
}

pub struct Hunted {
    /// The boards that had no known opening before.
    pub boards: Vec<Bites>,
    pub steps_taken: usize,
    /// `None` if every board is settled.
    pub shortfall: Option<Shortfall>,
}

impl HuntRequest {
    pub fn options(&self) -> SolveOptions {
        SolveOptions::default().openings_only(true).shape(true).threads(self.threads)
    }

    /// The ascending sides of each board once, but for those of one row.
    fn sides(&self) -> Result<Vec<Vec<u32>>> {
        let mut all = Vec::new();
        for position in &self.boards {
            let sides = position.as_board()?.sides();
            if sides.is_empty() {
                refuse!("{position} has no thin bites to hunt; `chomp query` or `chomp solve` finds its winning moves");
            }
            if !self.is_inside {
                all.push(sides);
            } else if sides.iter().map(|&side| f64::from(side)).product::<f64>() <= MOST_BOARDS {
                all.extend(boards_inside(&sides).map(|sides| Board::with_sides(&sides).sides()));
            } else {
                refuse!("too many boards lie inside {position}; choose one of at most {MOST_BOARDS} cells");
            }
        }
        all.retain(|sides| sides[0] > 1);
        all.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        all.dedup();
        Ok(all)
    }
}

impl Database {
    /// `announce` hears of each step as it is begun.
    pub(crate) fn hunt(&self, request: &HuntRequest, announce: &dyn Fn(&Stage), report: Report) -> Result<Hunted> {
        let ration = Ration::new(request.limits);
        let writer = self.writer(&Solo, &request.options())?;
        let mut quarry = self.quarry(request)?;
        if quarry.len() == 0 {
            return Ok(Hunted { boards: Vec::new(), steps_taken: 0, shortfall: None });
        }
        let _lock = writer.lock()?;
        let mut hunt = Hunt::new(&writer, &mut quarry, ration, announce);
        let shortfall = hunt.run(report);
        let steps_taken = hunt.steps_taken;
        self.tables.reload()?;
        Ok(Hunted { boards: quarry.into_boards().collect(), steps_taken, shortfall: shortfall? })
    }

    pub(crate) fn forecast_hunt(&self, request: &HuntRequest) -> Result<Outlook> {
        hunt::forecast(&self.writer(&Solo, &request.options())?, &mut self.quarry(request)?, request.limits)
    }

    fn quarry(&self, request: &HuntRequest) -> Result<Quarry> {
        let tables = self.tables.reload()?;
        let mut open = Vec::new();
        for sides in request.sides()? {
            let bites = known_bites(&Board::with_sides(&sides), &tables)?;
            if bites.winning().is_empty() {
                open.push(bites);
            }
        }
        Ok(Quarry::new(open))
    }
}
