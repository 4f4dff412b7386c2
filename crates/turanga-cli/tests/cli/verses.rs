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
        ("read desika --tour rudrata --hole 0", 2, "drop it"),
        ("solve desika desika --to english", 2, "only Sanskrit"),
        ("solve desika desika --format svg --show 2", 2, "one tour"),
        ("solve desika desika --format html --show 0", 2, "at least one tour"),
        ("pattern --figure turanga", 2, "--tour"),
        ("example knight", 2, "desika, rudrata, ratnakara"),
    ] {
        sandbox.fails(&format!("turanga verse {arguments}"), status, reason);
    }
}

#[test]
fn markup_in_a_verse_stays_out_of_its_pictures() {
    let sandbox = Sandbox::new();
    sandbox.write("verse.txt", format!("<img src=x> & title\n{}", "</script>night<i> & day ".repeat(8)));
    for format in ["svg", "html"] {
        let picture = sandbox.ok(&format!("turanga verse read verse.txt --tour rudrata --script english -f {format}"));
        assert!(picture.contains("&lt;/script&gt;night&lt;i&gt; &amp; day"), "{picture}");
        assert!(!picture.contains("<i>") && !picture.contains("<img"));
        assert_eq!(picture.matches("</script>").count(), picture.matches("<script").count());
    }
}

#[test]
fn the_ready_made_page_is_current() {
    let kept = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/desika.html")).unwrap();
    let page = Sandbox::new().ok("turanga verse example desika --format html");
    assert!(kept == page, "run `turanga verse example desika --output docs/desika.html`");
}

#[test]
fn the_verses_change_script_and_keep_their_word_gaps() {
    const HALF: &str = "duraṃhasāṃ sannatādā sādhyātāpakarāsarā ||";
    let sandbox = Sandbox::new();
    for format in ["text", "json", "svg", "html"] {
        let output = sandbox.ok(&format!("turanga verse example --to iast --format {format}"));
        assert!(output.contains(HALF) && output.contains("satpāduke sarāsā mā") && !output.contains('स'), "{output}");
    }
    assert!(sandbox.ok("turanga verse solve desika desika --to iast --format svg").contains(HALF));
    // A tour alone does not tell where the words part.
    let spelled = sandbox.ok("turanga verse read desika --tour rudrata --to iast --format svg");
    assert!(spelled.contains(">durahasāṃsanatādā<"), "{spelled}");
}

#[test]
fn the_script_of_the_output_does_not_change_the_answer() {
    let sandbox = Sandbox::new();
    sandbox.write("retroflex.txt", BOARD.replace("vihatā", "vihaṭā"));
    let (status, found) = answer(&sandbox, "solve retroflex.txt desika --to loose");
    assert_eq!((status, &found["tours"][0]["mismatches"][0]["step"]), (1, &json!(2)));
}

#[test]
fn a_page_lists_the_tours_that_are_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("half.txt", "ना".repeat(32));
    for (flag, count) in [("", 100), ("--show 3", 3)] {
        let page = sandbox.ok(&format!("turanga verse solve half.txt half.txt --format html {flag}"));
        assert_eq!(page.matches("<option").count(), count);
        assert!(page.contains(" selected>Rudrata's tour<") && page.contains("62176 tours fit"));
    }
}

#[test]
fn an_unfinished_tour_is_drawn_on_the_verse() {
    let sandbox = Sandbox::new();
    let row = |row: [u8; 8]| row.map(|step| if step > 20 { 0 } else { step }.to_string()).join(" ");
    sandbox.write("tour.txt", RUDRATA.map(row).join("\n"));
    let read = "turanga verse read desika --tour tour.txt";
    sandbox.fails(&format!("{read} --output verse.svg"), 2, "--hole '#'");
    sandbox.fails(&format!("{read} --hole '#' --output verse.html"), 1, "--format svg");
    assert_eq!(sandbox.files(), ["tour.txt"]);
    sandbox.fails(&format!("{read} --hole '#' --output verse.svg"), 1, "0,1 of the 4x8 board is never visited");
    let picture = sandbox.read("verse.svg");
    assert!(picture.contains(">ध्या<") && picture.contains(">20<") && picture.contains("never visited"));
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
