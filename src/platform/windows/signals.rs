//! The console events that stop a run.

use std::{
    io,
    sync::{Arc, atomic::AtomicBool},
};

use signal_hook::{
    consts::{SIGBREAK, SIGINT},
    flag,
};

/// The first Ctrl-C or Ctrl-Break sets the flag, and the second ends the process.
pub fn listen_for_stop(is_stopping: &Arc<AtomicBool>) -> io::Result<()> {
    for signal in [SIGINT, SIGBREAK] {
        // The C runtime's own ending has status 3, which means something else here.
        flag::register_conditional_shutdown(signal, 130, is_stopping.clone())?;
        flag::register(signal, is_stopping.clone())?;
    }
    Ok(())
}

/// The shell hears of a Ctrl-C itself, so an exit status is enough.
pub fn die_of_ctrl_c() {}
