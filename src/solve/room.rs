//! Whether a plan fits the machine.

use std::path::Path;

use super::{Estimate, Plan, Request};
use crate::{
    error::{Error, ErrorKind},
    platform,
    platform::Memory,
    position::Board,
    store::Tables,
    units,
};

/// What the machine has to spare.
#[derive(Clone, Copy)]
pub struct Room {
    disk_bytes: f64,
    memory: Memory,
}

impl Room {
    pub fn at(directory: &Path, memory: Memory) -> Room {
        let existing = directory.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
        let disk_bytes = platform::free_disk_bytes(existing).unwrap_or(f64::INFINITY);
        Room { disk_bytes, memory }
    }

    pub fn holds(&self, estimate: &Estimate) -> bool {
        estimate.disk_bytes <= self.disk_bytes && estimate.fits_in(self.memory)
    }

    /// Why the estimate does not fit.
    pub fn shortfall(&self, estimate: &Estimate) -> String {
        let [disk, heap, addresses, mapped] =
            [self.disk_bytes, self.memory.heap, self.memory.address_space, estimate.mapped_bytes].map(units::bytes);
        let lack = if estimate.disk_bytes > self.disk_bytes {
            format!("only {disk} of disk is free")
        } else if !estimate.fits_in(Memory { address_space: f64::INFINITY, ..self.memory }) {
            format!("this process may use only {heap} of memory, which must leave a margin")
        } else {
            format!(
                "it maps {mapped} of tables besides, while the limit on address space (ulimit -v) leaves {addresses}"
            )
        };
        format!("it has {estimate}, and {lack}")
    }

    /// The error for a board that cannot be solved here, with the largest of its kind that could.
    pub fn refuse(&self, board: &Board, reason: &str, request: &Request, tables: &Tables) -> Error {
        // The search for the largest board ranks several, and a refusal should come at once.
        let request = Request { limits: request.limits.divided_by(16), ..*request };
        let mut low = 1;
        let mut high = board.sides().last().copied().unwrap_or(1);
        while low + 1 < high {
            let middle = low.midpoint(high).min(2 * low);
            let plan = Plan::new(&[capped(board, middle)], &request, tables, &[]);
            if plan.is_ok_and(|plan| self.holds(&plan.estimate())) {
                low = middle;
            } else {
                high = middle;
            }
        }
        let remedy = match low {
            1 if matches!(board, Board::Shape(_)) => "choose a smaller or thinner shape".to_owned(),
            1 => "choose a smaller game".to_owned(),
            _ => format!("the largest such board that fits is {}", capped(board, low)),
        };
        Error::new(ErrorKind::NoRoom, format!("{board} does not fit: {reason}; {remedy}"))
    }
}

fn capped(board: &Board, longest_side: u32) -> Board {
    let sides: Vec<u32> = board.sides().iter().map(|&side| side.min(longest_side)).collect();
    Board::with_sides(&sides)
}
