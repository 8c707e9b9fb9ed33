//! The parts of one volume that this process writes. Writers of one file take turns, in the system too, so a thread
//! takes any part that is free, and opens another only when none is.

use std::{
    collections::BTreeMap,
    ops::Range,
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
        mpsc,
    },
    thread::JoinHandle,
    time::Duration,
};

use rayon::prelude::*;

use super::{
    Allowance, Blocks, FORMAT_VERSION, Receipt, Recorded, VolumeDirectory, VolumeName, format::index::part_header,
    log::Log,
};
use crate::{
    error::{Error, IoContext, Result},
    platform::{self, CAN_MAP_PAST_END},
};

/// Syncing this often bounds what a power cut loses, and leaves little to wait for at the end.
const SYNC_INTERVAL: Duration = Duration::from_millis(250);
/// Appending is under a tenth of the work, so these serve over a hundred threads. Each takes two descriptors.
const MOST_PARTS: usize = 16;
/// A further part may be opened each time that this much has been written, so small volumes have one.
const BYTES_FOR_EACH_PART: u64 = 1 << 20;

/// A part, which is opened when it is first needed.
struct Slot {
    part: u32,
    log: Mutex<Option<Log>>,
}

type Held<'a> = MutexGuard<'a, Option<Log>>;

impl Slot {
    fn lock(&self) -> Held<'_> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn sync(&self) -> Result<()> {
        let begun = self.lock().as_mut().map(Log::begin_sync).transpose()?;
        let Some((file, size)) = begun.flatten() else { return Ok(()) };
        let synced = platform::sync_data(&file);
        self.lock().as_mut().expect("a part stays open").end_sync(synced, size)
    }
}

struct Shared {
    directory: VolumeDirectory,
    name: VolumeName,
    plan: u64,
    slots: Vec<Slot>,
    written: AtomicU64,
    has_unsynced_names: AtomicBool,
    mappings_left: Option<Arc<Allowance>>,
    /// Why no part takes any more.
    failure: OnceLock<Error>,
}

impl Shared {
    /// Waits only if every part that may be opened is busy. `turn` spreads the waiting threads over those.
    fn take_part(&self, turn: u64) -> (u32, Held<'_>) {
        let allowed = (1 + self.written.load(Relaxed) / BYTES_FOR_EACH_PART).min(self.slots.len() as u64);
        for slot in &self.slots[..allowed as usize] {
            if let Ok(held) = slot.log.try_lock() {
                return (slot.part, held);
            }
        }
        let slot = &self.slots[(turn % allowed) as usize];
        (slot.part, slot.lock())
    }

    fn opened<'h>(&self, part: u32, held: &'h mut Held) -> Result<&'h mut Log> {
        self.ensure_sound()?;
        if held.is_none() {
            let header = part_header(FORMAT_VERSION, &self.name, self.plan, part);
            let path = self.directory.part_path(&self.name, part);
            **held = Some(Log::open(path, part, &header, self.mappings_left.clone())?);
            self.has_unsynced_names.store(true, Relaxed);
        }
        Ok(held.as_mut().expect("it is open now"))
    }

    fn ensure_sound(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn sync_names(&self) -> Result<()> {
        if self.has_unsynced_names.swap(false, Relaxed) {
            self.directory.sync_names()?;
        }
        Ok(())
    }

    fn keep_syncing(&self, stopped: mpsc::Receiver<()>) -> Result<()> {
        while stopped.recv_timeout(SYNC_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
            self.slots.iter().try_for_each(Slot::sync)?;
            self.sync_names()?;
        }
        Ok(())
    }
}

