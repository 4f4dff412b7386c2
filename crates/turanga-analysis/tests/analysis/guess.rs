use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};
use turanga_analysis::guess::{Conjecture, Form, Guess, Kind, RuledOut, Terms, guess};

use crate::task;

const PRIME: u64 = 1_000_000_007;

#[track_caller]
fn found(terms: &Terms) -> Conjecture {
    match guess(&task(), terms, Kind::Recurrence).unwrap() {
        Guess::Found(conjecture) => conjecture,
        Guess::NotFound(ruled_out) => panic!("{ruled_out}"),
    }
}

#[track_caller]
fn not_found(terms: &Terms) -> RuledOut {
    match guess(&task(), terms, Kind::Recurrence).unwrap() {
        Guess::Found(conjecture) => panic!("{conjecture}"),
        Guess::NotFound(ruled_out) => ruled_out,
    }
}

pub fn big(polynomials: &[&[i64]]) -> Vec<Vec<BigInt>> {
    polynomials.iter().map(|polynomial| polynomial.iter().copied().map(BigInt::from).collect()).collect()
}

pub fn at(polynomial: &[BigInt], n: i64) -> BigInt {
    polynomial.iter().rfold(BigInt::ZERO, |high, low| high * n + low)
}

/// Apéry's numbers for zeta(3), by their sum.
pub fn apery(count: u64) -> Vec<BigInt> {
    let choose = |n: u64, k: u64| num_integer::binomial(BigInt::from(n), k.into());
    (0..count).map(|n| (0..=n).map(|k| (choose(n, k) * choose(n + k, k)).pow(2)).sum()).collect()
}

#[test]
fn finds_aperys_recurrence() {
    let conjecture = found(&Terms::new(0, apery(30)));
    assert_eq!(conjecture.coefficients(), big(&[&[1, 3, 3, 1], &[-117, -231, -153, -34], &[8, 12, 6, 1]]));
    assert_eq!((conjecture.order(), conjecture.degree(), conjecture.checked()), (2, 3, 28 - 11));
    assert_eq!(
        conjecture.format(Form::Oeis),
        "Conjecture: D-finite with recurrence n^3*a(n) - (34*n^3 - 51*n^2 + 27*n - 5)*a(n-1) \
         + (n^3 - 3*n^2 + 3*n - 1)*a(n-2) = 0 for n >= 2."
    );
    for form in [Form::Pari, Form::Maple, Form::Sage, Form::Mathematica, Form::Latex] {
        assert!(conjecture.format(form).contains("Conjecture, guessed from the terms for n = 0..29."));
    }
}

#[test]
fn random_recurrences_are_found_again() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let (order, degree, first) = (rng.usize(1..6), rng.usize(0..6), rng.i32(0..5));
        let mut polynomial = |least| Vec::from_iter((0..=degree).map(|_| BigInt::from(rng.i64(least..1 << 40))));
        let mut truth = Vec::from_iter((0..order).map(|_| polynomial(-1 << 40)));
        truth.push(polynomial(1));
        let common = truth.iter().flatten().fold(BigInt::ZERO, |common, value| common.gcd(value));
        truth.iter_mut().flatten().for_each(|value| *value /= &common);

        // Scaling all the terms so far keeps them whole.
        let mut values = Vec::from_iter((0..order).map(|_| BigInt::from(rng.i32(1..))));
        for position in 0..(order + 1) * (degree + 1) + 8 + rng.usize(..20) {
            let n = i64::from(first) + position as i64;
            let next: BigInt = truth.iter().zip(&values[position..]).map(|(factor, term)| -at(factor, n) * term).sum();
            values.iter_mut().for_each(|value| *value *= at(&truth[order], n));
            values.push(next);
        }
        let terms = Terms::new(first, values);
        assert_eq!(found(&terms).coefficients(), truth);

        let modular = found(&terms.modulo(PRIME).unwrap());
        for (residue, value) in modular.coefficients().iter().flatten().zip(truth.iter().flatten()) {
            assert!(((residue * &truth[order][degree] - value) % PRIME).is_zero() && !residue.is_negative());
        }
    }
}

