//! Frees disk: deletes the tables that others replace, or all that some boards do not need.

mod needs;

use std::cmp::Reverse;

use hashbrown::HashSet;
use serde::Serialize;

use self::needs::Kept;
use crate::{
    error::Result,
    platform,
    position::Position,
    store::{Layout, Scope, TableKey, Tables},
    sweep::thread_pool,
    table::{Access, Catalog, VolumeFiles, VolumeName, WriteLock},
    verify::check_volumes,
};

/// What to prune. The default deletes abandoned work, and the tables that others replace.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PruneOptions {
    keep: Vec<Position>,
    dry_run: bool,
}

impl PruneOptions {
    /// Also deletes every table that tells nothing new of what lies inside these boards. Each of them must be stored,
    /// or have been hunted in.
    pub fn keep(self, boards: impl IntoIterator<Item = Position>) -> Self {
        PruneOptions { keep: boards.into_iter().collect(), ..self }
    }

    /// Only lists what would go.
    pub fn dry_run(self, dry_run: bool) -> Self {
        PruneOptions { dry_run, ..self }
    }
}

/// One volume that pruning deletes. It serialises to the JSON of `chomp prune`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Pruned {
    /// The name that its files begin with.
    pub volume: String,
    /// Their size.
    pub bytes: u64,
    /// `replaced`, `abandoned` or `not needed`.
    pub reason: &'static str,
}

/// A sealed volume that is to go.
struct Doomed {
    key: TableKey,
    files: VolumeFiles,
    is_in_use: bool,
    report: Pruned,
}

pub fn prune(layout: &Layout, options: &PruneOptions) -> Result<Vec<Pruned>> {
    let _lock = if options.dry_run { None } else { Some(WriteLock::acquire(layout.main.directory())?) };
    layout.main_catalog()?.refuse_newer_formats()?;
    if !options.dry_run {
        layout.main.finish_sealing()?;
    }
    let tables = layout.tables(Scope::EveryPosition)?;
    // With a volume missing, what the others build on cannot be told.
    tables.catalog().refuse_gaps()?;
    let doomed = doomed_volumes(&tables, &options.keep)?;
    ensure_rest_is_sound(tables.catalog(), &doomed)?;
    let mut pruned = abandoned(layout)?;
    drop(tables);
    if !options.dry_run {
        delete(layout, &doomed).map_err(|error| error.followed_by("the database is whole"))?;
    }
    pruned.extend(doomed.into_iter().map(|volume| volume.report));
    Ok(pruned)
}

/// Each volume comes before those that it builds on, so that a crash leaves a whole database.
fn doomed_volumes(tables: &Tables, keep: &[Position]) -> Result<Vec<Doomed>> {
    let catalog = tables.catalog();
    let irreplaceable = needs::irreplaceable(tables)?;
    let kept = if keep.is_empty() { irreplaceable.clone() } else { needs::needed_inside(keep, tables)? };
    let mut doomed = Vec::new();
    for volume in catalog.volumes() {
        let name = volume.name();
        let Some(key) = TableKey::parse(&name.table) else { continue };
        let is_in_use = catalog.is_in_use(name);
        if is_in_use && includes(&kept, &key, name) {
            volume.ensure_complete()?;
            continue;
        }
        let reason = if is_in_use && includes(&irreplaceable, &key, name) { "not needed" } else { "replaced" };
        let report = Pruned { volume: name.to_string(), bytes: volume.bytes(), reason };
        doomed.push(Doomed { key, files: volume.files().clone(), is_in_use, report });
    }
    doomed.sort_by_cached_key(|gone| (gone.is_in_use, Reverse((gone.key.clone(), gone.files.name.clone()))));
    Ok(doomed)
}

/// Each volume goes on the strength of those that stay, so they are read through first.
fn ensure_rest_is_sound(catalog: &Catalog, doomed: &[Doomed]) -> Result<()> {
    if doomed.is_empty() {
        return Ok(());
    }
    let gone: HashSet<&VolumeName> = doomed.iter().map(|gone| &gone.files.name).collect();
    let staying: Vec<_> = catalog.volumes().filter(|volume| !gone.contains(volume.name())).collect();
    let faults = thread_pool(platform::cores())?.install(|| check_volumes(staying.into_iter(), &|_| Ok(())))?;
    match faults.into_iter().next() {
        Some((_, error)) => Err(error.within("nothing was deleted")),
        None => Ok(()),
    }
}

fn includes(kept: &Kept, key: &TableKey, name: &VolumeName) -> bool {
    kept.get(key).is_some_and(|&length| name.from < length)
}

fn abandoned(layout: &Layout) -> Result<Vec<Pruned>> {
    let reason = "abandoned";
    let mut volumes = Vec::new();
    for begun in layout.unfinished()? {
        volumes.push(Pruned { volume: begun.name.to_string(), bytes: begun.bytes, reason });
    }
    let scratch = Catalog::scan(&[layout.scratch.directory()], &Access::Mapped)?;
    for volume in scratch.volumes() {
        volumes.push(Pruned { volume: volume.name().to_string(), bytes: volume.bytes(), reason });
    }
    Ok(volumes)
}

fn delete(layout: &Layout, doomed: &[Doomed]) -> Result<()> {
    layout.main.remove_unfinished(|_| true)?;
    layout.scratch.remove_unfinished(|_| true)?;
    layout.scratch.remove_sealed(|_| true)?;
    for gone in doomed {
        layout.main.unseal_and_remove(&gone.files)?;
    }
    layout.main.remove_unfinished(|_| true)?;
    layout.remove_empty_scratch();
    let removed = layout.main.finish_removals().and(layout.scratch.finish_removals());
    removed.map_err(|error| error.followed_by("prune again once no other program is reading them"))
}
