//! A directory of volumes, as its one writer sees it: starting, resuming, sealing and removing them.

use std::{
    collections::BTreeSet,
    fs,
    fs::{File, OpenOptions},
    io,
    io::Write,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    Contents, FORMAT_VERSION, Log, Receipt, Table, VolumeName,
    catalog::Listing,
    file::{read_index, read_start},
    format::{
        header::{PART_MAGIC, read_version},
        index::{PART_HEADER_BYTES, part_header, plan_of_part},
        name::Role,
    },
    mapping::Mapping,
};
use crate::error::{ErrorKind, IoContext, Result};

/// The subdirectory for volumes that are not finished. Readers ignore it.
pub(super) const WORK: &str = "unfinished";
/// Inside [`WORK`]: copies of each layer, for other machines to read.
const EXCHANGE: &str = "exchange";

/// The whole records of one part of an interrupted volume.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recovered {
    pub part: u32,
    pub size: u64,
    pub receipts: Vec<Receipt>,
}

/// A volume that was begun and not sealed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    pub name: VolumeName,
    pub bytes: u64,
    /// The fingerprint of the tiles that its records belong to.
    pub plan: Option<u64>,
}

#[derive(Clone)]
pub struct VolumeDirectory {
    directory: PathBuf,
}

fn unless_absent(result: io::Result<()>, path: &Path) -> Result<()> {
    result
        .or_else(|cause| if cause.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(cause) })
        .or_cannot("remove", path)
}

fn sync_directory(path: &Path) -> Result<()> {
    File::open(path).and_then(|directory| directory.sync_all()).or_cannot("sync", path)
}

/// Removes the index first, so that a crash never leaves one without its parts.
fn remove_volumes(directory: &Path, doomed: impl Fn(&VolumeName) -> bool) -> Result<()> {
    for (name, roles) in Listing::of(directory)?.volumes.iter().filter(|(name, _)| doomed(name)) {
        for path in roles.iter().rev().map(|&role| directory.join(name.file(role))) {
            unless_absent(fs::remove_file(&path), &path)?;
        }
    }
    Ok(())
}

