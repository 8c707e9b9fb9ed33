//! A set of finished tables, on disk or in memory.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use super::{
    key::{Domain, Scope, TableKey, needs},
    square_by_rule,
    stored::Stored,
};
use crate::{
    answer::Detail,
    error::Result,
    position::{Board, Shape},
    table::{Access, Cache, Catalog, Content, Table},
};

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
        let mut by_key = BTreeMap::new();
        for name in catalog.tables() {
            let Some(key) = TableKey::parse(name) else { continue };
            let table = Table::new(key.content, catalog.volumes_of(name).to_vec());
            by_key.insert(key.clone(), Arc::new(Stored::on_disk(key, table, catalog.length(name))));
        }
        let cache = if let Access::Copied(cache) = access { Some(cache) } else { None };
        Ok(Tables { catalog: Arc::new(catalog), by_key, cache })
    }

    /// Whether reading them anew would serve better, since their cache is full of blocks that are no longer asked for.
    #[inline]
    pub fn has_stale_cache(&self) -> bool {
        self.cache.as_ref().is_some_and(|cache| cache.is_stale())
    }

    pub fn cached_bytes(&self) -> usize {
        self.cache.as_ref().map_or(0, |cache| cache.bytes_held())
    }

    pub fn has_values(&self) -> bool {
        self.by_key.keys().any(|key| Detail::of(key.content).has_values())
    }

    /// Whether the tables reach far enough for the rule on squares to stand in for the last family of `board`.
    pub fn leave_to_rule(&self, board: &Board, detail: Detail, scope: Scope) -> bool {
        let Some(side) = square_by_rule(board, detail.content()) else { return false };
        self.find(&Domain::Family(side - 1), side, detail, scope).is_some()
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

    /// The tables that have this detail, or more.
    pub fn telling(&self, detail: Detail) -> impl Iterator<Item = &Arc<Stored>> {
        self.iter().filter(move |stored| Detail::of(stored.key.content).tells(detail))
    }

    pub fn heap_bytes(&self) -> u64 {
        self.iter().map(|stored| stored.table.heap_bytes()).sum()
    }

    pub fn get(&self, key: &TableKey) -> Option<&Arc<Stored>> {
        self.by_key.get(key)
    }

    pub fn length(&self, key: &TableKey) -> u32 {
        self.get(key).map_or(0, |stored| stored.length)
    }

    /// A table of this domain that reaches `length` and can tell `detail`. Grundy values are preferred.
    #[inline]
    pub fn find(&self, domain: &Domain, length: u32, detail: Detail, scope: Scope) -> Option<&Arc<Stored>> {
        for content in [Content::Values, Content::Losses] {
            for own_scope in [Scope::EveryPosition, Scope::Openings] {
                if Detail::of(content).tells(detail)
                    && own_scope.serves(scope)
                    && let Some(stored) = self.get(&TableKey { scope: own_scope, content, domain: domain.clone() })
                    && stored.length >= length
                {
                    return Some(stored);
                }
            }
        }
        None
    }

    /// The smallest stored box that `board` fits in.
    pub fn find_box(&self, board: &Board, detail: Detail, scope: Scope) -> Option<&Arc<Stored>> {
        let domains = self.by_key.keys().map(|key| &key.domain);
        let boxes = domains.filter(|domain| matches!(domain, Domain::Box(sides) if board.fits_inside(sides)));
        let fitting = boxes.filter_map(|domain| self.find(domain, 1, detail, scope));
        fitting.min_by_key(|stored| cells_in(stored.key.domain.sides()))
    }

    /// How far the families of 1, 2 and more rows all reach, by tables that `counts` accepts. A square left to its
    /// rule is included.
    pub fn flat_reach(&self, detail: Detail, counts: impl Fn(&TableKey) -> bool) -> Vec<u32> {
        let mut reach: Vec<u32> = Vec::new();
        for rows in 1.. {
            let of_family =
                self.iter().filter(|stored| stored.key.domain == Domain::Family(rows) && counts(&stored.key));
            let stored_length = of_family.map(|stored| stored.length).max().unwrap_or(0);
            let by_rule = square_by_rule(&Board::with_sides(&[rows, rows]), detail.content()).unwrap_or(0);
            let so_far = reach.last().copied().unwrap_or(u32::MAX);
            let length = stored_length.max(by_rule).min(so_far);
            if length < rows {
                break;
            }
            reach.push(length);
        }
        reach
    }

    /// The tables that make up exactly this board, if all are here.
    pub fn own_tables(&self, board: &Board, detail: Detail, scope: Scope) -> Option<Vec<&Arc<Stored>>> {
        needs(board, detail.content()).map(|(domain, length)| self.find(&domain, length, detail, scope)).collect()
    }

    /// The table of a box or poset that has every position of `board`.
    pub fn enclosing(&self, board: &Board, detail: Detail) -> Option<&Arc<Stored>> {
        match board {
            Board::Poset(poset) => self.find(&Domain::Poset(poset.fingerprint()), 1, detail, Scope::EveryPosition),
            _ => self.find_box(board, detail, Scope::EveryPosition),
        }
    }

    /// Whether some table has the summary that this one would have up to `length`.
    pub fn has_summary(&self, key: &TableKey, length: u32) -> bool {
        // The summary of a shape's values says nothing of other boards.
        if let Domain::Shape { .. } = key.domain {
            return self.get(key).is_some() || self.get(&key.with_scope(Scope::Openings)).is_some();
        }
        self.find(&key.domain, length, Detail::of(key.content), Scope::Openings).is_some()
    }

    /// The tables of every position inside a shape that can tell this detail.
    pub fn shapes(&self, detail: Detail) -> impl Iterator<Item = &Arc<Stored>> {
        self.telling(detail).filter(|stored| stored.key.domain.is_shape() && stored.key.has_blocks())
    }

    fn cover_shape(&self, shape: &Shape, detail: Detail, scope: Scope) -> bool {
        let key = TableKey::full(detail.content(), Domain::of_shape(shape));
        if scope == Scope::Openings && self.has_summary(&key, 1) {
            return true;
        }
        match shape {
            Shape::Cells(solid) => {
                self.get(&key).is_some() || self.iter().any(|stored| stored.stands_in_for(solid, key.content))
            }
            Shape::Part(_) => self.find(&key.domain, 1, detail, scope).is_some(),
        }
    }

    /// Whether solving `board` would add nothing.
    pub fn cover(&self, board: &Board, detail: Detail, scope: Scope) -> bool {
        if let Board::Shape(shape) = board {
            return self.cover_shape(shape, detail, scope) || self.cover(&board.whole(), detail, Scope::EveryPosition);
        }
        let is_flat = matches!(board, Board::Flat { .. });
        self.own_tables(board, detail, scope).is_some() || !is_flat && self.enclosing(board, detail).is_some()
    }
}

fn cells_in(sides: &[u32]) -> u64 {
    sides.iter().fold(1, |cells, &side| cells.saturating_mul(side.into()))
}
