//! The memory and disk that this process may use.

use std::{fs, io, path::Path};

use rustix::process::{Resource, getrlimit};

use super::groups;

/// The least of the machine's memory, the process's limit on data and its control groups' limits.
pub fn heap_limit() -> f64 {
    let physical = [physical_memory(), groups::memory_limit()].into_iter().flatten().filter(|&bytes| bytes > 0).min();
    let data = bytes_left(getrlimit(Resource::Data).current, "VmData:");
    physical.map_or(data, |bytes| data.min(bytes as f64))
}

pub fn address_space_left() -> f64 {
    bytes_left(getrlimit(Resource::As).current, "VmSize:")
}

#[allow(unsafe_code)]
fn physical_memory() -> Option<u64> {
    // SAFETY: the call takes no pointers and changes nothing.
    let [pages, page_bytes] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
    u64::try_from(pages).ok()?.checked_mul(page_bytes.try_into().ok()?)
}

fn bytes_left(limit: Option<u64>, field_in_use: &str) -> f64 {
    match limit {
        Some(limit) => (limit as f64 - bytes_in_use(field_in_use)).max(0.0),
        None => f64::INFINITY,
    }
}

/// A figure from Linux's account of this process; 0 elsewhere.
fn bytes_in_use(field: &str) -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse().ok());
    1024.0 * kibibytes.unwrap_or(0.0)
}

/// Glibc reserves 64 MiB of addresses for each thread's heap, which would use up a limit on address space.
#[allow(unsafe_code)]
pub fn economise_on_addresses() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if getrlimit(Resource::As).current.is_some() {
        // SAFETY: the call takes no pointers, and locks the allocator while it changes the setting.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

/// `None` where the system names no limit.
pub fn most_mappings() -> Option<usize> {
    fs::read_to_string("/proc/sys/vm/max_map_count").ok()?.trim().parse().ok()
}

#[cfg(not(target_vendor = "apple"))]
pub fn free_disk_bytes(path: &Path) -> io::Result<f64> {
    let disk = rustix::fs::statvfs(path)?;
    Ok(disk.f_bavail as f64 * disk.f_frsize as f64)
}

/// Apple's `statvfs` counts blocks in 32 bits, which a large disk overflows.
#[cfg(target_vendor = "apple")]
pub fn free_disk_bytes(path: &Path) -> io::Result<f64> {
    let disk = rustix::fs::statfs(path)?;
    Ok(disk.f_bavail as f64 * f64::from(disk.f_bsize))
}
