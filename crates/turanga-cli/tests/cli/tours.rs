//! The `tour` commands, as a user runs them. Counts are from the OEIS (oeis.org, CC BY-SA 4.0).

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::common::Sandbox;

#[test]
fn whatever_is_found_passes_the_check() {
    let sandbox = Sandbox::new();
    sandbox.write("ring.txt", "...\n.#.\n...\n");
    for (find, check, verdict) in [
        ("--board 30x41 --closed --start c3", "", "closed"),
        ("--board 4x9 --numerals roman", "", "open"),
        ("--board 7 --start centre --numerals devanagari", "", "open"),
        ("--board @ring.txt", "", "closed"),
        ("--board @ring.txt --format json", "", "closed"),
        ("--board 10 --piece zebra --closed --format json", "--piece zebra", "closed"),
        ("--board 1", "", "open"),
        ("--board 30 --closed --format squares", "", "closed"),
        ("--board 8 --start a1 --end b3", "", "closed"),
    ] {
        let line = format!("turanga tour find {find} | turanga tour check - {check}");
        assert_eq!(sandbox.ok(&line).trim(), verdict, "{line}");
    }
    assert_eq!(sandbox.json("turanga tour find --board 8 --start c3 --format json")["table"][5][2], 1);
    assert_ne!(sandbox.ok("turanga tour find --board 8"), sandbox.ok("turanga tour find --board 8 --seed 1"));
    assert_eq!(sandbox.run("turanga tour find --board 300 | head -c 1").stderr, "");
}

#[test]
fn no_is_status_1_and_giving_up_is_status_3() {
    let sandbox = Sandbox::new();
    sandbox.fails("turanga tour find --board 4x1e18 --closed", 1, "Schwenk");
    sandbox.fails("turanga tour find --board 5 --start 0,1 --output tour.svg", 1, "colour");
    sandbox.fails("turanga tour find --board 3x6 --all", 1, "exhaustive");
    sandbox.fails("turanga tour find --board 300 --piece zebra --time-limit 1e-9", 3, "gave up");
    sandbox.fails("echo a1 b3 b2 | turanga tour check -", 1, "step 2 at b3 to step 3 at b2");
    sandbox.fails("echo 1 | turanga tour double -", 1, "no move joins");
    assert_eq!(sandbox.files(), [""; 0]);
}

#[test]
fn a_list_holds_what_is_counted() {
    let sandbox = Sandbox::new();
    for (flags, count) in [("--board 3x10 --closed", 16), ("--board 5 --start corner", 304), ("--board 4x5", 82)] {
        assert_eq!(sandbox.ok(&format!("turanga tour count {flags}")), format!("{count}\n"));
        let listed = sandbox.json(&format!("turanga tour find {flags} --all --format json"));
        assert_eq!(listed["tours"].as_array().unwrap().len(), count);
    }
}

#[test]
fn a_file_of_tours_gets_a_verdict_for_each() {
    let sandbox = Sandbox::new();
    for format in ["text", "json", "squares"] {
        let line = format!("turanga tour find --board 3x4 --all --format {format} | turanga tour check -");
        assert_eq!(sandbox.ok(&line), "open\n".repeat(8), "{format}");
    }
    sandbox.write("two.txt", "1 4 7\n6 0 2\n3 8 5\n\n1 4 7\n6 0 3\n2 8 5\n");
    let ran = sandbox.run("turanga tour check two.txt");
    assert!(
        ran.status == 1 && ran.stdout.starts_with("closed\nno: step") && ran.stderr.contains("3x3, with 1 hole"),
        "{ran:?}"
    );
    sandbox.fails("turanga tour show two.txt", 2, "2 tours");
}

#[test]
fn a_tour_ends_where_asked() {
    let sandbox = Sandbox::new();
    let listed = sandbox.ok("turanga tour find --board 3x4 --start 0,0 --end 1,0 --all --format squares");
    assert_eq!(listed, "a3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2\n");
    assert!(sandbox.ok("turanga tour find --board 100 --end c3 --format squares").ends_with(" c3\n"));
    assert_eq!(sandbox.ok("turanga tour count --board 5 --end corner"), "304\n");
    sandbox.fails("turanga tour find --board 1000 --start a1 --end b2", 1, "colour");
    sandbox.fails("turanga tour find --board 8 --start a1 --end a1", 2, "closed");
}

