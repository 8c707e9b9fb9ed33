//! What one bite leaves of a full board. One sweep of it decides every thinner bite of every smaller board.

use crate::{
    position::{Bites, Board, Cell, MAX_ELEMENTS, Shape, Solid},
    ranking::MAX_OUTLINE_CELLS,
};

#[derive(Clone, PartialEq)]
pub struct BittenBox {
    pub sides: Cell,
    /// Off the axes.
    pub bite: Cell,
}

impl BittenBox {
    /// What each of the least undecided bites leaves, and its [work](BittenBox::work).
    pub fn open(bites: &Bites) -> impl Iterator<Item = (BittenBox, f64)> {
        bites.open().iter().map(|bite| {
            let bitten = BittenBox { sides: bites.sides().into(), bite: bite.clone() };
            let work = bitten.work().min(f64::MAX);
            (bitten, work)
        })
    }

    pub fn cheapest_open(bites: &Bites) -> Option<(BittenBox, f64)> {
        BittenBox::open(bites).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub fn shape(&self) -> Board {
        Board::Shape(Shape::of_solid(&Solid::bitten_box(&self.sides, &self.bite)))
    }

    /// Whether the engine takes a shape of so many cells.
    pub fn is_within_limits(&self) -> bool {
        let volume = |sides: &mut dyn Iterator<Item = u32>| sides.map(f64::from).product::<f64>();
        let bitten = volume(&mut self.sides.iter().zip(&self.bite).map(|(side, x)| side - x));
        let most_cells = if self.sides.len() == 2 { MAX_OUTLINE_CELLS as f64 } else { MAX_ELEMENTS as f64 };
        volume(&mut self.sides.iter().copied()) - bitten <= most_cells
    }

    /// Roughly the nanoseconds of its sweep. It only puts bites in order, and is far quicker to find than a plan.
    pub fn work(&self) -> f64 {
        const FOR_EACH_FIBRE: f64 = 6.0;
        const FOR_EACH_FLAT_POSITION: f64 = 0.5;
        const FOR_EACH_SOLID_POSITION: f64 = 2.0;
        let (&[rows, columns], &[arms, legs]) = (&*self.sides, &*self.bite) else {
            return self.most_positions() * FOR_EACH_SOLID_POSITION;
        };
        let (arms, length) = (arms, columns).max((legs, rows));
        let fibres_for_each_position = f64::from(arms) / f64::from(length);
        self.most_positions() * FOR_EACH_FLAT_POSITION.min(FOR_EACH_FIBRE * fibres_for_each_position)
    }

    /// It falls into one box for each axis, and a position is a position of each.
    fn most_positions(&self) -> f64 {
        let mut rest = self.sides.clone();
        let mut positions = 1.0;
        for (axis, &thickness) in self.bite.iter().enumerate().filter(|&(_, &thickness)| thickness > 0) {
            let mut wall = rest.clone();
            wall[axis] = thickness;
            positions *= Board::with_sides(&wall).least_positions() + 1.0;
            rest[axis] -= thickness;
        }
        positions
    }
}
