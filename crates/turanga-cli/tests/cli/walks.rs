//! The walk commands, as a user meets them. Sequences named after the OEIS are from oeis.org (CC BY-SA 4.0).

use crate::common::Sandbox;
use serde_json::json;
use turanga_oracle::Case;

fn values(arguments: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("keypad", "...\n...\n...\n#.#\n");
    let table = sandbox.ok(&format!("turanga table {arguments} --format bfile"));
    table.lines().map(|line| line.split_once(' ').unwrap().1).collect::<Vec<_>>().join(" ")
}

#[test]
fn published_sequences_on_both_engines_and_by_auto() {
    let sequences = [
        ("the 5 x 5 table", "-b 5 -s 1,10,20,30", "8 2807808 4832473645056 8293608608369737728"),
        ("A025599", "-b 8 --start a1 -s 0..4,22", "1 2 12 64 404 41502080416224764"),
        ("A025600", "-b 8 --start corner --end start -s 0..4,30", "1 0 2 0 16 774978877336933136632"),
        ("A025603", "-b 8 --start corner -p queen -s 1,2,17", "21 465 117386198048567829057141"),
        ("A327692", "-b @keypad --start all -s 0..3,26", "10 20 46 104 19453763584"),
        ("A254129", "-b infinite --end start -s 2,4,32", "8 168 310340697572034456203934120"),
        ("A253974", "-b infinite -p giraffe --end 0,0 -s 6,32", "5120 94361786346423775855372200"),
        ("A151331", "-b quarter-plane -p king -s 8,23", "1564080 20782807250217463750"),
        ("A355127", "-b 1..4,20 -s n-1 -p king --start all", "1 12 200 2880 31920035670120464496"),
        ("A120399", "-b 8 --start a1 --end h8 -s shortest", "108"),
    ];
    for (source, arguments, expected) in sequences {
        for backend in ["auto", "cpu", "gpu"] {
            assert_eq!(values(&format!("{arguments} --backend {backend}")), expected, "{source} on {backend}");
        }
    }
}

#[test]
fn many_boards_come_in_order_with_the_right_counts() {
    let rows = Sandbox::new().json("turanga table --board 3..12x3..14 --steps 0..30:15 --format json");
    let boards = (3..=12).flat_map(|rows| (3..=14).map(move |columns| (rows, columns)));
    let expected = boards.flat_map(|(rows, columns)| {
        let counts = Case::knight(rows, columns).counts(30);
        [0, 15, 30].map(
            |steps| json!({ "board": format!("{rows}x{columns}"), "steps": steps, "count": counts[steps].to_string() }),
        )
    });
    assert_eq!(rows, json!(Vec::from_iter(expected)));
}

#[test]
fn the_four_formats() {
    let sandbox = Sandbox::new();
    let table = |more: &str| sandbox.ok(&format!("turanga table --board 5 --steps 2,10 {more}"));
    assert_eq!(table(""), "board  steps       count\n5x5        2          24\n5x5       10     2807808\n");
    assert_eq!(table("--format csv"), "board,steps,count\n5x5,2,24\n5x5,10,2807808\n");
    assert_eq!(table("--format bfile"), "2 24\n10 2807808\n");
    assert_eq!(table("--format bfile --offset -1"), "-1 24\n0 2807808\n");
    assert_eq!(table("--output out.JSON"), "");
    assert_eq!(sandbox.json("cat out.JSON")[1], json!({ "board": "5x5", "steps": 10, "count": "2807808" }));
}

#[test]
fn a_b_file_is_indexed_by_what_varies() {
    let sandbox = Sandbox::new();
    let indices = |arguments: &str| sandbox.ok(&format!("turanga table {arguments} -f bfile | cut -d' ' -f1 | xargs"));
    assert_eq!(indices("-b 9,5..7:2 -s 3"), "5 7 9\n");
    assert_eq!(indices("-b 4x5..7 -s 3"), "5 6 7\n");
    assert_eq!(indices("-b 5..7x4 -s 3"), "5 6 7\n");
    assert_eq!(indices("-b 5 -s 2n"), "5\n");
    assert_eq!(indices("-b 1..2 -s 0..n --offset 1"), "1 2 3 4 5\n");
}

#[test]
fn an_unreachable_end_counts_zero() {
    let sandbox = Sandbox::new();
    let route = "turanga count --board 3 --start corner --end centre --steps shortest";
    assert_eq!(sandbox.ok(route), "0\n");
    assert_eq!(sandbox.ok(&format!("{route} --probability")), "0/1 0\n");
    assert_eq!(sandbox.json(&format!("{route} -f json")), json!([{ "board": "3x3", "steps": null, "count": "0" }]));
    assert_eq!(sandbox.ok("turanga count --board infinite --end -1e18,1e18 --steps 100"), "0\n");
}

#[test]
fn a_probability_far_below_a_double() {
    // The knight runs round the rim of 3 x 3 with two moves of eight. The decimal is Python's.
    let line = Sandbox::new().ok("turanga count --board 3 --start corner --steps 8305 --probability");
    let (fraction, decimal) = line.trim().split_once(' ').unwrap();
    assert_eq!(fraction, format!("1/{}", turanga::BigUint::from(4u8).pow(8305)));
    assert_eq!(decimal, "7.79420853604806e-5001");
}

