//! Threads take a graph's tiles in nearly their order, which would hide a missing source. Here they go in other orders.

use super::{Control, Course, Schedule, seats::Seats, work::Work};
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
    table::{Recorded, Table},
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
        ("3x200", Detail::Outcome, KernelKind::Fibres),
        ("4x50", Detail::Outcome, KernelKind::Fibres),
        ("3x60", Detail::Grundy, KernelKind::Fibres),
        ("6x13", Detail::Outcome, KernelKind::Fibres),
        ("12x13@4:4", Detail::Outcome, KernelKind::Fibres),
        ("11x12@5:3", Detail::Outcome, KernelKind::Fibres),
        ("20x24@3:3", Detail::Outcome, KernelKind::Fibres),
    ] {
        let tiny = Tuning { forced: Some(kind), ..Tuning::tiny(Backend::available()[0]) };
        check_orders(board, detail, &Tuning { forced_width: Some(4), graph_tiles: 1 << 20, ..tiny });
        check_orders(board, detail, &Tuning { forced_width: Some(16), poset_tracing: 0, ..tiny });
    }
}

/// Goes through the tiles in order, from the records of an earlier run. Returns the new records and the result.
fn resume(schedule: &Schedule, table: Table, earlier: Vec<Recorded>) -> (Vec<Recorded>, (Summary, Vec<u64>)) {
    let control = Control::unlimited();
    let work = Work::begin(schedule, &table, None, earlier, &control).unwrap();
    let mut seat = Seats::new(1).take(0, &*schedule.kernel);
    let mut records = Vec::new();
    for number in 0..schedule.tiles.len() {
        if work.skipped[number] {
            work.pass_over(number).unwrap();
        } else if let Some(Recorded { receipt, blocks }) = work.solve(number, &table, &mut seat).unwrap() {
            records.push(Recorded { receipt: receipt.clone(), blocks: blocks.clone() });
            work.keep(Recorded { receipt, blocks }, &table).unwrap();
        }
    }
    assert!(work.is_complete());
    let checksums = table.fresh_entries().iter().flat_map(|entry| [entry.start, entry.checksum.into()]).collect();
    (records, (work.describe(&table).unwrap(), checksums))
}

/// A crash tears each part on its own, so any tiles may be missing.
#[test]
fn a_fibre_kernel_resumes_from_any_of_its_tiles() {
    let tuning = &Tuning { forced: Some(KernelKind::Fibres), ..Tuning::tiny(Backend::available()[0]) };
    let wins = ["2x60", "3x90", "4x40", "6x13", "12x13@4:4", "11x12@5:3", "20x24@3:3", "40,40,17", "90,6,6,5,2,1,1"];
    let values = ["2x40", "3x40", "5x12"].map(|board| (board, Detail::Grundy));
    let mut rng = fastrand::Rng::with_seed(5);
    for (board, detail) in wins.map(|board| (board, Detail::Outcome)).into_iter().chain(values) {
        let request = Request::in_memory(detail, RankingLimits::FULL, tuning);
        let boards = [Board::inside(&board.parse().unwrap()).unwrap()];
        let plan = Plan::new(&boards, &request, &Tables::default(), &[]).ok().unwrap();
        let mut tables = Tables::default();
        plan.run_in_memory(&mut tables, Budget::UNLIMITED, tuning).unwrap();
        let job = plan.jobs.last().unwrap();
        let narrower = job.narrower_tables(&tables).unwrap();
        let run = |earlier| {
            let schedule = Schedule::new(job.kernel(&narrower, 16, tuning));
            resume(&schedule, Table::new(job.key.content, Vec::new()), earlier)
        };
        for kept_share in [0.3, 0.9, 1.0] {
            let (mut records, expected) = run(Vec::new());
            let all = records.len();
            records.retain(|_| rng.f64() < kept_share);
            let kept = records.len();
            let (added, resumed) = run(records);
            assert!(resumed == expected && kept + added.len() == all && all > 10, "{board} from {kept} of {all}");
        }
    }
}

#[test]
fn the_wavefronts_of_thin_shapes_are_wide_enough_for_sixteen_threads() {
    let tuning = &Tuning::standard(Backend::available()[0]);
    for board in ["7x100", "4x2000", "100x100@4:4", "40x40@5:5", "1010x1010@3:3"] {
        let request = Request::in_memory(Detail::Outcome, RankingLimits::FULL, tuning);
        let boards = [Board::inside(&board.parse().unwrap()).unwrap()];
        let plan = Plan::new(&boards, &request, &Tables::default(), &[]).ok().unwrap();
        let schedule = Schedule::new(plan.jobs.last().unwrap().kernel(&[], 16, tuning));
        assert!(schedule.kernel.is_stateful(), "{board}");
        let parallelism = Course::new(vec![schedule], tuning).parallelism();
        assert!(parallelism > 10.0, "{board}: {parallelism}");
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
