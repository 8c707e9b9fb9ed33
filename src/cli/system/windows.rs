//! Console events, the console and the processor on Windows.

use std::{
    io::{self, IsTerminal, stdout},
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

/// Whether standard output is to get ANSI styles. A console prints them as text until it is told otherwise.
pub fn show_styles() -> bool {
    let is_wanted = anstream::AutoStream::choice(&stdout()) != anstream::ColorChoice::Never;
    is_wanted && (!stdout().is_terminal() || anstyle_query::windows::enable_ansi_colors() == Some(true))
}

pub fn cpu_name() -> Option<String> {
    std::env::var("PROCESSOR_IDENTIFIER").ok()
}

/// The family of the system, which is all that it tells without a manifest.
pub fn release() -> String {
    std::env::var("OS").unwrap_or_default()
}

/// The main thread has only 1 MiB, an eighth of what other systems give it.
pub fn with_ample_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work)?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
