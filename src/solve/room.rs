//! Whether a plan fits the machine.

use std::path::Path;

use super::{Estimate, Plan, Request, estimate};
use crate::{
    error::{Error, ErrorKind},
    position::Board,
    ranking::RankingLimits,
    store::Tables,
};

/// What the machine has to spare.
#[derive(Clone, Copy)]
pub struct Room {
    pub disk_bytes: f64,
    pub memory_bytes: f64,
}

impl Room {
    pub fn at(directory: &Path) -> Room {
        let existing = directory.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        let limit = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
        let known = |bytes: Option<u64>| bytes.map_or(f64::INFINITY, |bytes| bytes as f64);
        let memory = Some(system.total_memory().min(limit)).filter(|&bytes| bytes > 0);
        Room { disk_bytes: known(fs4::available_space(existing).ok()), memory_bytes: known(memory) }
    }

    pub fn holds(&self, estimate: &Estimate) -> bool {
        estimate.disk_bytes <= self.disk_bytes && estimate.memory_bytes <= self.memory_bytes
    }

    /// The error for a job that does not fit, with the largest board of its kind that would.
    pub fn refuse(&self, board: &Board, estimate: &Estimate, request: &Request, tables: &Tables) -> Error {
        let request =
            Request { limits: RankingLimits { effort: request.limits.effort / 16, ..request.limits }, ..*request };
        let capped = |cap: u32| Board::with_sides(&board.sides().iter().map(|&side| side.min(cap)).collect::<Vec<_>>());
        let fits =
            |cap| Plan::new(&[capped(cap)], &request, tables, &[]).is_ok_and(|plan| self.holds(&plan.estimate()));
        let (mut low, mut high) = (1, board.sides().last().copied().unwrap_or(1));
        while low + 1 < high {
            let middle = low.midpoint(high).min(2 * low);
            (low, high) = if fits(middle) { (middle, high) } else { (low, middle) };
        }
        let remedy = match low {
            1 => "choose a smaller game, or make room".to_owned(),
            _ => format!("the largest such board that fits is {}", capped(low)),
        };
        let [disk, memory] = [self.disk_bytes, self.memory_bytes].map(estimate::bytes);
        let message = format!(
            "{board} does not fit: it has {estimate}, and there are {disk} of disk and {memory} of memory; {remedy}"
        );
        Error::new(ErrorKind::NoRoom, message)
    }
}
