//! Takes each table through the deep checks that it allows, and notes those that it does not.

use std::sync::Arc;

use super::{
    Verification,
    rules::{Elements, Rows, Rules},
    summaries::SummaryCheck,
    values::ValueCheck,
};
use crate::{
    answer::Detail,
    error::{ErrorKind, Result},
    store::{Shape, Stored, Tables},
    sweep::Control,
};

/// Under a sample, digests are re-derived for a table with up to this many losses, or this many for each sample.
const MOST_DIGESTED: u64 = 30_000_000;
const DIGESTED_PER_SAMPLE: u64 = 100;

/// `sample` is a number of positions and a seed.
pub fn check(tables: &Tables, sample: Option<(u64, u64)>, control: &Control, found: &mut Verification) -> Result<()> {
    let full = tables.iter().filter(|stored| !stored.key.openings_only);
    let sizes: Vec<u64> =
        full.map(|stored| stored.ranks_of_length(stored.length).map_or(0, |ranks| ranks.end)).collect();
    control.begin_pass("values", sizes.iter().map(|&size| sample.map_or(size, |(count, _)| count.min(size))));
    let mut sound = Vec::new();
    for stored in tables.iter() {
        if stored.key.openings_only || passed(check_values(tables, stored, sample, control, found), tables, found)? {
            sound.push(stored);
        }
    }
    control.begin_pass("summaries", sizes);
    for stored in sound {
        let checked = match stored.key.openings_only {
            true => check_summary_only(tables, stored, control, found),
            false => check_summary(tables, stored, sample, control, found),
        };
        passed(checked, tables, found)?;
    }
    let unused = tables.catalog().unused().iter();
    found.unchecked.extend(unused.map(|volume| format!("{}, which other volumes replace", volume.name())));
    Ok(())
}

/// Notes damage as a problem. Any other failure ends the whole check.
fn passed(checked: Result<()>, tables: &Tables, found: &mut Verification) -> Result<bool> {
    match tables.iter().try_for_each(|stored| stored.table.ensure_unchanged()).and(checked) {
        Err(error) if error.kind() == ErrorKind::Damaged => {
            found.problems.push(error.to_string());
            Ok(false)
        }
        other => other.map(|()| true),
    }
}

fn rules_of_family<'a>(tables: &'a Tables, stored: &Stored, rows: u32) -> Rows<'a> {
    let families = (1..=rows).filter_map(|rows| tables.get(&stored.key.with_shape(Shape::Family(rows))));
    Rows::new(families.map(|family| &family.table).collect(), stored.length as usize)
}

fn check_values(
    tables: &Tables,
    stored: &Stored,
    sample: Option<(u64, u64)>,
    control: &Control,
    found: &mut Verification,
) -> Result<()> {
    let rules: &dyn Rules = match stored.key.shape {
        Shape::Family(rows) => &rules_of_family(tables, stored, rows),
        Shape::Box(_) | Shape::Poset(_) => &Elements { table: &stored.table, space: stored.space()? },
    };
    let values = ValueCheck { stored, rules, end: stored.ranks_of_length(stored.length)?.end, control };
    let checked = match sample.filter(|&(count, _)| count < values.end) {
        Some((count, seed)) => values.sample(count, seed)?,
        None => values.every_position()?,
    };
    found.checked_wins += checked.wins;
    found.checked_losses += checked.losses;
    Ok(())
}

fn check_summary(
    tables: &Tables,
    stored: &Stored,
    sample: Option<(u64, u64)>,
    control: &Control,
    found: &mut Verification,
) -> Result<()> {
    let losses = stored.summary()?.counts.iter().fold(0u64, |sum, counts| sum.saturating_add(counts.losses));
    let with_digests =
        sample.is_none_or(|(count, _)| losses <= MOST_DIGESTED.max(count.saturating_mul(DIGESTED_PER_SAMPLE)));
    let summary = SummaryCheck { stored, with_digests, control };
    let derived = match stored.key.shape {
        Shape::Family(rows) => summary.of_family(&rules_of_family(tables, stored, rows))?,
        Shape::Box(_) | Shape::Poset(_) => {
            summary.of_space(&Elements { table: &stored.table, space: stored.space()? })?
        }
    };
    found.checked_openings += summary.compare(derived, stored.length)?;
    let samples = losses.div_ceil(DIGESTED_PER_SAMPLE);
    found.unchecked.extend(
        (!with_digests).then(|| format!("the digests of {}, which need a sample of {samples} or more", stored.key)),
    );
    Ok(())
}

/// A table without blocks can be compared only with a full one, whose own summary is checked in its turn.
fn check_summary_only(tables: &Tables, stored: &Stored, control: &Control, found: &mut Verification) -> Result<()> {
    let key = &stored.key;
    let detail = Detail::of(stored.key.content);
    let is_full_twin = |other: &&Arc<Stored>| {
        !other.key.openings_only && other.key.shape == key.shape && Detail::of(other.key.content).tells(detail)
    };
    let full = tables.iter().filter(is_full_twin).max_by_key(|full| full.length);
    let longest = full.map_or(0, |full| full.length.min(stored.length));
    if let Some(full) = full {
        let mut derived = full.summary()?.clone();
        match detail {
            Detail::Outcome => derived.openings.iter_mut().for_each(|opening| opening.grundy = None),
            Detail::Grundy => {
                derived.counts =
                    (1..=longest).map(|length| full.counts_with_histogram(length)).collect::<Result<_>>()?
            }
        }
        found.checked_openings += SummaryCheck { stored, with_digests: true, control }.compare(derived, longest)?;
    }
    if longest < stored.length {
        let part = if longest > 0 { format!(" past length {longest}") } else { String::new() };
        found.unchecked.push(format!("{key}{part}, an openings-only table with no values to re-derive it from"));
    }
    Ok(())
}
