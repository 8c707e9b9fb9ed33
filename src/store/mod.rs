//! Which table holds what, and the readers of positions.

pub mod grid_reader;
mod key;
mod layout;
mod live;
mod reader;
mod region;
pub mod space_reader;
mod stored;
mod tables;

pub use self::{
    key::{Domain, Scope, TableKey, needs, square_by_rule},
    layout::{Layout, bytes_under},
    live::LiveTables,
    reader::{analyse_stored, probe_stored, stored_opening, value_elsewhere},
    region::{Families, FamilyRanks, Orientation, Region},
    stored::Stored,
    tables::Tables,
};
