//! Tables of just the positions inside one position, against the naive solvers.

use std::ops::ControlFlow;

use chompdb::{Database, Detail, Move, Outcome, Position, SolveOptions, Source, VerifyOptions, internals::Setup};
use serde_json::json;

use crate::{
    naive,
    support::{Ran, Sandbox, joined, rows},
};

fn solve_shape(database: &Database, shape: &Position, options: SolveOptions) {
    database.solve(shape, &options.shape(true).threads(3), |_| ControlFlow::Continue(())).unwrap();
}

fn padded(lengths: &[u8]) -> naive::Rows {
    std::array::from_fn(|row| lengths.get(row).copied().unwrap_or(0))
}

/// The deep check re-derives the summary, and so the bites of every board, from the values that are compared here.
fn check_flat(bounds: &[u8], setups: &[Setup]) {
    let values = naive::shape(bounds);
    let shape = rows(bounds);
    let mut losses: Vec<String> =
        values.iter().filter(|entry| *entry.1 == 0).map(|(loss, _)| rows(loss).to_string()).collect();
    losses.sort();
    let winning = naive::bites(padded(bounds)).filter(|(_, left)| values[left] == 0);
    let winning: Vec<Move> = winning.map(|(cell, _)| Move::Cell(cell)).collect();
    let mut sizes = std::collections::BTreeMap::<u64, [u64; 2]>::new();
    for (lengths, &value) in &values {
        let [positions, losses] = sizes.entry(lengths.iter().map(|&length| u64::from(length)).sum()).or_default();
        *positions += 1;
        *losses += u64::from(value == 0);
    }
    for &setup in setups {
        let sandbox = Sandbox::new();
        let database = sandbox.open_with(setup);
        solve_shape(&database, &shape, SolveOptions::default());
        let exported = database.export(&shape, Detail::Outcome).unwrap();
        let mut stored: Vec<String> = exported.map(|entry| entry.unwrap().0.to_string()).collect();
        stored.sort();
        assert!(stored == losses, "{shape} {setup:?}");
        let answer = database.query(&shape, Detail::Outcome).unwrap();
        assert_eq!((answer.source, &answer.winning_moves), (Source::Table, &winning), "{shape} {setup:?}");
        let stats = database.stats(&shape, Detail::Outcome).unwrap();
        assert_eq!((stats.positions as usize, stats.p_positions as usize), (values.len(), losses.len()));
        let by_cells = database.stats_by_cells(&shape, None).unwrap();
        assert!(
            by_cells.iter().map(|row| (row.cells, [row.positions as u64, row.p_positions])).eq(sizes.clone()),
            "{shape}"
        );
        let checked =
            database.verify_with(&VerifyOptions::default().sample(50, 1), |_| ControlFlow::Continue(())).unwrap();
        assert!(checked.ok && checked.checked_openings > 0, "{shape} {setup:?} {checked:?}");
    }
}

fn both_kernels(setups: impl IntoIterator<Item = Setup>) -> Vec<Setup> {
    setups.into_iter().flat_map(|setup| [setup.use_fibres(false), setup.use_fibres(true)]).collect()
}

fn ell([height, width]: [u8; 2], [arms, legs]: [u8; 2]) -> Vec<u8> {
    (0..height).map(|row| if row < arms { width } else { legs }).collect()
}

#[test]
fn every_small_l_equals_the_naive_solver() {
    let setups = both_kernels([Setup::all().unwrap()[0]]);
    for sides in (2..=6).flat_map(|height| (height..=7).map(move |width| [height, width])) {
        for cover in (1..sides[0]).flat_map(|arms| (1..sides[1]).map(move |legs| [arms, legs])) {
            check_flat(&ell(sides, cover), &setups);
        }
    }
}

#[test]
fn larger_ls_and_random_shapes_equal_the_naive_solver_on_every_back_end() {
    let setups = both_kernels(Setup::all().unwrap());
    for (sides, cover) in
        [([9, 70], [2, 1]), ([16, 18], [2, 2]), ([9, 10], [3, 3]), ([8, 8], [4, 4]), ([12, 7], [2, 3])]
    {
        check_flat(&ell(sides, cover), &setups);
    }
    // Bounded rows without legs, and a top row that is longer than any loss has.
    for bounds in [&[90, 70, 31][..], &[60, 12, 12, 9], &[9, 8, 8, 6, 6, 5], &[200, 3, 3, 1, 1]] {
        check_flat(bounds, &setups);
    }
    let mut rng = fastrand::Rng::with_seed(24);
    for _ in 0..25 {
        let mut bounds: Vec<u8> =
            (0..rng.usize(3..11)).map(|_| rng.u8(1..12).min(rng.u8(1..12))).chain([12, 1]).collect();
        bounds.sort_by(|a, b| b.cmp(a));
        check_flat(&bounds, &setups);
    }
}

