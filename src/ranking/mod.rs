//! Numbers the positions, so that every move lowers the number.

mod bitboard;
mod ideal;
mod ideals;
mod ranks;
mod space;

pub use self::{
    bitboard::Bitboard,
    ideal::Ideal,
    ideals::{Ideals, NodeId, Range, TooMany, Within},
    ranks::Ranks,
    space::{RankingLimits, Space, positions_inside, space_of},
};
