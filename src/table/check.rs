//! Reads every byte of a sealed volume.

use rayon::prelude::*;

use super::{
    block::{Block, Content},
    format::{
        index::PART_HEADER_BYTES,
        record::{Entry, Receipt},
    },
    part::Part,
    volume::Volume,
};
use crate::error::{Error, Result};

/// Hears how many more ranks have had their blocks checked, and stops the check by failing.
pub type OnChecked<'a> = &'a (dyn Fn(u64) -> Result<()> + Sync);

/// Fewer blocks than this are decoded sooner than another thread takes them over.
const LEAST_BLOCKS_A_THREAD: usize = 8;

impl Volume {
    /// Returns one error for each file that is wrong.
    pub fn check(&self, content: Content, on_checked: OnChecked) -> Vec<Error> {
        let opened = match self.opened() {
            Ok(opened) => opened,
            Err(error) => return vec![error],
        };
        let mut recorded = Vec::new();
        let mut errors = Vec::new();
        for (number, part) in opened.present_parts() {
            let checked = check_part(part, number, content, on_checked, &mut recorded);
            if let Err(error) = part.ensure_unchanged().and(checked) {
                errors.push(error);
            }
        }
        recorded.sort_unstable_by_key(|entry| entry.start);
        let listed = opened.index.entries().iter().map(|entry| Entry::from_bytes(entry));
        let is_disjoint = recorded.windows(2).all(|pair| pair[0].end() <= pair[1].start);
        if errors.is_empty() && !(is_disjoint && listed.eq(recorded)) {
            errors.push(Error::damaged(&self.index_path(), "it does not list the blocks that its parts hold"));
        }
        errors
    }
}

fn check_part(
    part: &Part,
    number: u32,
    content: Content,
    on_checked: OnChecked,
    recorded: &mut Vec<Entry>,
) -> Result<()> {
    let bytes = part.mapped()?;
    let path = &part.path;
    let mut offset = PART_HEADER_BYTES;
    while offset < bytes.len() {
        let Some((receipt, end)) = Receipt::read(bytes, number, offset) else {
            return Err(Error::damaged(path, format_args!("the record at byte {offset} fails its checksum")));
        };
        receipt.entries.par_iter().with_min_len(LEAST_BLOCKS_A_THREAD).try_for_each(|&entry| {
            Block { entry, onward: bytes[entry.offset as usize..].into(), path }.check(content)
        })?;
        on_checked(receipt.entries.iter().map(|entry| u64::from(entry.len)).sum())?;
        recorded.extend(receipt.entries);
        offset = end;
    }
    Ok(())
}