#[test]
fn a_count_states_its_convention() {
    for (flags, count, convention) in [
        ("--board 4x8", "31088", "count as one"),
        ("--board 4x8 --directed", "62176", "count as two"),
        ("--board 6 --closed --threads 1", "9862", "cycles, each counted once"),
        ("--board 6 --closed --start b2", "19724", "directed cycles"),
        ("--board 1 --directed", "1", "count as two"),
        ("--board 1 --closed", "0", "cycles"),
    ] {
        let ran = Sandbox::new().run(&format!("turanga tour count {flags}"));
        assert!(ran.stdout.trim() == count && ran.stderr.contains(convention), "{flags}: {ran:?}");
    }
}

#[test]
fn ranges_come_in_the_formats_of_a_table() {
    let sandbox = Sandbox::new();
    let count = |flags| sandbox.ok(&format!("turanga tour count {flags}"));
    assert_eq!(count("--board 4x3..6 --format bfile"), "3 8\n4 0\n5 82\n6 744\n");
    assert_eq!(count("--board 5..6x4 --format bfile"), "5 82\n6 744\n");
    assert_eq!(count("--board 4..5 --directed --format bfile"), "4 0\n5 1728\n");
    assert_eq!(count("--board 3x8..10:2 --closed --format bfile --offset 4"), "4 0\n5 16\n");
    assert_eq!(count("--board 4x5..5"), "board  steps  count\n4x5       19     82\n");
    count("--board 6 --closed --output six.csv");
    assert_eq!(sandbox.read("six.csv"), "board,steps,count\n6x6,36,9862\n");
    let rows = sandbox.json("turanga tour count --board 3x4 --format json");
    assert_eq!(rows, json!([{"board": "3x4", "steps": 11, "count": "8"}]));
}

#[test]
fn paths_have_the_flags_and_formats_of_tours() {
    let sandbox = Sandbox::new();
    sandbox.write("ring.txt", "...\n.#.\n...\n");
    let paths = |flags| sandbox.ok(&format!("turanga paths {flags}"));
    assert_eq!(paths("--board 2..4 --format bfile"), "2 0\n3 56\n4 14980\n");
    assert_eq!(paths("--board @ring.txt --piece wazir --closed --directed"), "2\n");
    assert_eq!(paths("--board 4 --mod 1000 --verify --format csv"), "board,steps,count\n4x4,,980\n");
    assert!(sandbox.run("turanga paths --board 3").stderr.contains("a path and its reverse count as one"));
    sandbox.fails("turanga paths --board infinite", 2, "infinitely many paths");
}

/// The job would take many minutes. Its first state is saved after some seconds.
#[test]
fn a_killed_count_goes_on_from_its_checkpoint() {
    let sandbox = Sandbox::new();
    let line = "exec turanga tour count --board 6x16000 --closed --threads 1 --checkpoint saved";
    let mut first = sandbox.command(line).stderr(Stdio::null()).spawn().unwrap();
    while sandbox.run("ls saved/states/*/header").status != 0 && first.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(100));
    }
    first.kill().unwrap();
    first.wait().unwrap();
    let mut second = sandbox.command(line).stderr(Stdio::piped()).spawn().unwrap();
    let note = BufReader::new(second.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    second.kill().unwrap();
    second.wait().unwrap();
    assert!(note.contains("going on from column"), "{note}");
}

#[test]
fn the_historical_tours_are_built_in_with_their_sources() {
    let sandbox = Sandbox::new();
    let shown = sandbox.run("turanga tour show Rudrata");
    assert!(shown.stdout.starts_with(" 1 30  9 20") && shown.stderr.contains("Kavyalankara"), "{shown:?}");
    assert_eq!(sandbox.ok("turanga tour double rudrata | turanga tour check -"), "open\n");
    let doubled = &sandbox.json("turanga tour double ratnakara --format json")["tours"][0];
    assert_eq!((&doubled["closed"], &doubled["table"][4][3]), (&json!(true), &json!(33)));
    sandbox.write("rudrata", "1");
    assert_eq!(sandbox.ok("turanga tour show rudrata"), "1\n");
}

