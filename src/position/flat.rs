//! Between diagrams and the positions of a flat game, which may be written as a box, as divisors or as subsets.

use hashbrown::HashSet;

use super::{Diagram, Kind, Move, Position};

/// A position of at most two dimensions, as the bound of those inside it.
#[derive(Clone)]
pub struct Flat {
    whole: Position,
    /// The whole position.
    pub diagram: Diagram,
}

impl Flat {
    pub fn of(position: &Position) -> Option<Flat> {
        Some(Flat { whole: position.kind.clone().into(), diagram: position.flattened()? })
    }

    pub fn ascending_sides(&self) -> [u32; 2] {
        let rows = self.diagram.rows();
        let columns = self.diagram.columns();
        [rows.min(columns), rows.max(columns)]
    }

    /// The position of the same game that has this diagram.
    pub fn position(&self, diagram: Diagram) -> Position {
        let Kind::Solid(whole) = &self.whole.kind else { return Kind::Diagram(diagram).into() };
        let axes = whole.long_axes();
        let corners = diagram.numbered_runs().map(|(row, length, _)| [row, length]).chain([[diagram.rows(), 0]]);
        let mut left = whole.clone();
        for corner in corners {
            if let Some(cell) = whole.place(&axes, &corner)
                && left.contains(&cell)
            {
                left = left.bite(cell);
            }
        }
        Kind::Solid(left).into()
    }

    /// The diagram of a position of the same game; `None` unless it lies inside the whole.
    pub fn diagram_of(&self, part: &Position) -> Option<Diagram> {
        let Kind::Solid(whole) = &self.whole.kind else {
            return part.flattened().filter(|part| self.diagram.contains(part));
        };
        let moves: HashSet<Move> =
            part.unsorted_moves().take(self.diagram.area() as usize).chain([whole.poison()]).collect();
        let mut lengths = Vec::new();
        for (row, length) in (0..).zip(self.diagram.row_lengths()) {
            let present = (0..length).take_while(|&column| moves.contains(&whole.label_on_long_axes(&[row, column])));
            lengths.push(present.count() as u32);
        }
        let diagram = Diagram::from_rows(lengths);
        (diagram.area() == moves.len() as u64).then_some(diagram)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Orientation {
    AsStored,
    Mirrored,
}

impl Orientation {
    /// Turns a diagram as the table has it, or back.
    pub fn turn(self, diagram: Diagram) -> Diagram {
        match self {
            Orientation::AsStored => diagram,
            Orientation::Mirrored => diagram.mirror(),
        }
    }

    pub fn turn_cell(self, [row, column]: [u32; 2]) -> [u32; 2] {
        match self {
            Orientation::AsStored => [row, column],
            Orientation::Mirrored => [column, row],
        }
    }
}
