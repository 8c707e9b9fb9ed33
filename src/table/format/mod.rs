//! The bytes of the files, as `docs/format.md` gives them.

pub mod header;
pub mod index;
pub mod losses;
pub mod name;
pub mod record;
pub mod values;
