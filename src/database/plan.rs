//! From boards to the stages that are still missing, and whether they fit the machine.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use super::{
    Database, Detail,
    estimate::{self, Estimate},
    key::{TableKey, needs},
    stage::{Method, Stage},
    tables::{Holding, Tables},
};
use crate::{
    error::{Error, ErrorKind, Result},
    kernel::{Tuning, strip},
    position::{Board, Labels, Patience, Position, Remainder, Solid, Space, TooMany},
    table::{Content, VolumeName},
};

/// A stage expected to take less than this needs no checkpoints, so it need not write what nothing will read.
const CHECKPOINT_SECONDS: f64 = 40.0;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub detail: Detail,
    pub holding: Holding,
    pub threads: usize,
    pub tuning: &'a Tuning,
    pub patience: Patience,
}

pub struct Plan {
    pub stages: Vec<Stage>,
}

/// A board whose positions cannot even be ranked.
pub struct Hopeless {
    pub board: Board,
    /// A lower bound, unless a formula counts the board.
    pub estimate: Estimate,
}

impl Plan {
    /// The stages that add `boards` to `tables`. A stage in `unfinished` is completed as it was begun.
    pub fn new(
        boards: &[Board],
        request: &Request,
        tables: &Tables,
        unfinished: &[VolumeName],
    ) -> Result<Plan, Hopeless> {
        let (mut stages, mut heights, content) = (Vec::<Stage>::new(), BTreeMap::new(), request.detail.content());
        for (index, board) in boards.iter().enumerate() {
            let is_inside =
                |outer: &Board| outer != board && matches!(board, Board::Box(_)) && board.fits_inside(&outer.sides());
            let is_subsumed = request.holding == Holding::EveryPosition && boards.iter().any(is_inside);
            if is_subsumed || boards[..index].contains(board) || tables.cover(board, request.detail, request.holding) {
                continue;
            }
            let space = space_of(board, request.patience).map_err(|TooMany { at_least }| Hopeless {
                board: board.clone(),
                estimate: estimate::of_hopeless(board, at_least, content),
            })?;
            for (shape, to) in needs(board, content) {
                let key = TableKey::full(content, shape);
                let height = heights.entry(key.clone()).or_insert_with(|| tables.height(&key));
                while *height < to {
                    let begun =
                        unfinished.iter().filter(|name| **name == key.volume(*height, name.to) && name.to <= to);
                    let end = begun.map(|name| name.to).max().unwrap_or(to);
                    stages.push(Stage::new(key.clone(), std::mem::replace(height, end), end, space.clone(), request));
                }
            }
        }
        if let Some(last) = stages.last_mut()
            && let Method::Strip { keep_losses } = &mut last.method
            && request.holding == Holding::Openings
            && last.estimate.seconds < CHECKPOINT_SECONDS
        {
            (*keep_losses, last.estimate.disk_bytes) = (false, 0.0);
        }
        Ok(Plan { stages })
    }

    pub fn estimate(&self) -> Estimate {
        self.stages.iter().fold(Estimate::default(), |total, stage| total.then(stage.estimate))
    }
}

/// The ranks of a box or poset; a 2D board needs none.
pub fn space_of(board: &Board, patience: Patience) -> Result<Option<Arc<Space>>, TooMany> {
    let at_least = board.least_positions();
    let space = match board {
        Board::Flat { .. } if at_least <= Patience::FULL.most_positions => return Ok(None),
        Board::Box(sides) if at_least <= patience.most_positions => {
            Space::of_solid(&Solid::full(sides, Labels::Coordinates), patience)
        }
        Board::Poset(poset) => Space::of_remainder(&Remainder::whole(poset.clone()), patience),
        _ => Err(TooMany { at_least }),
    };
    space.map(|space| Some(Arc::new(space))).map_err(|too_many| TooMany { at_least: too_many.at_least.max(at_least) })
}

impl Stage {
    /// Picks the fastest kernel that fits in memory.
    pub fn new(key: TableKey, from: u32, to: u32, space: Option<Arc<Space>>, request: &Request) -> Stage {
        let (method, estimate) = match (space, &key.shape) {
            (Some(space), shape) => {
                (Method::Poset(space.clone()), estimate::of_space(&space, shape.sides(), key.content))
            }
            (None, shape) => {
                let width = shape.width();
                let grid = estimate::of_grid(width, from, to, key.content);
                let applies = key.content == Content::Losses && strip::WIDTHS.contains(&(width as usize));
                let strip = applies.then(|| estimate::of_strip(width, from, to)).flatten();
                // The choice must not depend on the machine, or a run could not resume on another.
                let is_better =
                    |strip: &Estimate| strip.seconds < grid.seconds && (strip.memory_bytes < 16e9 || width < 5);
                match strip.filter(|strip| request.tuning.use_strip.unwrap_or_else(|| is_better(strip))) {
                    Some(strip) => (Method::Strip { keep_losses: true }, strip),
                    None => (Method::Grid, grid),
                }
            }
        };
        let threads = match method {
            Method::Strip { .. } => request.threads.min(strip::WORDS_IN_FLIGHT),
            Method::Grid if key.content == Content::Values && estimate::is_chain_of_values(key.shape.width(), to) => 1,
            _ => request.threads,
        };
        Stage { key, from, to, method, estimate: estimate.on(threads, request.tuning.backend) }
    }
}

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
            Request { patience: Patience { effort: request.patience.effort / 16, ..request.patience }, ..*request };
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

impl Database {
    /// The "not in the tables" error about `subject`, with the command that would solve its board.
    pub(super) fn advise_solving(&self, board: &Board, subject: &Position, detail: Detail, holding: Holding) -> Error {
        let threads = super::SolveOptions::default().thread_count();
        let patience = Patience { effort: Patience::FULL.effort / 8, ..Patience::FULL };
        let request = Request { detail, holding, threads, tuning: &self.tuning, patience };
        let plan = Plan::new(std::slice::from_ref(board), &request, &self.tables(), &[]);
        let estimate = plan.map_or_else(|hopeless| hopeless.estimate, |plan| plan.estimate());
        let name = subject.whole().map_or_else(|_| board.to_string(), |whole| whole.to_string());
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || ":/._-".contains(c));
        let name = if is_plain { name } else { format!("'{}'", name.replace('\'', r"'\''")) };
        let grundy = if detail == Detail::Grundy { " --grundy" } else { "" };
        let command = format!("chomp solve {name}{grundy}");
        let subject: String = subject.to_string().chars().take(200).collect();
        let message = format!("{subject} is not in the tables; run `{command}` ({estimate})");
        Error::new(ErrorKind::NotInTables, message).with_solve_command(command)
    }
}
