//! Whether the user has asked the work to stop.

use std::sync::{
    Arc, LazyLock, Once,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use crate::platform;

static IS_STOPPING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, the first Ctrl-C or the like asks the work to stop, and the second ends the process.
pub fn listen() {
    static ONCE: Once = Once::new();
    // Without a handler the signal simply ends the process, which loses nothing either.
    ONCE.call_once(|| drop(platform::listen_for_stop(&IS_STOPPING)));
}

pub fn is_stopping() -> bool {
    IS_STOPPING.load(Relaxed)
}
