//! Games that are described in text files.

pub mod lines;
mod poset_file;