#[test]
fn a_smaller_job_is_never_forecast_to_cost_much_more_than_a_larger_one() {
    let sandbox = Sandbox::new();
    let seconds = |job: &str| {
        let estimate = sandbox.json(&format!("solve {job} --shape --openings-only --threads 1 --dry-run"));
        estimate["estimated_seconds"].as_f64().unwrap()
    };
    for (smaller, larger) in [
        ("1500^3,1499", "4x1500"),
        ("30000^2,29999", "3x30000"),
        ("13x100@2:10", "14x100@2:11"),
        ("1000,9^12", "13x1000@2:11"),
        ("90^2,45^5", "7x90"),
    ] {
        assert!(seconds(smaller) < 1.5 * seconds(larger), "{smaller}");
    }
}

/// The staircase of fourteen rows has the most arms and legs that the fibre kernel takes.
#[test]
fn either_kind_of_kernel_can_be_forced_and_gives_the_same_survey() {
    let run = |kernel: &str, job: &str| {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&format!("solve {job} --shape --openings-only --format json"));
        Ran::of(command.env("CHOMP_KERNEL", kernel), &[])
    };
    let staircase = |rows: u8| joined((1..=rows).rev(), ",");
    for job in [staircase(14), "30x31@4:4 --threads 16".to_owned(), "6x40 --threads 16".to_owned()] {
        let [tiles, fibres] = ["tiles", "fibres"].map(|kernel| run(kernel, &job).lines().remove(0));
        for field in ["digest", "p_positions", "winning_moves"] {
            assert!(tiles[field] == fibres[field] && !tiles[field].is_null(), "{job} {field}");
        }
    }
    for (rows, has_both) in [(14, true), (15, false)] {
        let job = format!("{} --dry-run", staircase(rows));
        let [tiles, fibres] = ["tiles", "fibres"].map(|kernel| run(kernel, &job).lines().remove(0));
        assert_eq!(tiles["estimated_seconds"] != fibres["estimated_seconds"], has_both);
    }
    run("quickest", "3x3").fails(2, "tiles, fibres or posets");
}

/// Its fibres run along the long row, though its mirror image has more arms than legs.
#[test]
fn a_shape_with_one_long_arm_is_turned_the_cheaper_way() {
    let sandbox = Sandbox::new();
    let solved = sandbox.json("solve 13x100@2:10 --shape");
    assert_eq!((&solved["p_positions"], &solved["digest"]), (&json!(169_590), &json!("4255a2c8127c247b")));
    assert_eq!(sandbox.json("query 100x13@10:2")["winning_moves"], json!([[72, 1]]));
    assert_eq!(sandbox.json("verify --deep --sample 200")["ok"], true);
    let estimate = sandbox.json("solve 100x13@10:2 --shape --threads 1 --dry-run --db fresh");
    assert!(estimate["estimated_seconds"].as_f64().unwrap() < 0.2, "{estimate}");
}

#[test]
fn a_shape_answers_for_all_inside_it_either_way_round() {
    let bounds = [9, 9, 6, 3, 3, 2, 1];
    let values = naive::shape(&bounds);
    for detail in [Detail::Outcome, Detail::Grundy] {
        let sandbox = Sandbox::new();
        let database = sandbox.open();
        solve_shape(&database, &rows(&bounds), SolveOptions::default().detail(detail));
        for (lengths, &value) in &values {
            let mirror: Vec<u8> =
                (0..lengths[0]).map(|column| lengths.iter().filter(|&&own| own > column).count() as u8).collect();
            for turned in [rows(lengths), rows(&mirror)] {
                let answer = database.query(&turned, detail).unwrap();
                assert_eq!((answer.source, answer.outcome == Outcome::Loss), (Source::Table, value == 0), "{turned}");
                assert_eq!(answer.grundy, (detail == Detail::Grundy).then_some(value));
                for choice in &answer.winning_moves {
                    assert_eq!(database.probe(&turned.play(choice).unwrap()).unwrap(), Outcome::Loss, "{turned}");
                }
            }
        }
        assert_eq!(sandbox.json("query 9,9,7")["source"], "search");
        for question in ["stats 3x6", "stats 3x6 --by cells", "stats 7,7,3,2", "stats 6,5,5,2,2 --shape"] {
            let mut stored = sandbox.json(question);
            let computed = sandbox.json(&format!("{question} --db none"));
            stored.as_object_mut().unwrap().retain(|field, _| field != "source" && computed.get(field).is_some());
            assert!(stored.as_object().unwrap().iter().all(|(field, value)| computed[field] == *value), "{question}");
        }
    }
}

