//! Any bytes as a poset file and as a graph file.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for is_graph in [false, true] {
        assert!(chompdb::internals::read_poset(bytes, is_graph).unwrap_or(0) <= bytes.len());
    }
});
