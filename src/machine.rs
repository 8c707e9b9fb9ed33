//! The machine, and how much of its memory this process may use.

use std::{fs, path::Path};

use serde::{Deserialize, Serialize};

/// Bytes; infinite where nothing sets a limit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Memory {
    pub heap: f64,
    /// For the heap and mapped tables together.
    pub address_space: f64,
}

impl Memory {
    pub const UNLIMITED: Memory = Memory { heap: f64::INFINITY, address_space: f64::INFINITY };

    /// The least of the machine's memory, the process's resource limits and its control groups' limits.
    pub fn available() -> Memory {
        use rustix::process::{Resource, getrlimit};

        let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let physical = [physical_memory(), group_limit(&groups, Path::new("/sys/fs/cgroup"))];
        let physical = physical.into_iter().flatten().filter(|&bytes| bytes > 0).min();
        let address_space = bytes_left(getrlimit(Resource::As).current, "VmSize:");
        let data = bytes_left(getrlimit(Resource::Data).current, "VmData:");
        Memory { heap: physical.map_or(data, |bytes| data.min(bytes as f64)).min(address_space), address_space }
    }

    pub fn least(self, other: Memory) -> Memory {
        Memory { heap: self.heap.min(other.heap), address_space: self.address_space.min(other.address_space) }
    }
}

#[allow(unsafe_code)]
fn physical_memory() -> Option<u64> {
    // SAFETY: the call takes no pointers and changes nothing.
    let [pages, page_bytes] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
    u64::try_from(pages).ok()?.checked_mul(page_bytes.try_into().ok()?)
}

/// As Linux gives it, or else the architecture.
#[cfg(feature = "cli")]
pub fn cpu_name() -> String {
    let facts = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = facts.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    name.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).to_owned()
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

/// The lowest limit of the listed control groups and their ancestors, in version 1 or 2 of the hierarchy at `root`.
fn group_limit(groups: &str, root: &Path) -> Option<u64> {
    groups.lines().filter_map(|line| limit_of_group(line, root)).min()
}

/// A line is `NUMBER:CONTROLLERS:GROUP`, and has no controllers in version 2.
fn limit_of_group(line: &str, root: &Path) -> Option<u64> {
    let (_, rest) = line.split_once(':')?;
    let (controllers, group) = rest.split_once(':')?;
    let (mount, files): (_, &[&str]) = match controllers {
        "" => (root.to_owned(), &["memory.max", "memory.high"]),
        _ if controllers.split(',').any(|name| name == "memory") => (root.join("memory"), &["memory.limit_in_bytes"]),
        _ => return None,
    };
    let directories = Path::new(group.trim_start_matches('/')).ancestors().map(|group| mount.join(group));
    let paths = directories.flat_map(|directory| files.iter().map(move |file| directory.join(file)));
    paths.filter_map(|path| fs::read_to_string(path).ok()?.trim().parse().ok()).min()
}

/// Glibc reserves 64 MiB of addresses for each thread's heap, which would use up a limit on address space.
#[allow(unsafe_code)]
pub fn economise_on_addresses() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if rustix::process::getrlimit(rustix::process::Resource::As).current.is_some() {
        // SAFETY: the call takes no pointers, and locks the allocator while it changes the setting.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

/// Whether the process ignores the signal.
#[cfg(feature = "cli")]
#[allow(unsafe_code)]
pub fn ignores(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only writes the current one there.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_of_the_process_s_own_group_or_an_ancestor_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("slurm/job/step/memory.max", "max"),
            ("slurm/job/memory.max", "3000\n"),
            ("other/memory.max", "5"),
            ("memory/user/memory.limit_in_bytes", "2000\n"),
        ] {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), limit).unwrap();
        }
        let limits = ["0::/slurm/job/step", "4:memory:/user\n3:cpu:/other\n0::/", "0::/"];
        assert_eq!(limits.map(|groups| group_limit(groups, root.path())), [Some(3000), Some(2000), None]);
    }
}
