//! Frees disk: deletes the tables that others replace, or all that some boards do not need.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;

use crate::{
    answer::Detail,
    error::{Result, refuse},
    machine,
    position::{Bites, Board, Position},
    store::{Domain, Layout, Placed, Scope, Stored, TableKey, Tables, needs},
    sweep::thread_pool,
    table::{Access, Catalog, VolumeName, WriteLock},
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
    /// Also deletes every table that these boards do not need. Each of them must be stored.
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

/// For each table that stays, the length up to which its volumes stay.
type Kept = BTreeMap<TableKey, u32>;

/// A sealed volume that is to go.
struct Doomed {
    key: TableKey,
    name: VolumeName,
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
    let irreplaceable = with_sources(tables, irreplaceable(tables));
    let kept = if keep.is_empty() { irreplaceable.clone() } else { with_sources(tables, needed_by(tables, keep)?) };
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
        let report = Pruned { volume: name.to_string(), bytes: catalog.bytes_of(volume), reason };
        doomed.push(Doomed { key, name: name.clone(), is_in_use, report });
    }
    doomed.sort_by_cached_key(|volume| (volume.is_in_use, Reverse((volume.key.clone(), volume.name.clone()))));
    Ok(doomed)
}

/// Each volume goes on the strength of those that stay, so they are read through first.
fn ensure_rest_is_sound(catalog: &Catalog, doomed: &[Doomed]) -> Result<()> {
    if doomed.is_empty() {
        return Ok(());
    }
    let staying: Vec<_> =
        catalog.volumes().filter(|volume| doomed.iter().all(|gone| gone.name != *volume.name())).collect();
    let faults = thread_pool(machine::cores())?.install(|| check_volumes(staying.into_iter(), &|_| Ok(())))?;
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
        volumes.push(Pruned { volume: volume.name().to_string(), bytes: scratch.bytes_of(volume), reason });
    }
    Ok(volumes)
}

fn delete(layout: &Layout, doomed: &[Doomed]) -> Result<()> {
    layout.main.remove_unfinished(|_| true)?;
    layout.scratch.remove_unfinished(|_| true)?;
    layout.scratch.remove_sealed(|_| true)?;
    for volume in doomed {
        layout.main.unseal_and_remove(&volume.name)?;
    }
    layout.main.remove_unfinished(|_| true)?;
    layout.remove_empty_scratch();
    let removed = layout.main.finish_removals().and(layout.scratch.finish_removals());
    removed.map_err(|error| error.followed_by("prune again once no other program is reading them"))
}

/// The tables that no other one answers for.
fn irreplaceable(tables: &Tables) -> Kept {
    let staying =
        tables.iter().filter(|own| !is_board_stored(own, tables) && !tables.iter().any(|other| replaces(other, own)));
    staying.map(|stored| (stored.key.clone(), stored.length)).collect()
}

/// Whether it is a shape, and every position of the board around it is stored.
fn is_board_stored(own: &Stored, tables: &Tables) -> bool {
    let detail = Detail::of(own.key.content);
    match &own.key.domain {
        Domain::Shape { sides, .. } => tables.cover(&Board::with_sides(sides), detail, Scope::EveryPosition),
        &Domain::Part { poset, .. } => tables.find(&Domain::Poset(poset), 1, detail, Scope::EveryPosition).is_some(),
        _ => false,
    }
}

fn replaces(other: &Stored, own: &Stored) -> bool {
    let has_detail = Detail::of(other.key.content).tells(Detail::of(own.key.content));
    if other.key == own.key || !has_detail || !other.key.scope.serves(own.key.scope) {
        return false;
    }
    if let Domain::Shape { .. } = own.key.domain {
        return own.shape().is_ok_and(|solid| other.stands_in_for(solid, own.key.content));
    }
    if other.key.domain == own.key.domain {
        return other.length >= own.length;
    }
    let Domain::Box(sides) = &own.key.domain else { return false };
    other.key.has_blocks() && Board::Box(sides.clone()).fits_inside(other.key.domain.sides())
}

/// The tables that give the fullest answers inside the boards.
fn needed_by(tables: &Tables, positions: &[Position]) -> Result<Kept> {
    let mut kept = Kept::new();
    for position in positions {
        let board = Board::around(position)?;
        let shapes = shapes_serving(position, tables)?;
        for key in &shapes {
            keep(&mut kept, key.clone(), 1);
        }
        let mut served = Vec::<Detail>::new();
        for scope in [Scope::EveryPosition, Scope::Openings] {
            for detail in [Detail::Grundy, Detail::Outcome] {
                if served.iter().any(|known| known.tells(detail)) {
                    continue;
                }
                let Some(used) = tables_serving(&board, detail, scope, tables) else { continue };
                for (key, length) in used {
                    keep(&mut kept, key, length);
                }
                served.push(detail);
            }
        }
        if served.is_empty() && shapes.is_empty() {
            refuse!("{position} is not stored, so nothing was deleted; `chomp info` lists the boards that can be kept");
        }
    }
    Ok(kept)
}

/// The tables of shapes that hold the position, are its own, or tell of its bites if it is a full board.
fn shapes_serving(position: &Position, tables: &Tables) -> Result<Vec<TableKey>> {
    let board = Board::inside(position)?;
    let mut keys = Vec::new();
    for stored in tables.iter().filter(|stored| stored.key.domain.is_shape()) {
        let is_of_use = match &board {
            Board::Shape(shape) => stored.key.domain == Domain::of_shape(shape),
            Board::Flat { short: 1, .. } | Board::Poset(_) => false,
            _ => stored.surveys(&Bites::new(&board.sides())),
        };
        if is_of_use || stored.key.has_blocks() && Placed::inside(stored, position)?.is_some() {
            keys.push(stored.key.clone());
        }
    }
    Ok(keys)
}

/// Each with the length that the board needs of it.
fn tables_serving(board: &Board, detail: Detail, scope: Scope, tables: &Tables) -> Option<Vec<(TableKey, u32)>> {
    let Some(own) = tables.own_tables(board, detail, scope) else {
        return Some(vec![(tables.find_box(board, detail, scope)?.key.clone(), 1)]);
    };
    let lengths = needs(board, detail.content()).map(|(_, length)| length);
    Some(own.into_iter().map(|stored| stored.key.clone()).zip(lengths).collect())
}

fn keep(kept: &mut Kept, key: TableKey, length: u32) {
    let known = kept.entry(key).or_default();
    *known = length.max(*known);
}

/// Adds what the tables build on: each narrower family, as far as the last volume that stays.
fn with_sources(tables: &Tables, mut kept: Kept) -> Kept {
    let widest_first = tables.iter().collect::<Vec<_>>().into_iter().rev();
    for stored in widest_first.filter(|stored| stored.key.domain.rows() > 1 && stored.key.has_blocks()) {
        let Some(&length) = kept.get(&stored.key) else { continue };
        let reach =
            stored.table.volumes().iter().map(|volume| volume.name().to).find(|&to| to >= length).unwrap_or(length);
        keep(&mut kept, stored.key.with_domain(Domain::Family(stored.key.domain.rows() - 1)), reach);
    }
    kept
}
