//! A set of finished tables, on disk or in memory.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use super::{
    key::{Shape, TableKey, needs},
    square_by_rule,
    stored::Stored,
};
use crate::{
    answer::Detail,
    error::Result,
    position::Board,
    table::{Access, Cache, Catalog, Content, Table},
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
    cache: Option<Arc<Cache>>,
}

impl Tables {
    /// Volumes in a later directory may continue the tables of an earlier one.
    pub fn on_disk(directories: &[&Path], access: Access) -> Result<Tables> {
        let catalog = Catalog::scan(directories, &access)?;
        let open = |name: &str| {
            let key = TableKey::parse(name)?;
            let table = Table::new(key.content, catalog.volumes_of(name).to_vec());
            let length = catalog.length(name);
            Some((key.clone(), Arc::new(Stored::on_disk(key, table, length))))
        };
        let by_key: BTreeMap<_, _> = catalog.tables().filter_map(open).collect();
        let cache = if let Access::Copied(cache) = access { Some(cache) } else { None };
        Ok(Tables { catalog: Arc::new(catalog), by_key, cache })
    }

    /// Whether reading them anew would serve better, since their cache is full of blocks that are no longer asked for.
    #[inline]
    pub fn is_worn_out(&self) -> bool {
        self.cache.as_ref().is_some_and(|cache| cache.is_worn_out())
    }

    pub fn has_values(&self) -> bool {
        self.by_key.keys().any(|key| Detail::of(key.content).has_values())
    }

    /// Whether the tables reach far enough for the rule on squares to stand in for the last family of `board`.
    pub fn leave_to_rule(&self, board: &Board, detail: Detail, scope: Scope) -> bool {
        let is_stored = |(shape, length)| self.find(&shape, length, detail, scope).is_some();
        square_by_rule(board, detail.content()).is_some()
            && needs(board, detail.content()).next_back().is_some_and(is_stored)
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
        let of_content = |content| match scope {
            Scope::EveryPosition => get(false, content),
            Scope::Openings => get(false, content).or_else(|| get(true, content)),
        };
        match detail {
            Detail::Outcome => of_content(Content::Values).or_else(|| of_content(Content::Losses)),
            Detail::Grundy => of_content(Content::Values),
        }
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

    /// How far the families of 1, 2 and more rows all reach, by tables that `counts` accepts. A square left to its
    /// rule is included.
    pub fn flat_reach(&self, detail: Detail, counts: impl Fn(&TableKey) -> bool) -> Vec<u32> {
        let mut reach: Vec<u32> = Vec::new();
        for rows in 1.. {
            let of_family = self.iter().filter(|stored| stored.key.shape == Shape::Family(rows) && counts(&stored.key));
            let so_far = reach.last().copied().unwrap_or(u32::MAX);
            let by_rule = square_by_rule(&Board::with_sides(&[rows, rows]), detail.content()).unwrap_or(0);
            match of_family.map(|stored| stored.length).fold(by_rule, u32::max).min(so_far) {
                length if length >= rows => reach.push(length),
                _ => break,
            }
        }
        reach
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
