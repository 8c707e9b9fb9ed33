//! The memory and disk that this process may use.
#![allow(unsafe_code)]

use std::{io, path::Path};

use windows_sys::Win32::System::{
    JobObjects::{
        JOB_OBJECT_LIMIT_JOB_MEMORY, JOB_OBJECT_LIMIT_PROCESS_MEMORY, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
        JobObjectExtendedLimitInformation, QueryInformationJobObject,
    },
    SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX},
};

/// The lesser of the machine's memory and the limits of the process's job, which is how containers and schedulers set them.
pub fn heap_limit() -> f64 {
    let least = [physical_memory(), job_limit()].into_iter().flatten().min();
    least.map_or(f64::INFINITY, |bytes| bytes as f64)
}

pub fn address_space_left() -> f64 {
    f64::INFINITY
}

fn physical_memory() -> Option<u64> {
    let mut status = MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..Default::default() };
    // SAFETY: the call writes only to the structure, which holds its own size.
    let is_known = unsafe { GlobalMemoryStatusEx(&mut status) } != 0;
    is_known.then_some(status.ullTotalPhys)
}

fn job_limit() -> Option<u64> {
    let mut job = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    let size = size_of_val(&job) as u32;
    let own_job = std::ptr::null_mut();
    // SAFETY: the call writes at most `size` bytes to the structure. If it fails, no limit is marked as set.
    unsafe {
        QueryInformationJobObject(
            own_job,
            JobObjectExtendedLimitInformation,
            (&raw mut job).cast(),
            size,
            std::ptr::null_mut(),
        )
    };
    let limits =
        [(JOB_OBJECT_LIMIT_PROCESS_MEMORY, job.ProcessMemoryLimit), (JOB_OBJECT_LIMIT_JOB_MEMORY, job.JobMemoryLimit)];
    let set = limits.into_iter().filter(|(flag, _)| job.BasicLimitInformation.LimitFlags & flag != 0);
    set.map(|(_, bytes)| bytes as u64).min()
}

/// Windows sets no limit on address space.
pub fn economise_on_addresses() {}

pub fn most_mappings() -> Option<usize> {
    None
}

pub fn free_disk_bytes(path: &Path) -> io::Result<f64> {
    Ok(fs4::available_space(path)? as f64)
}
