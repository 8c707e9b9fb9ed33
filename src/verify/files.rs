//! Checks every stored byte, and that no file is missing.

use std::sync::Arc;

use crate::{
    error::{Error, ErrorKind, Result},
    store::{Shape, TableKey, Tables},
    table::{OnChecked, Volume, VolumeName},
};

pub fn file_problems(tables: &Tables, on_checked: OnChecked) -> Result<Vec<Error>> {
    let unknown = tables.catalog().volumes().filter(|volume| TableKey::parse(&volume.name().table).is_none());
    let foreign =
        tables.catalog().strays().iter().cloned().chain(unknown.map(|volume| volume.index_path())).map(|path| {
            let message = format!(
                "{} is a foreign file, or a table of a newer release; move it away, or upgrade chomp",
                path.display()
            );
            Error::new(ErrorKind::Damaged, message)
        });
    Ok(volume_faults(tables, on_checked)?.into_iter().map(|(_, error)| error).chain(foreign).collect())
}

/// Every volume that is damaged or missing, once for each file at fault.
pub fn volume_faults(tables: &Tables, on_checked: OnChecked) -> Result<Vec<(VolumeName, Error)>> {
    let catalog = tables.catalog();
    let mut faults = check_volumes(catalog.volumes(), on_checked)?;
    faults.extend_from_slice(catalog.missing());
    // A family was computed from the narrower ones, so they once reached as high.
    let known = || catalog.volumes().map(|volume| volume.name()).chain(catalog.missing().iter().map(|(name, _)| name));
    let reach =
        |key: &TableKey| known().filter(|name| name.table == key.to_string()).map(|name| name.to).max().unwrap_or(0);
    let mut expected = std::collections::BTreeMap::<TableKey, (u32, &Arc<Volume>)>::new();
    for volume in catalog.volumes() {
        let Some(key) = TableKey::parse(&volume.name().table).filter(|key| !key.openings_only) else { continue };
        for narrower in (1..key.shape.rows()).map(|row_count| key.with_shape(Shape::Family(row_count))) {
            let length = &mut expected.entry(narrower).or_insert((0, volume)).0;
            *length = volume.name().to.max(*length);
        }
    }
    for (key, (length, witness)) in expected.into_iter().filter(|(key, (length, _))| reach(key) < *length) {
        let name = key.volume(reach(&key), length);
        let error = Error::damaged(&witness.index_path().with_file_name(format!("{name}.index")), "it is missing");
        faults.push((name, error));
    }
    Ok(faults)
}

pub fn check_volumes<'a>(
    volumes: impl Iterator<Item = &'a Arc<Volume>>,
    on_checked: OnChecked,
) -> Result<Vec<(VolumeName, Error)>> {
    use rayon::prelude::*;
    let known: Vec<_> =
        volumes.filter_map(|volume| Some((TableKey::parse(&volume.name().table)?.content, volume))).collect();
    let check = |(content, volume): (_, &Arc<Volume>)| {
        let errors = volume.check(content, on_checked);
        errors.into_iter().map(|error| (volume.name().clone(), error)).collect::<Vec<_>>()
    };
    let faults = known.into_par_iter().with_max_len(1).flat_map_iter(check).collect();
    on_checked(0).map(|()| faults)
}
