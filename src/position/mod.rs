//! Positions, their moves and their written forms.

mod bites;
mod board;
mod build;
mod diagram;
pub mod digest;
mod element_set;
pub mod files;
mod flat;
mod moves;
mod named;
mod nim;
mod obstacle;
pub mod parse;
mod placement;
mod poset;
mod reach;
mod shape;
mod sizes;
mod solid;
pub mod spoken;
pub mod square;
mod tokens;

use std::{fmt, str::FromStr};

use serde::{Serialize, Serializer};

pub use self::{
    bites::Bites,
    board::{Board, boards_inside, fits_inside},
    diagram::Diagram,
    element_set::ElementSet,
    flat::{Flat, Orientation},
    moves::{Cell, Move, Outcome, is_printable, printable},
    named::{FileKind, NamedPoset, Remainder},
    nim::Nim,
    parse::{Syntax, excerpt},
    placement::Placement,
    poset::{MAX_ELEMENTS, Poset},
    shape::{Shape, is_off_axes},
    solid::{Labels, Solid, reaches},
    tokens::Tokens,
};
use crate::error::{Error, Result, refuse};

/// The most moves that are ever listed one by one.
pub const MAX_LISTED_MOVES: u64 = 1_000_000;

/// A position of Chomp on a board, a box or a poset, or of one of the token games.
///
/// Parse one from the same string that the command line takes:
///
/// ```
/// use chompdb::{Move, Position};
///
/// let board: Position = "3x4".parse()?;
/// assert_eq!(board.play(&Move::Cell(vec![2, 3]))?.to_string(), "4,2,2");
/// # Ok::<(), chompdb::Error>(())
/// ```
///
/// Parsing `poset:FILE` or `graph:FILE` reads that file. Use [`Position::parse_untrusted`] for text from other people.
#[derive(Clone, Debug)]
pub struct Position {
    pub(crate) kind: Kind,
    /// Whether it was written as `MxN`, so that it prints the same way.
    written_as_board: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Diagram(Diagram),
    Solid(Solid),
    Poset(Remainder),
    Nim(Nim),
    Tokens(Tokens),
}

impl Position {
    /// Parses like [`str::parse`], but refuses files, so the text cannot make this process read a path.
    pub fn parse_untrusted(text: &str) -> Result<Position> {
        Syntax::UNTRUSTED.position(text)
    }

    /// The position after a move. Taking the poison or the last token leaves no position, and is an error.
    pub fn play(&self, choice: &Move) -> Result<Position> {
        if self.is_fatal(choice) {
            refuse!("{choice} loses the game at once and leaves no position; choose another move");
        }
        let next = match &self.kind {
            Kind::Diagram(diagram) => diagram.play(choice).map(Kind::Diagram),
            Kind::Solid(solid) => solid.play(choice).map(Kind::Solid),
            Kind::Poset(remainder) => remainder.play(choice).map(Kind::Poset),
            Kind::Nim(nim) => nim.play(choice).map(Kind::Nim),
            Kind::Tokens(tokens) => tokens.play(choice).map(Kind::Tokens),
        };
        match next {
            Some(kind) => Ok(kind.into()),
            None => {
                refuse!(
                    "{} is not a move in {}: {}",
                    printable(&choice.to_string()),
                    self.brief(),
                    self.obstacle(choice)
                )
            }
        }
    }

    /// Every move that does not lose at once, sorted. Fails if there are more than a million.
    pub fn moves(&self) -> Result<Vec<Move>> {
        let limit = MAX_LISTED_MOVES as usize;
        let mut moves: Vec<Move> = self.unsorted_moves().take(limit + 1).collect();
        if moves.len() > limit {
            refuse!("{self} has more than {limit} moves, too many to list; choose a smaller position");
        }
        moves.sort();
        Ok(moves)
    }

