//! The known openings of 2D boards, as the page shows them.

use std::ops::RangeInclusive;

use itertools::iproduct;
use serde_json::json;

use super::{
    game::for_page,
    parameters::Parameters,
    queues::Shared,
    reply::{Body, Reply},
};
use crate::{Database, Detail, Opening, Position, Result};

/// The rows and the columns of one window on the grid.
const WINDOW_SIDE: u32 = 48;
const OVERVIEW_SIDE: u32 = 100;

/// The boards from `rows` by `columns` on.
pub(super) async fn window(service: Shared, parameters: Parameters) -> Reply {
    let first = ["rows", "columns"].map(|name| parameters.text(name).and_then(|text| text.parse().ok()).unwrap_or(1));
    service.reading.run(move |database| window_from(database, first)).await.map_err(for_page)
}

fn window_from(database: &Database, first: [u32; 2]) -> Reply {
    let reach = Reach::of(database)?;
    let longest = reach.longest();
    let [rows, columns] = first.map(|from| {
        let from = from.clamp(1, longest);
        from..=longest.min(from + WINDOW_SIDE - 1)
    });
    Ok(Body::of(&json!({
        "rows": [rows.start(), rows.end()],
        "columns": [columns.start(), columns.end()],
        "step": WINDOW_SIDE,
        "longest": longest,
        "openings": reach.openings(database, rows, columns)?,
    })))
}

pub(super) async fn overview(service: Shared) -> Reply {
    let list = |database: &Database| {
        let openings = Reach::of(database)?.openings(database, 1..=OVERVIEW_SIDE, 1..=OVERVIEW_SIDE)?;
        Ok(Body::of(&json!({"side": OVERVIEW_SIDE, "openings": openings})))
    };
    service.reading.run(list).await.map_err(for_page)
}

/// The boards with several known winning openings.
pub(super) async fn several(service: Shared) -> Reply {
    let list = |database: &Database| {
        let known = database.known_openings_any(Detail::Outcome, 2)?;
        let flat = known.take_while(|row| row.as_ref().map_or(true, |row| row.board.len() == 2));
        Ok(Body::of(&flat.collect::<Result<Vec<_>>>()?))
    };
    service.reading.run(list).await.map_err(for_page)
}

/// For 1, 2 and more rows, the longest board of which every opening is known.
struct Reach(Vec<u32>);

impl Reach {
    fn of(database: &Database) -> Result<Reach> {
        let mut reach = Reach(database.known_lengths(Detail::Outcome)?);
        let longest = reach.longest();
        // A theorem gives one and two rows at any length.
        for length in reach.0.iter_mut().take(2) {
            *length = longest;
        }
        Ok(reach)
    }

    fn longest(&self) -> u32 {
        self.0.iter().copied().max().unwrap_or(1)
    }

    /// Leaves out the boards with no known opening.
    fn openings(
        &self,
        database: &Database,
        rows: RangeInclusive<u32>,
        columns: RangeInclusive<u32>,
    ) -> Result<Vec<Opening>> {
        let mut openings = Vec::new();
        for (rows, columns) in iproduct!(rows, columns) {
            let sides = vec![rows, columns];
            if self.0.get(rows.min(columns) as usize - 1).is_some_and(|&longest| rows.max(columns) <= longest) {
                openings.push(database.opening(sides, Detail::Outcome)?);
            } else if let Some(answer) = database.known_opening(&Position::full(&sides), Detail::Outcome)? {
                openings.push(Opening::of(sides, answer));
            }
        }
        Ok(openings)
    }
}
