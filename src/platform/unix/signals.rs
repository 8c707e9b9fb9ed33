//! The signals that stop a run.

use std::{
    io,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use signal_hook::{
    consts::{SIGINT, SIGTERM, SIGXFSZ},
    flag, low_level,
};

static HAD_CTRL_C: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The first Ctrl-C or SIGTERM sets the flag, and the second ends the process. One that the process was started to
/// ignore stays ignored.
pub fn listen_for_stop(is_stopping: &Arc<AtomicBool>) -> io::Result<()> {
    if !ignores(SIGINT) {
        flag::register_conditional_default(SIGINT, is_stopping.clone())?;
        flag::register(SIGINT, HAD_CTRL_C.clone())?;
        flag::register(SIGINT, is_stopping.clone())?;
    }
    if !ignores(SIGTERM) {
        flag::register_conditional_shutdown(SIGTERM, 130, is_stopping.clone())?;
        flag::register(SIGTERM, is_stopping.clone())?;
    }
    // Handled, a file size limit becomes a write error that can be reported.
    flag::register(SIGXFSZ, Arc::default())?;
    Ok(())
}

/// If there was one. A shell stops its own loop only if the command dies of the Ctrl-C, and does not merely exit.
pub fn die_of_ctrl_c() {
    if HAD_CTRL_C.load(Relaxed) {
        let _ = low_level::emulate_default_handler(SIGINT);
    }
}

#[allow(unsafe_code)]
fn ignores(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only writes the current one there.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}