pub struct Logs {
    shared: Arc<Shared>,
    syncer: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Logs {
    /// `parts` are the numbers that it may use, one for each thread. The first is opened at once.
    pub fn open(
        directory: &VolumeDirectory,
        name: &VolumeName,
        plan: u64,
        parts: impl IntoIterator<Item = u16>,
    ) -> Result<Logs> {
        let slots = parts.into_iter().take(MOST_PARTS).map(|part| Slot { part: part.into(), log: Mutex::default() });
        let shared = Arc::new(Shared {
            directory: directory.clone(),
            name: name.clone(),
            plan,
            slots: slots.collect(),
            written: 0.into(),
            has_unsynced_names: false.into(),
            mappings_left: (!CAN_MAP_PAST_END).then(Allowance::of_mappings),
            failure: OnceLock::new(),
        });
        let first = &shared.slots[0];
        shared.opened(first.part, &mut first.lock())?;

        let (stop, stopped) = mpsc::channel();
        let logs = shared.clone();
        let keep_syncing = move || {
            if let Err(failure) = logs.keep_syncing(stopped) {
                logs.failure.get_or_init(|| failure);
            }
        };
        let builder = std::thread::Builder::new().stack_size(128 << 10);
        let thread = builder.spawn(keep_syncing).or_cannot("start a thread to sync", directory.directory())?;
        Ok(Logs { shared, syncer: Some((stop, thread)) })
    }

    /// Writes a record, whose blocks can be read at once. With a `layer`, it also goes into its part's copy of that.
    pub fn append(&self, receipt: Receipt, blocks: &Blocks, layer: Option<u32>) -> Result<Recorded> {
        let shared = &*self.shared;
        let (part, mut held) = shared.take_part(receipt.tile);
        let log = shared.opened(part, &mut held)?;
        if let Some(layer) = layer {
            log.ensure_copy(|part| shared.directory.exchange_path(&shared.name, layer, part))?;
        }
        shared.written.fetch_add(blocks.bytes.len() as u64, Relaxed);
        log.append(receipt, blocks)
    }

    /// Closes the copies of a layer, and returns the range of each part that they hold.
    pub fn close_copies(&self) -> Result<Vec<(u32, Range<u64>)>> {
        let mut copies = Vec::new();
        for slot in &self.shared.slots {
            if let Some(log) = &mut *slot.lock() {
                copies.extend(log.close_copy()?.map(|bytes| (slot.part, bytes)));
            }
        }
        Ok(copies)
    }

    /// Keeps the records so far if `check` passes. Otherwise it drops all since a check last did, and takes no more.
    pub fn vouch(&self, check: impl FnOnce() -> Result<()>) -> Result<()> {
        let sizes = self.sizes();
        let checked = check();
        if let Err(cause) = &checked {
            self.shared.failure.get_or_init(|| cause.clone());
        }
        for slot in &self.shared.slots {
            let Some(log) = &mut *slot.lock() else { continue };
            match (&checked, sizes.get(&slot.part)) {
                (Err(cause), _) => log.retract(cause),
                (Ok(()), Some(&size)) => log.vouched_size = size,
                (Ok(()), None) => {}
            }
        }
        checked
    }

    fn sizes(&self) -> BTreeMap<u32, u64> {
        let slots = self.shared.slots.iter();
        slots.filter_map(|slot| Some((slot.part, slot.lock().as_ref()?.size()))).collect()
    }

    /// Makes every record durable, and returns the size of each part, to which nothing more may be added.
    pub fn close(&mut self) -> Result<BTreeMap<u32, u64>> {
        self.stop_syncer();
        let synced: Vec<Result<()>> = self.shared.slots.par_iter().map(Slot::sync).collect();
        synced.into_iter().collect::<Result<()>>()?;
        self.shared.sync_names()?;
        self.shared.ensure_sound()?;
        Ok(self.sizes())
    }

    fn stop_syncer(&mut self) {
        if let Some((stop, thread)) = self.syncer.take() {
            drop(stop);
            // The thread reports through `failure`, so its result holds nothing.
            let _ = thread.join();
        }
    }
}

impl Drop for Logs {
    fn drop(&mut self) {
        self.stop_syncer();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn append(logs: &Logs, tile: u64, values: usize) -> u32 {
        let mut blocks = Blocks::default();
        blocks.push_values(tile << 32, &vec![1; values]);
        let recorded = logs.append(blocks.receipt(tile, Vec::new()), &blocks, None).unwrap();
        recorded.receipt.entries[0].part
    }

    #[test]
    fn a_busy_part_of_a_large_volume_gets_a_neighbour_and_both_are_retracted_and_resumed() {
        let scratch = tempfile::tempdir().unwrap();
        let directory = VolumeDirectory::new(scratch.path().to_owned());
        let name = VolumeName { table: "grundy-rows-2".into(), from: 0, to: 9 };
        directory.begin(&name, 7).unwrap();
        let mut logs = Logs::open(&directory, &name, 7, [0, 3, 6]).unwrap();
        logs.stop_syncer();
        let beside_busy_part = |tile| {
            let _busy = logs.shared.slots[0].lock();
            append(&logs, tile, 10)
        };
        assert_eq!(append(&logs, 0, 3 * BYTES_FOR_EACH_PART as usize), 0);
        assert_eq!(append(&logs, 1, 10), 0);
        assert_eq!(beside_busy_part(2), 3);
        logs.vouch(|| Ok(())).unwrap();
        assert_eq!((append(&logs, 3, 10), beside_busy_part(4)), (0, 3));
        assert!(logs.vouch(|| Err(Error::changed(scratch.path()))).is_err());
        assert!(logs.append(Blocks::default().receipt(5, Vec::new()), &Blocks::default(), None).is_err());
        drop(logs);

        let recovered = directory.begin(&name, 7).unwrap();
        let tiles = recovered.iter().flat_map(|part| part.receipts.iter().map(|receipt| (part.part, receipt.tile)));
        assert_eq!(tiles.collect::<Vec<_>>(), [(0, 0), (0, 1), (3, 2)]);
    }
}
