//! The part that this process is writing. It is the checkpoint: whatever records survive a crash are kept.

use std::{
    fs::{File, OpenOptions},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc},
    thread::JoinHandle,
    time::Duration,
};

use super::{Blocks, Receipt};
use crate::error::{Error, IoContext, Result};

/// Syncing this often bounds what a power cut loses, and leaves little to wait for at the end.
const SYNC_INTERVAL: Duration = Duration::from_millis(250);
const BUFFER_BYTES: usize = 256 << 10;

struct Writer {
    file: BufWriter<File>,
    size: u64,
    /// A second file that receives the same records.
    copy: Option<(PathBuf, BufWriter<File>)>,
    /// After a failed write or sync the end of the file is unknown, so nothing more may be added or vouched for.
    failure: Option<Error>,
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
        action(&mut writer).or_cannot("write", &self.path).inspect_err(|error| writer.failure = Some(error.clone()))
    }

    fn sync(&self) -> Result<()> {
        self.write(|writer| writer.file.flush())?;
        let synced = self.for_sync.sync_data();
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
        let mut file = OpenOptions::new().create(true).append(true).open(&path).or_cannot("create", &path)?;
        let mut size = file.metadata().or_cannot("inspect", &path)?.len();
        if size == 0 {
            file.write_all(header).or_cannot("write", &path)?;
            size = header.len() as u64;
        }
        let for_sync = file.try_clone().or_cannot("open", &path)?;
        let writer = Writer { file: BufWriter::with_capacity(BUFFER_BYTES, file), size, copy: None, failure: None };
        let shared = Arc::new(Shared { path, writer: Mutex::new(writer), for_sync });
        let ((stop, stopped), log) = (mpsc::channel(), shared.clone());
        let keep_syncing = move || {
            while stopped.recv_timeout(SYNC_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) && log.sync().is_ok() {}
        };
        let builder = std::thread::Builder::new().stack_size(128 << 10);
        let thread = builder.spawn(keep_syncing).or_cannot("start a thread to sync", &shared.path)?;
        Ok(Log { part, shared, syncer: Some((stop, thread)) })
    }

    pub fn path(&self) -> &Path {
        &self.shared.path
    }

    pub fn append(&self, tile: u64, blocks: &Blocks, note: Vec<u8>) -> Result<Receipt> {
        let mut receipt = Receipt { tile, entries: blocks.entries.clone(), note };
        self.shared.write(|writer| {
            let head = receipt.place(self.part, writer.size);
            for file in std::iter::once(&mut writer.file).chain(writer.copy.as_mut().map(|(_, file)| file)) {
                file.write_all(&head)?;
                file.write_all(&blocks.bytes)?;
            }
            writer.size += (head.len() + blocks.bytes.len()) as u64;
            Ok(())
        })?;
        Ok(receipt)
    }

    /// Copies the records up to the next [`Log::flush`] into a new file as well.
    pub fn copy_into(&self, path: PathBuf) -> Result<()> {
        let file = File::create(&path).or_cannot("create", &path)?;
        self.shared.lock().copy = Some((path, BufWriter::with_capacity(BUFFER_BYTES, file)));
        Ok(())
    }

    /// Makes every record readable, closes the copy, and returns the size of the part.
    pub fn flush(&self) -> Result<u64> {
        let (size, copy) =
            self.shared.write(|writer| writer.file.flush().map(|()| (writer.size, writer.copy.take())))?;
        if let Some((path, mut file)) = copy {
            file.flush().or_cannot("write", &path)?;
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
