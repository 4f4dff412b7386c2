//! The `verse` commands, from a shell.

use crate::common::Sandbox;
use serde_json::{Value, json};

const RUDRATA: [[u8; 8]; 4] = [
    [1, 30, 9, 20, 3, 24, 11, 26],
    [16, 19, 2, 29, 10, 27, 4, 23],
    [31, 8, 17, 14, 21, 6, 25, 12],
    [18, 15, 32, 7, 28, 13, 22, 5],
];
const BOARD: &str = "sthirāgasāṃ sadārādhyā vihatākatatāmatā |\nsatpāduke sarāsā mā raṅgarājapadaṃ naya ||";
const CORRUPT: &str = "Sthitaa samayaraajatpaagataraa modake gavi| Duramhasaam sannataadaa saadhyaataapakaraasaraa||";

fn answer(sandbox: &Sandbox, arguments: &str) -> (i32, Value) {
    let ran = sandbox.run(&format!("turanga verse {arguments} --format json"));
    (ran.status, serde_json::from_str(&ran.stdout).unwrap())
}

#[test]
fn two_tours_fit_desika_and_one_of_them_doubles() {
    let sandbox = Sandbox::new();
    sandbox.write("board.txt", BOARD);
    let (status, found) = answer(&sandbox, "solve board.txt desika");
    let tour =
        |table, is_known| json!({ "table": table, "mismatches": [], "traditional": is_known, "doubles": is_known });
    let mut exchanged = RUDRATA;
    (exchanged[0][1], exchanged[3][2]) = (32, 30);
    assert_eq!((status, &found["tours"]), (0, &json!([tour(RUDRATA, true), tour(exchanged, false)])));
    assert_eq!(answer(&sandbox, "solve board.txt desika --match exact").0, 1);
}

#[test]
fn a_corrupt_reading_is_located() {
    let sandbox = Sandbox::new();
    sandbox.write("reading.txt", CORRUPT);
    let (status, found) = answer(&sandbox, "solve desika reading.txt --script devanagari,loose");
    assert_eq!((status, &found["tours"][0]["table"]), (1, &json!(RUDRATA)));
    assert_eq!(found["tours"][0]["mismatches"], json!([{ "step": 12, "board": "मा", "verse": "mo" }]));
}

#[test]
fn english_is_matched_by_sound() {
    let sandbox = Sandbox::new();
    let reading = "One knight rode by the sea; / eight hours he knew no road. / Rain blew through his mail, / \
                   so he would not wait, / but made for our old inn, / where two tales lay.";
    let homophones = "won night rowed buy the see ate ours he new know rode reign blue threw his male \
                      sew he wood knot weight butt maid four hour old in wear too tails lei";
    let words: Vec<&str> = homophones.split(' ').collect();
    let rows = RUDRATA.map(|row| row.map(|step| words[usize::from(step) - 1]).join(" "));
    sandbox.write("board.txt", rows.join("\n"));
    sandbox.write("reading.txt", reading.replace("old inn", "old-inn"));
    let (status, found) = answer(&sandbox, "solve board.txt reading.txt");
    assert_eq!((status, &found["count"], &found["tours"][0]["table"]), (0, &json!("1"), &json!(RUDRATA)));
    assert_eq!(answer(&sandbox, "solve board.txt reading.txt --match exact").0, 1);
    sandbox.fails("turanga verse solve board.txt desika", 2, "cannot be compared");
}

#[test]
fn a_long_list_is_counted_and_cut() {
    let sandbox = Sandbox::new();
    sandbox.write("half.txt", "ना".repeat(32));
    let (status, found) = answer(&sandbox, "solve half.txt half.txt --show 3");
    assert_eq!((status, &found["count"], found["tours"].as_array().unwrap().len()), (0, &json!("62176"), 3));

    sandbox.write("whole.txt", "ना".repeat(64));
    let text = sandbox.ok("turanga verse solve whole.txt whole.txt --board 8");
    assert!(text.starts_with("At least ") && text.contains("stopped at its limit"), "{text}");
}

