//! Whether the user has asked the work to stop.

use std::{
    process,
    sync::{
        Arc, LazyLock, Once,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use super::{failure::note, system};
use crate::platform;

/// The work gets this long to sync its tiles and to report.
const GRACE: Duration = Duration::from_millis(1600);
const PAUSE: Duration = Duration::from_millis(100);

static IS_STOPPING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, the first Ctrl-C or the like asks the work to stop, and the second ends the process.
pub fn listen() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // This is the first thread, and must not reserve an arena of its own under a limit on addresses.
        platform::economise_on_addresses();
        // Without a handler the signal simply ends the process, which loses nothing either.
        if thread::Builder::new().stack_size(64 << 10).spawn(end_after_grace).is_ok() {
            let _ = system::listen_for_stop(&IS_STOPPING);
        }
    });
}

pub fn is_stopping() -> bool {
    IS_STOPPING.load(Relaxed)
}

/// A database is safe against a kill at any moment, so no work that is slow to stop is worth waiting for.
fn end_after_grace() {
    while !is_stopping() {
        thread::sleep(PAUSE);
    }
    thread::sleep(GRACE);
    note!("error: {}", crate::Error::interrupted());
    system::die_of_ctrl_c();
    process::exit(130);
}
