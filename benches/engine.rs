//! Criterion benchmarks: ranks, one tile, whole sweeps with their tables written, probes and batches.

use std::{hint::black_box, ops::ControlFlow};

use chompdb::{
    Database, Detail, Position, SolveOptions,
    cli::answer_in_memory,
    internals::{Bitboard, Moves, Ranks, with_largest_tile},
};
use criterion::{Criterion, Throughput};
use tempfile::TempDir;

fn solved(board: &Position, detail: Detail) -> (Database, TempDir) {
    let directory = TempDir::new().unwrap();
    let database = Database::open(directory.path()).unwrap();
    database.solve(board, &SolveOptions::default().detail(detail).threads(1), |_| ControlFlow::Continue(())).unwrap();
    (database, directory)
}

fn ranks(criterion: &mut Criterion) {
    let ranks = Ranks::new(19, 19);
    let mut rng = fastrand::Rng::with_seed(1);
    let numbers: Vec<u64> = (0..1024).map(|_| rng.u64(..ranks.within(19, 19))).collect();
    let paths: Vec<Bitboard> = numbers.iter().map(|&rank| Bitboard::unrank(&ranks, 19, rank)).collect();
    let mut numbers = numbers.iter().cycle();
    let mut paths = paths.iter().cycle();
    criterion.bench_function("rank", |bencher| bencher.iter(|| paths.next().map(|path| path.rank(&ranks))));
    criterion.bench_function("unrank", |bencher| {
        bencher.iter(|| numbers.next().map(|&rank| Bitboard::unrank(&ranks, 19, rank)))
    });
}

fn tile(criterion: &mut Criterion) {
    let measure = |positions, solve: &mut dyn FnMut() -> chompdb::Result<()>| {
        let mut group = criterion.benchmark_group("tile");
        group.throughput(Throughput::Elements(positions));
        group.bench_function("14x18", |bencher| bencher.iter(|| solve().unwrap()));
    };
    with_largest_tile(14, 18, measure).unwrap();
}

fn sweeps(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("sweep");
    let outcome = Detail::Outcome;
    let grundy = Detail::Grundy;
    for (text, detail) in [
        ("16x16", outcome),
        ("4x600", outcome),
        ("13x13", grundy),
        ("3x400", grundy),
        ("4x5x6", outcome),
        ("4x4x5", grundy),
    ] {
        let board: Position = text.parse().unwrap();
        let estimate = Database::without_tables().unwrap().estimate(&board, &SolveOptions::default()).unwrap();
        group.sample_size(10).throughput(Throughput::Elements(estimate.positions as u64));
        group.bench_function(format!("{text} {detail:?}"), |bencher| bencher.iter(|| solved(&board, detail)));
    }
}

fn probes(criterion: &mut Criterion) {
    let (database, _directory) = solved(&"18x18".parse().unwrap(), Detail::Outcome);
    let mut rng = fastrand::Rng::with_seed(2);
    let random = |_| {
        let mut rows: Vec<u32> = (0..rng.usize(14..=18)).map(|_| rng.u32(1..=18)).collect();
        rows.sort_unstable_by(|a, b| b.cmp(a));
        Position::from_rows(rows).unwrap()
    };
    let positions: Vec<Position> = (0..100_000).map(random).collect();
    let lines: String = positions[..10_000].iter().map(|position| format!("{position}\n")).collect();
    for (name, moves) in [("batch of 10000", Moves::EveryWinning), ("batch of 10000, outcomes only", Moves::None)] {
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| answer_in_memory(&database, lines.as_bytes(), moves, 1).unwrap())
        });
    }
    let mut positions = positions.iter().cycle();
    let mut next = || black_box(positions.next().unwrap());
    criterion.bench_function("probe", |bencher| bencher.iter(|| database.probe(next()).unwrap()));
    criterion.bench_function("winning moves", |bencher| bencher.iter(|| database.winning_moves(next()).unwrap()));
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    [ranks, tile, sweeps, probes].iter().for_each(|benchmark| benchmark(&mut criterion));
    criterion.final_summary();
}
