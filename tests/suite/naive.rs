//! Solvers that follow the rules move by move, and share nothing with the engine.

use hashbrown::HashMap;

pub fn mex(values: impl IntoIterator<Item = u64>) -> u64 {
    let mut seen = Vec::new();
    for value in values {
        seen.resize(seen.len().max(value as usize + 1), false);
        seen[value as usize] = true;
    }
    seen.iter().take_while(|&&seen| seen).count() as u64
}

/// Row lengths, padded with zeros.
pub type Rows = [u8; 16];

/// Each bite but the poison, as (row, column) from 1, with what it leaves.
pub fn bites(rows: Rows) -> impl Iterator<Item = (Vec<u32>, Rows)> {
    leftovers(rows).map(|((row, column), left)| (vec![row as u32 + 1, u32::from(column) + 1], left))
}

fn leftovers(rows: Rows) -> impl Iterator<Item = ((usize, u8), Rows)> {
    let cells = (0..rows.len()).flat_map(move |row| (0..rows[row]).map(move |column| (row, column))).skip(1);
    cells.map(move |(row, column)| {
        let mut left = rows;
        for (index, length) in left.iter_mut().enumerate() {
            *length = (*length).min(if (index as u8) < row as u8 { u8::MAX } else { column });
        }
        ((row, column), left)
    })
}

/// The Grundy value of every position inside a board.
pub fn board(height: usize, width: u8) -> HashMap<Rows, u64> {
    shape(&vec![width; height])
}

/// The same inside any row lengths.
pub fn shape(bounds: &[u8]) -> HashMap<Rows, u64> {
    let mut values = HashMap::new();
    let mut rows = [0; 16];
    while let Some(row) =
        (0..bounds.len()).rfind(|&row| rows[row] < bounds[row] && (row == 0 || rows[row] < rows[row - 1]))
    {
        rows[row] += 1;
        rows[row + 1..].fill(0);
        let value = mex(leftovers(rows).map(|(_, left)| values[&left]));
        values.insert(rows, value);
    }
    values
}

/// Elements are bits, and the poison is not among them.
pub struct Poset {
    /// For each element, itself and all above it.
    upper: Vec<u128>,
}

impl Poset {
    pub fn new(len: usize, is_at_most: impl Fn(usize, usize) -> bool) -> Poset {
        Poset { upper: (0..len).map(|a| (0..len).filter(|&b| is_at_most(a, b)).map(|b| 1 << b).sum()).collect() }
    }

    /// A box, and its cells counted from 1.
    pub fn of_box(sides: &[u32]) -> (Poset, Vec<Vec<u32>>) {
        let extend = |cells: Vec<Vec<u32>>, &side: &u32| {
            cells.iter().flat_map(|cell| (1..=side).map(|x| [&cell[..], &[x]].concat())).collect()
        };
        let cells = sides.iter().fold(vec![vec![]], extend).split_off(1);
        (Poset::new(cells.len(), |a, b| cells[a].iter().zip(&cells[b]).all(|(x, y)| x <= y)), cells)
    }

    pub fn options(&self, position: u128) -> impl Iterator<Item = (usize, u128)> + '_ {
        (0..self.upper.len()).filter(move |e| position >> e & 1 == 1).map(move |e| (e, position & !self.upper[e]))
    }

    /// The fewest bites that lead to the position.
    pub fn bites_to(&self, position: u128) -> Vec<usize> {
        let gone = || (0..self.upper.len()).filter(|e| position >> e & 1 == 0);
        let above_others = gone().fold(0, |above, e| above | self.upper[e] & !(1 << e));
        gone().filter(|e| above_others >> e & 1 == 0).collect()
    }

    pub fn values(&self) -> HashMap<u128, u64> {
        fn value(poset: &Poset, position: u128, known: &mut HashMap<u128, u64>) -> u64 {
            if let Some(&value) = known.get(&position) {
                return value;
            }
            let result = mex(poset.options(position).map(|(_, left)| value(poset, left, known)));
            known.insert(position, result);
            result
        }
        let mut known = HashMap::new();
        value(self, (1 << self.upper.len()) - 1, &mut known);
        known
    }
}
