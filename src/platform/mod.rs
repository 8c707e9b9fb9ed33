//! What the engine needs of an operating system.
//!
//! Each system's folder has these same items. Callers keep to the strictest rules, which are those of Windows: they drop
//! their own mappings of a file before they cut, move or remove it.

mod memory;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

pub use self::{
    memory::Memory,
    system::{
        faults::{Watch, is_any_mapping_cut},
        files::{
            CAN_MAP_PAST_END, advise_random, finish_removals, is_in_use, is_same_file, patiently, read_ahead,
            read_exact_at, remove_file, rename, second_handle, stamp_of, sync_all, sync_data, sync_directory,
        },
        lock::{Lock, host_name},
        resources::{economise_on_addresses, free_disk_bytes, most_mappings},
        shell::shell_word,
    },
};

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
