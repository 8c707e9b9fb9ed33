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
    Contents, FORMAT_VERSION, Receipt, Table, VolumeFiles, VolumeName,
    file::{read_index, read_start},
    format::{
        header::{PART_MAGIC, read_version},
        index::{PART_HEADER_BYTES, part_header, plan_of_part},
        name::Role,
    },
    listing::{Listing, WORK},
    mapping::Mapping,
};
use crate::{
    error::{ErrorKind, IoContext, Result},
    platform::{self, patiently},
};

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

fn remove_if_present(path: &Path) -> Result<()> {
    match platform::remove_file(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other.or_cannot("remove", path),
    }
}

fn write_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = patiently(|| File::create(path))?;
    file.write_all(bytes)?;
    platform::sync_all(&file)
}

fn cut_durably(path: &Path, size: u64) -> io::Result<()> {
    let file = OpenOptions::new().write(true).open(path)?;
    file.set_len(size)?;
    platform::sync_all(&file)
}

fn create_directory(path: &Path) -> Result<()> {
    patiently(|| fs::create_dir_all(path)).or_cannot("create", path)
}

fn sync_directory(path: &Path) -> Result<()> {
    platform::sync_directory(path).or_cannot("sync", path)
}

/// Removes the index first, so that a crash never leaves one without its parts.
fn remove_volumes(directory: &Path, doomed: impl Fn(&VolumeName) -> bool) -> Result<()> {
    for (name, roles) in Listing::of(directory)?.volumes.iter().filter(|(name, _)| doomed(name)) {
        for path in roles.iter().rev().map(|&role| directory.join(name.file(role))) {
            remove_if_present(&path)?;
        }
    }
    Ok(())
}

