//! Chooses how the positions of a board are ranked.

use std::sync::Arc;

use super::candidates::least_nanoseconds_inside;
use crate::{
    error::{Error, ErrorKind, Result},
    kernel::{KernelKind, Tuning},
    position::{Board, Diagram, Labels, Remainder, Shape, Solid},
    ranking::{Numbering, Obstacle, Outline, RankingLimits, Space, TooMany},
    table::Content,
};

pub fn numbering_of(
    board: &Board,
    content: Content,
    limits: RankingLimits,
    tuning: &Tuning,
) -> Result<Numbering, TooMany> {
    if tuning.forced == Some(KernelKind::Posets)
        && let Ok(numbering) = without_outline(board, limits)
    {
        return Ok(numbering);
    }
    if content == Content::Losses
        && let Some(diagram) = flat_shape(board)
        && let Some(outline) = best_turned(diagram, tuning)?
    {
        return Ok(Numbering::Outline(Arc::new(outline)));
    }
    without_outline(board, limits)
}

fn flat_shape(board: &Board) -> Option<Diagram> {
    match board {
        Board::Shape(Shape::Cells(solid)) => solid.as_diagram(),
        _ => None,
    }
}

/// The outline of the diagram or of its mirror image, if a kernel can take either. The one with more arms than legs is
/// as a rule the cheaper, and is kept unless the other clearly is.
fn best_turned(diagram: Diagram, tuning: &Tuning) -> Result<Option<Outline>, TooMany> {
    const CLEARLY_CHEAPER: f64 = 0.8;
    let mirror = Outline::new(diagram.mirror())?;
    let outline = Outline::new(diagram)?;
    let [usual, other] = if aptness(&mirror) > aptness(&outline) { [mirror, outline] } else { [outline, mirror] };
    let [usual_time, other_time] = [&usual, &other].map(|outline| least_nanoseconds_inside(outline, tuning));
    if other_time < CLEARLY_CHEAPER * usual_time {
        return Ok(Some(other));
    }
    Ok(usual_time.is_finite().then_some(usual))
}

fn aptness(outline: &Outline) -> (isize, usize) {
    let (arms, legs) = outline.thinnest_cover();
    (arms as isize - legs as isize, outline.bound(0))
}

fn without_outline(board: &Board, limits: RankingLimits) -> Result<Numbering, TooMany> {
    let at_least = board.least_positions();
    let space = match board {
        Board::Flat { .. } if at_least <= RankingLimits::FULL.most_positions => return Ok(Numbering::Families),
        Board::Box(sides) if at_least <= limits.most_positions => {
            Space::of_solid(&Solid::full(sides, Labels::Coordinates), limits)
        }
        Board::Poset(poset) => Space::of_remainder(&Remainder::whole(poset.clone()), limits),
        Board::Shape(shape) => Space::of_shape(shape, limits),
        _ => Err(TooMany { at_least, obstacle: Obstacle::Positions }),
    };
    match space {
        Ok(space) => Ok(Numbering::Space(Arc::new(space))),
        Err(too_many) => Err(TooMany { at_least: too_many.at_least.max(at_least), ..too_many }),
    }
}

/// The empty board is not counted.
pub fn positions_inside(board: &Board) -> Result<u128> {
    if let Some(count) = board.exact_positions() {
        return Ok(count);
    }
    let counted = match flat_shape(board) {
        Some(diagram) => Outline::new(diagram).ok().map(|outline| outline.positions()),
        None => without_outline(board, RankingLimits::FULL).ok().and_then(|numbering| numbering.positions()),
    };
    match counted {
        Some(count) => Ok(count.into()),
        None => {
            Err(Error::new(ErrorKind::NoRoom, format!("{board} has too many positions to count; choose a smaller one")))
        }
    }
}
