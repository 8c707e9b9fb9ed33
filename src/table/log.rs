//! The part that this process is writing. It is the checkpoint: whatever records survive a crash are kept.

use std::{
    fs::{File, OpenOptions},
    io,
    io::{BufWriter, Seek, SeekFrom, Write},
    ops::Range,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc},
    thread::JoinHandle,
    time::Duration,
};

use super::{Allowance, Blocks, FreshBlock, Receipt, Segment, segment::LARGEST_PAGE};
use crate::{
    error::{Error, IoContext, Result},
    platform::{self, CAN_MAP_PAST_END},
};

/// Syncing this often bounds what a power cut loses, and leaves little to wait for at the end.
const SYNC_INTERVAL: Duration = Duration::from_millis(250);
const BUFFER_BYTES: usize = 256 << 10;
/// The part is mapped in windows that grow with it, so that few mappings serve and little address space is idle.
const WINDOW_BYTES: Range<u64> = 1 << 20..1 << 30;

struct Writer {
    file: BufWriter<File>,
    size: u64,
    /// The range of the part that the latest record lies in.
    window: Option<(Range<u64>, Arc<Segment>)>,
    /// Where a window ends as soon as it is mapped, there may be more of them than can be mapped at once.
    mappings_left: Option<Arc<Allowance>>,
    /// A second file that receives the same records.
    copy: Option<(PathBuf, BufWriter<File>)>,
    /// After a failed write or sync the end of the file is unknown, so nothing more may be added or vouched for.
    failure: Option<Error>,
}

impl Writer {
    fn append(&mut self, head: &[u8], blocks: &Blocks) -> io::Result<()> {
        self.file.write_all(head)?;
        self.file.write_all(&blocks.bytes)?;
        if let Some((_, copy)) = &mut self.copy {
            copy.write_all(head)?;
            copy.write_all(&blocks.bytes)?;
        }
        if !blocks.entries.is_empty() {
            self.file.flush()?;
        }
        self.size += (head.len() + blocks.bytes.len()) as u64;
        Ok(())
    }

    /// A window that holds all that has been written from `start` on.
    fn window_from(&mut self, start: u64, path: &Path) -> (Range<u64>, Arc<Segment>) {
        if let Some((bytes, segment)) = &self.window
            && self.size <= bytes.end
            && segment.can_grow()
        {
            return (bytes.clone(), segment.clone());
        }
        let room = (self.size / 8).clamp(WINDOW_BYTES.start, WINDOW_BYTES.end);
        let bytes = start - start % LARGEST_PAGE..self.size + room;
        let segment = Segment::of_file(path.to_owned(), bytes.clone(), self.mappings_left.clone());
        self.window.insert((bytes, segment)).clone()
    }
}

struct Shared {
    path: PathBuf,
    writer: Mutex<Writer>,
    /// A second handle, so that syncing does not hold up writing.
    for_sync: File,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Writer> {
        self.writer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write<T>(&self, action: impl FnOnce(&mut Writer) -> io::Result<T>) -> Result<T> {
        let mut writer = self.lock();
        if let Some(failure) = &writer.failure {
            return Err(failure.clone());
        }
        let result = action(&mut writer).or_cannot("write", &self.path);
        writer.failure = result.as_ref().err().cloned();
        result
    }

    fn sync(&self) -> Result<()> {
        self.write(|writer| writer.file.flush())?;
        let synced = platform::sync_data(&self.for_sync);
        self.write(|_| synced)
    }
}

pub struct Log {
    part: u32,
    shared: Arc<Shared>,
    syncer: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Log {
    /// Continues the file, or starts it with `header`.
    pub(super) fn open(path: PathBuf, part: u32, header: &[u8]) -> Result<Log> {
        // On Windows a file that is opened to append can be neither cut nor synced.
        let opened = platform::patiently(|| OpenOptions::new().create(true).write(true).truncate(false).open(&path));
        let mut file = opened.or_cannot("create", &path)?;
        let mut size = file.seek(SeekFrom::End(0)).or_cannot("inspect", &path)?;
        if size == 0 {
            file.write_all(header).or_cannot("write", &path)?;
            size = header.len() as u64;
        }
        let for_sync = platform::second_handle(&file, &path).or_cannot("open", &path)?;
        let writer = Writer {
            file: BufWriter::with_capacity(BUFFER_BYTES, file),
            size,
            window: None,
            mappings_left: (!CAN_MAP_PAST_END).then(Allowance::of_mappings),
            copy: None,
            failure: None,
        };
        let shared = Arc::new(Shared { path, writer: Mutex::new(writer), for_sync });
        let (stop, stopped) = mpsc::channel();
        let log = shared.clone();
        let keep_syncing = move || {
            while stopped.recv_timeout(SYNC_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) && log.sync().is_ok() {}
        };
        let builder = std::thread::Builder::new().stack_size(128 << 10);
        let thread = builder.spawn(keep_syncing).or_cannot("start a thread to sync", &shared.path)?;
        Ok(Log { part, shared, syncer: Some((stop, thread)) })
    }

    /// Writes a record, whose blocks can be read at once.
    pub fn append(&self, tile: u64, blocks: &Blocks, note: Vec<u8>) -> Result<(Receipt, Vec<FreshBlock>)> {
        let mut receipt = Receipt { tile, entries: blocks.entries.clone(), note };
        let (window, segment) = self.shared.write(|writer| {
            let start = writer.size;
            writer.append(&receipt.place(self.part, start), blocks)?;
            Ok(writer.window_from(start, &self.shared.path))
        })?;
        let fresh = FreshBlock::all_of(&receipt, &segment, window.start);
        Ok((receipt, fresh))
    }

    /// Drops the records from byte `size` on, and takes no more.
    pub fn retract(&self, size: u64, cause: &Error) {
        let mut writer = self.shared.lock();
        // Wrong records must not outlive the run, so a part that cannot be cut goes altogether.
        if writer.file.flush().and_then(|()| writer.file.get_ref().set_len(size)).is_err() {
            let _ = platform::remove_file(&self.shared.path);
        }
        let _ = platform::sync_all(&self.shared.for_sync);
        writer.failure = Some(cause.clone());
    }

    /// Copies the records up to the next [`Log::flush`] into a new file as well.
    pub fn copy_into(&self, path: PathBuf) -> Result<()> {
        let file = File::create(&path).or_cannot("create", &path)?;
        self.shared.lock().copy = Some((path, BufWriter::with_capacity(BUFFER_BYTES, file)));
        Ok(())
    }

    /// Makes every record readable, closes the copy, and returns the size of the part.
    pub fn flush(&self) -> Result<u64> {
        let (size, copy) = self.shared.write(|writer| {
            writer.file.flush()?;
            Ok((writer.size, writer.copy.take()))
        })?;
        if let Some((path, file)) = copy {
            // NFS reports a full quota only when the file is closed.
            file.into_inner()
                .map_err(io::Error::from)
                .and_then(close_err::Closable::close)
                .or_cannot("write", &path)?;
        }
        Ok(size)
    }

    /// Makes every record durable, and returns the size of the part, to which nothing more may be added.
    pub fn close(&mut self) -> Result<u64> {
        self.stop_syncer();
        self.shared.sync()?;
        self.flush()
    }

    fn stop_syncer(&mut self) {
        if let Some((stop, thread)) = self.syncer.take() {
            drop(stop);
            // The thread reports through `failure`, so its result holds nothing.
            let _ = thread.join();
        }
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        self.stop_syncer();
    }
}
