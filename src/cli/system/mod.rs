//! What the program needs of an operating system, beyond what the engine does.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod own;

pub use self::own::{die_of_ctrl_c, listen_for_stop, release, show_styles, with_ample_stack};

/// As the system gives it, or else the architecture.
pub fn cpu_name() -> String {
    own::cpu_name().unwrap_or_else(|| std::env::consts::ARCH.to_owned())
}
