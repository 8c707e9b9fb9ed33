//! Re-derives stored values from the rules: a position's value must be the least that none of its options has.
//!
//! Nothing here uses a kernel. Moves are made one at a time, on plain row lists and element sets, and 2D ranks come
//! from the formula in `docs/format.md`.

use rayon::prelude::*;

use super::Depth;
use crate::{
    error::{Error, ErrorKind, Result},
    position::{ElementSet, digest, joined},
    ranking::Space,
    store::{Shape, Stored, Tables},
    sweep::Control,
    table::{Content, Counts, Table},
};

const PIECE: u64 = 1 << 12;

#[derive(Clone, Copy, Default)]
pub struct Checked {
    pub wins: u64,
    pub losses: u64,
    digest: u64,
}

impl std::ops::Add for Checked {
    type Output = Checked;

    fn add(self, other: Checked) -> Checked {
        let digest = self.digest.wrapping_add(other.digest);
        Checked { wins: self.wins + other.wins, losses: self.losses + other.losses, digest }
    }
}

/// The rules, for the positions of one table.
trait Rules: Sync {
    /// Calls `visit` with the table and rank of each option, until it returns `false`.
    fn options(&self, rank: u64, visit: &mut dyn FnMut(&Table, u64) -> Result<bool>) -> Result<()>;

    fn digest_of(&self, rank: u64) -> u64;

    fn describe(&self, rank: u64) -> String;
}

/// Positions of exactly `tables.len()` rows; `tables` holds this family and the narrower ones.
struct Rows<'a> {
    tables: Vec<&'a Table>,
    /// `choose[k][n]` is C(n, k).
    choose: Vec<Vec<u64>>,
}

impl<'a> Rows<'a> {
    fn new(tables: Vec<&'a Table>, longest: usize) -> Self {
        let mut choose = vec![vec![1u64; longest + tables.len()]];
        for k in 1..=tables.len() {
            let sums =
                choose[k - 1].iter().scan(0u64, |sum, &above| Some(std::mem::replace(sum, sum.saturating_add(above))));
            choose.push(sums.collect());
        }
        Rows { tables, choose }
    }

    fn rank(&self, lengths: &[usize]) -> u64 {
        lengths.iter().rev().zip(1..).map(|(length, k)| self.choose[k][length + k - 2]).sum()
    }

    fn lengths(&self, mut rank: u64) -> Vec<usize> {
        let length = |k: usize| {
            let n = self.choose[k].partition_point(|&count| count <= rank) - 1;
            rank -= self.choose[k][n];
            n + 2 - k
        };
        (1..=self.tables.len()).rev().map(length).collect()
    }
}

impl Rules for Rows<'_> {
    fn options(&self, rank: u64, visit: &mut dyn FnMut(&Table, u64) -> Result<bool>) -> Result<()> {
        let (lengths, mut left) = (self.lengths(rank), Vec::new());
        for (row, column) in
            (0..lengths.len()).flat_map(|row| (0..lengths[row]).map(move |column| (row, column))).skip(1)
        {
            left.clear();
            left.extend(&lengths[..row]);
            left.extend(lengths[row..].iter().map(|&length| length.min(column)).filter(|&length| length > 0));
            if !visit(self.tables[left.len() - 1], self.rank(&left))? {
                break;
            }
        }
        Ok(())
    }

    fn digest_of(&self, rank: u64) -> u64 {
        let cells =
            (0..).zip(self.lengths(rank)).flat_map(|(row, length)| (0..length as u32).map(move |column| [row, column]));
        digest::of_loss(cells.fold(0, |sum, cell| sum.wrapping_add(digest::cell_key(&cell))))
    }

    fn describe(&self, rank: u64) -> String {
        joined(self.lengths(rank), ",")
    }
}

struct Elements<'a> {
    table: &'a Table,
    space: &'a Space,
}

impl Rules for Elements<'_> {
    fn options(&self, rank: u64, visit: &mut dyn FnMut(&Table, u64) -> Result<bool>) -> Result<()> {
        let Space { poset, ideals, .. } = self.space;
        let mut position = ElementSet::repeat(false, poset.len());
        ideals.unrank(ideals.whole(), rank).for_each(|element| position.set(element, true));
        let mut left = position.clone();
        for element in position.iter_ones() {
            left.as_raw_mut_slice().copy_from_slice(position.as_raw_slice());
            poset.bite(&mut left, element);
            if !visit(self.table, ideals.rank(&left))? {
                break;
            }
        }
        Ok(())
    }

    fn digest_of(&self, rank: u64) -> u64 {
        self.space.digest_of(rank)
    }

    fn describe(&self, rank: u64) -> String {
        format!("the position of rank {rank}")
    }
}

