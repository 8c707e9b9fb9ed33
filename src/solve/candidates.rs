//! The kernels that can do a job, each with its cost.

use serde::{Deserialize, Serialize};

use super::{Estimate, Request, plan::CHECKPOINT_SECONDS};
use crate::{
    kernel::{
        KernelKind, LossOutput, Tuning,
        cost::{Cost, Span},
        fibre, fitted, grid,
        poset::Extent,
    },
    ranking::{Numbering, Outline},
    store::{Scope, TableKey},
    table::Content,
};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Method {
    /// It reads its own table, and so must store it. Only this kind shares its work among processes.
    Tiles,
    Fibres(LossOutput),
}

pub struct Candidate {
    pub method: Method,
    cost: Cost,
    /// Of the tables that it reads.
    mapped_bytes: f64,
}

impl Candidate {
    /// One that reads no other table.
    fn of_tiles(cost: Cost) -> Candidate {
        Candidate { method: Method::Tiles, cost, mapped_bytes: cost.disk_bytes }
    }

    fn of_fibres(cost: Cost) -> Candidate {
        Candidate { method: Method::Fibres(LossOutput::Stored), cost, mapped_bytes: 0.0 }
    }

    pub fn estimate(&self, request: &Request) -> Estimate {
        let estimate_of = |cost| Estimate::of(cost, request.threads, request.tuning.backend);
        let mut estimate = estimate_of(self.cost);
        let is_stored = request.scope == Scope::EveryPosition || estimate.seconds >= CHECKPOINT_SECONDS;
        if self.method != Method::Tiles && request.detail.content() == Content::Losses && is_stored {
            let nanoseconds = self.cost.nanoseconds + self.cost.disk_bytes * fitted::FIBRE_STORING;
            estimate = estimate_of(Cost { nanoseconds, ..self.cost });
        }
        estimate.mapped_bytes = self.mapped_bytes;
        if self.method == Method::Tiles {
            estimate.seconds /= request.processes as f64;
        }
        estimate
    }
}

/// There is at least one.
pub fn candidates(key: &TableKey, span: Span, numbering: &Numbering, tuning: &Tuning) -> Vec<Candidate> {
    let both = match numbering {
        Numbering::Space(space) => {
            [Some(Candidate::of_tiles(Extent::of(space, key.domain.sides()).cost(key.content))), None]
        }
        Numbering::Outline(outline) => inside(outline, tuning),
        Numbering::Families => for_family(span, key.content, tuning),
    };
    allowed(both, tuning)
}

/// On one core; infinite if no kernel can take the outline.
pub fn least_nanoseconds_inside(outline: &Outline, tuning: &Tuning) -> f64 {
    let candidates = allowed(inside(outline, tuning), tuning);
    candidates.iter().map(|candidate| candidate.cost.nanoseconds).fold(f64::INFINITY, f64::min)
}

fn inside(outline: &Outline, tuning: &Tuning) -> [Option<Candidate>; 2] {
    let tiles = grid::cost_inside(outline, tuning).map(Candidate::of_tiles);
    [tiles, fibre::cost_inside(outline, tuning).map(Candidate::of_fibres)]
}

/// Of a tile kernel and a fibre kernel.
fn allowed(both: [Option<Candidate>; 2], tuning: &Tuning) -> Vec<Candidate> {
    match (tuning.forced, both) {
        (Some(KernelKind::Tiles), [Some(forced), _]) | (Some(KernelKind::Fibres), [_, Some(forced)]) => vec![forced],
        (_, both) => both.into_iter().flatten().collect(),
    }
}

fn for_family(span: Span, content: Content, tuning: &Tuning) -> [Option<Candidate>; 2] {
    let families = (1..=span.rows).map(|rows| Span { rows, from: 0, ..span });
    let mapped_bytes = families.map(|family| grid_cost(family, content, tuning).disk_bytes).sum();
    let grid = Candidate { mapped_bytes, ..Candidate::of_tiles(grid_cost(span, content, tuning)) };
    let fibre_cost = match content {
        Content::Losses => fibre::cost_of_losses(span, tuning),
        Content::Values => fibre::cost_of_values(span, tuning),
    };
    // A fibre kernel reads tables only to continue them.
    let mapped_bytes = if span.from == 0 { 0.0 } else { mapped_bytes };
    [Some(grid), fibre_cost.map(|cost| Candidate { mapped_bytes, ..Candidate::of_fibres(cost) })]
}

fn grid_cost(span: Span, content: Content, tuning: &Tuning) -> Cost {
    match content {
        Content::Losses => grid::cost_of_losses(span, tuning),
        Content::Values => grid::cost_of_values(span, tuning),
    }
}
