//! Which table holds what, and the readers of positions. Nothing above this module knows how a table is laid out.

mod counts;
mod coverage;
mod grid_reader;
mod key;
mod layout;
mod live;
mod placed;
mod reader;
mod records;
mod region;
mod stored;
mod tables;

pub use self::{
    counts::{CountsByLength, stored_counts},
    key::{Domain, DomainKind, Scope, TableKey, needs, square_by_rule},
    layout::{Layout, bytes_under},
    live::LiveTables,
    reader::{analyse_enclosed, analyse_stored, probe_stored, value_elsewhere},
    records::stored_opening,
    region::{Entries, Filter, Population, Region},
    stored::Stored,
    tables::Tables,
};
