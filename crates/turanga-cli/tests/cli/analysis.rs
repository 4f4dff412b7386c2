//! `growth`, `expect`, `reach`, `guess`, and the maps and formats that go with them.

use crate::common::Sandbox;
use serde_json::json;

#[test]
fn growth_has_bounds_and_every_format() {
    let sandbox = Sandbox::new();
    // The wazir's rate is 4 cos(pi / (n + 1)): 2, and 2 sqrt 2 = 2.828427124746...
    assert_eq!(
        sandbox.json("turanga growth --board 3 --piece wazir --format json"),
        json!([{"board": "3x3", "growth": 2.82842712475, "lower": 2.82842712474, "upper": 2.82842712475}])
    );
    assert_eq!(
        sandbox.ok("turanga growth --board 1..3 --piece wazir --format bfile"),
        "1 0\n2 2.00000000000\n3 2.82842712475\n"
    );
    assert_eq!(sandbox.ok("turanga growth --board 2 --dimensions 4 --piece wazir --format data"), "4.00000000000\n");
    assert!(sandbox.ok("turanga growth --board 3 --start corner --format svg").contains(">0.125</text>"));
}

#[test]
fn a_list_of_means_marks_the_boards_that_have_none() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("turanga expect --board 1..2 --piece wazir --start corner --end start --legal --format csv");
    assert_eq!((ran.status, ran.stdout.as_str()), (1, "board,mean,decimal\n1x1,,\n2x2,4/1,4\n"));
    sandbox.fails("turanga expect --board 5 --wrap torus", 1, "may never leave");
    // OEIS A376737.
    assert_eq!(
        sandbox.ok("turanga expect --board 3..5 --start corner --part denominator -f bfile"),
        "3 3\n4 43\n5 167\n"
    );
}

#[test]
fn maps_have_distances_and_probabilities() {
    let sandbox = Sandbox::new();
    let routes = sandbox.json("turanga map --board 3 --start corner --steps shortest --format json");
    assert_eq!(routes["distances"], json!([[0, 3, 2], [3, null, 1], [2, 1, 4]]));
    assert_eq!(routes["counts"], json!([["1", "1", "1"], ["1", "0", "1"], ["1", "1", "2"]]));
    let cube = sandbox.ok("turanga map --board 3x3x3 --piece wazir --start corner --steps shortest --format csv");
    assert!(cube.starts_with("x,y,z,distance,count\n0,0,0,0,1\n") && cube.ends_with("2,2,2,6,90\n"));
    let picture = sandbox.ok("turanga map --board 3 --start corner --steps shortest --format svg");
    assert!(picture.contains(">no route</text>") && picture.contains(">4</text>"));

    let chances = |flags| sandbox.json(&format!("turanga map --board 1x3 --piece wazir --steps 1 -f json {flags}"));
    assert_eq!(chances("--probability")["probabilities"], json!([["1/4", "0/1", "1/4"]]));
    assert_eq!(chances("--probability --legal")["probabilities"], json!([["1/2", "0/1", "1/2"]]));
    assert!(sandbox.ok("turanga map --board 5 --steps 1 --probability --format svg").contains(">0.125</text>"));
}

#[test]
fn antidiagonals_are_complete() {
    let array = "turanga table --board 3..9 --start corner --steps 0..1 --antidiagonals";
    assert_eq!(Sandbox::new().ok(&format!("{array} --format csv")), "board,steps,count\n3x3,0,1\n3x3,1,2\n4x4,0,1\n");
    assert_eq!(Sandbox::new().ok(&format!("{array} --format bfile --offset 1")), "1 1\n2 2\n3 1\n");
}

#[test]
fn a_guess_comes_from_a_pipe_or_says_what_is_ruled_out() {
    let sandbox = Sandbox::new();
    // OEIS A254129, whose recurrence is published with this order and degree.
    let guess =
        sandbox.json("turanga table --board infinite --end start --steps 0..160:2 -f data | turanga guess - -f json");
    assert_eq!([&guess["status"], &guess["order"], &guess["degree"]], [&json!("conjecture"), &json!(3), &json!(12)]);

    sandbox.write("primes", "2 3 5 7 11 13 17 19 23 29 31 37 41 43 47 53 59 61 67 71");
    sandbox.fails("turanga guess primes", 1, "Ruled out");
    let ran = sandbox.run("turanga guess primes --format json");
    assert!(ran.status == 1 && ran.stdout.contains(r#"{"order":1,"degree":8,"terms_for_next":28}"#), "{ran:?}");
}

#[test]
fn a_sweep_keeps_the_two_walks_apart() {
    let sandbox = Sandbox::new();
    for (legal, chance) in [(false, "1/32"), (true, "1/6")] {
        sandbox.write(
            "spec.toml",
            format!("boards = '8'\nstarts = 'a1'\nends = 'start'\nsteps = '2'\nprobability = true\nlegal = {legal}"),
        );
        sandbox.ok("turanga sweep run spec.toml --dir out");
        assert_eq!(sandbox.json("turanga sweep export out --format json")[0]["probability"], chance);
    }
}

#[test]
fn questions_that_make_no_sense_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("gap.b", "0 1\n1 1\n3 2\n");
    for (line, cause) in [
        ("turanga guess gap.b", "gap.b: line 3: there is a gap"),
        ("echo 1 2 3 | turanga guess -", "too few terms"),
        ("seq 40 | turanga guess - --mod 10^9", "not prime"),
        ("turanga growth --board infinite", "unbounded"),
        ("turanga growth --board 5,100000", "4096x4096"),
        ("turanga growth --board 5 --log", "--log"),
        ("turanga expect --board quarter-plane", "unbounded"),
        ("turanga expect --board 8 --end start", "--legal"),
        ("turanga expect --board 8 --piece rook", "--legal"),
        ("turanga expect --board 8 --legal", "name an end"),
        ("turanga count --board 8 --steps 2 --legal", "--probability"),
        ("turanga count --board infinite --steps 1e6 --probability --legal", "memory"),
        ("turanga reach --board 8 --start all --steps 2", "name the start"),
        ("turanga reach --board 8 --steps shortest", "numbers of steps"),
        ("turanga map --board infinite --steps shortest", "unbounded"),
        ("turanga table --board 3..6 --steps n --antidiagonals", "the same steps"),
        ("turanga table --board 5 --steps 1 --probability --format data", "whole numbers"),
    ] {
        sandbox.fails(line, 2, cause);
    }
}
