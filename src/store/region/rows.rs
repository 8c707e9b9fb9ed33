//! 2D positions in tables that are ranked by row lengths.
//!
//! A family is the outline of a rectangle, behind a first column that all its positions have.

use std::{ops::Range, sync::Arc};

use super::{Filter, Layout, Measure, Part, Population};
use crate::{
    error::Result,
    position::{Diagram, Flat, Orientation, Position, digest, square},
    ranking::{Outline, RowBounds},
    store::Stored,
};

pub struct Rows {
    whole: Flat,
    tables: RowTables,
}

enum RowTables {
    /// Those of 1, 2 and more rows, and the side of the squares that are left to their rule.
    Families(Vec<Arc<Stored>>, Option<u32>),
    Shape(Sheet),
}

/// One table, read one way round.
#[derive(Clone)]
struct Sheet {
    stored: Arc<Stored>,
    outline: Arc<Outline>,
    orientation: Orientation,
    /// The cells of each row that its ranks leave out.
    margin: usize,
    /// The least length of the first row that stands for a position.
    shortest: usize,
}

impl Rows {
    pub fn in_families(whole: Flat, families: Vec<Arc<Stored>>, square: Option<u32>) -> Rows {
        Rows { whole, tables: RowTables::Families(families, square) }
    }

    pub fn in_shape(whole: Flat, stored: &Arc<Stored>, outline: &Arc<Outline>, orientation: Orientation) -> Rows {
        let sheet = Sheet { stored: stored.clone(), outline: outline.clone(), orientation, margin: 0, shortest: 1 };
        Rows { whole, tables: RowTables::Shape(sheet) }
    }

    fn sheets(&self) -> Result<Vec<Sheet>> {
        let families = match &self.tables {
            RowTables::Shape(sheet) => return Ok(vec![sheet.clone()]),
            RowTables::Families(families, _) => families,
        };
        let [_, length] = self.whole.ascending_sides();
        let mut sheets = Vec::new();
        for (rows, stored) in (1..).zip(families) {
            // It checks that the table has the ranks that its name says.
            stored.ranks()?;
            let outline = Arc::new(Outline::of_rows(vec![length as usize - 1; rows]));
            let own = Sheet {
                stored: stored.clone(),
                outline,
                orientation: Orientation::AsStored,
                margin: 1,
                shortest: rows,
            };
            // A square is its own family's business, so a mirror image is longer than it has rows.
            let mirrored = Sheet { orientation: Orientation::Mirrored, shortest: rows + 1, ..own.clone() };
            sheets.extend([own, mirrored]);
        }
        Ok(sheets)
    }

    /// What every wanted position contains; `None` if none does.
    fn least(&self, filter: Filter) -> Option<Diagram> {
        filter.containing.map_or(Some(Diagram::rectangle(1, 1)), |part| self.whole.diagram_of(part))
    }
}

impl Layout for Rows {
    fn parts(&self, filter: Filter) -> Result<Vec<Box<dyn Part>>> {
        let Some(least) = self.least(filter) else { return Ok(Vec::new()) };
        let whole = Arc::new(self.whole.clone());
        let parts =
            self.sheets()?.into_iter().filter_map(|sheet| RowsPart::new(sheet, &whole, &least, filter.most_cells));
        Ok(parts.map(|part| Box::new(part) as Box<dyn Part>).collect())
    }

    fn loss_by_rule(&self, filter: Filter) -> Option<(Position, Measure)> {
        let RowTables::Families(_, Some(side)) = self.tables else { return None };
        let hook = square::only_loss(side);
        if hook.area() > filter.most_cells || !hook.contains(&self.least(filter)?) {
            return None;
        }
        let measure = Measure { size: hook.area() as usize - 1, key: square::key_of_loss(side) };
        Some((self.whole.position(hook), measure))
    }

    fn positions_by_size(&self, most: u64) -> Result<Vec<u128>> {
        Ok(self.whole.diagram.counts_by_cells(most.saturating_add(1)).split_off(1))
    }

    /// Losses are too rare to wait for, so on a full board they are numbered in the order of the families.
    fn population(&self, numbers_losses: bool) -> Result<Option<Population>> {
        let RowTables::Families(families, square) = &self.tables else { return Ok(None) };
        if !numbers_losses || !self.whole.diagram.is_rectangle() {
            return Ok(None);
        }
        let wide = Flat::of(&Position::full(&self.whole.ascending_sides())).expect("a board of two sides is flat");
        Population::of_board(self.whole.clone(), &Rows::in_families(wide, families.clone(), *square)).map(Some)
    }
}

#[derive(Clone)]
struct RowsPart {
    sheet: Sheet,
    whole: Arc<Flat>,
    bounds: Arc<RowBounds>,
    /// For each row, the digest key of its first cells.
    keys: Arc<[Vec<u64>]>,
    /// Those of the last rank that was looked at, without the margin.
    lengths: Vec<usize>,
}

impl RowsPart {
    /// `None` if the sheet has no position between `least` and the whole.
    fn new(sheet: Sheet, whole: &Arc<Flat>, least: &Diagram, most_cells: u64) -> Option<RowsPart> {
        let Sheet { margin, orientation, .. } = sheet;
        let rows = sheet.outline.rows();
        let [least, most] = [least, &whole.diagram].map(|diagram| orientation.turn(diagram.clone()));
        if least.rows() as usize > rows {
            return None;
        }
        let padded = |diagram: &Diagram| -> Vec<usize> {
            diagram.row_lengths().map(|length| length as usize).chain(std::iter::repeat(0)).take(rows).collect()
        };
        let mut least = padded(&least);
        least[0] = least[0].max(sheet.shortest);
        let least = least.into_iter().map(|length| length.saturating_sub(margin)).collect();
        let most = padded(&most);
        let keys = most.iter().enumerate().map(|(row, &length)| digest::row_keys(row, length)).collect();
        let most = most.into_iter().map(|length| length.checked_sub(margin)).collect::<Option<_>>()?;
        let bounds = RowBounds::new(&sheet.outline, least, most, (most_cells as usize).checked_sub(margin * rows)?)?;
        Some(RowsPart { sheet, whole: whole.clone(), bounds: Arc::new(bounds), keys, lengths: vec![0; rows] })
    }
}

impl Part for RowsPart {
    fn stored(&self) -> &Arc<Stored> {
        &self.sheet.stored
    }

    fn fresh(&self) -> Box<dyn Part> {
        Box::new(self.clone())
    }

    fn span(&self) -> Range<u64> {
        self.bounds.span(&self.sheet.outline)
    }

    fn ranks_from(&mut self, from: u64) -> Option<Range<u64>> {
        self.bounds.ranks_from(&self.sheet.outline, from, &mut self.lengths)
    }

    fn position(&mut self, rank: u64) -> Result<Position> {
        self.sheet.outline.move_to(rank, &mut self.lengths);
        let diagram = Diagram::from_rows(self.lengths.iter().map(|length| (length + self.sheet.margin) as u32));
        Ok(self.whole.position(self.sheet.orientation.turn(diagram)))
    }

    fn measure(&mut self, rank: u64) -> Measure {
        self.sheet.outline.move_to(rank, &mut self.lengths);
        let mut cells = 0;
        let mut key = 0u64;
        for (length, keys) in self.lengths.iter().map(|length| length + self.sheet.margin).zip(&*self.keys) {
            cells += length;
            key = key.wrapping_add(keys[length]);
        }
        Measure { size: cells - 1, key }
    }
}
