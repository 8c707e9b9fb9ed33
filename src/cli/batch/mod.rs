//! Answers a file of positions as a stream: one a line, or one in each row of a table.

mod answering;
mod cells;
mod columns;
mod header;
mod headings;
mod names;
mod reader;
mod records;

use std::{io, path::Path};

use self::reader::Entry;
pub use self::{
    answering::{Answering, CHUNK},
    cells::Written,
    reader::{Batch, Feed},
};
use super::{
    advice::Advice,
    failure::{Failure, Failures, note},
    output::{Format, Output},
    row::RowLayout,
};
use crate::{
    Database, Detail, Position, Result,
    front::Axes,
    position::{Syntax, excerpt},
    sources::Moves,
};

/// Long lines end a chunk early, so that it takes no more memory than this.
const MOST_CHUNK_BYTES: usize = 1 << 20;

/// Prints a row for each line of the batch, and returns how many failed.
pub fn answer_batch(
    mut batch: Batch,
    path: &Path,
    mut answering: Answering,
    out: &mut Output,
) -> Result<Failures, Failure> {
    let mut chunk = Vec::new();
    let mut bytes = 0;
    let ending = loop {
        match batch.next_entry() {
            Ok(Some(Entry::Heading { line, text })) => {
                note!("note: skipped line {line} as a header: {}", excerpt(&text))
            }
            Ok(Some(Entry::Position { line, written })) => {
                bytes += written.as_ref().map_or(0, Written::bytes);
                chunk.push((line, written));
            }
            Ok(None) => break Ok(()),
            Err(error) => break Err(error.within(path.display())),
        }
        if batch.may_wait() || chunk.len() == CHUNK || bytes > MOST_CHUNK_BYTES {
            answering.print(&chunk, out)?;
            out.flush()?;
            chunk.clear();
            bytes = 0;
        }
    };
    answering.print(&chunk, out)?;
    out.flush()?;
    ending?;
    Ok(answering.failures)
}

/// The positions that can be read, for the fuzzer. They may name no files.
pub fn positions_in(input: impl io::Read) -> Result<Vec<Position>> {
    let mut batch = Batch::new(input, &[], Feed::File)?;
    let mut positions = Vec::new();
    while let Some(entry) = batch.next_entry()? {
        if let Entry::Position { written: Ok(written), .. } = entry {
            positions.extend(written.parse(Syntax::UNTRUSTED));
        }
    }
    Ok(positions)
}

/// The JSON lines for a batch that is in memory, for the benchmarks.
pub fn answer_in_memory(database: &Database, input: &[u8], moves: Moves, threads: usize) -> Result<Vec<u8>> {
    let layout = RowLayout::plain(Detail::Outcome, moves);
    let answering = Answering::new(database, &layout, Syntax::default(), threads)?;
    let mut out = Output::new(Format::Json, Axes::RowColumn, Advice::default()).detached();
    match answer_batch(Batch::new(input, &[], Feed::File)?, "the batch".as_ref(), answering, &mut out) {
        Err(Failure::Error(error)) => Err(error),
        _ => Ok(out.into_collected()),
    }
}
