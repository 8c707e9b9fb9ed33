//! Streams the positions inside a position out of its tables.

use std::{collections::VecDeque, ops::Range, sync::Arc};

use crate::{
    answer::Detail,
    database::Database,
    error::{Result, refuse},
    position::{Diagram, ElementSet, Flat, Position, excerpt, square},
    ranking::{Embedding, RowBounds, Within},
    store::{Families, InOutline, Region, Stored},
    table::Cursor,
};

/// Positions that are made ready at once.
const BATCH: u64 = 1024;

/// Which positions to export. The default is every loss.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ExportOptions {
    detail: Detail,
    containing: Option<Position>,
    max_cells: Option<u64>,
}

impl ExportOptions {
    /// With [`Detail::Grundy`], every position and not only the losses.
    pub fn detail(self, detail: Detail) -> Self {
        ExportOptions { detail, ..self }
    }

    /// Only the positions that contain this one, which must be of the same game.
    pub fn containing(self, position: Position) -> Self {
        ExportOptions { containing: Some(position), ..self }
    }

    /// Only the positions with at most this many cells, poison included.
    pub fn max_cells(self, cells: u64) -> Self {
        ExportOptions { max_cells: Some(cells), ..self }
    }
}

/// The iterator that [`Database::export`] returns: positions with their Grundy values, which are 0 for losses.
///
/// It holds its tables open, so it may outlive the database.
pub struct Export {
    detail: Detail,
    /// `None` once it has ended.
    walk: Option<Walk>,
    cursor: Cursor,
    /// What is left of the current ranks.
    ranks: Range<u64>,
    ready: VecDeque<(Position, u64)>,
}

enum Walk {
    /// The families that are left, last first, with bounds that every wanted position or its mirror image keeps.
    Families {
        families: Box<Families>,
        least: Diagram,
        left: Vec<(Arc<Stored>, RowBounds)>,
    },
    Ideals {
        stored: Arc<Stored>,
        embedding: Box<Embedding>,
        within: Within,
    },
    Outline {
        region: Box<InOutline>,
        least: Diagram,
        most_cells: u64,
    },
}

impl Database {
    /// Every losing position inside a position or, with [`Detail::Grundy`], every position, in constant memory.
    pub fn export(&self, board: &Position, detail: Detail) -> Result<Export> {
        self.export_with(board, &ExportOptions::default().detail(detail))
    }

    /// Like [`Database::export`], for the positions that `options` select.
    pub fn export_with(&self, position: &Position, options: &ExportOptions) -> Result<Export> {
        let detail = options.detail;
        let part = options.containing.as_ref();
        if let Some(part) = part.filter(|part| !part.is_same_game(position)) {
            refuse!(
                "{} is no position of the same game as {}; write both the same way",
                excerpt(&part.to_string()),
                excerpt(&position.to_string())
            );
        }
        let most_cells = options.max_cells.unwrap_or(u64::MAX);
        let mut export = Export::empty(detail);
        match self.region(position, detail)? {
            Region::Families(families) => export.begin_families(families, part, most_cells),
            Region::Outline(region) => export.begin_outline(region, part, most_cells),
            Region::Ideals(stored, embedding) => {
                if let Some(most_elements) = most_cells.checked_sub(position.poison_cells()) {
                    export.begin_ideals(stored, embedding, part, most_elements)?;
                }
            }
        }
        Ok(export)
    }
}

/// What every wanted position contains; `None` if none does.
fn least_diagram(whole: &Flat, part: Option<&Position>) -> Option<Diagram> {
    match part {
        Some(part) => whole.diagram_of(part),
        None => Some(Diagram::rectangle(1, 1)),
    }
}

/// Bounds for the positions of this many rows that lie between two diagrams, or whose mirror images do.
fn bounds(rows: u32, least: &Diagram, most: &Diagram, most_cells: u64) -> Option<RowBounds> {
    let own = RowBounds::between(rows, least, most, rows, most_cells);
    // A square is its own family's business, so a mirror image is longer than it has rows.
    let mirrored = RowBounds::between(rows, &least.mirror(), &most.mirror(), rows + 1, most_cells);
    own.into_iter().chain(mirrored).reduce(RowBounds::widened)
}

impl Export {
    fn empty(detail: Detail) -> Export {
        Export { detail, walk: None, cursor: Cursor::default(), ranks: 0..0, ready: VecDeque::new() }
    }

