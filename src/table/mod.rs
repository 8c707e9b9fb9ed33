//! The file format: codecs, checksums, mapping and the life of files. It knows ranks, and nothing of games.
//!
//! A *table* is a sequence of immutable *volumes*. A volume is an index and one or more *parts*; a part is a log of
//! *records*, one a tile, which hold the *blocks*. `docs/format.md` gives the bytes.

mod allowance;
mod block;
mod cache;
mod catalog;
mod check;
mod copies;
mod cursor;
mod directory;
mod file;
mod format;
mod listing;
mod lock;
mod log;
mod lookup;
mod mapping;
mod part;
mod read_losses;
mod read_values;
mod segment;
mod volume;

pub use self::{
    allowance::Allowance,
    block::Content,
    cache::Cache,
    catalog::Catalog,
    check::OnChecked,
    cursor::Cursor,
    directory::{Checkpoint, VolumeDirectory},
    format::{
        header::FORMAT_VERSION,
        index::Contents,
        name::VolumeName,
        record::{Blocks, Receipt},
        values::Run,
    },
    lock::WriteLock,
    log::Log,
    lookup::Table,
    segment::{FreshBlock, Segment},
    volume::{Access, Volume, VolumeFiles},
};
