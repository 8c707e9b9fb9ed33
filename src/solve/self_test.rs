//! A quick comparison of the chosen back end with the portable one, since some can be tested only on the user's CPU.

use std::{io, io::Write, sync::OnceLock};

use super::{Plan, Request};
use crate::{
    answer::Detail,
    bits::{Backend, Portable},
    budget::Budget,
    kernel::{KernelKind, Tuning},
    position::Board,
    ranking::RankingLimits,
    store::Tables,
    summary::Summary,
};

/// The tuning to solve with: this one, or the same on the portable back end if its own gives other results.
pub fn vetted(tuning: &Tuning) -> Tuning {
    static VERDICTS: [OnceLock<Backend>; Backend::COUNT] = [const { OnceLock::new() }; Backend::COUNT];
    let backend =
        *VERDICTS[tuning.backend.number()].get_or_init(|| vet(tuning.backend, sample_results, &mut io::stderr()));
    Tuning { backend, ..*tuning }
}

fn vet<T: PartialEq>(backend: Backend, results: fn(Backend) -> Option<T>, warnings: &mut dyn Write) -> Backend {
    let portable = Backend::Portable(Portable);
    if backend.name() == portable.name() {
        return backend;
    }
    let [own, expected] =
        [backend, portable].map(|backend| std::panic::catch_unwind(|| results(backend)).unwrap_or(None));
    if own.is_some() && own == expected {
        return backend;
    }
    let name = backend.name();
    let _ = writeln!(
        warnings,
        "warning: the {name} back end fails its self-test here, so the slower portable one is used; please report this with the CPU's name"
    );
    portable
}

/// The summaries of a small job for each kernel, in which every tile but the first reads others.
fn sample_results(backend: Backend) -> Option<Vec<Summary>> {
    let samples = [
        ("7x9", Detail::Outcome, KernelKind::Tiles),
        ("5x8", Detail::Grundy, KernelKind::Tiles),
        ("4x100", Detail::Outcome, KernelKind::Fibres),
        ("3x24", Detail::Grundy, KernelKind::Fibres),
        ("16x17@3:3", Detail::Outcome, KernelKind::Fibres),
        ("3x3x4", Detail::Outcome, KernelKind::Tiles),
        ("2x3x4", Detail::Grundy, KernelKind::Tiles),
    ];
    let mut summaries = Vec::new();
    for (position, detail, kind) in samples {
        let tuning = Tuning {
            grid_tile: 8000,
            grid_leaf: 200,
            poset_tile: 500,
            poset_leaf: 256,
            fibre_tile: 256,
            fibre_band: 64,
            forced: Some(kind),
            ..Tuning::tiny(backend)
        };
        let request = Request::in_memory(detail, RankingLimits::FULL, &tuning);
        let mut tables = Tables::default();
        let plan = Plan::new(&[Board::inside(&position.parse().ok()?).ok()?], &request, &tables, &[]).ok()?;
        plan.run_in_memory(&mut tables, Budget::UNLIMITED, &tuning).ok()?;
        for stored in tables.iter() {
            let mut summary = stored.summary().ok()?.clone();
            if detail.has_values() {
                let end = stored.rank_end().ok()?;
                summary.counts.push(stored.histogram(0..end).ok()?);
            }
            summaries.push(summary);
        }
    }
    Some(summaries)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_back_end_that_differs_or_panics_gives_way_to_the_portable_one() {
        for backend in Backend::available().into_iter().skip(1) {
            let mut warnings = Vec::new();
            assert_eq!(vet(backend, |_| Some(()), &mut warnings).name(), backend.name());
            assert!(warnings.is_empty());
            assert_eq!(vet(backend, |backend| Some(backend.name()), &mut warnings).name(), "portable");
            assert!(String::from_utf8_lossy(&warnings).contains(backend.name()));
            let panics = |backend: Backend| Some([0][backend.number()]);
            assert_eq!(vet(backend, panics, &mut warnings).name(), "portable");
        }
    }
}
