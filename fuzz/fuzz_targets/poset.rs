//! Any bytes as a poset file and as a graph file.
#![no_main]

use chompdb::internals::FileKind;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for kind in [FileKind::Poset, FileKind::Graph] {
        assert!(chompdb::internals::read_poset(bytes, kind).unwrap_or(0) <= bytes.len());
    }
});
