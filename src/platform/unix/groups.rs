//! The limits on memory of Linux's control groups.

use std::{fs, path::Path};

/// `None` on other systems.
pub fn memory_limit() -> Option<u64> {
    group_limit(&fs::read_to_string("/proc/self/cgroup").ok()?, Path::new("/sys/fs/cgroup"))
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
