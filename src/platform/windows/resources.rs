//! The memory, disk and processor that this process may use.
#![allow(unsafe_code)]

use std::{io, path::Path};

use windows_sys::Win32::System::{
    JobObjects::{
        JOB_OBJECT_LIMIT_JOB_MEMORY, JOB_OBJECT_LIMIT_PROCESS_MEMORY, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
        JobObjectExtendedLimitInformation, QueryInformationJobObject,
    },
    SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX},
};

use crate::machine::Memory;

/// The lesser of the machine's memory and the limits of the process's job, which is how containers and schedulers set them.
pub fn available_memory() -> Memory {
    let least = [physical_memory(), job_limit()].into_iter().flatten().min();
    Memory { heap: least.map_or(f64::INFINITY, |bytes| bytes as f64), ..Memory::UNLIMITED }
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

#[cfg(feature = "cli")]
pub fn cpu_name() -> Option<String> {
    std::env::var("PROCESSOR_IDENTIFIER").ok()
}

/// The main thread has only 1 MiB, an eighth of what other systems give it.
#[cfg(feature = "cli")]
pub fn with_ample_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work)?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