/// `None` unless the part begins with this header.
fn read_records(path: &Path, header: &[u8], part: u32) -> Result<Option<Recovered>> {
    let bytes = Mapping::of_file(path)?;
    if !bytes.starts_with(header) {
        return match read_version(&bytes, PART_MAGIC, path) {
            Err(error) if error.kind() == ErrorKind::NewerFormat => Err(error),
            _ => Ok(None),
        };
    }
    let mut receipts = Vec::new();
    let mut size = header.len();
    while let Some((receipt, end)) = Receipt::read(&bytes, part, size) {
        receipts.push(receipt);
        size = end;
    }
    Ok(Some(Recovered { part, size: size as u64, receipts }))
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
        let work = self.work();
        let mut checkpoints = Vec::new();
        for (name, roles) in Listing::of(&work)?.volumes {
            let files = roles.iter().filter_map(|&role| fs::metadata(work.join(name.file(role))).ok());
            let bytes = files.map(|file| file.len()).sum();
            let header = read_start(&self.part_path(&name, 0), PART_HEADER_BYTES).unwrap_or_default();
            checkpoints.push(Checkpoint { bytes, plan: plan_of_part(&header, &name, 0), name });
        }
        Ok(checkpoints)
    }

    /// Creates every directory that other machines will look into. NFS would remember it if they found one missing.
    pub fn prepare_for_team(&self) -> Result<()> {
        create_directory(&self.work().join(EXCHANGE))
    }

    /// Removes the copies of layers. NFS keeps a file that some machine still has open, so some may stay for now.
    pub fn clear_exchange(&self) {
        let Ok(copies) = fs::read_dir(self.work().join(EXCHANGE)) else { return };
        for copy in copies.flatten() {
            let _ = platform::remove_file(&copy.path());
        }
    }

    /// Readies the volume for writing. Records of an earlier run of the same `plan` are kept up to the first that is
    /// torn; everything else is dropped.
    pub fn begin(&self, name: &VolumeName, plan: u64) -> Result<Vec<Recovered>> {
        create_directory(&self.work())?;
        let mut recovered = Vec::new();
        for role in Listing::roles_of(name, &self.work())? {
            let Role::Part(part) = role else { continue };
            let path = self.part_path(name, part);
            match read_records(&path, &part_header(FORMAT_VERSION, name, plan, part), part)? {
                Some(records) => {
                    patiently(|| cut_durably(&path, records.size)).or_cannot("resume", &path)?;
                    recovered.push(records);
                }
                None => platform::remove_file(&path).or_cannot("remove", &path)?,
            }
        }
        Ok(recovered)
    }

    /// Makes the names of new parts durable.
    pub(super) fn sync_names(&self) -> Result<()> {
        sync_directory(&self.work())?;
        sync_directory(&self.directory)
    }

    /// Writes the index of the fresh blocks of `table`, whose parts must be closed. From then on the volume is safe, and
    /// [`VolumeDirectory::finish_sealing`] publishes it.
    pub fn write_index(&self, name: &VolumeName, table: &Table, contents: &Contents) -> Result<()> {
        let path = self.work().join(name.file(Role::Index));
        let bytes = contents.to_bytes(name, table.fresh_entries().into_iter());
        write_durably(&path, &bytes).or_cannot("write", &path)?;
        sync_directory(&self.work())
    }

    /// Moves into place every volume whose index is whole, parts first, over any of the same name. After a crash it goes
    /// on where it stopped.
    pub fn finish_sealing(&self) -> Result<()> {
        let work = self.work();
        let mut indexes = Vec::new();
        for (name, roles) in Listing::of(&work)?.volumes.iter().filter(|(_, roles)| roles.contains(&Role::Index)) {
            let index = match read_index(&work, name) {
                Err(error) if error.kind() == ErrorKind::Damaged => {
                    let torn = work.join(name.file(Role::Index));
                    platform::remove_file(&torn).or_cannot("remove", &torn)?;
                    continue;
                }
                other => other?,
            };
            for role in self.sealed_roles(name)?.into_iter().rev() {
                if !matches!(role, Role::Part(part) if index.has_part(part)) {
                    let replaced = self.directory.join(name.file(role));
                    platform::remove_file(&replaced).or_cannot("replace", &replaced)?;
                }
            }
            for &role in roles.iter().filter(|&&role| role != Role::Index) {
                self.move_into_place(&name.file(role))?;
            }
            indexes.push(name.file(Role::Index));
        }
        if indexes.is_empty() {
            return Ok(());
        }
        sync_directory(&self.directory)?;
        for index in indexes {
            self.move_into_place(&index)?;
        }
        sync_directory(&self.directory)
    }

    fn move_into_place(&self, file: &str) -> Result<()> {
        let target = self.directory.join(file);
        platform::rename(&self.work().join(file), &target).or_cannot("create", &target)
    }

    /// As a rule there are none, and finding that out must not take a listing of all the other volumes.
    fn sealed_roles(&self, name: &VolumeName) -> Result<BTreeSet<Role>> {
        let exists = |role| self.directory.join(name.file(role)).exists();
        if !exists(Role::Index) && !exists(Role::Part(0)) {
            return Ok(BTreeSet::new());
        }
        Listing::roles_of(name, &self.directory)
    }

    pub fn remove_sealed(&self, doomed: impl Fn(&VolumeName) -> bool) -> Result<()> {
        remove_volumes(&self.directory, doomed)
    }

    /// Removes a volume by undoing its sealing. So after a crash it is either restored or mere unfinished work, and
    /// readers never miss a file.
    pub fn unseal_and_remove(&self, VolumeFiles { name, roles }: &VolumeFiles) -> Result<()> {
        let work = self.work();
        create_directory(&work)?;
        for &role in roles.iter().rev() {
            let path = self.directory.join(name.file(role));
            platform::rename(&path, &work.join(name.file(role))).or_cannot("remove", &path)?;
            sync_directory(&work)?;
            sync_directory(&self.directory)?;
        }
        remove_volumes(&work, |other| other == name)
    }

    /// Fails if another program still holds the disk space of a file that was removed.
    pub fn finish_removals(&self) -> Result<()> {
        let results = [self.work(), self.directory.clone()].map(|directory| {
            platform::finish_removals(&directory).or_cannot("yet delete the removed files in", &directory)
        });
        results.into_iter().collect()
    }

    pub fn remove_unfinished(&self, doomed: impl Fn(&VolumeName) -> bool) -> Result<()> {
        remove_volumes(&self.work(), doomed)?;
        self.clear_exchange();
        // What must wait is in nobody's way, and the next writer tries again.
        let _ = self.finish_removals();
        // These fail, as they should, while anything is left in them.
        let _ = fs::remove_dir(self.work().join(EXCHANGE));
        let _ = fs::remove_dir(self.work());
        Ok(())
    }
}
