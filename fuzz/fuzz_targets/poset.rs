//! Any bytes as a poset file.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert!(chompdb::internals::read_poset(bytes).unwrap_or(0) <= bytes.len());
});
