//! The signals that stop a run.

use std::sync::{
    Arc, LazyLock, Once,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use signal_hook::{
    consts::{SIGINT, SIGTERM, SIGXFSZ},
    flag, low_level,
};

use crate::machine;

static IS_STOPPING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static HAD_CTRL_C: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, the first Ctrl-C or SIGTERM asks the work to stop, and the second ends the process. One that the
/// process was started to ignore stays ignored.
pub fn listen() {
    static ONCE: Once = Once::new();
    // Without a handler the signal simply ends the process, which loses nothing either.
    ONCE.call_once(|| drop(register()));
}

fn register() -> std::io::Result<()> {
    if !machine::ignores(SIGINT) {
        flag::register_conditional_default(SIGINT, IS_STOPPING.clone())?;
        flag::register(SIGINT, HAD_CTRL_C.clone())?;
        flag::register(SIGINT, IS_STOPPING.clone())?;
    }
    if !machine::ignores(SIGTERM) {
        flag::register_conditional_shutdown(SIGTERM, 130, IS_STOPPING.clone())?;
        flag::register(SIGTERM, IS_STOPPING.clone())?;
    }
    // Handled, a file size limit becomes a write error that can be reported.
    flag::register(SIGXFSZ, Arc::default())?;
    Ok(())
}

pub fn is_stopping() -> bool {
    IS_STOPPING.load(Relaxed)
}

/// A shell stops its own loop only if the command dies of the Ctrl-C, and does not merely exit.
pub fn die_of_any_ctrl_c() {
    if HAD_CTRL_C.load(Relaxed) {
        let _ = low_level::emulate_default_handler(SIGINT);
    }
}
