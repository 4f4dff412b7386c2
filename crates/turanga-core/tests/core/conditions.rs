//! The parser of conditions, on what is right, what is wrong, and noise.

use fastrand::Rng;
use turanga_core::lattice::points;
use turanga_core::{Board, Condition, ErrorKind, Facts, Piece, Problem};
use turanga_oracle::Test;

/// Which points of a small box in four dimensions meet a condition.
fn members(text: &str) -> Vec<bool> {
    let builder =
        Problem::builder(Board::lattice(4).unwrap()).piece(Piece::WAZIR).ends(text.parse::<Condition>().unwrap());
    let problem = builder.build().unwrap();
    let model = Facts(&problem).model();
    small_box().map(|point| model.is_end(point)).collect()
}

fn small_box() -> impl Iterator<Item = [i64; 4]> {
    points([[-3; 4], [3; 4]])
}

#[test]
fn conditions_mean_what_they_say() {
    type Meaning = fn([i64; 4]) -> bool;
    let cases: [(&str, Meaning); 15] = [
        ("0<=y<=2x", |[x, y, ..]| 0 <= y && y <= 2 * x),
        ("x>=0 or y>=0 and z=1", |[x, y, z, _]| x >= 0 || y >= 0 && z == 1),
        ("(X ≥ 0 OR y≥0)and(w≠−1)", |[x, y, _, w]| (x >= 0 || y >= 0) && w != -1),
        ("2(x - y) - 3*(z+1) < -w*2", |[x, y, z, w]| 2 * (x - y) - 3 * (z + 1) < -w * 2),
        ("((x+y)) == 2^2 - 3", |[x, y, ..]| x + y == 1),
        ("2x = 1 or 2y > -3", |[_, y, ..]| y >= -1),
        ("y <= 2*x/3", |[x, y, ..]| 3 * y <= 2 * x),
        ("x/2 + y/(-3) > 1/6", |[x, y, ..]| 3 * x - 2 * y > 1),
        ("y < 1.5x - 0.25", |[x, y, ..]| 4 * y < 6 * x - 1),
        ("abs(x-y) <= 2 and |z| > 1", |[x, y, z, _]| (x - y).abs() <= 2 && z.abs() > 1),
        ("|x| + 2|y| - |z|/2 = w - 1", |[x, y, z, w]| 2 * x.abs() + 4 * y.abs() - z.abs() == 2 * (w - 1)),
        ("||x| - |y|| != 1", |[x, y, ..]| (x.abs() - y.abs()).abs() != 1),
        ("1 < -3|x + |-2|| + 5 <= y + 2", |[x, y, ..]| (2..=y + 2).contains(&(5 - 3 * (x + 2).abs()))),
        ("1 < 0", |_| false),
        ("x - x <= 0", |_| true),
    ];
    for (text, meaning) in cases {
        assert!(members(text).into_iter().eq(small_box().map(meaning)), "{text}");
    }
    let mut random = Rng::with_seed(1);
    for test in (0..100).map(|_| Test::random(&mut random, 4, 2)) {
        assert!(members(&test.text()).into_iter().eq(small_box().map(|point| test.holds(&point))), "{}", test.text());
    }
}

#[test]
fn absolute_values_can_bound_a_region() {
    let bounds = |text: &str| {
        let builder = Problem::builder(Board::lattice(3).unwrap()).condition(text.parse().unwrap());
        Facts(&builder.build().unwrap()).model().bounds()
    };
    assert_eq!(bounds("|x| + |y|/2 + |z| <= 2"), Some([[-2, -4, -2, 0], [2, 4, 2, 0]]));
}

#[test]
fn a_fault_is_pointed_at() {
    let deep = format!("{}x>0{}", "(".repeat(17), ")".repeat(17));
    let wide = Vec::from_iter((0..7).map(|n| format!("x+{n}y!=0"))).join(" and ");
    let faults = [
        ("x*y>=0", 3, "not linear"),
        ("x^2<4", 2, "not linear"),
        ("2/x<4", 3, "not linear"),
        ("x/0<4", 3, "by zero"),
        ("y<1/2x", 5, "multiply or divide"),
        ("|x<2", 3, "expected `|`"),
        ("x>=0 and t<3", 10, "expected x, y, z, w"),
        ("x>=0, y>=0", 5, "expected `and`"),
        ("(x>0", 5, "expected `)`"),
        ("x+y", 4, "comparison is missing"),
        ("(x>0)+1=2", 7, "where a number should"),
        ("x<10^19", 8, "10^18"),
        ("", 1, "expected x"),
        (&deep, 17, "16 deep"),
        (&wide, wide.len() + 1, "64 alternatives"),
    ];
    for (text, place, cause) in faults {
        let message = text.parse::<Condition>().unwrap_err().to_string();
        assert!(message.contains(cause) && message.ends_with(&format!("\n  {text}\n  {:>place$}", "^")), "{message}");
    }
    assert_eq!("x".repeat(1001).parse::<Condition>().unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn noise_is_refused_or_reads_back_the_same() {
    let words = [
        "x", "y", "w", "0", "7", "999999", "10^18", "+", "-", "*", "^", "(", ")", "<", "<=", "=", "!=", " and ",
        " or ", " ", "≥", "é", "/", "|", ".", "abs(",
    ];
    let (mut random, mut accepted) = (Rng::with_seed(2), 0);
    for _ in 0..80_000 {
        let text = String::from_iter((0..random.usize(..9)).map(|_| words[random.usize(..words.len())]));
        if let Ok(condition) = text.parse::<Condition>() {
            assert_eq!(condition.to_string().parse().as_ref(), Ok(&condition));
            // Whether or not the origin meets it, building must not overflow.
            accepted += usize::from(Problem::builder(Board::lattice(4).unwrap()).condition(condition).build().is_ok());
        }
    }
    assert!(accepted > 30, "{accepted}");
}