#[test]
fn the_least_order_is_found_from_too_few_terms_to_solve_for_it() {
    let mut rng = fastrand::Rng::with_seed(2);
    let factor = Vec::from_iter((0..=30).map(|_| BigInt::from(rng.u32(1..))));
    let conjecture = found(&Terms::new(0, (0..60).map(|n| at(&factor, n) << n)));
    assert_eq!((conjecture.order(), conjecture.degree()), (1, 30));
    let [low, high] = conjecture.coefficients() else { panic!() };
    assert!((100..140).all(|n| (at(low, n) * at(&factor, n) + at(high, n) * at(&factor, n + 1) * 2u8).is_zero()));
}

#[test]
fn high_orders_with_constant_coefficients_are_found() {
    let mut values = Vec::from_iter((0..40).map(|n| BigInt::from(n * n % 17)));
    (0..60).for_each(|n| values.push(&values[n] + &values[n + 39] * 3));
    let conjecture = found(&Terms::new(0, values));
    assert_eq!(conjecture.to_string(), "a(n+40) - 3 a(n+39) - a(n) = 0 for n >= 0");
}

#[test]
fn random_numbers_have_none() {
    let mut rng = fastrand::Rng::with_seed(3);
    for most in [1, 2, 9, u64::MAX].repeat(25) {
        let terms = Terms::new(0, Vec::from_iter((0..rng.usize(30..120)).map(|_| rng.u64(..=most))));
        not_found(&terms);
        not_found(&terms.modulo(127u8).unwrap());
    }
    // With 100 terms, order r has 100 - r equations, which leave no solution in as many unknowns.
    let ruled_out = not_found(&Terms::new(0, Vec::from_iter((0..100).map(|_| rng.u64(..)))));
    assert!(ruled_out.exclusions().iter().all(|e| (100 - e.order) / (e.order + 1) == e.degree + 1));
    assert_eq!(ruled_out.terms_to_settle(), None);
    let ends = [ruled_out.exclusions()[0], *ruled_out.exclusions().last().unwrap()];
    assert_eq!(ends.map(|e| (e.order, e.degree, e.terms_for_next)), [(1, 48, 108), (49, 0, 156)]);
}

#[test]
fn zeros_and_steps_show_nothing() {
    assert!(not_found(&Terms::new(0, [0; 50])).to_string().contains("all 50 terms are zero"));
    not_found(&Terms::new(0, (0..50).map(|n| u8::from(n < 3))));
    not_found(&Terms::new(0, (0..99u32).map(|n| u8::from(n.isqrt().pow(2) == n))));
    not_found(&Terms::new(0, (0..99u32).map(u32::isqrt)));
    not_found(&Terms::new(1, (1..120u32).map(u32::ilog2)));
}

#[test]
fn a_wrong_term_is_never_explained_away() {
    for wrong in 3..60 {
        let mut values = apery(60);
        values[wrong] += 1;
        let suspect = not_found(&Terms::new(0, values)).suspect();
        assert!(suspect == Some(wrong as i64) || suspect.is_none() && wrong > 48, "{wrong}: {suspect:?}");
    }
    let periodic = (0..100).map(|n| if n == 4 { 9 } else { n % 7 });
    assert_eq!(not_found(&Terms::new(0, periodic)).suspect(), Some(4));
}

#[test]
fn an_irregular_start_and_alternate_zeros_are_taken() {
    let powers = found(&Terms::new(0, (0..20).map(|n| if n == 0 { 5 } else { 1 << n })));
    assert_eq!(powers.to_string(), "a(n+1) - 2 a(n) = 0 for n >= 1");
    assert_eq!(powers.signature().unwrap().to_strings(), ["2"]);
    // 4 + 1 / (1 - 2 x)
    assert_eq!(powers.generating_function().unwrap()[..], big(&[&[5, -8], &[1, -2]]));
    let central = |n: u64| num_integer::binomial(n, n / 2) * (1 - n % 2);
    assert_eq!(found(&Terms::new(0, (0..40).map(central))).coefficients(), big(&[&[-4, -4], &[0], &[2, 1]]));
}

