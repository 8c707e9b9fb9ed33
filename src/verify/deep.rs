//! Takes each table through the deep checks that it allows, and notes those that it does not.

use super::{
    findings::Verification,
    row_rules::Rows,
    rules::{Elements, Rules},
    summaries::SummaryCheck,
    twins::compare,
    values::{Sample, ValueCheck},
};
use crate::{
    answer::Detail,
    error::Result,
    store::{Stored, TableKey, Tables},
    sweep::Control,
    table::Content,
};

/// Under a sample, digests are re-derived for a table with up to this many losses, which takes a few seconds.
const MOST_DIGESTED: u64 = 30_000_000;
/// Or with this many for each sample, since a sample costs about as much as they do.
const DIGESTED_PER_SAMPLE: u64 = 100;

pub struct DeepCheck<'a, 'f> {
    pub tables: &'a Tables,
    pub sample: Option<Sample>,
    pub control: &'a Control,
    pub found: &'f mut Verification,
}

impl<'a> DeepCheck<'a, '_> {
    /// Returns the tables without blocks that no full table covers.
    pub fn run(mut self) -> Result<Vec<&'a Stored>> {
        let tables = self.tables;
        let full = tables.iter().filter(|stored| stored.key.has_blocks());
        let sizes: Vec<u64> = full.map(|stored| stored.rank_end().unwrap_or(0)).collect();
        let most_checked = self.sample.map_or(u64::MAX, |sample| sample.count);
        self.control.begin_pass("values", sizes.iter().map(|&size| size.min(most_checked)));
        let mut sound = Vec::new();
        for stored in tables.iter() {
            let checked = stored.key.has_blocks().then(|| self.check_values(stored));
            if checked.map_or(Ok(true), |checked| self.passed(checked))? {
                sound.push(stored);
            }
        }
        self.control.begin_pass("summaries", sizes);
        let mut uncovered = Vec::new();
        for stored in sound {
            let full = self.full_twin(stored);
            let checked = match full {
                _ if stored.key.has_blocks() => self.check_summary(stored),
                Some(full) => compare(stored, full, self.control).map(|boards| self.found.checked_openings += boards),
                None => {
                    uncovered.push(&**stored);
                    continue;
                }
            };
            self.passed(checked)?;
        }
        for volume in tables.catalog().unused() {
            self.found.unchecked.push(format!("{}, which other volumes replace", volume.name()));
        }
        Ok(uncovered)
    }

    /// Notes damage as a problem. Any other failure ends the whole check.
    fn passed(&mut self, checked: Result<()>) -> Result<bool> {
        let unchanged = self.tables.iter().try_for_each(|stored| stored.table.ensure_unchanged());
        Ok(self.found.unless_damaged(unchanged.and(checked))?.is_some())
    }

    fn rules_of_family(&self, stored: &'a Stored) -> Rows<'a> {
        let narrower = stored.key.narrower().filter_map(|key| self.tables.get(&key));
        let mut families: Vec<_> = narrower.map(|family| &family.table).collect();
        families.push(&stored.table);
        Rows::of_family(families, stored.length as usize)
    }

    fn rules_of(&self, stored: &'a Stored) -> Result<Box<dyn Rules + 'a>> {
        Ok(match stored.outline()? {
            Some(outline) => Box::new(Rows::of_shape(&stored.table, outline.bounds())),
            None if stored.is_family() => Box::new(self.rules_of_family(stored)),
            None => Box::new(Elements::of(stored)?),
        })
    }

    fn check_values(&mut self, stored: &'a Stored) -> Result<()> {
        let rules = &*self.rules_of(stored)?;
        let ranks = stored.ranks_of_length(1)?.start..stored.rank_end()?;
        let values = ValueCheck { stored, rules, ranks, control: self.control };
        let checked = match self.sample {
            Some(sample) if sample.count < values.ranks.end => values.sample(sample)?,
            _ => values.every_position()?,
        };
        self.found.checked_wins += checked.wins;
        self.found.checked_losses += checked.losses;
        Ok(())
    }

    fn check_summary(&mut self, stored: &'a Stored) -> Result<()> {
        let losses = stored.summary()?.counts.iter().map(|counts| counts.losses).fold(0, u64::saturating_add);
        let samples_needed = losses.div_ceil(DIGESTED_PER_SAMPLE);
        let with_digests = losses <= MOST_DIGESTED || self.sample.is_none_or(|sample| sample.count >= samples_needed);
        let summary = SummaryCheck { stored, with_digests, control: self.control };
        let derived = if stored.is_family() {
            summary.of_family(&self.rules_of_family(stored))?
        } else {
            summary.of_whole(&*self.rules_of(stored)?)?
        };
        self.found.checked_openings += summary.compare(derived, stored.length)?;
        if !with_digests {
            let key = &stored.key;
            self.found.unchecked.push(format!("the digests of {key}, which need a sample of {samples_needed} or more"));
        }
        Ok(())
    }

    /// A full table that reaches as far, whose own summary is checked in its turn.
    fn full_twin(&self, stored: &Stored) -> Option<&'a Stored> {
        let detail = Detail::of(stored.key.content);
        let contents = [Content::Losses, Content::Values].into_iter().filter(|&own| Detail::of(own).tells(detail));
        let twins = contents.filter_map(|content| self.tables.get(&TableKey::full(content, stored.key.domain.clone())));
        // The summary of a shape's values says nothing of other boards.
        twins.map(|full| &**full).find(|full| full.is_survey() == stored.is_survey() && full.length >= stored.length)
    }
}
