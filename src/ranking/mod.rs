//! Numbers the positions, so that every move lowers the number.

mod bitboard;
mod ideal;
mod ideals;
mod neighbours;
mod numbering;
mod outline;
mod ranks;
mod row_bounds;
mod space;
mod within;

pub use self::{
    bitboard::Bitboard,
    ideal::{Embedding, Ideal},
    ideals::{Ideals, NodeId, Obstacle, Range, RankingLimits, TooMany},
    neighbours::Neighbours,
    numbering::Numbering,
    outline::{MAX_OUTLINE_CELLS, Outline},
    ranks::Ranks,
    row_bounds::RowBounds,
    space::Space,
    within::Within,
};
