//! The positions inside one, numbered in a way that does not depend on which table holds them.

use std::{ops::Range, sync::Arc};

use super::{Filter, Layout, Part, Region, walk::Walk};
use crate::{
    answer::Detail,
    error::{Error, ErrorKind, Result},
    position::{Diagram, Flat, Orientation, Outcome, Position},
    ranking::{Embedding, Ideal, Outline, RankingLimits, Space, Within},
    store::Stored,
};

pub struct Population {
    order: Order,
    losses: Option<Losses>,
}

enum Order {
    /// A full board has its short side as its rows.
    Rows { outline: Outline, whole: Flat, orientation: Orientation },
    /// With the table, if the space is its own.
    Elements { space: Arc<Space>, embedding: Embedding, within: Within, stored: Option<Arc<Stored>> },
}

/// The losses of a board whose short side is its rows.
struct Losses {
    parts: Vec<Box<dyn Part>>,
    groups: Vec<Group>,
    /// It comes last, as it would in a table.
    by_rule: Option<Position>,
}

/// The losses of about one block.
struct Group {
    part: usize,
    ranks: Range<u64>,
    numbers: Range<u64>,
}

impl Region {
    /// For the region of `whole`. With `numbers_losses`, it tries to number the losses by themselves too.
    pub fn population(&self, whole: &Position, numbers_losses: bool) -> Result<Population> {
        match self.0.population(numbers_losses)? {
            Some(population) => Ok(population),
            None => Population::of(whole),
        }
    }
}

impl Population {
    fn of(whole: &Position) -> Result<Population> {
        if let Some(flat) = Flat::of(whole) {
            return Ok(Population { order: Order::of_rows(flat), losses: None });
        }
        let ideal = Ideal::of(whole);
        let space = ideal.as_ref().and_then(|ideal| ideal.own_space(RankingLimits::FULL));
        let embedding = space.as_ref().zip(ideal).and_then(|(space, ideal)| Embedding::new(whole, ideal, space));
        let Some((space, embedding)) = space.zip(embedding) else {
            let message = format!("{} has too many positions to draw from; choose a smaller one", whole.brief());
            return Err(Error::new(ErrorKind::NoRoom, message));
        };
        Ok(Population::of_elements(Arc::new(space), embedding, None))
    }

    pub(super) fn of_elements(space: Arc<Space>, embedding: Embedding, stored: Option<Arc<Stored>>) -> Population {
        let within = Within::new(&space.ideals, embedding.elements.clone());
        Population { order: Order::Elements { space, embedding, within, stored }, losses: None }
    }

    /// `wide` is the same board with its short side as its rows.
    pub(super) fn of_board(whole: Flat, wide: &dyn Layout) -> Result<Population> {
        Ok(Population { order: Order::of_rows(whole), losses: Some(Losses::of(wide)?) })
    }

    pub fn count(&self) -> u64 {
        match &self.order {
            Order::Rows { outline, .. } => outline.positions(),
            Order::Elements { space, within, .. } => within.count(&space.ideals),
        }
    }

    pub fn position(&self, number: u64) -> Result<Position> {
        match &self.order {
            // Rank 0 is the empty board.
            Order::Rows { outline, whole, orientation } => {
                Ok(whole.position(orientation.turn(outline.diagram_at(number + 1))))
            }
            Order::Elements { space, embedding, within, .. } => {
                embedding.position(space, within.nth(&space.ideals, number))
            }
        }
    }

    /// `None` unless it can be had without making the position.
    pub fn outcome(&self, number: u64) -> Result<Option<Outcome>> {
        let Order::Elements { space, within, stored: Some(stored), .. } = &self.order else { return Ok(None) };
        Ok(Some(Outcome::loss_if(stored.table.is_loss(within.nth(&space.ideals, number))?)))
    }

    /// `None` unless the losses are numbered by themselves.
    pub fn loss_count(&self) -> Option<u64> {
        let losses = self.losses.as_ref()?;
        Some(losses.stored_count() + u64::from(losses.by_rule.is_some()))
    }

    /// The losses with these numbers, from one pass over the tables.
    pub fn losses(&self, numbers: &[u64]) -> Result<Vec<Position>> {
        let (Some(losses), Order::Rows { whole, orientation, .. }) = (&self.losses, &self.order) else {
            return Ok(Vec::new());
        };
        let diagrams = losses.picked(numbers)?.into_iter().filter_map(|wide| wide.flattened());
        Ok(diagrams.map(|diagram| whole.position(orientation.turn(diagram))).collect())
    }
}

impl Order {
    /// The whole lies in a table, so its positions can be ranked.
    fn of_rows(whole: Flat) -> Order {
        let diagram = &whole.diagram;
        let is_tall_board = diagram.is_rectangle() && diagram.rows() > diagram.columns();
        let orientation = if is_tall_board { Orientation::Mirrored } else { Orientation::AsStored };
        let turned: Diagram = orientation.turn(diagram.clone());
        let outline = Outline::of_rows(turned.row_lengths().map(|length| length as usize).collect());
        Order::Rows { outline, whole, orientation }
    }
}

impl Losses {
    fn of(layout: &dyn Layout) -> Result<Losses> {
        let by_rule = layout.loss_by_rule(Filter::ALL).map(|(position, _)| position);
        let mut losses = Losses { parts: layout.parts(Filter::ALL)?, groups: Vec::new(), by_rule };
        for part in 0..losses.parts.len() {
            let mut walk = Walk::new(&*losses.parts[part], losses.parts[part].span(), Detail::Outcome);
            while let Some(ranks) = next_losses(&mut walk)? {
                let Some(&last) = ranks.last() else { continue };
                let first_number = losses.stored_count();
                let numbers = first_number..first_number + ranks.len() as u64;
                losses.groups.push(Group { part, ranks: ranks[0]..last + 1, numbers });
            }
        }
        Ok(losses)
    }

    fn stored_count(&self) -> u64 {
        self.groups.last().map_or(0, |last| last.numbers.end)
    }

    fn picked(&self, numbers: &[u64]) -> Result<Vec<Position>> {
        let mut positions = vec![self.by_rule.clone(); numbers.len()];
        let mut picks: Vec<usize> = (0..numbers.len()).collect();
        picks.sort_unstable_by_key(|&pick| numbers[pick]);
        let group_of = |pick: usize| self.groups.partition_point(|group| group.numbers.end <= numbers[pick]);
        for picks in picks.chunk_by(|&a, &b| group_of(a) == group_of(b)) {
            let Some(group) = self.groups.get(group_of(picks[0])) else { break };
            let mut part = self.parts[group.part].fresh();
            let ranks = group.read(&*part)?;
            for &pick in picks {
                positions[pick] = Some(part.position(ranks[(numbers[pick] - group.numbers.start) as usize])?);
            }
        }
        Ok(positions.into_iter().flatten().collect())
    }
}

impl Group {
    fn read(&self, part: &dyn Part) -> Result<Vec<u64>> {
        let mut walk = Walk::new(part, self.ranks.clone(), Detail::Outcome);
        let ranks = next_losses(&mut walk)?.unwrap_or_default();
        if ranks.len() as u64 != self.numbers.end - self.numbers.start {
            return Err(part.stored().inconsistent("it has changed"));
        }
        Ok(ranks)
    }
}

/// `None` at the end.
fn next_losses(walk: &mut Walk) -> Result<Option<Vec<u64>>> {
    let mut ranks = Vec::new();
    let has_more = walk.step(|_, rank, _| {
        ranks.push(rank);
        Ok(())
    })?;
    Ok(has_more.then_some(ranks))
}
