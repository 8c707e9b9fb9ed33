//! 2D positions as one integer for each row.

use crate::{Position, Result, error::refuse};

pub struct Wide {
    /// `row1`, `row2` and so on, then `cells`.
    pub names: Vec<String>,
}

impl Wide {
    /// For the positions inside this one.
    pub fn of(outer: &Position) -> Result<Wide> {
        const MOST_ROWS: usize = 10_000;
        match outer.rows().map(|rows| rows.take(MOST_ROWS + 1).count()) {
            Some(rows @ ..=MOST_ROWS) => {
                Ok(Wide { names: (1..=rows).map(|row| format!("row{row}")).chain(["cells".to_owned()]).collect() })
            }
            _ => refuse!(
                "--wide needs a 2D position of at most {MOST_ROWS} rows, written like 8x10 or 5,3,2; drop it for any other"
            ),
        }
    }

    pub fn numbers<'a>(&self, position: &'a Position) -> impl Iterator<Item = u64> + use<'a> {
        let lengths = || position.rows().into_iter().flatten().map(u64::from);
        lengths().chain(std::iter::repeat(0)).take(self.names.len() - 1).chain([lengths().sum()])
    }
}
