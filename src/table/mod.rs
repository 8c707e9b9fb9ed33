//! The file format: codecs, checksums, mapping and the life of files. It knows ranks, and nothing of games.
//!
//! A *table* is a chain of immutable *volumes*. A volume is an index and one or more *parts*; a part is a log of
//! *records*, one a tile, which hold the *blocks*. `docs/format.md` gives the bytes.

mod block;
mod catalog;
mod chain;
mod header;
mod lock;
mod log;
mod losses;
mod mapping;
mod name;
mod record;
mod shelf;
mod values;
mod volume;

pub use block::Content;
pub use catalog::Catalog;
pub use chain::Table;
pub use header::FORMAT_VERSION;
pub use lock::WriteLock;
pub use log::Log;

pub use mapping::Segment;
pub use name::VolumeName;
pub use record::{Blocks, Receipt};
pub use shelf::Shelf;
pub use values::Run;
pub use volume::{Contents, Volume};
