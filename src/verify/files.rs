//! Checks every stored byte, and that no file is missing.

use std::{collections::BTreeMap, sync::Arc};

use rayon::prelude::*;

use crate::{
    error::{Error, ErrorKind, Result},
    store::{TableKey, Tables},
    table::{Catalog, OnChecked, Volume, VolumeName},
};

pub fn file_problems(tables: &Tables, on_checked: OnChecked) -> Result<Vec<Error>> {
    let catalog = tables.catalog();
    let mut problems: Vec<Error> = volume_faults(tables, on_checked)?.into_iter().map(|(_, error)| error).collect();
    let unknown = catalog.volumes().filter(|volume| TableKey::parse(&volume.name().table).is_none());
    for path in catalog.strays().iter().cloned().chain(unknown.map(|volume| volume.index_path())) {
        let cause = "is a foreign file, or a table of a newer release; move it away, or upgrade chomp";
        problems.push(Error::new(ErrorKind::Damaged, format!("{} {cause}", path.display())));
    }
    Ok(problems)
}

/// Every volume that is damaged or missing, once for each file at fault.
pub fn volume_faults(tables: &Tables, on_checked: OnChecked) -> Result<Vec<(VolumeName, Error)>> {
    let catalog = tables.catalog();
    let mut faults = check_volumes(catalog.volumes(), on_checked)?;
    faults.extend_from_slice(catalog.missing());
    faults.extend(missing_sources(catalog));
    Ok(faults)
}

/// A family was computed from the narrower ones, so they once reached as far.
fn missing_sources(catalog: &Catalog) -> Vec<(VolumeName, Error)> {
    let mut furthest_user = BTreeMap::<TableKey, &Volume>::new();
    for volume in catalog.volumes() {
        let Some(key) = TableKey::parse(&volume.name().table).filter(TableKey::has_blocks) else { continue };
        for narrower in key.narrower() {
            let user = furthest_user.entry(narrower).or_insert(volume);
            if volume.name().to > user.name().to {
                *user = volume;
            }
        }
    }
    let mut missing = Vec::new();
    for (key, user) in furthest_user {
        let reach = known_reach(catalog, &key.to_string());
        if reach < user.name().to {
            let name = key.volume(reach, user.name().to);
            let path = user.index_path().with_file_name(format!("{name}.index"));
            missing.push((name, Error::damaged(&path, "it is missing")));
        }
    }
    missing
}

/// How far the table's volumes go, those known to be missing included.
fn known_reach(catalog: &Catalog, table: &str) -> u32 {
    let present = catalog.volumes().map(|volume| volume.name());
    let names = present.chain(catalog.missing().iter().map(|(name, _)| name));
    names.filter(|name| name.table == table).map(|name| name.to).max().unwrap_or(0)
}

pub fn check_volumes<'a>(
    volumes: impl Iterator<Item = &'a Arc<Volume>>,
    on_checked: OnChecked,
) -> Result<Vec<(VolumeName, Error)>> {
    let known: Vec<_> =
        volumes.filter_map(|volume| Some((TableKey::parse(&volume.name().table)?.content, volume))).collect();
    let faults = known.into_par_iter().with_max_len(1).flat_map_iter(|(content, volume)| {
        let errors = volume.check(content, on_checked);
        errors.into_iter().map(|error| (volume.name().clone(), error))
    });
    let faults = faults.collect();
    // A check that was stopped has reported that as a fault of each volume.
    on_checked(0)?;
    Ok(faults)
}
