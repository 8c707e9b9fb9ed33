//! Frees disk: deletes the tables that others replace, or all that some boards do not need.

use std::{collections::BTreeMap, fs};

use serde::Serialize;

use crate::{
    answer::Detail,
    error::{Result, refuse},
    position::{Board, Position},
    store::{Layout, Scope, Shape, Stored, TableKey, Tables, needs},
    table::{Access, Catalog, WriteLock},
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

pub fn prune(layout: &Layout, options: &PruneOptions) -> Result<Vec<Pruned>> {
    let _lock = (!options.dry_run).then(|| WriteLock::acquire(layout.main.directory())).transpose()?;
    Catalog::scan(&[layout.main.directory()], &Access::Mapped)?.check_formats(true)?;
    if !options.dry_run {
        layout.main.finish_sealing()?;
    }
    let tables = layout.tables(Scope::EveryPosition)?;
    let scratch = Catalog::scan(&[layout.scratch.directory()], &Access::Mapped)?;
    let catalog = tables.catalog();
    // With a volume missing, what the others build on cannot be told.
    catalog.missing().first().map_or(Ok(()), |(_, error)| Err(error.clone()))?;
    let irreplaceable = with_sources(&tables, irreplaceable(&tables));
    let kept = if options.keep.is_empty() {
        irreplaceable.clone()
    } else {
        with_sources(&tables, needed_by(&tables, &options.keep)?)
    };
    let mut doomed = Vec::new();
    for volume in catalog.volumes() {
        let (name, Some(key)) = (volume.name(), TableKey::parse(&volume.name().table)) else { continue };
        let is_used = catalog.volumes_of(&name.table).iter().any(|used| used.name() == name);
        let is_in = |kept: &Kept| is_used && kept.get(&key).is_some_and(|&length| name.from < length);
        if is_in(&kept) {
            volume.ensure_complete()?;
        } else {
            let reason = if is_in(&irreplaceable) { "not needed" } else { "replaced" };
            doomed.push((
                is_used,
                key,
                name.clone(),
                Pruned { volume: name.to_string(), bytes: volume.bytes(catalog.files()), reason },
            ));
        }
    }
    // Each volume goes before those that it builds on, so that a crash leaves a whole database.
    doomed.sort_by(|a, b| (a.0, &b.1, &b.2).cmp(&(b.0, &a.1, &a.2)));
    let begun = layout.unfinished()?.into_iter().map(|begun| (begun.name, begun.bytes));
    let abandoned = begun.chain(scratch.volumes().map(|volume| (volume.name().clone(), volume.bytes(scratch.files()))));
    let abandoned: Vec<Pruned> =
        abandoned.map(|(name, bytes)| Pruned { volume: name.to_string(), bytes, reason: "abandoned" }).collect();
    if !options.dry_run {
        [&layout.main, &layout.scratch].into_iter().try_for_each(|directory| directory.remove_unfinished(|_| true))?;
        layout.scratch.remove_sealed(|_| true)?;
        doomed.iter().try_for_each(|(_, _, name, _)| layout.main.unseal_and_remove(name))?;
        layout.main.remove_unfinished(|_| true)?;
        // This fails, as it should, if someone keeps other files there.
        let _ = fs::remove_dir(layout.scratch.directory());
    }
    Ok(abandoned.into_iter().chain(doomed.into_iter().map(|(.., pruned)| pruned)).collect())
}

/// The tables that no other one answers for.
fn irreplaceable(tables: &Tables) -> Kept {
    let replaces = |other: &Stored, own: &Stored| {
        let encloses = matches!(&own.key.shape, Shape::Box(sides) if Board::Box(sides.clone()).fits_inside(other.key.shape.sides()));
        let has_positions =
            other.key.shape == own.key.shape && other.length >= own.length || encloses && !other.key.openings_only;
        let has_detail = Detail::of(other.key.content).tells(Detail::of(own.key.content))
            && (own.key.openings_only || !other.key.openings_only);
        other.key != own.key && has_positions && has_detail
    };
    let staying = tables.iter().filter(|own| !tables.iter().any(|other| replaces(other, own)));
    staying.map(|stored| (stored.key.clone(), stored.length)).collect()
}

/// The tables that give the fullest answers inside the boards.
fn needed_by(tables: &Tables, positions: &[Position]) -> Result<Kept> {
    let mut kept = Kept::new();
    for position in positions {
        let board = Board::around(position)?;
        let mut served = Vec::<Detail>::new();
        for (scope, detail) in [Scope::EveryPosition, Scope::Openings]
            .into_iter()
            .flat_map(|scope| [(scope, Detail::Grundy), (scope, Detail::Outcome)])
        {
            if served.iter().any(|known| known.tells(detail)) {
                continue;
            }
            let own = tables.own_tables(&board, detail, scope).zip(needs(&board, detail.content()).next());
            let Some((used, length)) = own
                .map(|(used, (_, length))| (used, length))
                .or_else(|| Some((vec![tables.find_box(&board, detail, scope)?], 1)))
            else {
                continue;
            };
            used.into_iter().for_each(|stored| keep(&mut kept, stored.key.clone(), length));
            served.push(detail);
        }
        if served.is_empty() {
            refuse!("{position} is not stored, so nothing was deleted; `chomp info` lists the boards that can be kept");
        }
    }
    Ok(kept)
}

fn keep(kept: &mut Kept, key: TableKey, length: u32) {
    let known = kept.entry(key).or_default();
    *known = length.max(*known);
}

/// Adds what the tables build on: each narrower family, as far as the last volume that stays.
fn with_sources(tables: &Tables, mut kept: Kept) -> Kept {
    let widest_first = tables.iter().collect::<Vec<_>>().into_iter().rev();
    for stored in widest_first.filter(|stored| stored.key.shape.rows() > 1 && !stored.key.openings_only) {
        let Some(&length) = kept.get(&stored.key) else { continue };
        let reach =
            stored.table.volumes().iter().map(|volume| volume.name().to).find(|&to| to >= length).unwrap_or(length);
        keep(&mut kept, stored.key.with_shape(Shape::Family(stored.key.shape.rows() - 1)), reach);
    }
    kept
}