/// Returns what was checked, and one error for each table that breaks the rules.
pub fn check(tables: &Tables, depth: Depth, control: &Control) -> Result<(Checked, Vec<Error>)> {
    let full: Vec<&Stored> = tables.iter().filter(|stored| !stored.key.openings_only).map(|stored| &**stored).collect();
    let (mut checked, mut problems, mut checks) = (Checked::default(), Vec::new(), Vec::new());
    for stored in full {
        let rules: Box<dyn Rules> = match stored.key.shape {
            Shape::Family(row_count) => {
                let families = (1..=row_count)
                    .filter_map(|row_count| tables.get(&stored.key.with_shape(Shape::Family(row_count))));
                Box::new(Rows::new(families.map(|family| &family.table).collect(), stored.length as usize))
            }
            _ => Box::new(Elements { table: &stored.table, space: stored.space()? }),
        };
        let check = TableCheck { stored, rules, end: stored.ranks_of_length(stored.length)?.end, control };
        control.expect(if let Depth::Sample { count, .. } = depth { count.min(check.end) } else { check.end });
        checks.push(check);
    }
    for check in checks {
        let result = match depth {
            Depth::Sample { count, seed } if count < check.end => check.sample(count, seed),
            _ => check.every_position(),
        };
        match result {
            Ok(more) => checked = checked + more,
            Err(error) if error.kind() == ErrorKind::Damaged => problems.push(error),
            Err(error) => return Err(error),
        }
    }
    Ok((checked, problems))
}

struct TableCheck<'a> {
    stored: &'a Stored,
    rules: Box<dyn Rules + 'a>,
    end: u64,
    control: &'a Control,
}

impl TableCheck<'_> {
    fn every_position(&self) -> Result<Checked> {
        let piece = |piece: u64| {
            (piece * PIECE..self.end.min((piece + 1) * PIECE))
                .try_fold(Checked::default(), |sum, rank| Ok(sum + self.position(rank)?))
        };
        let checked =
            (0..self.end.div_ceil(PIECE)).into_par_iter().map(piece).try_reduce(Checked::default, |a, b| Ok(a + b))?;
        let mut recorded = Counts::default();
        self.stored.summary()?.counts.iter().for_each(|counts| recorded.add(counts, 1));
        if (recorded.losses, recorded.digest) != (checked.losses, checked.digest) {
            return Err(self.wrong(self.end, "its summary does not count the losses that it holds"));
        }
        Ok(checked)
    }

    /// Losses are too rare to meet by chance, so every other sample moves on to a loss nearby. Some long stretches
    /// have none, and there it draws again.
    fn sample(&self, count: u64, seed: u64) -> Result<Checked> {
        const MOST_DRAWS: usize = 100;
        let one = |index: u64| {
            let (mut rng, mut losses) = (fastrand::Rng::with_seed(crate::bits::hash_words([seed, index])), Vec::new());
            for _ in 0..if index % 2 == 1 { MOST_DRAWS } else { 0 } {
                self.stored.table.next_losses(&mut (rng.u64(..self.end)..self.end), &mut losses)?;
                if let Some(&loss) = losses.first() {
                    return self.position(loss);
                }
            }
            self.position(rng.u64(..self.end))
        };
        (0..count).into_par_iter().map(one).try_reduce(Checked::default, |a, b| Ok(a + b))
    }

    fn position(&self, rank: u64) -> Result<Checked> {
        self.control.check()?;
        let table = &self.stored.table;
        let (stored, derived) = if table.content() == Content::Values {
            let mut values = Vec::new();
            self.rules
                .options(rank, &mut |table, rank| table.value(rank).map(|value| values.push(value)).map(|()| true))?;
            values.sort_unstable();
            (table.value(rank)?, values.into_iter().fold(0, |mex, value| mex + u32::from(value == mex)))
        } else {
            let mut reaches_loss = false;
            self.rules.options(rank, &mut |table, rank| {
                reaches_loss = table.is_loss(rank)?;
                Ok(!reaches_loss)
            })?;
            (u32::from(!table.is_loss(rank)?), u32::from(reaches_loss))
        };
        if stored != derived {
            let name = |value: u32| match table.content() {
                Content::Values => format!("value {value}"),
                Content::Losses => (if value == 0 { "a loss" } else { "a win" }).to_owned(),
            };
            let cause = format!(
                "it has {} as {}, but its options make it {}",
                self.rules.describe(rank),
                name(stored),
                name(derived)
            );
            return Err(self.wrong(rank, &cause));
        }
        self.control.advance(1);
        Ok(match stored {
            0 => Checked { wins: 0, losses: 1, digest: self.rules.digest_of(rank) },
            _ => Checked { wins: 1, ..Checked::default() },
        })
    }

    fn wrong(&self, rank: u64, cause: &str) -> Error {
        let remedy = "later tables may build on it, so solve again into a new directory";
        let file = self.stored.table.file_of(rank);
        Error::new(
            ErrorKind::Damaged,
            format!("{} is wrong though its checksums hold: {cause}; {remedy}", file.display()),
        )
    }
}
