//! Numbers the positions, so that every move lowers the number.

mod bitboard;
mod ideal;
mod ideals;
mod neighbours;
mod ranks;
mod row_bounds;
mod space;
mod within;

pub use self::{
    bitboard::Bitboard,
    ideal::{Embedding, Ideal},
    ideals::{Ideals, NodeId, Obstacle, Range, RankingLimits, TooMany},
    neighbours::Neighbours,
    ranks::{Ranks, RowCursor},
    row_bounds::RowBounds,
    space::{Space, positions_inside, space_of},
    within::Within,
};