#[test]
fn what_a_tour_reads_is_solved_again() {
    let sandbox = Sandbox::new();
    for script in ["kannada", "iast", "harvard-kyoto", "loose"] {
        sandbox.ok(&format!("turanga verse read desika --tour rudrata --to {script} --output reading.txt"));
        let (status, found) = answer(&sandbox, "solve desika reading.txt");
        assert_eq!((status, &found["tours"][0]["table"]), (0, &json!(RUDRATA)), "{script}");
    }
}

#[test]
fn figures_and_patterns_are_listed() {
    let sandbox = Sandbox::new();
    assert_eq!(answer(&sandbox, "figures rudrata").1["figures"], json!(["turanga"]));
    assert_eq!(answer(&sandbox, "figures desika"), (1, json!({ "figures": [] })));
    sandbox.write("near.txt", "ka kha ga gha ca cha ja jha ṭa ṭha\nta kha da gha pa cha ya ra la ṭha\n\n(Kośa 1.2)");
    sandbox.fails(
        "turanga verse figures near.txt --board 2x10",
        1,
        "of gomutrika, in which these syllables differ: 8 (jha) and 18 (ra)",
    );
    assert_eq!(
        answer(&sandbox, "figures near.txt --board 2x10").1["near_misses"],
        json!([{ "figure": "gomutrika", "pairs": [[8, 18]] }])
    );
    let (_, found) = answer(&sandbox, "pattern --figure gajapada");
    // The first two rows are shuffled perfectly, which fixes both ends and doubles every other place modulo 15.
    assert_eq!(found["patterns"][0][0], json!([1, 2, 2, 3, 2, 4, 3, 5]));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("short.txt", BOARD.replace(" mā", ""));
    sandbox.write("foreign.txt", BOARD.replace("vi", "wi"));
    sandbox.write("small.txt", "kā".repeat(16));
    sandbox.write("broken.txt", "1 2\n3 4\n");
    for (arguments, status, reason) in [
        ("solve short.txt desika", 2, "line 2 has 15: sa tpā du ke sa rā sā ra"),
        ("solve desika desika --board 8", 2, "the 8x8 board has 64 squares"),
        ("solve desika desika --board infinite", 2, "give a size"),
        ("solve desika desika --board 100", 2, "the limit is 1024"),
        ("solve desika desika --script devnagari", 2, "did you mean `devanagari`"),
        ("solve desica desika", 2, "did you mean `desika`"),
        ("figures foreign.txt", 2, "--script loose"),
        ("solve - -", 2, "only one verse"),
        ("solve small.txt small.txt --board 4 --format svg", 1, "no knight's tour"),
        ("read desika --tour broken.txt", 1, "not a tour"),
        ("read desika --tour rudrata --to english", 2, "only Sanskrit"),
        ("pattern --figure turanga", 2, "--tour"),
        ("example knight", 2, "desika, rudrata, ratnakara"),
    ] {
        sandbox.fails(&format!("turanga verse {arguments}"), status, reason);
    }
}

#[test]
fn markup_in_a_verse_stays_out_of_its_pictures() {
    let sandbox = Sandbox::new();
    sandbox.write("verse.txt", format!("<img src=x> & title\n{}", "<b>night</b> & day ".repeat(8)));
    for format in ["svg", "html"] {
        let picture = sandbox.ok(&format!("turanga verse read verse.txt --tour rudrata --script english -f {format}"));
        assert!(picture.contains(">night</text>") && !picture.contains("<b>") && !picture.contains("<img"));
    }
}

#[test]
fn a_search_that_gives_up_does_not_say_no() {
    // Ratnakara's doubled tour reads the second off the first, so "no" would be false.
    let board = "kmkkkkkkkkmkkkkkkmmkkkmkkkkkkkkkkkkkmkkkmmkkkkmkmkkkmmkkkkkkkkkk";
    let reading = "kmkkkkkmkkmkkkkkkkkkkkkkmkmkkkkkkkkkkkkmkmkkkkkmkkkkkkkkmkmmkkmk";
    let sandbox = Sandbox::new();
    for (name, consonants) in [("board", board), ("reading", reading)] {
        sandbox.write(name, consonants.chars().map(|consonant| format!("{consonant}ā ")).collect::<String>());
    }
    sandbox.fails("turanga verse solve board reading --board 8", 3, "gave up");
}
