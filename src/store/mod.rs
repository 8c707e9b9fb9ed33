//! Which table holds what, and the readers of positions.

pub mod grid_reader;
mod key;
mod layout;
mod reader;
mod region;
pub mod space_reader;
mod stored;
mod tables;

pub use self::{
    key::{Shape, TableKey, needs, square_by_rule},
    layout::{Layout, bytes_under},
    reader::{analyse_stored, probe_stored, stored_opening, value_elsewhere},
    region::{Families, Region},
    stored::Stored,
    tables::{Scope, Tables},
};
