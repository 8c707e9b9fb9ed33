//! Seeded, uniform draws of positions. A draw depends on the board, the seed and its own number, and on nothing else.

use std::{collections::VecDeque, ops::Range, sync::Arc};

use super::shape_draws::OwnRanks;
use crate::{
    answer::Detail,
    bits::hash_words,
    database::Database,
    error::{Result, refuse},
    position::{Diagram, Outcome, Position, square},
    ranking::{Embedding, Ranks, Within},
    store::{Families, FamilyRanks, Orientation, Region, Stored},
};

/// Draws that are made at once. Their losses are looked up in one pass over the tables.
const BATCH: u64 = 1 << 17;

/// What to draw.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct SampleOptions {
    count: u64,
    seed: u64,
    balanced: bool,
    detail: Detail,
}

impl SampleOptions {
    /// This many positions, each drawn uniformly, with replacement.
    pub fn new(count: u64, seed: u64) -> Self {
        SampleOptions { count, seed, balanced: false, detail: Detail::Outcome }
    }

    /// Draws uniformly from the wins and from the losses in turn, so that exactly half lose. The count must be even.
    pub fn balanced(self, balanced: bool) -> Self {
        SampleOptions { balanced, ..self }
    }

    /// What will be asked about the positions. It does not change which are drawn.
    pub fn detail(self, detail: Detail) -> Self {
        SampleOptions { detail, ..self }
    }
}

/// The iterator that [`Database::sample`] returns.
pub struct Sample<'a> {
    database: &'a Database,
    options: SampleOptions,
    population: Population,
    drawn: u64,
    ready: VecDeque<Position>,
}

/// The positions that are drawn from.
enum Population {
    Flat { families: Box<Families>, ranks: Ranks, losses: Vec<LossGroup> },
    Ideals { stored: Arc<Stored>, embedding: Box<Embedding>, within: Within },
    Shape(Box<OwnRanks>),
}

/// The losses of about one block.
struct LossGroup {
    place: FamilyRanks,
    /// Their places in the numbering of all the board's losses.
    numbers: Range<u64>,
}

/// The random numbers of one draw.
struct Dice {
    seed: u64,
    draw: u64,
    throws: u64,
}

impl Dice {
    fn below(&mut self, bound: u64) -> u64 {
        loop {
            self.throws += 1;
            let word = hash_words([self.seed, self.draw, self.throws]);
            // The last, incomplete run of `bound` numbers would favour the small results.
            let run_start = word - word % bound;
            if run_start.checked_add(bound - 1).is_some() {
                return word % bound;
            }
        }
    }
}

impl Database {
    /// Random positions inside a position. The same seed gives the same positions on any machine.
    pub fn sample(&self, board: &Position, options: &SampleOptions) -> Result<Sample<'_>> {
        if options.balanced && !options.count.is_multiple_of(2) {
            refuse!("half of {} is no whole number; give a balanced sample an even count", options.count);
        }
        if options.balanced && board.unsorted_moves().next().is_none() {
            refuse!("{board} has no wins to balance its loss; choose a larger board");
        }
        let population = self.population(board, options)?;
        Ok(Sample { database: self, options: *options, population, drawn: 0, ready: VecDeque::new() })
    }

    fn population(&self, board: &Position, options: &SampleOptions) -> Result<Population> {
        let mut region = self.region(board, options.detail)?;
        let is_full = board.as_board().is_ok();
        if is_full && board.flattened().is_some() && !matches!(region, Region::Families(_)) {
            // A box or a shape numbers the positions of a flat board differently, so it would give other draws.
            let searched = self.search(Detail::Outcome).region(board)?;
            region = searched.ok_or_else(|| self.not_in_tables(board, options.detail))?;
        }
        Ok(match region {
            Region::Families(families) if is_full => {
                let [short, long] = families.whole.ascending_sides();
                let losses = if options.balanced { number_losses(&families)? } else { Vec::new() };
                Population::Flat { families, ranks: Ranks::new(long as usize, short as usize), losses }
            }
            Region::Ideals(stored, embedding) if is_full && !stored.key.domain.is_shape() => {
                let within = Within::new(&stored.space()?.ideals, embedding.elements.clone());
                Population::Ideals { stored, embedding, within }
            }
            _ => Population::Shape(Box::new(OwnRanks::of(board)?)),
        })
    }
}

fn number_losses(families: &Families) -> Result<Vec<LossGroup>> {
    let mut groups = Vec::new();
    let mut losses = Vec::new();
    let mut count = 0;
    for family in families.ranks()? {
        let mut left = family.ranks.clone();
        while !left.is_empty() {
            losses.clear();
            family.stored.table.next_losses(&mut left, &mut losses)?;
            let Some(&last) = losses.last() else { continue };
            let place = FamilyRanks { ranks: losses[0]..last + 1, ..family.clone() };
            let numbers = count..count + losses.len() as u64;
            count = numbers.end;
            groups.push(LossGroup { place, numbers });
        }
    }
    Ok(groups)
}

