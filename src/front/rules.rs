//! The rules of each game, and its moves, in words for a player.

use crate::{
    Move, Position,
    position::{FileKind, Kind, Labels, Tokens},
};

/// `sign` is what the poison is drawn as.
pub fn rule(position: &Position, sign: &str) -> String {
    let poisoned = format!("Whoever must eat the poison {sign} loses.");
    let (turn, ending) = match &position.kind {
        Kind::Diagram(_) => ("bite a cell, and everything above and to the right goes with it", poisoned),
        Kind::Solid(solid) => match (solid.labels(), solid.sides().len()) {
            (Labels::Coordinates, 3) => (
                "bite a cell. Everything above and to the right goes with it, in its layer and in all higher layers",
                poisoned,
            ),
            (Labels::Coordinates, _) => {
                ("bite a cell. Everything at least as far out on every axis goes with it", poisoned)
            }
            (Labels::Divisors(_), _) => {
                ("name a divisor, and all its multiples go with it", "Whoever must name 1 loses.".to_owned())
            }
            (Labels::Subsets, _) => (
                "name a set, and all the sets that contain it go with it",
                "Whoever must name the empty set loses.".to_owned(),
            ),
        },
        Kind::Poset(remainder) => {
            let turn = match remainder.poset().kind {
                FileKind::Graph => "delete an edge, or a vertex with its edges",
                FileKind::Poset => "name an element, and everything above it goes with it",
            };
            let loser = remainder
                .poset()
                .poison()
                .map_or("has no move left".to_owned(), |poison| format!("must name {poison}"));
            (turn, format!("Whoever {loser} loses."))
        }
        Kind::Nim(_) => ("remove any number of stones from one heap", "Whoever takes the last stone loses.".to_owned()),
        Kind::Tokens(tokens) => return rule_of_tokens(tokens),
    };
    format!("Take turns to {turn}. {ending}")
}

fn rule_of_tokens(&Tokens { take, passes, .. }: &Tokens) -> String {
    let (passing, name) = match (passes, take) {
        ([0, 0], 3) => ("", " With 31 tokens, this is the counting game Baskin-Robbins 31."),
        ([0, 0], _) => ("", ""),
        _ => (", or spend one of your own passes", ""),
    };
    format!("Take turns to remove 1 to {take} tokens{passing}. Whoever takes the last token loses.{name}")
}

/// A move as it is spoken, which is also a way to type it.
pub fn spoken(choice: &Move) -> String {
    match choice {
        Move::Take(count) => format!("take {count}"),
        Move::Stones { heap, count } => format!("{count} from heap {heap}"),
        other => other.to_string(),
    }
}
