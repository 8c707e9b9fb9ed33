//! Which table is which, and what its files are called.

use std::fmt;

use crate::{
    position::{Board, Cell, joined},
    table::{Content, VolumeName},
};

/// What a table holds, or must hold to be of use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    EveryPosition,
    /// No blocks, only the counts and openings of its summary.
    Openings,
}

impl Scope {
    pub fn serves(self, needed: Scope) -> bool {
        self == Scope::EveryPosition || needed == Scope::Openings
    }
}

/// The positions of one table.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Domain {
    /// The 2D positions of exactly this many rows.
    Family(u32),
    /// Ascending sides.
    Box(Cell),
    /// The fingerprint of a poset file.
    Poset(u64),
}

/// A family of more rows has more positions than 64 bits can rank, even at its least useful length.
const MOST_ROWS: u32 = 64;

impl Domain {
    fn parse(text: &str) -> Option<Domain> {
        match text.split_once('-') {
            None => {
                let rows = text.strip_prefix('w')?.parse().ok()?;
                (1..=MOST_ROWS).contains(&rows).then_some(Domain::Family(rows))
            }
            Some(("box", sides)) => {
                let sides: Cell = sides.split('x').map(|side| side.parse().ok()).collect::<Option<_>>()?;
                let is_normal = Board::with_sides(&sides) == Board::Box(sides.clone());
                is_normal.then_some(Domain::Box(sides))
            }
            Some(("poset", fingerprint)) => Some(Domain::Poset(u64::from_str_radix(fingerprint, 16).ok()?)),
            Some(_) => None,
        }
    }
    /// Empty unless it is a box.
    pub fn sides(&self) -> &[u32] {
        if let Domain::Box(sides) = self { sides } else { &[] }
    }

    /// 1 unless it is a family, so that nothing is narrower.
    pub fn rows(&self) -> u32 {
        if let &Domain::Family(row_count) = self { row_count } else { 1 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableKey {
    pub scope: Scope,
    pub content: Content,
    pub domain: Domain,
}

impl TableKey {
    pub fn full(content: Content, domain: Domain) -> TableKey {
        TableKey { scope: Scope::EveryPosition, content, domain }
    }

    pub fn with_domain(&self, domain: Domain) -> TableKey {
        TableKey { domain, ..*self }
    }

    pub fn with_scope(&self, scope: Scope) -> TableKey {
        TableKey { scope, ..self.clone() }
    }

    pub fn has_blocks(&self) -> bool {
        self.scope == Scope::EveryPosition
    }

    /// The tables that this one is computed from, narrowest first.
    pub fn narrower(&self) -> impl Iterator<Item = TableKey> + '_ {
        (1..self.domain.rows()).map(|rows| self.with_domain(Domain::Family(rows)))
    }

    pub fn volume(&self, from: u32, to: u32) -> VolumeName {
        VolumeName { table: self.to_string(), from, to }
    }

    pub fn parse(name: &str) -> Option<TableKey> {
        let (scope, rest) = match name.strip_prefix("openings-") {
            Some(rest) => (Scope::Openings, rest),
            None => (Scope::EveryPosition, name),
        };
        let (content, domain) = match rest.split_once('-')? {
            ("wins", domain) => (Content::Losses, domain),
            ("grundy", domain) => (Content::Values, domain),
            _ => return None,
        };
        let key = TableKey { scope, content, domain: Domain::parse(domain)? };
        (key.to_string() == name).then_some(key)
    }
}

impl fmt::Display for TableKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let content = match self.content {
            Content::Losses => "wins",
            Content::Values => "grundy",
        };
        let prefix = if self.has_blocks() { "" } else { "openings-" };
        write!(f, "{prefix}{content}-")?;
        match &self.domain {
            Domain::Family(row_count) => write!(f, "w{row_count:02}"),
            Domain::Box(sides) => write!(f, "box-{}", joined(sides, "x")),
            Domain::Poset(fingerprint) => write!(f, "poset-{fingerprint:016x}"),
        }
    }
}

/// The side of a square board whose last family is left to [`square`](crate::position::square), and has no table.
pub fn square_by_rule(board: &Board, content: Content) -> Option<u32> {
    match (board, content) {
        (&Board::Flat { short, long }, Content::Losses) if short == long && long > 1 => Some(long),
        (_, Content::Losses | Content::Values) => None,
    }
}

/// The tables that a board consists of, each with the length that it must reach.
pub fn needs(board: &Board, content: Content) -> impl DoubleEndedIterator<Item = (Domain, u32)> + use<> {
    let mut families = 0;
    let mut length = 1;
    let whole = match board {
        &Board::Flat { short, long } => {
            families = if square_by_rule(board, content).is_some() { short - 1 } else { short };
            length = long;
            None
        }
        Board::Box(sides) => Some(Domain::Box(sides.clone())),
        Board::Poset(poset) => Some(Domain::Poset(poset.fingerprint())),
    };
    (1..=families).map(Domain::Family).chain(whole).map(move |domain| (domain, length))
}
