//! Random databases, and random questions that only their tables can answer.

use std::ops::ControlFlow;

use chompdb::{
    Database, Detail, ExportOptions, OpeningsOptions, Position, QueryOptions, Result, SampleOptions, SolveOptions,
    internals::forbid_searches,
};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Sandbox, joined, position};

/// It never searches, so a small table matters as a large one does.
pub fn open(sandbox: &Sandbox) -> Database {
    let mut database = sandbox.open();
    forbid_searches(&mut database);
    database
}

pub fn random_sides(rng: &mut Rng) -> Vec<u32> {
    match rng.u32(..5) {
        0 => vec![rng.u32(2..4), rng.u32(2..4), rng.u32(2..5)],
        1 => vec![rng.u32(2..5), rng.u32(5..13)],
        _ => vec![rng.u32(2..8), rng.u32(2..9)],
    }
}

/// A board inside these sides, after up to two bites.
pub fn random_position(rng: &mut Rng, outer: &[u32]) -> Position {
    let mut sides: Vec<u32> = outer.iter().map(|&side| rng.u32(1..=side).max(rng.u32(1..=side))).collect();
    if sides.len() > 2 && rng.u32(..4) == 0 {
        sides.remove(0);
    }
    rng.shuffle(&mut sides);
    bitten(position(&joined(sides, "x")), rng.usize(..3), rng)
}

fn bitten(mut left: Position, bites: usize, rng: &mut Rng) -> Position {
    for _ in 0..bites {
        let sides = left.sides();
        let mut smaller = left.moves().unwrap().iter().map(|choice| left.play(choice).unwrap()).collect::<Vec<_>>();
        smaller.retain(|smaller| smaller.sides() == sides);
        left = rng.choice(smaller).unwrap_or(left);
    }
    left
}

/// Boards, boxes and shapes, with and without values and positions. Returns what was solved.
pub fn fill(database: &Database, rng: &mut Rng) -> Vec<Position> {
    let solve_one = |_| {
        let solved = bitten(position(&joined(random_sides(rng), "x")), rng.usize(..3), rng);
        let options = SolveOptions::default().detail(Detail::grundy_if(rng.u32(..4) == 0)).openings_only(rng.bool());
        database.solve(&solved, &options.shape(true).threads(1), |_| ControlFlow::Continue(())).unwrap();
        solved
    };
    (0..7).map(solve_one).collect()
}

pub const KINDS: usize = 10;

/// The whole answer to one kind of question, with its source.
pub fn ask(database: &Database, kind: usize, asked: &Position, detail: Detail) -> Result<Value> {
    let openings = |options: OpeningsOptions| database.openings(asked, options)?.collect::<Result<Vec<_>>>();
    let export = |options: ExportOptions| {
        let entries = database.export(asked, options)?.collect::<Result<Vec<_>>>()?;
        let mut lines: Vec<String> = entries.iter().map(|(own, value)| format!("{own} = {value}")).collect();
        lines.sort();
        Ok::<_, chompdb::Error>(lines)
    };
    Ok(match kind {
        0 => json!(database.query(asked, detail)?),
        1 => json!(database.query(asked, QueryOptions::from(detail).any(true))?),
        2 => json!(database.stats(asked, detail)?),
        3 => json!(database.stats_by_cells(asked, None)?),
        4 => json!(database.stats_by_length(asked, detail)?.collect::<Result<Vec<_>>>()?),
        5 => json!(openings(OpeningsOptions::from(detail).any(true))?),
        6 => json!(openings(OpeningsOptions::default().shape(true))?),
        7 => json!(export(detail.into())?),
        8 => json!(export(ExportOptions::from(detail).max_cells(9))?),
        _ => json!(database.sample(asked, &SampleOptions::new(4, 1).detail(detail))?.collect::<Result<Vec<_>>>()?),
    })
}
