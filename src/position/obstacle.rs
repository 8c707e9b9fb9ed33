//! Why a move cannot be played, in words for a player.

use super::{Kind, Labels, Move, Nim, Position, Solid, Tokens, joined, printable};
use crate::units::counted;

impl Position {
    /// For a move that is neither legal nor fatal. It names the cause, and what may be played.
    pub(crate) fn obstacle(&self, choice: &Move) -> String {
        let reason = match &self.kind {
            Kind::Diagram(_) | Kind::Solid(_) => self.as_solid().and_then(|solid| in_solid(&solid, choice)),
            Kind::Poset(remainder) => {
                let name = choice.to_string();
                let is_unknown = remainder.poset().number(&name).is_none();
                is_unknown.then(|| format!("nothing is called {}", printable(&name)))
            }
            Kind::Nim(nim) => return in_nim(nim, choice),
            Kind::Tokens(tokens) => return in_tokens(tokens, choice),
        };
        reason.unwrap_or_else(|| "it is gone, or was never there".to_owned()) + "; choose what is still there"
    }
}

fn in_solid(solid: &Solid, choice: &Move) -> Option<String> {
    let bounds = Solid::full(solid.sides(), solid.labels().clone());
    Some(match (solid.labels(), choice) {
        _ if bounds.cell_of(choice).is_some() => "an earlier move has taken it".to_owned(),
        (Labels::Coordinates, Move::Cell(cell)) if cell.contains(&0) => "coordinates count from 1".to_owned(),
        (Labels::Coordinates, Move::Cell(_)) => {
            format!("it lies outside the {} that is left", joined(solid.sides(), "x"))
        }
        (Labels::Divisors(_), Move::Divisor(_)) => format!("every divisor that is left divides {}", solid.far_corner()),
        (Labels::Subsets, Move::Subset(_)) => {
            format!("the members that are left are {}, once each", solid.far_corner())
        }
        _ => return None,
    })
}

fn in_nim(nim: &Nim, choice: &Move) -> String {
    let heaps = nim.heaps();
    let Move::Stones { heap, .. } = *choice else { return "name a heap and a number of stones".to_owned() };
    match (heap as usize).checked_sub(1).and_then(|place| heaps.get(place)) {
        None => format!("the game has {}, counted from 1", counted(heaps.len(), "heap", "heaps")),
        Some(0) => format!("heap {heap} is empty; choose another"),
        Some(size) => format!("heap {heap} has {size}; take from 1 to that many"),
    }
}

fn in_tokens(Tokens { count, take, .. }: &Tokens, choice: &Move) -> String {
    match choice {
        Move::Pass => "the player to move has no pass to spend; take some tokens".to_owned(),
        _ if count < take => {
            format!("the limit is {take} a turn, and the pile has only {count}; take from 1 to {count}")
        }
        _ => format!("the limit is {take} a turn; take from 1 to {take}"),
    }
}
