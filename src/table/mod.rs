//! The file format: codecs, checksums, mapping and the life of files. It knows ranks, and nothing of games.
//!
//! A *table* is a sequence of immutable *volumes*. A volume is an index and one or more *parts*; a part is a log of
//! *records*, one a tile, which hold the *blocks*. `docs/format.md` gives the bytes.

mod block;
mod cache;
mod catalog;
mod cursor;
mod directory;
mod file;
mod format;
mod lock;
mod log;
mod mapping;
mod part;
mod reader;
mod segment;
mod volume;

pub use self::{
    block::Content,
    cache::Cache,
    catalog::Catalog,
    cursor::Cursor,
    directory::{Checkpoint, VolumeDirectory},
    format::{
        header::FORMAT_VERSION,
        index::Contents,
        name::VolumeName,
        record::{Blocks, Receipt},
        summary::{BoardRecord, Counts, Summary},
        values::Run,
    },
    lock::WriteLock,
    log::Log,
    mapping::is_any_mapping_cut,
    reader::Table,
    segment::{Allowance, FreshBlock, Segment},
    volume::{Access, OnChecked, Volume},
};
