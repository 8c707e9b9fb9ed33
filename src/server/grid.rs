//! The known openings of 2D boards, as the page shows them.

use std::ops::RangeInclusive;

use itertools::iproduct;
use serde_json::{Value, json};

use super::{
    game::for_page,
    parameters::Parameters,
    queues::Shared,
    reply::{Body, Reply},
};
use crate::{
    BiteStatus, Database, Detail, Opening, OpeningsOptions, Position, Result,
    database::openings::known_opening,
    error::refuse,
    known::{Known, Wanted},
};

/// The rows and the columns of one window on the grid.
const WINDOW_SIDE: u32 = 48;
const OVERVIEW_SIDE: u32 = 100;
const MOST_BITES: usize = 250_000;

/// The boards from `rows` by `columns` on.
pub(super) async fn window(service: Shared, parameters: Parameters) -> Reply {
    let first = ["rows", "columns"].map(|name| parameters.text(name).and_then(|text| text.parse().ok()).unwrap_or(1));
    service.reading.run(move |database| window_from(database, first)).await.map_err(for_page)
}

fn window_from(database: &Database, first: [u32; 2]) -> Reply {
    let longest = longest_side(database)?;
    let [rows, columns] = first.map(|from| {
        let from = from.clamp(1, longest);
        from..=longest.min(from + WINDOW_SIDE - 1)
    });
    Ok(Body::of(&json!({
        "rows": [rows.start(), rows.end()],
        "columns": [columns.start(), columns.end()],
        "step": WINDOW_SIDE,
        "longest": longest,
        "openings": openings(database, rows, columns)?,
    })))
}

pub(super) async fn overview(service: Shared) -> Reply {
    let list = |database: &Database| {
        let openings = openings(database, 1..=OVERVIEW_SIDE, 1..=OVERVIEW_SIDE)?;
        Ok(Body::of(&json!({"side": OVERVIEW_SIDE, "openings": openings})))
    };
    service.reading.run(list).await.map_err(for_page)
}

/// The boards with several known winning openings.
pub(super) async fn several(service: Shared) -> Reply {
    let list = |database: &Database| {
        let known = database.known_openings(OpeningsOptions::default().any(true).min_moves(2))?;
        let flat = known.take_while(|row| row.as_ref().map_or(true, |row| row.board.len() == 2));
        Ok(Body::of(&flat.collect::<Result<Vec<_>>>()?))
    };
    service.reading.run(list).await.map_err(for_page)
}

/// What is known of the bites of one board.
pub(super) async fn bites(service: Shared, parameters: Parameters) -> Reply {
    let board = parameters.position("board")?;
    service.reading.run(move |database| Ok(Body::of(&describe_bites(database, &board)?))).await.map_err(for_page)
}

pub(super) fn describe_bites(database: &Database, board: &Position) -> Result<Value> {
    if board.unsorted_moves().nth(MOST_BITES).is_some() {
        refuse!("the board has too many bites to show; choose a smaller one");
    }
    let map = database.bite_map(board)?;
    let listed = |status| map.moves(status).map(|bite| bite.compact()).collect::<Vec<_>>();
    Ok(json!({
        "winning": listed(BiteStatus::Winning),
        "refuted": listed(BiteStatus::Refuted),
        "open_count": map.moves(BiteStatus::Open).count(),
    }))
}

/// Of any 2D board that is stored or bundled.
fn longest_side(database: &Database) -> Result<u32> {
    let tables = database.tables.current()?;
    let boards = Known::new(&tables, Detail::Outcome).boards(Wanted { inside: None, min_moves: 0, surveyed: false })?;
    Ok(boards.take_while(|sides| sides.len() == 2).map(|sides| sides[1]).max().unwrap_or(1))
}

/// Leaves out the boards with no known opening.
fn openings(database: &Database, rows: RangeInclusive<u32>, columns: RangeInclusive<u32>) -> Result<Vec<Opening>> {
    let tables = database.tables.current()?;
    let each =
        iproduct!(rows, columns).map(|(rows, columns)| known_opening(vec![rows, columns], Detail::Outcome, &tables));
    each.filter_map(Result::transpose).collect()
}
