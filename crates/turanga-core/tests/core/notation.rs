//! The grammar of step sets: every notation read back, what has two readings, and noise.

use std::collections::BTreeMap;

use fastrand::Rng;
use turanga_core::{Board, BoardList, Coordinates, ErrorKind, Piece, Problem};

/// The weights, by step.
type Steps = BTreeMap<Vec<i64>, u64>;

fn piece(steps: &Steps) -> Piece {
    Piece::from_weighted_moves(steps.iter().map(|(step, &weight)| (Coordinates::new(step).unwrap(), weight))).unwrap()
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// The steps in any order, each with its weight.
fn joined(random: &mut Rng, steps: &Steps, between: &str, write: impl Fn(&[i64]) -> String) -> String {
    let colon = pick(random, &[":", ": "]);
    let weighted = |(step, &weight): (&Vec<i64>, &u64)| match weight {
        1 => write(step),
        _ => format!("{}{colon}{weight}", write(step)),
    };
    let mut words = Vec::from_iter(steps.iter().map(weighted));
    random.shuffle(&mut words);
    words.join(between)
}

fn numbers(step: &[i64], between: &str) -> String {
    Vec::from_iter(step.iter().map(i64::to_string)).join(between)
}

fn bare(random: &mut Rng, steps: &Steps) -> String {
    let between = pick(random, &[" ", "; ", "\t", " and "]);
    joined(random, steps, between, |step| numbers(step, ","))
}

fn bracketed(random: &mut Rng, steps: &Steps) -> String {
    let (opening, closing) = pick(random, &["()", "[]", "{}"]).split_at(1);
    let inside = pick(random, &[",", ", ", " "]);
    let between = pick(random, &[",", ", ", " ", ",\n  ", ", and "]);
    let list = joined(random, steps, between, |step| format!("{opening}{}{closing}", numbers(step, inside)));
    // Alone, `{1, 0}` is a set of numbers.
    let outer = pick(random, &["{_}", "[_]", "(_)", "[ _, ]", "_", "_."][..if steps.len() == 1 { 4 } else { 6 }]);
    outer.replace('_', &list).replace('-', pick(random, &["-", "\u{2212}"]))
}

fn polynomial(random: &mut Rng, steps: &Steps) -> String {
    let mut terms = Vec::new();
    for (step, weight) in steps {
        let mut term = weight.to_string();
        for (variable, &power) in ["x", "y", "z", "w"].into_iter().zip(step) {
            let form = pick(random, &["*v^P", " v^{P}", "*v**(P)", "/v^N"]);
            term += &form.replace('v', variable).replace('P', &power.to_string()).replace('N', &(-power).to_string());
            term += "*1";
        }
        terms.push(term);
    }
    random.shuffle(&mut terms);
    terms.join(pick(random, &["+", " + "]))
}

fn compass(step: &[i64]) -> String {
    format!("{}{}", ["S", "", "N"][(step[1] + 1) as usize], ["W", "", "E"][(step[0] + 1) as usize])
}

fn random_steps(random: &mut Rng, dimensions: usize, values: &[i64]) -> Steps {
    let heaviest = if random.bool() { 1 } else { 65_535 };
    let mut steps = Steps::new();
    for _ in 0..random.usize(1..8) {
        let step = (0..dimensions).map(|_| values[random.usize(..values.len())]).collect();
        steps.insert(step, random.u64(1..=heaviest));
    }
    steps
}

#[test]
fn every_notation_reads_back() {
    let random = &mut Rng::with_seed(1);
    let check = |text: String, steps: &Steps| assert_eq!(Piece::parse_moves(&text), Ok(piece(steps)), "{text}");
    for _ in 0..1000 {
        let dimensions = random.usize(1..=4);
        let steps = random_steps(random, dimensions, &[-1000, -12, -2, -1, 0, 1, 2, 3, 1000]);
        for write in [bare, bracketed, polynomial] {
            check(write(random, &steps), &steps);
        }

        let line = random_steps(random, 1, &[-3, -2, -1, 0, 1, 2, 3]);
        check(format!("{{{}}}", joined(random, &line, ", ", |step| numbers(step, ""))), &line);

        let mut small = random_steps(random, 2, &[-1, 0, 1]);
        small.remove(&vec![0, 0]);
        small.insert(vec![1, 1], 1);
        let between = pick(random, &[",", ", ", " "]);
        check(pick(random, &["_", "{_}"]).replace('_', &joined(random, &small, between, compass)), &small);

        let sizes = Vec::from_iter((0..dimensions).map(|_| random.i64(0..3)));
        let signed =
            |signs: u32| (0..).zip(&sizes).map(|(axis, size)| size * [1, -1][(signs >> axis & 1) as usize]).collect();
        let sign = pick(random, &["±", "+-", "+/-"]);
        let text = format!("({sign}{})", numbers(&sizes, &format!(", {sign}")));
        check(text, &(0..16).map(|signs| (signed(signs), 1)).collect());
    }
}

#[test]
fn forms_from_papers_and_programs_mean_what_they_say() {
    for (text, steps) in [
        ("(1 2) (-1 -2)", "{-1,-2 1,2}"),
        ("[1 2; -1 -2]", "{-1,-2 1,2}"),
        ("±(1,2)", "{-1,-2 1,2}"),
        (" -1, -2;  1 ,2", "{-1,-2 1,2}"),
        ("\\{(1,2),(-1,-2)\\}", "{-1,-2 1,2}"),
        ("1,0, -1,0, 0,1", "{-1,0 0,1 1,0}"),
        ("{0,1 1,0:2}", "{0,1 1,0:2}"),
        ("n e sw w", "{-1,-1 -1,0 0,1 1,0}"),
        ("x*y + 1/x + 2*y^-1", "{-1,0 0,-1:2 1,1}"),
        ("xy + 1/(xy) + x/y", "{-1,-1 1,-1 1,1}"),
        ("(x + 1/x)^2", "{-2 0:2 2}"),
        ("(1 + x)(1 + y) - 1", "{0,1 1,0 1,1}"),
    ] {
        assert_eq!(Piece::parse_moves(text).map(|piece| piece.to_string()).as_deref(), Ok(steps), "{text}");
    }
}

#[test]
fn a_set_of_numbers_needs_a_board_that_is_a_line() {
    for text in ["{-2,-1,1,2}", "[-2, -1, 1, 2]", "[-2 -1 1 2]", "-2, -1, 1, 2"] {
        let piece = Piece::parse_moves(text).unwrap();
        let boards = |board, dimensions| BoardList::parse_for(&piece, dimensions, [board], |mask| Board::mask(mask));
        assert!(boards("half-line", None).is_ok() && boards("infinite", Some(1)).is_ok());
        let built = Problem::builder(Board::lattice(4).unwrap()).piece(piece.clone()).build();
        for refusal in [boards("infinite", None).unwrap_err(), boards("5..7", None).unwrap_err(), built.unwrap_err()] {
            assert!(refusal.message().contains(r#""-2 -1 1 2" for several, or "-2,-1,1,2" for one"#), "{refusal}");
        }
    }
}

#[test]
fn a_fault_is_named_with_its_place() {
    let deep = format!("{}1{}", "[".repeat(17), "]".repeat(17));
    for (text, fault) in [
        ("1,0, -1,0", r#"character 1: the numbers may be several steps or one; write "1,0 -1,0" for several"#),
        ("1 2\n3 4", "character 5: a line may be one step or several"),
        ("{1,1}", r#"or "1,1" for one"#),
        ("[[1,0],[0,1]", "character 13: expected `]`"),
        ("(1,0]", "character 5: expected `)`"),
        ("1,0)", "character 4: this bracket was never opened"),
        ("[[[1,0],[0,1]],[[1,1]]]", "character 2: inner brackets hold one step"),
        ("1,0,1,0,1", "character 9: a step has at most 4"),
        ("1,,0", "character 3: expected a step"),
        ("1 - 2", "character 3: a sign must touch"),
        ("1,0 0,1 ...", "character 9: expected a step"),
        ("N 1,0", "character 3: compass points and numbers"),
        ("NNE", "character 1: expected a step"),
        ("1:-1", "weight"),
        ("1:2:3", "character 4"),
        ("1/xy", "character 4: this may multiply or divide"),
        ("(x + y)/2", "divide only by"),
        ("x - y", "must be positive"),
        ("(x+y+z+w+1)^1000", "multiplied out"),
        (&deep, "character 17: brackets can be 16 deep"),
        ("", "empty"),
        ("1,0 1,0", "repeated"),
        ("1 0,1", "different dimensions"),
        ("1:0", "from 1 to 65535"),
        ("x^1001", "too long"),
    ] {
        let message = Piece::parse_moves(text).unwrap_err().to_string();
        assert!(message.contains(fault), "{text}: {message}");
    }
    assert_eq!(Piece::parse_moves(&"1 ".repeat(250_001)).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn noise_is_refused_or_reads_back_the_same() {
    let list =
        ["1", "0", "-", "2", "999", "9e99", "±", ",", ", ", " ", ";", ":", "(", ")", "[", "]", "{", "}", "N", "é"];
    let formula = ["x", "y", "w", "2", "0", "99", "9223372036854775807", "+", "-", "*", "/", "^", "(", ")", " ", "."];
    let random = &mut Rng::with_seed(2);
    for words in [&list[..], &formula] {
        let mut accepted = 0;
        for _ in 0..30_000 {
            let text = String::from_iter((0..random.usize(..10)).map(|_| pick(random, words)));
            let Ok(piece) = Piece::parse_moves(&text) else { continue };
            assert_eq!(Piece::parse_moves(&piece.to_string().replace(['{', '}'], "")), Ok(piece), "{text}");
            accepted += 1;
        }
        assert!(accepted > 500, "{accepted}");
    }
}
