//! What comes out of a sweep, against the textbook count and the OEIS.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use turanga::BigUint;
use turanga_oracle::{Case, Ground, KNIGHT, Stop, leaper};

use super::lab::{Lab, assert_has};

pub fn example(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(name)).unwrap()
}

fn bfile(rows: impl IntoIterator<Item = (i64, BigUint)>) -> Vec<u8> {
    rows.into_iter().flat_map(|(index, count)| format!("{index} {count}\n").into_bytes()).collect()
}

#[test]
fn every_option_reaches_the_counts() {
    let lab = Lab::new(
        "boards = ['4x5', '@ring.txt']\nwraps = ['none', 'torus']\npieces = 'knight'\nmoves = '-1,0 1,1'\n\
         starts = ['1,0', 'all']\nends = ['any', 'start']\nmod = ['exact', 97]\ncumulative = [false, true]\n\
         steps = '0..30:3'",
    );
    lab.write("ring.txt", ".....\n..#..\n.....\n.....\n");
    lab.run("out");
    fs::remove_file(lab.path("ring.txt")).unwrap();

    let mut expected = String::from("board,wrap,piece,start,end,mod,cumulative,steps,count\n");
    for job in 0..1 << 7 {
        let [masked, wraps, one_way, everywhere, closed, reduced, cumulative] =
            std::array::from_fn(|bit| job >> (6 - bit) & 1 == 1);
        let holes = BTreeSet::from_iter(masked.then_some((1, 2)));
        let counts = Case {
            ground: Ground::Bounded { rows: 4, columns: 5, holes, wrap_rows: wraps, wrap_columns: wraps },
            moves: if one_way { vec![(-1, 0), (1, 1)] } else { KNIGHT.into() },
            start: (!everywhere).then_some((1, 0)),
            stop: if closed { Stop::AtStart } else { Stop::Anywhere },
        }
        .counts(30);
        let labels = [
            ["4x5", "'@ring.txt"][usize::from(masked)],
            ["none", "torus"][usize::from(wraps)],
            ["knight", "\"{-1,0 1,1}\""][usize::from(one_way)],
            ["\"1,0\"", "all"][usize::from(everywhere)],
            ["any", "start"][usize::from(closed)],
            ["exact", "97"][usize::from(reduced)],
        ];
        for steps in (0..=30).step_by(3) {
            let count: BigUint = counts[if cumulative { 0 } else { steps }..=steps].iter().sum();
            let count = if reduced { count % 97u8 } else { count };
            expected += &format!("{},{cumulative},{steps},{count}\n", labels.join(","));
        }
    }
    assert_eq!(lab.csv("out"), expected);
}

#[test]
fn steps_that_follow_the_board_give_oeis_a355127() {
    let lab = Lab::new(&example("king-paths.toml"));
    lab.run("out");
    let bfile = lab.succeeds("sweep export out --format bfile").out;
    assert!(bfile.starts_with("1 1\n2 12\n3 200\n4 2880\n5 37680\n"), "{bfile}");
    assert!(bfile.ends_with("\n19 3551337773634149120\n20 31920035670120464496\n"), "{bfile}");
}

#[test]
fn shortest_routes_and_probabilities() {
    let lab = Lab::new("boards = ['3', '3x4']\nstart = 'corner'\nend = '1,1'\nsteps = 'shortest'\nprobability = true");
    lab.run("out");
    assert_has(&lab.run("out"), "0 computed");
    let counts = Case { start: Some((0, 0)), stop: Stop::At((1, 1)), ..Case::knight(3, 4) }.counts(4);
    assert_eq!(counts, [0u8, 0, 0, 0, 1].map(BigUint::from));
    let rows: serde_json::Value = serde_json::from_str(&lab.succeeds("sweep export out --format json").out).unwrap();
    let row = |board, steps: Option<u8>, [count, probability, decimal]: [&str; 3]| {
        serde_json::json!({"board": board, "piece": "knight", "start": "top-left", "end": "1,1", "steps": steps,
            "count": count, "probability": probability, "decimal": decimal})
    };
    let expected = [row("3x3", None, ["0", "0/1", "0"]), row("3x4", Some(4), ["1", "1/4096", "0.000244140625"])];
    assert_eq!(rows.as_array().unwrap(), &expected);
}

