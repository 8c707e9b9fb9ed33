//! One part that is being written. It is the checkpoint: whatever records survive a crash are kept.

use std::{
    fs::{File, OpenOptions},
    io,
    io::{BufWriter, Seek, SeekFrom, Write},
    ops::Range,
    path::PathBuf,
    sync::Arc,
};

use super::{Allowance, Blocks, FreshBlock, Receipt, Recorded, Segment, segment::LARGEST_PAGE};
use crate::{
    error::{Error, IoContext, Result},
    platform,
};

const BUFFER_BYTES: usize = 64 << 10;
/// The part is mapped in windows that grow with it, so that few mappings serve and little address space is idle.
const WINDOW_BYTES: Range<u64> = 1 << 20..1 << 30;

pub struct Log {
    part: u32,
    path: PathBuf,
    file: BufWriter<File>,
    /// A second handle, so that syncing does not hold up writing.
    for_sync: Arc<File>,
    size: u64,
    synced_size: u64,
    /// The records before this byte were computed from files that were then found unchanged.
    pub vouched_size: u64,
    /// The range of the part that the latest record lies in.
    window: Option<(Range<u64>, Arc<Segment>)>,
    /// Where a window ends as soon as it is mapped, there may be more of them than can be mapped at once.
    mappings_left: Option<Arc<Allowance>>,
    copy: Option<Copy>,
    /// After a failed write or sync the end of the file is unknown, so nothing more may be added or vouched for.
    failure: Option<Error>,
}

/// A second file that receives the records from byte `start` of the part on.
struct Copy {
    path: PathBuf,
    file: BufWriter<File>,
    start: u64,
}

impl Log {
    /// Continues the file, or starts it with `header`.
    pub fn open(path: PathBuf, part: u32, header: &[u8], mappings_left: Option<Arc<Allowance>>) -> Result<Log> {
        // On Windows a file that is opened to append can be neither cut nor synced.
        let opened = platform::patiently(|| OpenOptions::new().create(true).write(true).truncate(false).open(&path));
        let mut file = opened.or_cannot("create", &path)?;
        let mut size = file.seek(SeekFrom::End(0)).or_cannot("inspect", &path)?;
        if size == 0 {
            file.write_all(header).or_cannot("write", &path)?;
            size = header.len() as u64;
        }
        Ok(Log {
            part,
            for_sync: platform::second_handle(&file, &path).or_cannot("open", &path)?.into(),
            path,
            file: BufWriter::with_capacity(BUFFER_BYTES, file),
            size,
            synced_size: 0,
            vouched_size: size,
            window: None,
            mappings_left,
            copy: None,
            failure: None,
        })
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    fn write<T>(&mut self, action: impl FnOnce(&mut Log) -> io::Result<T>) -> Result<T> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let result = action(self).or_cannot("write", &self.path);
        self.failure = result.as_ref().err().cloned();
        result
    }

    /// Writes a record, whose blocks can be read at once.
    pub fn append(&mut self, mut receipt: Receipt, blocks: &Blocks) -> Result<Recorded> {
        let start = self.size;
        let head = receipt.place(self.part, start);
        self.write(|log| log.write_record(&head, blocks))?;
        let (window, segment) = self.window_from(start);
        let blocks = FreshBlock::all_of(&receipt, &segment, window.start);
        Ok(Recorded { receipt, blocks })
    }

    fn write_record(&mut self, head: &[u8], blocks: &Blocks) -> io::Result<()> {
        self.file.write_all(head)?;
        self.file.write_all(&blocks.bytes)?;
        if let Some(copy) = &mut self.copy {
            copy.file.write_all(head)?;
            copy.file.write_all(&blocks.bytes)?;
        }
        if !blocks.entries.is_empty() {
            self.file.flush()?;
        }
        self.size += (head.len() + blocks.bytes.len()) as u64;
        Ok(())
    }

    /// A window that holds all that has been written from `start` on.
    fn window_from(&mut self, start: u64) -> (Range<u64>, Arc<Segment>) {
        if let Some((bytes, segment)) = &self.window
            && self.size <= bytes.end
            && segment.can_grow()
        {
            return (bytes.clone(), segment.clone());
        }
        let room = (self.size / 8).clamp(WINDOW_BYTES.start, WINDOW_BYTES.end);
        let bytes = start - start % LARGEST_PAGE..self.size + room;
        let segment = Segment::of_file(self.path.clone(), bytes.clone(), self.mappings_left.clone());
        self.window.insert((bytes, segment)).clone()
    }

    /// The handle to sync and the size that this makes durable, unless nothing is new.
    pub fn begin_sync(&mut self) -> Result<Option<(Arc<File>, u64)>> {
        self.write(|log| log.file.flush())?;
        Ok((self.synced_size < self.size).then(|| (self.for_sync.clone(), self.size)))
    }

    pub fn end_sync(&mut self, synced: io::Result<()>, size: u64) -> Result<()> {
        self.write(|_| synced)?;
        self.synced_size = size;
        Ok(())
    }

    /// Drops the records that have not been vouched for, and takes no more.
    pub fn retract(&mut self, cause: &Error) {
        // Wrong records must not outlive the run, so a part that cannot be cut goes altogether.
        if self.file.flush().and_then(|()| self.file.get_ref().set_len(self.vouched_size)).is_err() {
            let _ = platform::remove_file(&self.path);
        }
        let _ = platform::sync_all(&self.for_sync);
        self.failure = Some(cause.clone());
    }

    /// Copies the records up to the next [`Log::close_copy`] into a new file as well, unless it is doing so already.
    pub fn ensure_copy(&mut self, path: impl FnOnce(u32) -> PathBuf) -> Result<()> {
        if self.copy.is_none() {
            let path = path(self.part);
            let file = File::create(&path).or_cannot("create", &path)?;
            self.copy = Some(Copy { path, file: BufWriter::with_capacity(BUFFER_BYTES, file), start: self.size });
        }
        Ok(())
    }

    /// The range of the part that the copy holds, if there was one.
    pub fn close_copy(&mut self) -> Result<Option<Range<u64>>> {
        let Some(Copy { path, file, start }) = self.copy.take() else { return Ok(None) };
        // NFS reports a full quota only when the file is closed.
        let closed = file.into_inner().map_err(io::Error::from).and_then(close_err::Closable::close);
        closed.or_cannot("write", &path)?;
        Ok(Some(start..self.size))
    }
}
