//! The console events that stop a run.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

/// The first Ctrl-C or Ctrl-Break sets the flag, and the second ends the process.
pub fn listen_for_stop(is_stopping: &Arc<AtomicBool>) -> io::Result<()> {
    let is_stopping = is_stopping.clone();
    let on_event = move || {
        let was_stopping = is_stopping.swap(true, Relaxed);
        if was_stopping {
            std::process::exit(130);
        }
    };
    ctrlc::set_handler(on_event).map_err(io::Error::other)
}

/// The shell hears of a Ctrl-C itself, so an exit status is enough.
pub fn die_of_ctrl_c() {}
