//! Which table is which, and what its files are called.

use std::{fmt, ops::RangeInclusive};

use crate::{
    position::{Board, Cell, Labels, Shape, Solid, is_off_axes, joined},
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
    /// The positions inside a shape of cells, with the ascending sides of its bounding box.
    Shape { sides: Cell, fingerprint: u64 },
    /// The positions inside a part of a poset file.
    Part { poset: u64, fingerprint: u64 },
}

/// In the order of their domains.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum DomainKind {
    Family,
    Box,
    Shape,
    Part,
}

impl DomainKind {
    pub const ALL: RangeInclusive<DomainKind> = DomainKind::Family..=DomainKind::Part;
    pub const BOARDS: RangeInclusive<DomainKind> = DomainKind::Family..=DomainKind::Box;
    pub const BOXES: RangeInclusive<DomainKind> = DomainKind::Box..=DomainKind::Box;
    pub const SHAPES: RangeInclusive<DomainKind> = DomainKind::Shape..=DomainKind::Shape;
    pub const PARTS: RangeInclusive<DomainKind> = DomainKind::Part..=DomainKind::Part;

    pub(super) fn least(self) -> Domain {
        match self {
            DomainKind::Family => Domain::Family(0),
            DomainKind::Box => Domain::Box(Cell::new()),
            DomainKind::Shape => Domain::Shape { sides: Cell::new(), fingerprint: 0 },
            DomainKind::Part => Domain::Part { poset: 0, fingerprint: 0 },
        }
    }

    pub(super) fn past_greatest(self) -> Domain {
        match self {
            DomainKind::Family => DomainKind::Box.least(),
            DomainKind::Box => Domain::Poset(0),
            DomainKind::Shape => DomainKind::Part.least(),
            DomainKind::Part => Domain::Part { poset: u64::MAX, fingerprint: u64::MAX },
        }
    }
}

/// A family of more rows has more positions than 64 bits can rank, even at its least useful length.
const MOST_ROWS: u32 = 64;

/// At least two, ascending, and each at least 2.
fn parse_sides(text: &str) -> Option<Cell> {
    let sides: Cell = text.split('x').map(|side| side.parse().ok()).collect::<Option<_>>()?;
    (sides.len() > 1 && sides[0] > 1 && sides.is_sorted()).then_some(sides)
}

fn parse_fingerprint(text: &str) -> Option<u64> {
    u64::from_str_radix(text, 16).ok()
}

impl Domain {
    fn parse(text: &str) -> Option<Domain> {
        match text.split_once('-') {
            None => {
                let rows = text.strip_prefix('w')?.parse().ok()?;
                (1..=MOST_ROWS).contains(&rows).then_some(Domain::Family(rows))
            }
            Some(("box", sides)) => parse_sides(sides).filter(|sides| sides.len() > 2).map(Domain::Box),
            Some(("poset", fingerprint)) => Some(Domain::Poset(parse_fingerprint(fingerprint)?)),
            Some(("shape", rest)) => {
                let (sides, fingerprint) = rest.split_once('-')?;
                Some(Domain::Shape { sides: parse_sides(sides)?, fingerprint: parse_fingerprint(fingerprint)? })
            }
            Some(("part", rest)) => {
                let (poset, fingerprint) = rest.split_once('-')?;
                Some(Domain::Part { poset: parse_fingerprint(poset)?, fingerprint: parse_fingerprint(fingerprint)? })
            }
            Some(_) => None,
        }
    }

    pub fn of_shape(shape: &Shape) -> Domain {
        let fingerprint = shape.fingerprint();
        match shape {
            Shape::Cells(solid) => Domain::Shape { sides: solid.sides().into(), fingerprint },
            Shape::Part(part) => Domain::Part { poset: part.poset().fingerprint(), fingerprint },
        }
    }

    pub fn is_shape(&self) -> bool {
        matches!(self, Domain::Shape { .. } | Domain::Part { .. })
    }

    /// The fingerprint of the poset file that it is all or part of.
    pub fn poset(&self) -> Option<u64> {
        match *self {
            Domain::Poset(poset) | Domain::Part { poset, .. } => Some(poset),
            _ => None,
        }
    }

    /// The sides around a shape of cells; empty for anything else.
    pub fn bounds(&self) -> &[u32] {
        if let Domain::Shape { sides, .. } = self { sides } else { &[] }
    }

    /// The shape, from its name alone, if one thin bite leaves it. Every shape of a hunt is such.
    pub fn thinly_bitten_box(&self) -> Option<Solid> {
        const THICKEST: u32 = 64;
        const MOST_TRIED: usize = 1 << 18;
        let Domain::Shape { sides, fingerprint } = self else { return None };
        let corner: Cell = sides.iter().map(|&side| side.min(THICKEST)).collect();
        let corner = Solid::full(&corner, Labels::Coordinates);
        let bites = corner.cells().take(MOST_TRIED).filter(|bite| is_off_axes(bite));
        let mut solids = bites.map(|bite| Solid::bitten_box(sides, &bite));
        solids.find(|solid| Shape::Cells(solid.clone()).fingerprint() == *fingerprint)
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
            Domain::Shape { sides, fingerprint } => write!(f, "shape-{}-{fingerprint:016x}", joined(sides, "x")),
            Domain::Part { poset, fingerprint } => write!(f, "part-{poset:016x}-{fingerprint:016x}"),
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
        Board::Shape(shape) => Some(Domain::of_shape(shape)),
    };
    (1..=families).map(Domain::Family).chain(whole).map(move |domain| (domain, length))
}