/// The position for a diagram whose rows are along the board's short side, or for its mirror image.
fn oriented(families: &Families, diagram: Diagram, orientation: Orientation) -> Position {
    let is_tall = families.whole.diagram.rows() > families.whole.diagram.columns();
    let is_mirrored = orientation == Orientation::Mirrored;
    families.whole.position(if is_tall == is_mirrored { diagram } else { diagram.mirror() })
}

impl LossGroup {
    fn read(&self) -> Result<Vec<u64>> {
        let stored = &self.place.stored;
        let mut losses = Vec::new();
        stored.table.next_losses(&mut self.place.ranks.clone(), &mut losses)?;
        if losses.len() as u64 != self.numbers.end - self.numbers.start {
            return Err(stored.inconsistent("it has changed"));
        }
        Ok(losses)
    }
}

impl Sample<'_> {
    fn dice(&self, draw: u64) -> Dice {
        Dice { seed: self.options.seed, draw, throws: 0 }
    }

    /// Draws until the outcome is the one wanted, if any is.
    fn draw(&self, draw: u64, wanted: Option<Outcome>) -> Result<Position> {
        let mut dice = self.dice(draw);
        loop {
            if let Some(position) = self.throw(&mut dice, wanted)? {
                return Ok(position);
            }
        }
    }

    fn throw(&self, dice: &mut Dice, wanted: Option<Outcome>) -> Result<Option<Position>> {
        match &self.population {
            Population::Flat { families, ranks, .. } => {
                let [short, long] = families.whole.ascending_sides();
                // Rank 0 is the empty board.
                let rank = 1 + dice.below(ranks.within(long as usize, short as usize) - 1);
                let lengths = ranks.unrank(rank, short as usize).map(|length| length as u32);
                let position = oriented(families, Diagram::from_rows(lengths), Orientation::AsStored);
                self.if_wanted(position, wanted)
            }
            Population::Shape(ranks) => self.if_wanted(ranks.nth(dice.below(ranks.count()))?, wanted),
            Population::Ideals { stored, embedding, within } => {
                let space = stored.space()?;
                let rank = within.nth(&space.ideals, dice.below(within.count(&space.ideals)));
                if wanted.is_some() && wanted != Some(Outcome::loss_if(stored.table.is_loss(rank)?)) {
                    return Ok(None);
                }
                Ok(Some(embedding.position(space, rank)?))
            }
        }
    }

    fn if_wanted(&self, position: Position, wanted: Option<Outcome>) -> Result<Option<Position>> {
        if wanted.is_some() && wanted != Some(self.database.probe(&position)?) {
            return Ok(None);
        }
        Ok(Some(position))
    }

    /// One loss for each of the draws. On a 2D board they are too rare to wait for, so they are picked by number.
    fn losses(&self, draws: impl Iterator<Item = u64>) -> Result<Vec<Position>> {
        let Population::Flat { families, losses: groups, .. } = &self.population else {
            return draws.map(|draw| self.draw(draw, Some(Outcome::Loss))).collect();
        };
        let stored_count = groups.last().map_or(0, |last| last.numbers.end);
        let count = stored_count + u64::from(families.square.is_some());
        let numbers: Vec<u64> = draws.map(|draw| self.dice(draw).below(count)).collect();
        // The loss that the rule on squares gives is the last, as it would be in a table.
        let hook = families.whole.position(square::only_loss(families.square.unwrap_or(1)));
        let mut positions = vec![hook; numbers.len()];
        let mut picks: Vec<usize> = (0..numbers.len()).collect();
        picks.sort_unstable_by_key(|&pick| numbers[pick]);
        let mut picks = &picks[..];
        for group in groups {
            let (inside, later) = picks.split_at(picks.partition_point(|&pick| numbers[pick] < group.numbers.end));
            picks = later;
            if inside.is_empty() {
                continue;
            }
            let losses = group.read()?;
            for &pick in inside {
                let rank = losses[(numbers[pick] - group.numbers.start) as usize];
                positions[pick] = oriented(families, group.place.stored.diagram(rank)?, group.place.orientation);
            }
        }
        Ok(positions)
    }

    /// In a balanced sample the even draws are wins, and the odd ones losses. Every batch begins with an even one.
    fn refill(&mut self) -> Result<()> {
        let draws = self.drawn..self.options.count.min(self.drawn.saturating_add(BATCH));
        let mut ready = VecDeque::new();
        if self.options.balanced {
            let losses = self.losses(draws.clone().skip(1).step_by(2))?;
            for (draw, loss) in draws.clone().step_by(2).zip(losses) {
                ready.push_back(self.draw(draw, Some(Outcome::Win))?);
                ready.push_back(loss);
            }
        } else {
            for draw in draws.clone() {
                ready.push_back(self.draw(draw, None)?);
            }
        }
        self.ready = ready;
        self.drawn = draws.end;
        Ok(())
    }
}

impl Iterator for Sample<'_> {
    type Item = Result<Position>;

    fn next(&mut self) -> Option<Result<Position>> {
        if self.ready.is_empty()
            && self.drawn < self.options.count
            && let Err(error) = self.refill()
        {
            self.drawn = self.options.count;
            return Some(Err(error));
        }
        self.ready.pop_front().map(Ok)
    }
}