#[test]
fn each_job_is_a_bfile_if_its_steps_vary() {
    let lab = Lab::new("boards = 5\npieces = ['knight', 'camel']\nsteps = '0..40'");
    lab.run("out");
    assert_has(&lab.fails(2, "sweep export out --format bfile"), "2 sequences");
    lab.succeeds("sweep export out --format bfile --output b");
    let file = |piece, moves| {
        let counts = Case { moves, ..Case::knight(5, 5) }.counts(40);
        (format!("5x5_{piece}_from_centre_to_any.txt").into(), bfile((0..).zip(counts)))
    };
    assert_eq!(lab.files("b"), [file("camel", leaper(1, 3)), file("knight", leaper(1, 2))].into());
}

#[test]
fn a_board_leaves_no_gap_in_either_of_its_families() {
    let lab = Lab::new("boards = ['3..7', '4x3..9']\nsteps = 12");
    lab.run("out");
    lab.succeeds("sweep export out --format bfile --output b");
    let count = |rows, columns| Case::knight(rows, columns).counts(12).pop().unwrap();
    let squares = ("nxn_knight_from_centre_to_any.txt".into(), bfile((3..=7).map(|n| (n, count(n, n)))));
    let strips = ("4xn_knight_from_centre_to_any.txt".into(), bfile((3..=9).map(|n| (n, count(4, n)))));
    assert_eq!(lab.files("b"), [squares, strips].into());
}

#[test]
fn an_unfinished_sweep_is_exported_only_on_request() {
    let lab = Lab::new("boards = [5, 7]\nsteps = 10");
    lab.succeeds("sweep run spec.toml --dir out --shard 2/2");
    assert_has(&lab.fails(2, "sweep export out --output table.csv"), "7x7 knight from centre to any, steps 10");
    assert!(!lab.path("table.csv").exists());
    assert_eq!(
        lab.succeeds("sweep status out").out,
        "done: 1 of 2 jobs\nrunning: 0\nleft: 1\n  7x7 knight from centre to any, steps 10\n"
    );
    assert_eq!(
        lab.succeeds("sweep export out --partial").out,
        "board  piece   start   end  steps    count\n5x5    knight  centre  any     10  2807808\n"
    );
}

#[test]
fn labels_cannot_become_formulas() {
    let lab = Lab::new("boards = 'infinite'\nstarts = '-1,2'\nsteps = 1");
    lab.run("out");
    assert_eq!(lab.csv("out"), "board,piece,start,end,steps,count\ninfinite,knight,\"'-1,2\",any,1,8\n");
}

#[test]
fn charts_name_their_lines() {
    let lab = Lab::new("boards = ['5..9:2', '4x8..10']\nsteps = '0..400'\nmod = ['exact', 7]");
    lab.run("out");
    lab.succeeds("sweep plot out");
    let chart = |name| fs::read_to_string(lab.path("out/plots").join(name)).unwrap();
    for (name, line) in [("growth.svg", "nxn"), ("growth.svg", "4xn"), ("counts.svg", "9x9"), ("counts.svg", "4x10")] {
        assert_has(&chart(name), &format!(">{line}</text>"));
        assert!(!chart(name).contains("mod 7"));
    }
}

#[test]
fn the_examples_plan_and_a_dry_run_writes_nothing() {
    for (name, jobs) in [("odd-boards.toml", 149), ("pieces.toml", 184), ("king-paths.toml", 20), ("holes.toml", 8)] {
        let lab = Lab::new(&example(name));
        let listing = lab.succeeds("sweep run spec.toml --dir out --dry-run").out;
        assert_eq!(listing.lines().count(), 1 + jobs + 1, "{listing}");
        assert!(!lab.path("out").exists());
    }
}
