//! Checks every stored byte, and that no file is missing.

use std::sync::Arc;

use serde::Serialize;

use super::{
    Database, SolveOptions, deep,
    key::{Shape, TableKey},
    solve::Report,
    tables::Tables,
};
use crate::{
    error::{Error, ErrorKind, Result},
    sweep::Control,
    table::{Volume, VolumeName},
};

/// How far to go beyond checksums.
#[derive(Clone, Copy)]
pub enum Depth {
    Checksums,
    /// Re-derive this many positions of each table from the rules, half of them losses.
    Sample {
        count: u64,
        seed: u64,
    },
    EveryPosition,
}

#[derive(Serialize)]
pub struct Verified {
    pub ok: bool,
    pub files: usize,
    /// Wins and losses that were re-derived from the rules.
    pub checked_wins: u64,
    pub checked_losses: u64,
    pub problems: Vec<String>,
}

impl Database {
    /// Reads every file through and checks its checksums. Returns one error for each file that is damaged, foreign or
    /// missing; [`SolveOptions::repair`] recomputes them.
    pub fn verify(&self) -> Result<Vec<Error>> {
        problems(&self.fresh_tables()?, &Control::unlimited())
    }

    /// Tables that remember no checksum from before.
    fn fresh_tables(&self) -> Result<Tables> {
        crate::table::Catalog::scan(self.directory().as_slice()).map(Tables::on_disk)
    }

    pub(crate) fn verify_to(&self, depth: Depth, threads: usize, report: Report) -> Result<Verified> {
        let (tables, control) = (self.fresh_tables()?, Control::unlimited());
        control.supervise(SolveOptions::default().threads(threads).thread_count(), report, || {
            let (mut problems, mut checked) = (problems(&tables, &control)?, deep::Checked::default());
            if problems.is_empty() && !matches!(depth, Depth::Checksums) {
                (checked, problems) = deep::check(&tables, depth, &control)?;
            }
            Ok(Verified {
                ok: problems.is_empty(),
                files: tables.catalog().files().len(),
                checked_wins: checked.wins,
                checked_losses: checked.losses,
                problems: problems.iter().map(Error::to_string).collect(),
            })
        })
    }
}

fn problems(tables: &Tables, control: &Control) -> Result<Vec<Error>> {
    let unknown = tables.catalog().volumes().filter(|volume| TableKey::parse(&volume.name().table).is_none());
    let foreign =
        tables.catalog().strays().iter().cloned().chain(unknown.map(|volume| volume.index_path())).map(|path| {
            let message = format!(
                "{} is a foreign file, or a table of a newer release; move it away, or upgrade chomp",
                path.display()
            );
            Error::new(ErrorKind::Damaged, message)
        });
    Ok(faults(tables, control)?.into_iter().map(|(_, error)| error).chain(foreign).collect())
}

/// Every volume that is damaged or missing, once for each file at fault.
pub fn faults(tables: &Tables, control: &Control) -> Result<Vec<(VolumeName, Error)>> {
    let catalog = tables.catalog();
    let mut faults = check_volumes(catalog.volumes(), control)?;
    faults.extend_from_slice(catalog.missing());
    // A family was computed from the narrower ones, so they once reached as high.
    let known = || catalog.volumes().map(|volume| volume.name()).chain(catalog.missing().iter().map(|(name, _)| name));
    let reach =
        |key: &TableKey| known().filter(|name| name.table == key.to_string()).map(|name| name.to).max().unwrap_or(0);
    let mut expected = std::collections::BTreeMap::<TableKey, (u32, &Arc<Volume>)>::new();
    for volume in catalog.volumes() {
        let Some(key) = TableKey::parse(&volume.name().table).filter(|key| !key.openings_only) else { continue };
        for narrower in (1..key.shape.width()).map(|width| key.with_shape(Shape::Family(width))) {
            let height = &mut expected.entry(narrower).or_insert((0, volume)).0;
            *height = volume.name().to.max(*height);
        }
    }
    for (key, (height, witness)) in expected.into_iter().filter(|(key, (height, _))| reach(key) < *height) {
        let name = key.volume(reach(&key), height);
        let error = Error::damaged(&witness.index_path().with_file_name(format!("{name}.index")), "it is missing");
        faults.push((name, error));
    }
    Ok(faults)
}

pub fn check_volumes<'a>(
    volumes: impl Iterator<Item = &'a Arc<Volume>>,
    control: &Control,
) -> Result<Vec<(VolumeName, Error)>> {
    use rayon::prelude::*;
    let known: Vec<_> =
        volumes.filter_map(|volume| Some((TableKey::parse(&volume.name().table)?.content, volume))).collect();
    let check = |(content, volume): (_, &Arc<Volume>)| {
        let errors = volume.check(content, &|| control.check());
        errors.into_iter().map(|error| (volume.name().clone(), error)).collect::<Vec<_>>()
    };
    let faults = known.into_par_iter().with_max_len(1).flat_map_iter(check).collect();
    control.check().map(|()| faults)
}