#[test]
fn irregular_first_terms_raise_neither_the_order_nor_the_degree() {
    let mut rng = fastrand::Rng::with_seed(4);
    let fibonacci = std::iter::successors(Some((BigInt::ZERO, BigInt::from(1))), |(a, b)| Some((b.clone(), a + b)));
    for regular in [apery(90), fibonacci.map(|(a, _)| a).take(90).collect()] {
        let least = found(&Terms::new(0, regular.clone()));
        for count in 1..10 {
            let mut values = regular.clone();
            values[..count].iter_mut().for_each(|value| *value += rng.u32(1..));
            let conjecture = found(&Terms::new(0, values));
            assert_eq!((conjecture.coefficients(), conjecture.valid_from()), (least.coefficients(), count as i64));
            assert_eq!(conjecture.initial().values().len(), count + 2);
        }
    }
}

#[test]
fn linear_factors_are_taken_out() {
    let latex = found(&Terms::new(0, apery(30))).format(Form::Latex);
    let published = "(n + 2)^{3} a_{n+2} - (2 n + 3) (17 n^{2} + 51 n + 39) a_{n+1} + (n + 1)^{3} a_{n} = 0";
    assert!(latex.contains(published), "{latex}");
}

#[test]
fn terms_that_the_first_prime_divides_are_no_obstacle() {
    let prime = BigInt::from(turanga_crt::primes_below(62).next().unwrap());
    assert_eq!(found(&Terms::new(0, apery(30).into_iter().map(|value| value * &prime))).degree(), 3);
}

#[test]
fn a_recurrence_with_too_few_checks_says_how_many_terms_would_settle_it() {
    let central = (0..40).map(|n: u64| BigInt::from(num_integer::binomial(n, n / 2) * (1 - n % 2)));
    for (values, fewest) in [(apery(40), 14), (central.collect(), 12)] {
        let terms = |length: usize| Terms::new(0, values[..length].to_vec());
        let enough = (fewest..)
            .find(|&length| matches!(guess(&task(), &terms(length), Kind::Recurrence), Ok(Guess::Found(_))))
            .unwrap();
        for length in enough - 5..enough {
            let ruled_out = not_found(&terms(length));
            assert_eq!(ruled_out.terms_to_settle(), Some(enough - length), "{ruled_out}");
            assert!(ruled_out.to_string().contains("order 2 and degree"), "{ruled_out}");
        }
    }
}

#[test]
fn fractions_keep_their_initial_terms() {
    let terms = Terms::read(Vec::from_iter((2..20).map(|n| format!("1/{n}"))).join(", ")).unwrap().with_first(2);
    let conjecture = found(&terms);
    assert_eq!(conjecture.to_string(), "(n + 1) a(n+1) - n a(n) = 0 for n >= 2");
    assert!(conjecture.format(Form::Maple).contains("u(2) = 1/2}") && conjecture.format(Form::Pari).contains("[1/2]"));
}

#[test]
fn too_few_terms_and_bad_moduli_are_refused() {
    let refusal = |terms: Terms| guess(&task(), &terms, Kind::Recurrence).unwrap_err().to_string();
    assert!(refusal(Terms::new(0, 0..9)).contains("too few terms"));
    assert!(refusal(Terms::new(0, 0..20).modulo(7u8).unwrap()).contains("repeats"));
    for modulus in [0, 1, 1 << 32, 561, u64::MAX - 58] {
        assert!(Terms::new(0, 0..20).modulo(modulus).unwrap_err().to_string().contains("prime"));
    }
}
