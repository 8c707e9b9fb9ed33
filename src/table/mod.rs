//! The file format: codecs, checksums, mapping and the life of files. It knows ranks, and nothing of games.
//!
//! A *table* is a sequence of immutable *volumes*. A volume is an index and one or more *parts*; a part is a log of
//! *records*, one a tile, which hold the *blocks*. `docs/format.md` gives the bytes.

mod block;
mod catalog;
mod directory;
mod format;
mod lock;
mod log;
mod mapping;
mod reader;
mod volume;

pub use self::{
    block::Content,
    catalog::Catalog,
    directory::VolumeDirectory,
    format::{
        header::FORMAT_VERSION,
        name::VolumeName,
        record::{Blocks, Receipt},
        summary::{BoardRecord, Counts, Summary},
        values::Run,
    },
    lock::WriteLock,
    log::Log,
    mapping::Segment,
    reader::Table,
    volume::{Contents, Volume},
};
