//! Threads take a graph's tiles in nearly their order, which would hide a missing source. Here they go in other orders.

use super::{Control, Course, seats::Seats, work::Work};
use crate::{
    answer::Detail,
    bits::Backend,
    budget::Budget,
    kernel::{KernelKind, Tuning},
    position::Board,
    ranking::RankingLimits,
    solve::{Batch, Plan, Request},
    store::Tables,
    summary::Summary,
    table::Table,
};

/// `choose` picks one of the ready tiles, of which the last became ready last.
fn solve_in_any_order(course: &Course, tables: &[Table], mut choose: impl FnMut(&[usize]) -> usize) -> Vec<Summary> {
    let control = Control::unlimited();
    let begin = |(schedule, table)| Work::begin(schedule, table, None, Vec::new(), &control).unwrap();
    let works: Vec<Work> = course.schedules.iter().zip(tables).map(begin).collect();
    let seats = Seats::new(works.len());
    for stretch in course.stretches() {
        let graph = course.graph(&stretch);
        let mut waiting = graph.source_counts().to_vec();
        let mut ready: Vec<usize> = (0..waiting.len()).filter(|&tile| waiting[tile] == 0).collect();
        while !ready.is_empty() {
            let tile = ready.remove(choose(&ready));
            let (volume, number) = course.locate(stretch.start + tile);
            works[volume].solve_and_keep(number, &tables[volume], &seats, volume).unwrap();
            for &reader in graph.readers(tile) {
                waiting[reader as usize] -= 1;
                ready.extend((waiting[reader as usize] == 0).then_some(reader as usize));
            }
        }
    }
    assert!(works.iter().all(Work::is_complete));
    works.iter().zip(tables).map(|(work, table)| work.describe(table).unwrap()).collect()
}

fn check_orders(board: &str, detail: Detail, tuning: &Tuning) {
    let request = Request { threads: 2, ..Request::in_memory(detail, RankingLimits::FULL, tuning) };
    let boards = [Board::inside(&board.parse().unwrap()).unwrap()];
    let plan = Plan::new(&boards, &request, &Tables::default(), &[]).ok().unwrap();
    let mut in_order = Tables::default();
    plan.run_in_memory(&mut in_order, Budget::UNLIMITED, tuning).unwrap();
    let expected: Vec<_> =
        plan.jobs.iter().map(|job| in_order.get(&job.key).unwrap().summary().unwrap().clone()).collect();
    for seed in 0..4 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut choose = |ready: &[usize]| match seed {
            0 => (0..ready.len()).max_by_key(|&place| ready[place]).unwrap(),
            1 => ready.len() - 1,
            _ => rng.usize(..ready.len()),
        };
        let tables: Vec<Table> = plan.jobs.iter().map(|job| Table::new(job.key.content, Vec::new())).collect();
        let families: Vec<&Table> = tables.iter().collect();
        let mut found = Vec::new();
        for batch in Batch::all_of(&plan.jobs, &request) {
            found.extend(solve_in_any_order(&batch.course(&families, tuning), &tables[found.len()..], &mut choose));
        }
        assert!(found == expected, "{board}, order {seed}");
    }
}

#[test]
fn any_order_that_the_graph_allows_gives_the_same_tables() {
    for (board, detail, kind) in [
        ("9x10", Detail::Outcome, KernelKind::Tiles),
        ("5x22", Detail::Outcome, KernelKind::Tiles),
        ("7x9", Detail::Grundy, KernelKind::Tiles),
        ("11x12@4:4", Detail::Outcome, KernelKind::Tiles),
        ("3x3x5", Detail::Outcome, KernelKind::Tiles),
        ("2x4x5", Detail::Outcome, KernelKind::Tiles),
        ("3x3x4", Detail::Grundy, KernelKind::Tiles),
        ("subsets:5", Detail::Grundy, KernelKind::Tiles),
        ("3x400", Detail::Outcome, KernelKind::Fibres),
        ("4x140", Detail::Outcome, KernelKind::Fibres),
        ("3x60", Detail::Grundy, KernelKind::Fibres),
        ("12x13@4:4", Detail::Outcome, KernelKind::Fibres),
    ] {
        let tiny = Tuning { forced: Some(kind), ..Tuning::tiny(Backend::available()[0]) };
        check_orders(board, detail, &Tuning { forced_width: Some(4), graph_tiles: 1 << 20, ..tiny });
        check_orders(board, detail, &Tuning { forced_width: Some(16), poset_tracing: 0, ..tiny });
    }
}

#[test]
fn families_overlap_and_get_the_coarsest_cut_that_keeps_the_threads_busy() {
    let tuning = &Tuning::standard(Backend::available()[0]);
    let tiles_for = |board: &str, threads| {
        let request = Request { threads, ..Request::in_memory(Detail::Outcome, RankingLimits::FULL, tuning) };
        let boards = [Board::inside(&board.parse().unwrap()).unwrap()];
        let plan = Plan::new(&boards, &request, &Tables::default(), &[]).ok().unwrap();
        let batches = Batch::all_of(&plan.jobs, &request);
        assert_eq!(batches.len() == plan.jobs.len(), threads == 1, "{board} on {threads}");
        let course = batches.last().unwrap().course(&[], tuning);
        course.schedules.last().unwrap().tiles.len()
    };
    assert_eq!(tiles_for("20x20", 16), tiles_for("20x20", 1));
    assert!(tiles_for("17x17", 64) > tiles_for("17x17", 1));
}