    /// All of a region that is ranked by rows.
    pub(super) fn of_flat(region: Region, detail: Detail) -> Export {
        let mut export = Export::empty(detail);
        match region {
            Region::Families(families) => export.begin_families(families, None, u64::MAX),
            Region::Outline(region) => export.begin_outline(region, None, u64::MAX),
            Region::Ideals(..) => {}
        }
        export
    }
    fn begin_families(&mut self, families: Box<Families>, part: Option<&Position>, most_cells: u64) {
        let Some(least) = least_diagram(&families.whole, part) else { return };
        if let Some(hook) = families.square.map(square::only_loss)
            && hook.area() <= most_cells
            && families.whole.diagram.contains(&hook)
            && hook.contains(&least)
        {
            self.ready.push_back((families.whole.position(hook), 0));
        }
        let mut left = Vec::new();
        for stored in families.tables.iter().rev() {
            if let Some(bounds) = bounds(stored.key.domain.rows(), &least, &families.whole.diagram, most_cells) {
                left.push((stored.clone(), bounds));
            }
        }
        self.walk = Some(Walk::Families { families, least, left });
    }

    fn begin_outline(&mut self, region: Box<InOutline>, part: Option<&Position>, most_cells: u64) {
        let Some(least) = least_diagram(&region.whole, part) else { return };
        self.ranks = region.ranks(&least);
        self.walk = Some(Walk::Outline { region, least, most_cells });
    }

    fn begin_ideals(
        &mut self,
        stored: Arc<Stored>,
        embedding: Box<Embedding>,
        part: Option<&Position>,
        most_elements: u64,
    ) -> Result<()> {
        let space = stored.space()?;
        let required = match part {
            Some(part) => embedding.elements_of(part, space),
            None => Some(ElementSet::empty(space.poset.len())),
        };
        let Some(required) = required else { return Ok(()) };
        let within = Within::between(&space.ideals, required, embedding.elements.clone(), most_elements);
        self.walk = Some(Walk::Ideals { stored, embedding, within });
        Ok(())
    }
    /// Moves on to the next ranks, or the next family; `false` at the end.
    fn advance(&mut self) -> Result<bool> {
        match &mut self.walk {
            None | Some(Walk::Outline { .. }) => return Ok(false),
            Some(Walk::Families { left, .. }) => {
                let Some((stored, bounds)) = left.last() else { return Ok(false) };
                let from =
                    if self.detail.has_values() { self.ranks.end } else { self.cursor.skip_wins(self.ranks.end) };
                self.ranks = bounds.ranks_from(stored.ranks()?, from).unwrap_or_default();
                if self.ranks.is_empty() {
                    left.pop();
                    self.cursor = Cursor::default();
                }
            }
            Some(Walk::Ideals { stored, within, .. }) => match within.next(&stored.space()?.ideals) {
                Some(ranks) => self.ranks = ranks,
                None => return Ok(false),
            },
        }
        Ok(true)
    }

    /// Reads some more; `false` at the end.
    fn refill(&mut self) -> Result<bool> {
        let Some(walk) = self.walk.as_ref().filter(|_| !self.ranks.is_empty()) else { return self.advance() };
        let stored = match walk {
            Walk::Families { left, .. } => &left[left.len() - 1].0,
            Walk::Ideals { stored, .. } => stored,
            Walk::Outline { region, .. } => &region.stored,
        };
        match self.detail {
            Detail::Outcome => {
                for &rank in self.cursor.losses(&stored.table, &mut self.ranks)? {
                    walk.push(stored, rank, 0, &mut self.ready)?;
                }
            }
            Detail::Grundy => {
                let mut batch = self.ranks.start..self.ranks.end.min(self.ranks.start + BATCH);
                let values = self.cursor.values(&stored.table, &mut batch)?;
                for (rank, &value) in (self.ranks.start..).zip(values) {
                    walk.push(stored, rank, stored.plausible(value)?.into(), &mut self.ready)?;
                }
                self.ranks.start = batch.start;
            }
        }
        Ok(true)
    }
}

impl Walk {
    fn push(&self, stored: &Stored, rank: u64, value: u64, ready: &mut VecDeque<(Position, u64)>) -> Result<()> {
        match self {
            Walk::Families { families, least, .. } => {
                let diagram = stored.diagram(rank)?;
                let has_mirror = (diagram.rows() + 1..=families.whole.diagram.rows()).contains(&diagram.columns());
                let mirror = has_mirror.then(|| diagram.mirror());
                for diagram in [diagram].into_iter().chain(mirror) {
                    if families.whole.diagram.contains(&diagram) && diagram.contains(least) {
                        ready.push_back((families.whole.position(diagram), value));
                    }
                }
            }
            Walk::Outline { region, least, most_cells } => {
                if let Some(diagram) = region.diagram_at(rank)
                    && diagram.contains(least)
                    && diagram.area() <= *most_cells
                {
                    ready.push_back((region.whole.position(diagram), value));
                }
            }
            Walk::Ideals { embedding, .. } => ready.push_back((embedding.position(stored.space()?, rank)?, value)),
        }
        Ok(())
    }
}

impl Iterator for Export {
    type Item = Result<(Position, u64)>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.refill() {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => {
                    self.walk = None;
                    self.ready.clear();
                    return Some(Err(error));
                }
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