/// What a shape's own table says must be what the table of its whole board says.
#[test]
fn shapes_of_boxes_and_parts_of_posets_equal_their_whole_boards() {
    for shape in ["3x4x4@2:2:2", "4x3x3@3:1:2@1:3:3", "2x2x2x3@2:2:1:2", "divisors:5400@30", "poset:p@d", "7,7,4,2"] {
        for flags in ["", "--grundy"] {
            let [own, whole, brief] = ["--shape", "", "--shape --openings-only"].map(|extent| {
                let sandbox = Sandbox::new();
                sandbox.write("p", "a < b < c < d < e\na < f < g < d\nf < h < i\nb < i");
                sandbox.run(&format!("solve {shape} {flags} {extent}")).ok();
                assert_eq!(sandbox.json("verify --deep")["ok"], true, "{shape}");
                sandbox
            });
            let stats = format!("stats {shape} --shape {flags}");
            assert!(own.json(&stats) == whole.json(&stats) && own.json(&stats) == brief.json(&stats), "{stats}");
            let query = format!("query {shape}");
            assert!(own.json(&query) == whole.json(&query) && own.json(&query) == brief.json(&query), "{query}");
            for command in [format!("export {shape} {flags}"), format!("sample {shape} --balanced --count 20 {flags}")]
            {
                let [own, whole] = [&own, &whole].map(|sandbox| sandbox.run(&command).ok());
                let lines = |text: &str| text.lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
                assert_eq!(lines(&own), lines(&whole), "{command}");
            }
        }
    }
}

#[test]
fn known_shapes_have_their_known_counts() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("solve 12,12,12,2^9 --shape")["p_positions"], 658);
    let walls = sandbox.json("solve 6x6x6@2:2:2 --shape");
    assert_eq!(
        [&walls["outcome"], &walls["positions"], &walls["p_positions"]],
        [&json!("loss"), &json!(36_878_706), &json!(1_806_785)]
    );
    assert_eq!(sandbox.json("solve 6x6x6@2:2:2 --shape --dry-run")["positions"], 36_878_706);
    let names = sandbox.json("info")["boards"]
        .as_array()
        .unwrap()
        .iter()
        .map(|board| board["name"].to_string())
        .collect::<Vec<_>>();
    assert_eq!(joined(names, " "), r#""6x6x6@2:2:2" "12x12@3:4""#);
}

#[test]
fn long_thin_positions_are_searched() {
    let sandbox = Sandbox::new();
    for (text, same_game) in [("200,200,2^198", "200x200@3:3"), ("3000,3,3,1^3000", "3003,3,3,1^2997")] {
        let answer = sandbox.json(&format!("query {text}"));
        let solved = sandbox.json(&format!("solve {same_game} --shape --db other"));
        assert_eq!([&answer["source"], &answer["outcome"]], [&json!("search"), &solved["outcome"]]);
    }
    assert!(sandbox.run("query 101,101,2^98").ok().starts_with("101^2,2^98: "));
}

#[test]
fn pruning_drops_a_shape_only_for_a_table_that_holds_it() {
    let sandbox = Sandbox::new();
    for job in ["9x9@3:3 --shape", "12x10@4:3 --shape", "20x20@2:3 --shape --openings-only", "5,4,2 --shape --grundy"] {
        sandbox.run(&format!("solve {job}")).ok();
    }
    let names = |sandbox: &Sandbox| {
        joined(sandbox.json("info")["tables"].as_array().unwrap().iter().map(|table| table["holds"].to_string()), " ")
    };
    sandbox.run("prune").ok();
    assert_eq!(names(&sandbox), r#""10x12@3:4" "3x5@2:5@3:3" "20x20@2:3""#);
    sandbox.run("prune --keep 12x10@4:3").ok();
    assert_eq!(names(&sandbox), r#""10x12@3:4" "3x5@2:5@3:3""#);
}

#[test]
fn a_shape_that_cannot_fit_is_refused_with_the_remedy() {
    let sandbox = Sandbox::new();
    for shape in ["60x60@20:20", "9x9x9@5:5:5", "1000000000x1000000000@3:3"] {
        sandbox.run(&format!("solve {shape} --shape")).fails(1, "choose a smaller or thinner shape");
    }
    assert!(!sandbox.path("db").exists());
}
