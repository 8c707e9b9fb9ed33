//! The memory, disk and processor that this process may use.

use std::{fs, io, path::Path};

use rustix::process::{Resource, getrlimit};

use super::groups;
use crate::machine::Memory;

/// The least of the machine's memory, the process's resource limits and its control groups' limits.
pub fn available_memory() -> Memory {
    let physical = [physical_memory(), groups::memory_limit()].into_iter().flatten().filter(|&bytes| bytes > 0).min();
    let address_space = bytes_left(getrlimit(Resource::As).current, "VmSize:");
    let data = bytes_left(getrlimit(Resource::Data).current, "VmData:");
    Memory { heap: physical.map_or(data, |bytes| data.min(bytes as f64)).min(address_space), address_space }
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

#[cfg(all(feature = "cli", not(target_vendor = "apple")))]
pub fn cpu_name() -> Option<String> {
    let facts = fs::read_to_string("/proc/cpuinfo").ok()?;
    let (_, name) = facts.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'))?;
    Some(name.trim().to_owned())
}

#[cfg(all(feature = "cli", target_vendor = "apple"))]
pub fn cpu_name() -> Option<String> {
    let asked =
        std::process::Command::new("/usr/sbin/sysctl").args(["-n", "machdep.cpu.brand_string"]).output().ok()?;
    asked.status.success().then(|| String::from_utf8_lossy(&asked.stdout).trim().to_owned())
}

/// The main thread has it already.
#[cfg(feature = "cli")]
pub fn with_ample_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    Ok(work())
}
