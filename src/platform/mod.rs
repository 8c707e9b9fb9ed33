//! All that differs between operating systems.
//!
//! Each system's folder has these same items. Callers keep to the strictest rules, which are those of Windows: they drop
//! their own mappings of a file before they cut, move or remove it.

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

#[cfg(feature = "server")]
pub use self::system::network::{allow_quick_restart, most_descriptors};
pub use self::system::{
    faults::{Watch, is_any_mapping_cut},
    files::{
        CAN_MAP_PAST_END, advise_random, finish_removals, is_in_use, is_same_file, patiently, read_ahead,
        read_exact_at, remove_file, rename, second_handle, stamp_of, sync_all, sync_data, sync_directory,
    },
    lock::{Lock, host_name},
    resources::{available_memory, economise_on_addresses, free_disk_bytes, most_mappings},
    shell::shell_word,
};
#[cfg(feature = "cli")]
pub use self::system::{
    resources::{cpu_name, with_ample_stack},
    signals::{die_of_ctrl_c, listen_for_stop},
    terminal::show_styles,
};
