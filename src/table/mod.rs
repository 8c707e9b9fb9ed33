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
mod logs;
mod lookup;
mod mapping;
mod part;
mod read_losses;
mod read_values;
mod segment;
mod shelves;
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
    logs::Logs,
    lookup::Table,
    segment::{FreshBlock, Recorded, Segment},
    shelves::{Holders, Shelves},
    volume::{Access, Volume, VolumeFiles},
};
