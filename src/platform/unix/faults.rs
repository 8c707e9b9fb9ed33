//! Keeps a mapping readable when its file is cut.
//!
//! Touching a page that has been cut from a mapped file raises SIGBUS. The handler here puts zeros in place of the
//! mapping and marks it as cut.
#![allow(unsafe_code)]

use std::{
    ffi::c_void,
    sync::{
        OnceLock,
        atomic::{
            AtomicBool, AtomicUsize,
            Ordering::{Relaxed, SeqCst},
        },
    },
};

use memmap2::Mmap;

/// Where one mapping lies, for the handler to see without a lock.
struct Slot {
    /// 0 while the slot is free.
    start: AtomicUsize,
    len: AtomicUsize,
    is_cut: AtomicBool,
}

/// As many as Linux allows a process by default.
const MOST_MAPPINGS: usize = 1 << 16;

static SLOTS: [Slot; MOST_MAPPINGS] =
    [const { Slot { start: AtomicUsize::new(0), len: AtomicUsize::new(0), is_cut: AtomicBool::new(false) } };
        MOST_MAPPINGS];
static NEXT_SLOT: AtomicUsize = AtomicUsize::new(0);
static CUT_MAPPINGS: AtomicUsize = AtomicUsize::new(0);
static EARLIER_ACTION: OnceLock<libc::sigaction> = OnceLock::new();

/// Whether any mapping of this process is cut. It is cheap enough to ask after every tile.
pub fn is_any_mapping_cut() -> bool {
    CUT_MAPPINGS.load(SeqCst) > 0
}

extern "C" fn on_bus_error(signal: i32, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the system passes a valid `siginfo_t` to a handler that was installed with `SA_SIGINFO`.
    let address = unsafe { (*info).si_addr() } as usize;
    for slot in &SLOTS {
        let start = slot.start.load(SeqCst);
        let len = slot.len.load(SeqCst);
        if start > 0 && (start..start + len).contains(&address) && slot.start.load(SeqCst) == start {
            CUT_MAPPINGS.fetch_add(1, SeqCst);
            CUT_MAPPINGS.fetch_sub(slot.is_cut.swap(true, SeqCst).into(), SeqCst);
            let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANON;
            // SAFETY: the range is exactly one of our mappings, which the faulting thread is borrowing.
            if unsafe { libc::mmap(start as *mut c_void, len, libc::PROT_READ, flags, -1, 0) } != libc::MAP_FAILED {
                return;
            }
        }
    }
    match EARLIER_ACTION.get() {
        Some(earlier) if earlier.sa_flags & libc::SA_SIGINFO != 0 && earlier.sa_sigaction > libc::SIG_IGN => {
            type Handler = extern "C" fn(i32, *mut libc::siginfo_t, *mut c_void);
            // SAFETY: with that flag, the field holds a handler of this type.
            unsafe { std::mem::transmute::<usize, Handler>(earlier.sa_sigaction)(signal, info, context) }
        }
        // SAFETY: this restores what the system gave us, and the fault then recurs under it.
        earlier => drop(unsafe { libc::signal(signal, earlier.map_or(libc::SIG_DFL, |action| action.sa_sigaction)) }),
    }
}

fn install_handler() -> libc::sigaction {
    // SAFETY: all zeros is a valid `sigaction`, and the handler uses only atomics and system calls.
    unsafe {
        let [mut action, mut earlier]: [libc::sigaction; 2] = std::mem::zeroed();
        action.sa_sigaction = on_bus_error as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        libc::sigaction(libc::SIGBUS, &action, &mut earlier);
        earlier
    }
}

pub struct Watch(&'static Slot);

impl Watch {
    /// It must be dropped before the mapping is. `None` if there are too many.
    pub fn over(mapped: &Mmap) -> Option<Watch> {
        EARLIER_ACTION.get_or_init(install_handler);
        let mut slots = (0..MOST_MAPPINGS).map(|_| &SLOTS[NEXT_SLOT.fetch_add(1, Relaxed) % MOST_MAPPINGS]);
        let slot =
            slots.find(|slot| slot.start.compare_exchange(0, mapped.as_ptr() as usize, SeqCst, SeqCst).is_ok())?;
        slot.len.store(mapped.len(), SeqCst);
        Some(Watch(slot))
    }

    pub fn is_cut(&self) -> bool {
        self.0.is_cut.load(SeqCst)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        CUT_MAPPINGS.fetch_sub(self.0.is_cut.swap(false, SeqCst).into(), SeqCst);
        self.0.len.store(0, SeqCst);
        self.0.start.store(0, SeqCst);
    }
}
