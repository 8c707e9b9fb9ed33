//! Seeded, uniform draws of positions. A draw depends on the board, the seed and its own number, and on nothing else.

use std::{collections::VecDeque, ops::Range, sync::Arc};

use crate::{
    answer::Detail,
    bits::hash_words,
    database::{Database, Effort},
    error::{Result, refuse},
    position::{Diagram, Outcome, Position, square},
    ranking::{Embedding, Ranks, Within},
    store::{Families, Region, Stored},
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
    urn: Urn,
    drawn: u64,
    ready: VecDeque<Position>,
}

enum Urn {
    Flat { families: Box<Families>, ranks: Ranks, losses: Vec<Stretch> },
    Ideals { stored: Arc<Stored>, embedding: Box<Embedding>, within: Within },
}

/// The losses of about one block. They follow those of earlier stretches in the numbering of a board's losses.
struct Stretch {
    stored: Arc<Stored>,
    ranks: Range<u64>,
    is_mirrored: bool,
    numbers: Range<u64>,
}

/// The random numbers of one draw.
struct Dice([u64; 3]);

impl Dice {
    fn below(&mut self, bound: u64) -> u64 {
        loop {
            self.0[2] += 1;
            // The last, incomplete run of `bound` numbers would favour the small results.
            let word = hash_words(self.0);
            if (word - word % bound).checked_add(bound - 1).is_some() {
                return word % bound;
            }
        }
    }
}

impl Database {
    /// Random positions inside a full board. The same seed gives the same positions on any machine.
    pub fn sample(&self, board: &Position, options: &SampleOptions) -> Result<Sample<'_>> {
        board.as_board()?;
        if options.balanced && !options.count.is_multiple_of(2) {
            refuse!("half of {} is no whole number; give a balanced sample an even count", options.count);
        }
        if options.balanced && board.unsorted_moves().next().is_none() {
            refuse!("{board} has no wins to balance its loss; choose a larger board");
        }
        let mut region = self.region(board, options.detail)?;
        if matches!(region, Region::Ideals(..)) && board.flattened().is_some() {
            // A box numbers the positions of a flat board differently, so it would give other draws.
            let searched = self.memory.attempt(Detail::Outcome, Effort::Solve, &self.tuning).region(board)?;
            region = searched.ok_or_else(|| self.not_in_tables(board, options.detail))?;
        }
        let urn = match region {
            Region::Families(families) => {
                let rows = families.outline.rows() as usize;
                let columns = families.outline.columns() as usize;
                let losses = if options.balanced { number_losses(&families)? } else { Vec::new() };
                Urn::Flat { families, ranks: Ranks::new(rows.max(columns), rows.min(columns)), losses }
            }
            Region::Ideals(stored, embedding) => Urn::Ideals {
                within: Within::new(&stored.space()?.ideals, embedding.elements.clone()),
                stored,
                embedding,
            },
        };
        Ok(Sample { database: self, options: *options, urn, drawn: 0, ready: VecDeque::new() })
    }
}

fn number_losses(families: &Families) -> Result<Vec<Stretch>> {
    let mut stretches = Vec::new();
    let mut losses = Vec::new();
    let mut count = 0;
    for (stored, mut ranks, is_mirrored) in families.stretches()? {
        while !ranks.is_empty() {
            stored.table.next_losses(&mut ranks, &mut losses)?;
            if let Some((&first, &last)) = losses.first().zip(losses.last()) {
                stretches.push(Stretch {
                    stored: stored.clone(),
                    ranks: first..last + 1,
                    is_mirrored,
                    numbers: count..count + losses.len() as u64,
                });
            }
            count += losses.drain(..).len() as u64;
        }
    }
    Ok(stretches)
}

/// The position for a diagram whose rows are along the board's short side, or along its long side if `is_mirrored`.
fn oriented(families: &Families, diagram: Diagram, is_mirrored: bool) -> Position {
    let is_tall = families.outline.rows() > families.outline.columns();
    families.position(if is_tall == is_mirrored { diagram } else { diagram.mirror() })
}

impl Sample<'_> {
    fn dice(&self, draw: u64) -> Dice {
        Dice([self.options.seed, draw, 0])
    }

    /// Draws until the outcome is the one wanted, if any is.
    fn draw(&self, mut dice: Dice, wanted: Option<Outcome>) -> Result<Position> {
        loop {
            match &self.urn {
                Urn::Flat { families, ranks, .. } => {
                    let [short, long] = [u32::min, u32::max]
                        .map(|pick| pick(families.outline.rows(), families.outline.columns()) as usize);
                    let rank = 1 + dice.below(ranks.within(long, short) - 1);
                    let position = oriented(
                        families,
                        Diagram::from_rows(ranks.unrank(rank, short).map(|length| length as u32)),
                        false,
                    );
                    if wanted.is_none() || wanted == Some(self.database.probe(&position)?) {
                        return Ok(position);
                    }
                }
                Urn::Ideals { stored, embedding, within } => {
                    let space = stored.space()?;
                    let rank = within.nth(&space.ideals, dice.below(within.count(&space.ideals)));
                    if wanted.is_none() || wanted == Some(Outcome::loss_if(stored.table.is_loss(rank)?)) {
                        return embedding.position(space, rank);
                    }
                }
            }
        }
    }

    /// One loss for each of the draws. On a 2D board they are too rare to wait for, so they are picked by number.
    fn losses(&self, draws: impl Iterator<Item = u64>) -> Result<Vec<Position>> {
        let Urn::Flat { families, losses: stretches, .. } = &self.urn else {
            return draws.map(|draw| self.draw(self.dice(draw), Some(Outcome::Loss))).collect();
        };
        let stored_count = stretches.last().map_or(0, |last| last.numbers.end);
        let count = stored_count + u64::from(families.square.is_some());
        let mut picks: Vec<(u64, usize)> = draws.map(|draw| self.dice(draw).below(count)).zip(0..).collect();
        picks.sort_unstable();
        // The loss that the rule on squares gives is the last, as it would be in a table.
        let hook = families.position(square::only_loss(families.square.unwrap_or(1)));
        let mut positions = vec![hook; picks.len()];
        let mut ranks = Vec::new();
        let mut loaded = None;
        for (number, place) in picks.into_iter().take_while(|&(number, _)| number < stored_count) {
            let at = stretches.partition_point(|stretch| stretch.numbers.end <= number);
            let Stretch { stored, ranks: range, is_mirrored, numbers } = &stretches[at];
            if loaded.replace(at) != Some(at) {
                ranks.clear();
                stored.table.next_losses(&mut range.clone(), &mut ranks)?;
            }
            let rank =
                ranks.get((number - numbers.start) as usize).ok_or_else(|| stored.inconsistent("it has changed"))?;
            positions[place] = oriented(families, stored.diagram(*rank)?, *is_mirrored);
        }
        Ok(positions)
    }

    fn refill(&mut self) -> Result<()> {
        let draws = self.drawn..self.options.count.min(self.drawn.saturating_add(BATCH));
        let is_loss = |draw: &u64| self.options.balanced && draw % 2 == 1;
        let mut losses = self.losses(draws.clone().filter(is_loss))?.into_iter();
        let other = |draw| self.draw(self.dice(draw), self.options.balanced.then_some(Outcome::Win));
        let each = |draw| is_loss(&draw).then(|| losses.next()).flatten().map_or_else(|| other(draw), Ok);
        (self.ready, self.drawn) = (draws.clone().map(each).collect::<Result<_>>()?, draws.end);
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
