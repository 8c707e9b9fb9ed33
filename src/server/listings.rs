//! The routes under `/v1` that list something: openings, bites and moves.

use super::{
    parameters::Parameters,
    queues::Shared,
    reply::{Body, Refusal, Reply},
};
use crate::{
    Database, Detail, Openings, OpeningsOptions, Position, Result, Source,
    sources::{Effort, Moves, Question},
};

const MAX_ROWS: usize = 250_000;

pub(super) async fn openings(service: Shared, parameters: Parameters) -> Reply {
    parameters.allow_only(&["board", "known", "new", "shape", "grundy", "any", "evidence", "min_moves"])?;
    let detail = parameters.detail()?;
    let is_new = parameters.flag("new")?;
    let options = OpeningsOptions::from(detail).any(parameters.flag("any")?).shape(parameters.flag("shape")?);
    let options = options.only_new(is_new).evidence(parameters.flag("evidence")?);
    let min_moves = parameters.text("min_moves").map_or(Ok(0), str::parse);
    let min_moves: usize = min_moves.map_err(|_| Refusal::bad("`min_moves` must be a whole number"))?;
    let board = match (parameters.flag("known")?, parameters.text("board")) {
        (true, Some(_)) => return Err(Refusal::bad("`known` lists every board; leave out `board` or `known`")),
        (is_known, None) if is_known || is_new => {
            let list = move |database: &Database| listed(database.known_openings(options.min_moves(min_moves))?, 0);
            return service.reading.run(list).await;
        }
        _ => parameters.position("board")?,
    };
    let is_stored = {
        let board = board.clone();
        service.reading.run(move |database| is_stored(database, &board, detail)).await?
    };
    let queue = if is_stored { &service.reading } else { &service.searching };
    queue.run(move |database| listed(database.openings(&board, options)?, min_moves)).await
}

/// The limit counts the boards that are looked at, and so bounds the time too.
fn listed(openings: Openings, min_moves: usize) -> Reply {
    let mut rows = openings.take(MAX_ROWS + 1).collect::<Result<Vec<_>>>()?;
    if rows.len() > MAX_ROWS {
        return Err(Refusal::too_large(format!("more than {MAX_ROWS} boards lie inside it; ask for a smaller one")));
    }
    rows.retain(|opening| opening.winning_moves.len() >= min_moves);
    Ok(Body::of(&rows))
}

fn is_stored(database: &Database, board: &Position, detail: Detail) -> Result<bool, Refusal> {
    let known = database.answer(&Question::new(board, detail, Moves::EveryWinning, Effort::Recall))?;
    Ok(known.is_some_and(|answer| matches!(answer.source, Source::Table | Source::Bundled)))
}

pub(super) async fn bites(service: Shared, parameters: Parameters) -> Reply {
    parameters.allow_only(&["board"])?;
    let board = parameters.position("board")?;
    // The forecasts of a box take as long as a search.
    let list = move |database: &Database| {
        ensure_few_moves(&board)?;
        Ok(Body::of(&database.bites(&board)?.collect::<Result<Vec<_>>>()?))
    };
    service.searching.run(list).await
}

pub(super) async fn moves(service: Shared, parameters: Parameters) -> Reply {
    parameters.allow_only(&["position"])?;
    let position = parameters.position("position")?;
    let list = move |_: &Database| {
        ensure_few_moves(&position)?;
        Ok(Body::of(&position.moves()?))
    };
    service.reading.run(list).await
}

fn ensure_few_moves(position: &Position) -> Result<(), Refusal> {
    match position.unsorted_moves().nth(MAX_ROWS) {
        Some(_) => Err(Refusal::too_large(format!("it has more than {MAX_ROWS} moves; ask for a smaller one"))),
        None => Ok(()),
    }
}
