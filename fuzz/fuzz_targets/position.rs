//! Any bytes as a batch of positions: each one that parses must print as text that parses to the same.
#![no_main]

use chompdb::{Position, cli::read_batch};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for position in read_batch(bytes).unwrap_or_default() {
        let text = position.to_string();
        assert_eq!(Position::parse_untrusted(&text).map(|again| again.to_string()).ok(), Some(text));
    }
});
