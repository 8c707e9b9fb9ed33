//! A set of finished tables, on disk or in memory.

use std::{collections::BTreeMap, ops::RangeInclusive, path::Path, sync::Arc};

use itertools::Itertools;

use super::{
    key::{Domain, DomainKind, Scope, TableKey, needs},
    square_by_rule,
    stored::Stored,
};
use crate::{
    answer::Detail,
    error::Result,
    position::Board,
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
        let mut bites = BTreeMap::new();
        for name in catalog.tables() {
            let Some(key) = TableKey::parse(name) else { continue };
            let table = Table::new(key.content, catalog.volumes_of(name).to_vec());
            let mut stored = Stored::on_disk(key.clone(), table, catalog.length(name));
            if let Domain::Shape { sides, fingerprint } = &key.domain {
                stored.bites = bites.entry((sides.len(), *fingerprint)).or_insert(stored.bites).clone();
            }
            by_key.insert(key, Arc::new(stored));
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
        self.of_kind(DomainKind::ALL, Detail::Grundy, Scope::Openings).next().is_some()
    }

    /// Whether the tables reach far enough for the rule on squares to stand in for the last family of `board`.
    pub fn leave_to_rule(&self, board: &Board, detail: Detail, scope: Scope) -> bool {
        let Some(side) = square_by_rule(board, detail.content()) else { return false };
        self.find(&Domain::Family(side - 1), side, detail, scope).is_some()
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub fn insert(&mut self, stored: Arc<Stored>) {
        self.by_key.insert(stored.key.clone(), stored);
    }

    /// Goes on as if the table were not there. The catalog stays as it is.
    pub fn remove(&mut self, key: &TableKey) {
        self.by_key.remove(key);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Stored>> {
        self.by_key.values()
    }

    /// The tables of some kinds that can tell this detail and scope, those of the largest domains first. The order of
    /// the keys is the index that spares a look at all the others.
    pub fn of_kind(
        &self,
        kinds: RangeInclusive<DomainKind>,
        detail: Detail,
        scope: Scope,
    ) -> impl Iterator<Item = &Arc<Stored>> {
        let scopes = [Scope::EveryPosition, Scope::Openings].into_iter().filter(move |own| own.serves(scope));
        let contents = [Content::Losses, Content::Values].into_iter().filter(move |&own| Detail::of(own).tells(detail));
        scopes.cartesian_product(contents).flat_map(move |(scope, content)| {
            let key = |domain| TableKey { scope, content, domain };
            let tables = self.by_key.range(key(kinds.start().least())..key(kinds.end().past_greatest()));
            tables.rev().map(|(_, stored)| stored)
        })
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

    /// The smallest stored box that `board` fits in. Of equal ones, that with Grundy values.
    pub fn find_box(&self, board: &Board, detail: Detail, scope: Scope) -> Option<&Arc<Stored>> {
        let boxes = self.of_kind(DomainKind::BOXES, detail, scope).map(|stored| &stored.key.domain);
        let fitting = boxes.filter(|domain| board.fits_inside(domain.sides()));
        self.find(fitting.min_by_key(|&domain| (cells_in(domain.sides()), domain))?, 1, detail, scope)
    }

    /// How far the families of 1, 2 and more rows all reach, by tables that `counts` accepts. A square left to its
    /// rule is included.
    pub fn flat_reach(&self, detail: Detail, counts: impl Fn(&TableKey) -> bool) -> Vec<u32> {
        let families: Vec<_> = self.iter().filter(|stored| stored.is_family()).collect();
        let mut reach: Vec<u32> = Vec::new();
        for rows in 1.. {
            let of_family =
                families.iter().filter(|stored| stored.key.domain == Domain::Family(rows) && counts(&stored.key));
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
}

fn cells_in(sides: &[u32]) -> u64 {
    sides.iter().fold(1, |cells, &side| cells.saturating_mul(side.into()))
}
