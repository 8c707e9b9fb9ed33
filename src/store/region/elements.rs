//! Positions in a table that is ranked as a box or a poset is.

use std::{ops::Range, sync::Arc};

use super::{Filter, Layout, Measure, Part, Population};
use crate::{
    error::Result,
    position::{ElementSet, Position, digest},
    ranking::{Embedding, Space, Within},
    store::Stored,
};

#[derive(Clone)]
pub struct Elements {
    stored: Arc<Stored>,
    space: Arc<Space>,
    embedding: Arc<Embedding>,
}

impl Elements {
    pub fn new(stored: &Arc<Stored>, embedding: Embedding) -> Result<Elements> {
        Ok(Elements { stored: stored.clone(), space: stored.space()?.clone(), embedding: Arc::new(embedding) })
    }

    fn all(&self) -> Within {
        Within::new(&self.space.ideals, self.embedding.elements.clone())
    }
}

impl Layout for Elements {
    fn parts(&self, filter: Filter) -> Result<Vec<Box<dyn Part>>> {
        let required = match filter.containing {
            Some(part) => self.embedding.elements_of(part, &self.space),
            None => Some(ElementSet::empty(self.space.poset.len())),
        };
        let most_elements = filter.most_cells.checked_sub(self.embedding.whole.poison_cells());
        let Some((required, most_elements)) = required.zip(most_elements) else { return Ok(Vec::new()) };
        let within = Within::between(&self.space.ideals, required, self.embedding.elements.clone(), most_elements);
        Ok(vec![Box::new(ElementsPart { region: self.clone(), unwalked: within.clone(), within })])
    }

    fn loss_by_rule(&self, _: Filter) -> Option<(Position, Measure)> {
        None
    }

    fn positions_by_size(&self, most: u64) -> Result<Vec<u128>> {
        Ok(self.all().counts_by_size(&self.space.ideals, most as usize).into_iter().map(u128::from).collect())
    }

    fn population(&self, _: bool) -> Result<Option<Population>> {
        // A flat position is numbered by its rows, and the table of a shape may have other axes than the position.
        let whole = &self.embedding.whole;
        if whole.flattened().is_some() || whole.as_board().is_err() || self.stored.key.domain.is_shape() {
            return Ok(None);
        }
        let embedding = Embedding::clone(&self.embedding);
        Ok(Some(Population::of_elements(self.space.clone(), embedding, Some(self.stored.clone()))))
    }
}

struct ElementsPart {
    region: Elements,
    unwalked: Within,
    within: Within,
}

impl Part for ElementsPart {
    fn stored(&self) -> &Arc<Stored> {
        &self.region.stored
    }

    fn fresh(&self) -> Box<dyn Part> {
        let within = self.unwalked.clone();
        Box::new(ElementsPart { region: self.region.clone(), unwalked: within.clone(), within })
    }

    fn span(&self) -> Range<u64> {
        0..self.region.space.ideals.rank(&self.region.embedding.elements) + 1
    }

    fn ranks_from(&mut self, from: u64) -> Option<Range<u64>> {
        self.within.next(&self.region.space.ideals, from)
    }

    fn position(&mut self, rank: u64) -> Result<Position> {
        self.region.embedding.position(&self.region.space, rank)
    }

    fn measure(&mut self, rank: u64) -> Measure {
        let Space { ideals, poset, .. } = &*self.region.space;
        let mut measure = Measure { size: 0, key: digest::cell_key(&[]) };
        for element in ideals.unrank(ideals.whole(), rank) {
            measure.size += 1;
            measure.key = measure.key.wrapping_add(poset.key(element));
        }
        measure
    }
}