impl VolumeDirectory {
    pub fn new(directory: PathBuf) -> VolumeDirectory {
        VolumeDirectory { directory }
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    fn work(&self) -> PathBuf {
        self.directory.join(WORK)
    }

    pub fn part_path(&self, name: &VolumeName, part: u32) -> PathBuf {
        self.work().join(name.file(Role::Part(part)))
    }

    pub fn exchange_path(&self, name: &VolumeName, layer: u32, part: u32) -> PathBuf {
        self.work().join(EXCHANGE).join(format!("{name}.{layer}.{part}"))
    }

    /// The volumes that were started and not sealed.
    pub fn unfinished(&self) -> Result<Vec<Checkpoint>> {
        let checkpoint = |(name, roles): (VolumeName, BTreeSet<Role>)| {
            let size = |&role: &Role| fs::metadata(self.work().join(name.file(role))).map_or(0, |file| file.len());
            let header = read_start(&self.part_path(&name, 0), PART_HEADER_BYTES).unwrap_or_default();
            Checkpoint { bytes: roles.iter().map(size).sum(), plan: plan_of_part(&header, &name, 0), name }
        };
        Ok(Listing::of(&self.work())?.volumes.into_iter().map(checkpoint).collect())
    }

    /// Creates every directory that other machines will look into. NFS would remember it if they found one missing.
    pub fn prepare_for_team(&self) -> Result<()> {
        let directory = self.work().join(EXCHANGE);
        fs::create_dir_all(&directory).or_cannot("create", &directory)
    }

    /// Removes the copies of layers. NFS keeps a file that some machine still has open, so some may stay for now.
    pub fn clear_exchange(&self) {
        let copies = fs::read_dir(self.work().join(EXCHANGE)).into_iter().flatten().flatten();
        copies.for_each(|copy| drop(fs::remove_file(copy.path())));
    }

    /// Readies the volume for writing. Records of an earlier run of the same `plan` are kept up to the first that is
    /// torn; everything else is dropped.
    pub fn begin(&self, name: &VolumeName, plan: u64) -> Result<Vec<Recovered>> {
        fs::create_dir_all(self.work()).or_cannot("create", &self.work())?;
        let mut recovered = Vec::new();
        for role in Listing::of(&self.work())?.volumes.remove(name).unwrap_or_default() {
            let Role::Part(part) = role else { continue };
            let path = self.part_path(name, part);
            let header = part_header(FORMAT_VERSION, name, plan, part);
            let bytes = Mapping::of_file(&path)?;
            if !bytes.starts_with(&header) {
                let version = read_version(&bytes, PART_MAGIC, &path);
                drop(bytes);
                match version {
                    Err(error) if error.kind() == ErrorKind::NewerFormat => return Err(error),
                    _ => fs::remove_file(&path).or_cannot("remove", &path)?,
                }
                continue;
            }
            let mut receipts = Vec::new();
            let mut size = header.len();
            while let Some((receipt, end)) = Receipt::read(&bytes, part, size) {
                receipts.push(receipt);
                size = end;
            }
            drop(bytes);
            let cut = |file: File| file.set_len(size as u64).and_then(|()| file.sync_all());
            OpenOptions::new().write(true).open(&path).and_then(cut).or_cannot("resume", &path)?;
            recovered.push(Recovered { part, size: size as u64, receipts });
        }
        Ok(recovered)
    }

    pub fn log(&self, name: &VolumeName, plan: u64, part: u32) -> Result<Log> {
        let log = Log::open(self.part_path(name, part), part, &part_header(FORMAT_VERSION, name, plan, part))?;
        sync_directory(&self.work())?;
        sync_directory(&self.directory)?;
        Ok(log)
    }

    /// Publishes the fresh blocks of `table`, whose parts must be closed. A volume of the same name is replaced.
    pub fn seal(&self, name: &VolumeName, table: &Table, contents: &Contents) -> Result<()> {
        let path = self.work().join(name.file(Role::Index));
        let bytes = contents.to_bytes(name, table.fresh_entries());
        let write = |mut file: File| file.write_all(&bytes).and_then(|()| file.sync_all());
        File::create(&path).and_then(write).or_cannot("write", &path)?;
        sync_directory(&self.work())?;
        self.finish_sealing()
    }

    /// Moves into place every volume whose index is whole, parts first. After a crash it goes on where it stopped.
    pub fn finish_sealing(&self) -> Result<()> {
        let work = self.work();
        for (name, roles) in Listing::of(&work)?.volumes.iter().filter(|(_, roles)| roles.contains(&Role::Index)) {
            let index = match read_index(&work, name) {
                Err(error) if error.kind() == ErrorKind::Damaged => {
                    let torn = work.join(name.file(Role::Index));
                    fs::remove_file(&torn).or_cannot("remove", &torn)?;
                    continue;
                }
                other => other?,
            };
            for role in Listing::of(&self.directory)?.volumes.remove(name).unwrap_or_default().into_iter().rev() {
                if !matches!(role, Role::Part(part) if index.has_part(part)) {
                    let replaced = self.directory.join(name.file(role));
                    fs::remove_file(&replaced).or_cannot("replace", &replaced)?;
                }
            }
            for &role in roles {
                if role == Role::Index {
                    sync_directory(&self.directory)?;
                }
                let target = self.directory.join(name.file(role));
                fs::rename(work.join(name.file(role)), &target).or_cannot("create", &target)?;
            }
            sync_directory(&self.directory)?;
        }
        Ok(())
    }

    pub fn remove_sealed(&self, doomed: impl Fn(&VolumeName) -> bool) -> Result<()> {
        remove_volumes(&self.directory, doomed)
    }

    /// Removes a volume by undoing its sealing. So after a crash it is either restored or mere unfinished work, and
    /// readers never miss a file.
    pub fn unseal_and_remove(&self, name: &VolumeName) -> Result<()> {
        let work = self.work();
        fs::create_dir_all(&work).or_cannot("create", &work)?;
        for role in Listing::of(&self.directory)?.volumes.remove(name).unwrap_or_default().into_iter().rev() {
            let path = self.directory.join(name.file(role));
            fs::rename(&path, work.join(name.file(role))).or_cannot("remove", &path)?;
            [&work, &self.directory].into_iter().try_for_each(|directory| sync_directory(directory))?;
        }
        remove_volumes(&work, |other| other == name)
    }

    pub fn remove_unfinished(&self, doomed: impl Fn(&VolumeName) -> bool) -> Result<()> {
        remove_volumes(&self.work(), doomed)?;
        self.clear_exchange();
        // These fail, as they should, while anything is left in them.
        let _ = (fs::remove_dir(self.work().join(EXCHANGE)), fs::remove_dir(self.work()));
        Ok(())
    }
}