    pub(crate) fn unsorted_moves(&self) -> Box<dyn Iterator<Item = Move> + '_> {
        match &self.kind {
            Kind::Diagram(diagram) => Box::new(diagram.cells().skip(1).map(|cell| Move::from_cell(&cell))),
            Kind::Solid(solid) => Box::new(solid.cells().skip(1).map(|cell| solid.label(&cell))),
            Kind::Poset(remainder) => Box::new(remainder.moves()),
            Kind::Nim(nim) => Box::new(nim.moves()),
            Kind::Tokens(tokens) => Box::new(tokens.moves()),
        }
    }

    /// Whether the move takes the poison, the last stone or the last token.
    pub(crate) fn is_fatal(&self, choice: &Move) -> bool {
        match &self.kind {
            Kind::Diagram(_) => *choice == Move::from_cell(&[0, 0]),
            Kind::Solid(solid) => *choice == solid.poison(),
            Kind::Poset(remainder) => remainder.poset().poison().as_ref() == Some(choice),
            Kind::Nim(nim) => nim.is_fatal(choice),
            Kind::Tokens(tokens) => tokens.is_fatal(choice),
        }
    }

    /// 1, unless the poison is hidden and so no cell.
    pub(crate) fn poison_cells(&self) -> u64 {
        if let Kind::Poset(remainder) = &self.kind { remainder.poset().poison().is_some().into() } else { 1 }
    }

    /// Whether a move means the same in both.
    pub(crate) fn is_same_game(&self, other: &Position) -> bool {
        match (&self.kind, &other.kind) {
            (Kind::Diagram(_), Kind::Diagram(_)) => true,
            (Kind::Solid(own), Kind::Solid(other)) => own.poison() == other.poison(),
            (Kind::Poset(own), Kind::Poset(other)) => own.poset().fingerprint() == other.poset().fingerprint(),
            _ => false,
        }
    }

    /// The full board or box with these sides, printed as `AxB`.
    pub(crate) fn full(sides: &[u32]) -> Position {
        let kind = match *sides {
            [rows, columns] => Kind::Diagram(Diagram::rectangle(rows, columns)),
            _ => Kind::Solid(Solid::full(sides, Labels::Coordinates)),
        };
        Position { kind, written_as_board: true }
    }

    /// The diagram of a position that has at most two dimensions.
    pub(crate) fn flattened(&self) -> Option<Diagram> {
        match &self.kind {
            Kind::Diagram(diagram) => Some(diagram.clone()),
            Kind::Solid(solid) => solid.flatten(),
            _ => None,
        }
    }

    /// A smaller 2D position with the same outcome and winning moves, if the first row or column is overlong.
    pub(crate) fn with_arms_capped(&self) -> Option<Position> {
        let Kind::Diagram(diagram) = &self.kind else { return None };
        let capped = diagram.with_arms_capped();
        (capped != *diagram).then(|| Kind::Diagram(capped).into())
    }

    /// The sides of the bounding box, in the position's own order; none for posets and token games.
    pub fn sides(&self) -> Vec<u32> {
        match &self.kind {
            Kind::Diagram(diagram) => vec![diagram.rows(), diagram.columns()],
            Kind::Solid(solid) => solid.sides().to_vec(),
            Kind::Poset(_) | Kind::Nim(_) | Kind::Tokens(_) => Vec::new(),
        }
    }

    /// The smallest full board around the position, with the same axes and names.
    pub(crate) fn whole(&self) -> Result<Position> {
        Ok(match (Board::around(self)?, &self.kind) {
            (Board::Poset(poset), _) => Kind::Poset(Remainder::whole(poset)).into(),
            (_, Kind::Solid(solid)) => Position {
                kind: Kind::Solid(Solid::full(solid.sides(), solid.labels().clone())),
                written_as_board: true,
            },
            _ => Position::full(&self.sides()),
        })
    }

    /// Whether it is a board or a box with every cell there.
    pub(crate) fn is_full_board(&self) -> bool {
        match &self.kind {
            Kind::Diagram(diagram) => diagram.is_rectangle(),
            Kind::Solid(solid) => solid.is_full(),
            Kind::Poset(_) | Kind::Nim(_) | Kind::Tokens(_) => false,
        }
    }

    /// The board that this position must be the whole of, for commands that speak of all positions inside it.
    pub(crate) fn as_board(&self) -> Result<Board> {
        let is_full = match &self.kind {
            Kind::Poset(remainder) => remainder.elements().is_full(),
            _ => self.is_full_board(),
        };
        let board = Board::around(self)?;
        if !is_full {
            refuse!("{} is not a full board; give one such as {board}", excerpt(&self.brief()));
        }
        Ok(board)
    }

    /// As it is echoed in a message, where a long position is written like `5^100` or `7x7x7@2:2:2`.
    pub(crate) fn brief(&self) -> String {
        /// About half a line.
        const MOST_BYTES: usize = 40;
        let text = self.to_string();
        match &self.kind {
            Kind::Diagram(diagram) if text.len() > MOST_BYTES => format!("{diagram:#}"),
            Kind::Solid(_) if text.len() > MOST_BYTES => {
                let bitten_box = Position { written_as_board: true, ..self.clone() }.to_string();
                std::cmp::min_by_key(text, bitten_box, String::len)
            }
            _ => text,
        }
    }

    /// The position as a set of cells, if it is one.
    pub(crate) fn as_solid(&self) -> Option<Solid> {
        match &self.kind {
            Kind::Diagram(diagram) => Some(Solid::from_diagram(diagram)),
            Kind::Solid(solid) => Some(solid.clone()),
            _ => None,
        }
    }
}

impl From<Kind> for Position {
    fn from(kind: Kind) -> Self {
        Position { kind, written_as_board: false }
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl Eq for Position {}

impl std::hash::Hash for Position {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::hash::Hash::hash(&self.kind, state);
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Syntax::default().position(text)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Diagram(diagram) if self.written_as_board => write!(f, "{}x{}", diagram.rows(), diagram.columns()),
            Kind::Diagram(diagram) => diagram.fmt(f),
            Kind::Solid(solid) if self.written_as_board => solid.write_as_bitten_box(f),
            Kind::Solid(solid) => solid.fmt(f),
            Kind::Poset(remainder) => remainder.fmt(f),
            Kind::Nim(nim) => nim.fmt(f),
            Kind::Tokens(tokens) => tokens.fmt(f),
        }
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The items with `separator` between them.
pub fn joined<T: fmt::Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    use fmt::Write;
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        write!(text, "{}{item}", if index == 0 { "" } else { separator }).expect("a string takes any text");
    }
    text
}
