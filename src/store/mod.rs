//! Which table holds what, and the readers of positions.

pub mod grid_reader;
mod key;
mod reader;
pub mod space_reader;
mod stored;
mod tables;

pub use self::{
    key::{Shape, TableKey, needs},
    reader::{analyse_stored, stored_opening},
    stored::Stored,
    tables::{Scope, Tables},
};
