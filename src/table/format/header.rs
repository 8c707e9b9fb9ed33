//! The first 16 bytes of every file, which all format versions share.

use std::path::Path;

use crate::error::{Error, ErrorKind, Result};

/// The version that this release writes. It reads every version up to this one.
pub const FORMAT_VERSION: u32 = 1;
pub const PREAMBLE_BYTES: usize = 16;
pub const INDEX_MAGIC: &[u8; 8] = b"CHOMPIDX";
pub const PART_MAGIC: &[u8; 8] = b"CHOMPDAT";

pub fn preamble(magic: &[u8; 8], version: u32) -> Vec<u8> {
    let mut bytes = [&magic[..], &version.to_le_bytes()].concat();
    append_checksum(&mut bytes);
    bytes
}

pub fn append_checksum(bytes: &mut Vec<u8>) {
    bytes.extend(crc32fast::hash(bytes).to_le_bytes());
}

/// Whether the last four bytes are the checksum of the rest.
pub fn ends_in_checksum(bytes: &[u8]) -> bool {
    bytes.split_last_chunk().is_some_and(|(body, sum)| crc32fast::hash(body) == u32::from_le_bytes(*sum))
}

/// The format version of a file, if this release can read it.
pub fn read_version(bytes: &[u8], magic: &[u8; 8], file: &Path) -> Result<u32> {
    read_version_up_to(FORMAT_VERSION, bytes, magic, file)
}

fn read_version_up_to(newest: u32, bytes: &[u8], magic: &[u8; 8], file: &Path) -> Result<u32> {
    let Some(preamble) = bytes.first_chunk::<PREAMBLE_BYTES>() else {
        return Err(Error::damaged(file, format_args!("it has only {} bytes", bytes.len())));
    };
    if !preamble.starts_with(magic) {
        return Err(Error::damaged(file, "it does not begin like a chomp table, so it may be a foreign file"));
    }
    let version = u32_at(preamble, 8);
    if (1..=newest).contains(&version) {
        if !ends_in_checksum(preamble) {
            return Err(Error::damaged(file, "its header fails its checksum"));
        }
        return Ok(version);
    }
    let versions = format!("format version {version}, and this release reads up to version {newest}");
    if version > newest && ends_in_checksum(preamble) {
        let message = format!("{} is in the newer {versions}; upgrade chomp to use it", file.display());
        return Err(Error::new(ErrorKind::NewerFormat, message));
    }
    Err(Error::damaged(file, format_args!("its header is corrupt or from a newer release: it claims {versions}")))
}

#[inline(always)]
pub fn u32_at(bytes: &[u8], at: usize) -> u32 {
    crate::bits::word_at(bytes, at) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_release_accepts_every_version_up_to_its_own() {
        let read = |version| {
            read_version_up_to(2, &preamble(INDEX_MAGIC, version), INDEX_MAGIC, "file".as_ref())
                .map_err(|error| error.kind())
        };
        assert_eq!([0, 1, 2, 3].map(read), [Err(ErrorKind::Damaged), Ok(1), Ok(2), Err(ErrorKind::NewerFormat)]);
    }
}
