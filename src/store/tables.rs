//! A set of finished tables, on disk or in memory.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    key::{Shape, TableKey, needs},
    stored::Stored,
};
use crate::{
    answer::Detail,
    position::Board,
    table::{Catalog, Content, Table},
};

/// What a table must hold to be of use.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    EveryPosition,
    /// Its summary is enough.
    Openings,
}

#[derive(Clone, Default)]
pub struct Tables {
    catalog: Arc<Catalog>,
    by_key: BTreeMap<TableKey, Arc<Stored>>,
}

impl Tables {
    pub fn on_disk(catalog: Catalog) -> Tables {
        let open = |name: &str| {
            let key = TableKey::parse(name)?;
            let (table, length) = (Table::new(key.content, catalog.volumes_of(name).to_vec()), catalog.length(name));
            Some((key.clone(), Arc::new(Stored::on_disk(key, table, length))))
        };
        let by_key = catalog.tables().filter_map(open).collect();
        Tables { catalog: Arc::new(catalog), by_key }
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub fn insert(&mut self, stored: Stored) {
        self.by_key.insert(stored.key.clone(), Arc::new(stored));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Stored>> {
        self.by_key.values()
    }

    pub fn get(&self, key: &TableKey) -> Option<&Arc<Stored>> {
        self.by_key.get(key)
    }

    pub fn length(&self, key: &TableKey) -> u32 {
        self.get(key).map_or(0, |stored| stored.length)
    }

    /// A table of this shape that reaches `length` and can tell `detail`. Grundy values are preferred.
    #[inline]
    pub fn find(&self, shape: &Shape, length: u32, detail: Detail, scope: Scope) -> Option<&Arc<Stored>> {
        let get = |openings_only, content| {
            self.get(&TableKey { openings_only, content, shape: shape.clone() })
                .filter(|stored| stored.length >= length)
        };
        let of_content =
            |content| get(false, content).or_else(|| get(true, content).filter(|_| scope == Scope::Openings));
        of_content(Content::Values).or_else(|| of_content(Content::Losses).filter(|_| detail == Detail::Outcome))
    }

    /// The smallest stored box that `board` fits in.
    pub fn find_box(&self, board: &Board, detail: Detail, scope: Scope) -> Option<&Arc<Stored>> {
        let size = |stored: &Stored| match &stored.key.shape {
            Shape::Box(sides) if board.fits_inside(sides) => Some(sides.iter().map(|&side| f64::from(side)).product()),
            _ => None,
        };
        let sized =
            self.iter().filter_map(|stored| Some((size(stored)?, self.find(&stored.key.shape, 1, detail, scope)?)));
        sized.min_by(|a: &(f64, _), b| a.0.total_cmp(&b.0)).map(|(_, stored)| stored)
    }

    /// The tables that make up exactly this board, if all are here.
    pub fn own_tables(&self, board: &Board, detail: Detail, scope: Scope) -> Option<Vec<&Arc<Stored>>> {
        needs(board, detail.content()).map(|(shape, length)| self.find(&shape, length, detail, scope)).collect()
    }

    /// The table of a box or poset that has every position of `board`.
    pub fn enclosing(&self, board: &Board, detail: Detail) -> Option<&Arc<Stored>> {
        match board {
            Board::Poset(poset) => self.find(&Shape::Poset(poset.fingerprint()), 1, detail, Scope::EveryPosition),
            _ => self.find_box(board, detail, Scope::EveryPosition),
        }
    }

    /// Whether solving `board` would add nothing.
    pub fn cover(&self, board: &Board, detail: Detail, scope: Scope) -> bool {
        let is_flat = matches!(board, Board::Flat { .. });
        self.own_tables(board, detail, scope).is_some() || !is_flat && self.enclosing(board, detail).is_some()
    }
}
