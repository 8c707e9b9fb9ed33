//! Which table holds what, and the readers of positions.

pub mod grid_reader;
mod key;
mod layout;
mod live;
mod placed;
mod reader;
mod region;
mod shape_records;
mod stored;
mod tables;

pub use self::{
    key::{Domain, Scope, TableKey, needs, square_by_rule},
    layout::{Layout, bytes_under},
    live::LiveTables,
    placed::{Place, Placed},
    reader::{analyse_stored, probe_stored, stored_opening, value_elsewhere},
    region::{Families, FamilyRanks, InOutline, Orientation, Region},
    shape_records::{own_record, survey_bites},
    stored::Stored,
    tables::Tables,
};