#[test]
fn pictures_show_every_number_and_keep_names_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write("<b>&.txt", "...\n.#.\n...\n");
    sandbox.ok("turanga tour find --board '@<b>&.txt' --numerals roman --output ring.svg");
    let ring = sandbox.read("ring.svg");
    assert!(ring.contains("@&lt;b&gt;&amp;.txt") && ring.contains(">VIII<") && ring.contains("dasharray"), "{ring}");
    let walk = sandbox.ok("turanga tour show rudrata --format animated");
    assert_eq!((walk.matches("<animate ").count(), walk.matches("<animateTransform ").count()), (31, 1));
    sandbox.ok("turanga tour show rudrata --output rudrata.png");
    assert!(std::fs::read(sandbox.path("rudrata.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn what_cannot_be_honoured_is_refused() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("find --board 8 --wrap torus", "--wrap"),
        ("find --board 8 --start all", "not a square"),
        ("find --board 8 --start 8,0", "off the 8x8 board"),
        ("find --board 5..6", "one board"),
        ("find --board infinite", "no tours"),
        ("find --board 8 --all", "at most 40 squares"),
        ("find --board 5 --all --seed 1", "cannot be used with"),
        ("find --board 5 --all --format svg", "one tour"),
        ("find --board 8 --time-limit -1", "number of seconds"),
        ("find --board 64 --numerals roman", "3999"),
        ("find --board 8 --numerals roman --format json", "Arabic"),
        ("find --board 8 --numerals devanagari --format png", "no Devanagari"),
        ("find --board 3x502 --format png", "500 squares a side"),
        ("find --board 51 --format animated", "limit of 2500"),
        ("count --board 6 --mod 0", "at least 1"),
        ("count --board 9 --memory 100GB", "counting the tours of 9x9 needs"),
        ("count --board 20", "limit of 29 squares"),
        ("count --board 7x8 --closed --memory 10MB", "counting the tours of 7x8 needs"),
        ("recurrence --rows 3 --mod 7", "--mod"),
        ("recurrence --rows 0", "at least 1"),
        ("count --board 5x20 --memory 100kB", "of 20 of the count needs"),
        ("count --board 5 --offset 1", "--format bfile"),
        ("count --board 3x4,5x6 --format bfile", "--offset"),
        ("check missing.txt", "cannot read"),
        ("check rudratta", "did you mean `rudrata`"),
        ("check -", "no tour here"),
    ] {
        sandbox.fails(&format!("turanga tour {arguments}"), 2, cause);
    }
}

#[test]
fn a_faulty_tour_is_drawn_and_is_still_no_tour() {
    let sandbox = Sandbox::new();
    sandbox.write("tour.txt", "1 4 7 10\n12 9 2 6\n3 5 11 8");
    let reason = "step 4 at 0,1 to step 5 at 2,1 is not a move";
    for command in ["show tour.txt --output grid.txt", "double tour.txt --output whole.svg"] {
        sandbox.fails(&format!("turanga tour {command}"), 1, reason);
    }
    assert_eq!(sandbox.files(), ["tour.txt"]);

    sandbox.fails("turanga tour show tour.txt --output tour.png", 1, reason);
    assert!(std::fs::read(sandbox.path("tour.png")).unwrap().starts_with(b"\x89PNG"));
    sandbox.fails("turanga tour show tour.txt --numerals roman --output tour.svg", 1, reason);
    let picture = sandbox.read("tour.svg");
    assert!(["Not a knight's tour", "Step 4 at 0,1 to step 5", ">XII<"].iter().all(|text| picture.contains(text)));
    sandbox.fails("turanga tour show rudrata --piece king --output king.svg", 1, "not a move of the king");
    assert!(sandbox.read("king.svg").contains("Not a king's tour"));
}
