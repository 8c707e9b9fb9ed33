//! Signals, the terminal and the processor on Linux, macOS and their kin.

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

/// Whether standard output is to get ANSI styles.
pub fn show_styles() -> bool {
    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
}

#[cfg(not(target_vendor = "apple"))]
pub fn cpu_name() -> Option<String> {
    let facts = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let (_, name) = facts.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'))?;
    Some(name.trim().to_owned())
}

#[cfg(target_vendor = "apple")]
pub fn cpu_name() -> Option<String> {
    let asked =
        std::process::Command::new("/usr/sbin/sysctl").args(["-n", "machdep.cpu.brand_string"]).output().ok()?;
    asked.status.success().then(|| String::from_utf8_lossy(&asked.stdout).trim().to_owned())
}

/// The version of the kernel.
pub fn release() -> String {
    rustix::system::uname().release().to_string_lossy().into_owned()
}

/// The main thread has it already.
pub fn with_ample_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    Ok(work())
}