#[test]
fn a_mask_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let utf16: Vec<u8> =
        "\u{feff}\r\n.,.,.\r\n. . .\r\n...\r\n#.#\r\n\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("=cmd \"a\", b", utf16);
    let csv = sandbox.ok("turanga count --board '@=cmd \"a\", b' --start all --steps 3 --format csv");
    assert_eq!(csv, "board,steps,count\n\"'@=cmd \"\"a\"\", b\",3,104\n");
}

#[test]
fn classes_and_recurrences_as_json() {
    let sandbox = Sandbox::new();
    let classes = sandbox.json("turanga classes --board 5 --format json");
    assert_eq!(
        classes["matrix"],
        json!([[0, 1, 0, 0, 0], [8, 0, 2, 0, 0], [0, 2, 0, 4, 0], [0, 0, 2, 0, 2], [0, 0, 0, 2, 0]])
    );
    let large = sandbox.json("turanga classes --board 61 --format json");
    assert_eq!((&large["matrix_form"], &large["matrix"][0]), (&json!("sparse"), &json!([1, 0, 8])));

    let seven = sandbox.json("turanga recurrence --board 7 --format json --verify");
    assert_eq!(
        (&seven["signature"], &seven["valid_from"]),
        (&json!(["0", "45", "0", "-470", "0", "1168", "0", "-512"]), &json!(9))
    );
    let stuck = sandbox.json("turanga recurrence --board 3 --format json");
    assert_eq!(
        [&stuck["signature"], &stuck["numerator"], &stuck["denominator"]],
        [&json!([]), &json!(["1"]), &json!(["1"])]
    );
}

#[test]
fn maps_in_every_format() {
    let sandbox = Sandbox::new();
    sandbox.write("a<b", "..#\n...\n");
    let map =
        |more: &str| sandbox.ok(&format!("turanga map --board '@a<b' --piece wazir --start corner --steps 2 {more}"));
    assert_eq!(map(""), "2 0 #\n0 2 0\n");
    assert_eq!(map("--format csv"), "2,0,\n0,2,0\n");
    assert!(map("--format json").contains(r#""counts": [["2","0","0"],["0","2","0"]]"#));
    assert!(map("--format svg --log").contains("@a&lt;b"));
    map("--output map.png");
    assert!(std::fs::read(sandbox.path("map.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("ragged", "...\n..\n");
    sandbox.write("ring", "...\n.#.\n...\n");
    let refusals = [
        ("count -b 0 -s 3", "has no squares"),
        ("count -b infinte -s 3", "did you mean `infinite`"),
        ("count -b 5 -s -1", "negative"),
        ("count -b 5 -s 3 -p knigth", "did you mean `knight`"),
        ("count -b 5 -s 3 --start centr", "did you mean `centre`"),
        ("count -b 5 -s 3 --backend gup", "gpu"),
        ("count -b 5 -s 3 --mod 0", "at least 1"),
        ("count -b 5 -s 3 --threads 0", "from 1"),
        ("count -b 5 -s 3 --device no-such-card", "no adapter matches"),
        ("count -b 5 -s 3 -o missing/out.txt", "cannot write"),
        ("count -b 5 -s 3 -o out.svg", "no format for a .svg"),
        ("count -b 5 -s 1..3", "`turanga table`"),
        ("count -b 5 -s shortest", "one end square"),
        ("count -b 5 -s 9 --method closed-form", "no closed form"),
        ("count -b 5 -s 1e15", "--mod"),
        ("count -b 1000001 -s 10^15", "digits"),
        ("count -b 2001 -s 2000 --memory 1MB", "the limit is 1.0 MB"),
        ("count -b @ragged -s 3", "line 2"),
        ("count -b @ring -s 3", "is a hole"),
        ("count -b @nowhere -s 3", "cannot read"),
        ("count -b @ring --start a1 -p rook -s 3", "plain rectangle"),
        ("count -b 5 --moves '' -s 3", "empty"),
        ("count -b 5 --moves '1,0 1,0' -s 3", "repeated"),
        ("count -b 5 --moves 1,0 -p king -s 3", "cannot be used with"),
        ("count -b infinite --start all -s 3", "infinitely many"),
        ("count -b infinite --start c3 -s 3", "row,column"),
        ("count -b half-plane --start 0,-1 -s 3", "off the half-plane"),
        ("count -b infinite --wrap torus -s 3", "edges"),
        ("count -b infinite -p queen -s 3", "plain rectangle"),
        ("count -b 5 -s 3 --probability --mod 7", "exact count"),
        ("count -b 5 -s 3 --probability -p rook", "slides"),
        ("table -b 5 -s 10..1", "backward"),
        ("table -b 5..9 --start 6,6 -s 3", "off the 5x5 board"),
        ("table -b 5..9 -s 0..9 -f bfile", "one index"),
        ("table -b 5,4x8 -s n", "square board"),
        ("table -b 5 -s 0..10^18", "would take"),
        ("recurrence -b infinite", "bounded board"),
        ("recurrence -b 4001", "smaller board"),
        ("classes -b 5000", "4096x4096"),
        ("map -b infinite -s 10^6", "limit"),
        ("map -b 5 -s 3 --end a1", "drop the end"),
    ];
    for (arguments, reason) in refusals {
        sandbox.fails(&format!("turanga {arguments}"), 2, reason);
    }
    assert_eq!(sandbox.files(), ["ragged", "ring"]);
}
