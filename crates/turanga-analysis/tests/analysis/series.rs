//! Differential and algebraic equations.

use num_bigint::BigInt;
use num_integer::{Integer, binomial};
use num_traits::Zero;
use turanga_analysis::guess::{Conjecture, Guess, Kind, Terms, guess};

use crate::guess::{apery, big};
use crate::task;

const PRIME: u64 = 1_000_000_007;
const KINDS: [Kind; 2] = [Kind::Differential, Kind::Algebraic];

fn conjecture(terms: &Terms, kind: Kind) -> Option<Conjecture> {
    match guess(&task(), terms, kind).unwrap() {
        Guess::Found(conjecture) => Some(conjecture),
        Guess::NotFound(_) => None,
    }
}

fn catalan(count: u64) -> Vec<BigInt> {
    (0..count).map(|n| binomial(BigInt::from(2 * n), n.into()) / (n + 1)).collect()
}

fn product(a: &[BigInt], b: &[BigInt]) -> Vec<BigInt> {
    (0..b.len()).map(|n| a.iter().zip(b[..=n].iter().rev()).map(|(a, b)| a * b).sum()).collect()
}

fn random_polynomials(rng: &mut fastrand::Rng, order: usize, degree: usize) -> Vec<Vec<BigInt>> {
    let mut polynomial =
        || Vec::from_iter((0..=degree).map(|_| BigInt::from(rng.i32(1..1000) * [1, -1][rng.usize(..2)])));
    (0..=order).map(|_| polynomial()).collect()
}

/// Exactly, and modulo a prime.
fn assert_found(terms: Terms, kind: Kind, truth: &[Vec<BigInt>]) {
    let last = truth.last().and_then(|polynomial| polynomial.last()).unwrap();
    for (terms, modulus) in [(terms.clone(), None), (terms.modulo(PRIME).unwrap(), Some(BigInt::from(PRIME)))] {
        let found = conjecture(&terms, kind).unwrap_or_else(|| panic!("{truth:?}"));
        assert_eq!((found.order() + 1, found.degree() + 1), (truth.len(), truth[0].len()));
        let scale = found.coefficients()[found.order()].last().unwrap();
        for (value, expected) in found.coefficients().iter().flatten().zip(truth.iter().flatten()) {
            let difference = value * last - expected * scale;
            assert!(modulus.as_ref().map_or(difference.is_zero(), |prime| difference.is_multiple_of(prime)));
        }
    }
}

#[test]
fn random_algebraic_series_are_found_again() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let (order, degree) = (rng.usize(1..5), rng.usize(1..4));
        let mut truth = random_polynomials(&mut rng, order, degree);
        truth[0][0] = BigInt::ZERO;
        truth[1][0] = BigInt::from(-1);
        // With F(0) = 0, the equation's sum at x^n is a(n) less than it is without that term.
        let mut series = vec![BigInt::ZERO];
        while series.len() < (order + 1) * (degree + 1) + 10 {
            series.push(BigInt::ZERO);
            let mut sum = vec![BigInt::ZERO; series.len()];
            for polynomial in truth.iter().rev() {
                sum = product(&sum, &series);
                sum.iter_mut().zip(polynomial).for_each(|(target, value)| *target += value);
            }
            *series.last_mut().unwrap() = sum.pop().unwrap();
        }
        assert_found(Terms::new(1, series[1..].to_vec()), Kind::Algebraic, &truth);
    }
}

#[test]
fn random_differential_equations_are_found_again() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..20 {
        let (order, degree) = (rng.usize(1..5), rng.usize(1..4));
        let truth = random_polynomials(&mut rng, order, degree);
        let rising = |from: usize, count: usize| (1..=count).map(|step| BigInt::from(from + step)).product::<BigInt>();
        let mut series = Vec::from_iter((0..order).map(|_| BigInt::from(rng.u32(1..))));
        for power in 0..(order + 1) * (degree + 1) + 10 {
            let mut sum = BigInt::ZERO;
            for (i, polynomial) in truth.iter().enumerate() {
                for (j, value) in polynomial.iter().enumerate().take(power + 1) {
                    sum += series.get(power - j + i).map_or(BigInt::ZERO, |term| term * value * rising(power - j, i));
                }
            }
            // Scaling all the terms so far keeps them whole.
            series.iter_mut().for_each(|term| *term *= &truth[order][0] * rising(power, order));
            series.push(-sum);
        }
        assert_found(Terms::new(0, series), Kind::Differential, &truth);
    }
}

#[test]
fn published_equations_are_found() {
    let algebraic = conjecture(&Terms::new(0, catalan(20)), Kind::Algebraic).unwrap();
    assert_eq!(algebraic.coefficients(), big(&[&[1], &[-1], &[0, 1]]));
    // Apéry's equation, as in Beukers and Peters.
    let differential = conjecture(&Terms::new(0, apery(50)), Kind::Differential).unwrap();
    assert_eq!(differential.coefficients(), big(&[&[-5, 1], &[1, -112, 7], &[0, 3, -153, 6], &[0, 0, 1, -34, 1]]));
    assert_eq!(conjecture(&Terms::new(0, apery(100)), Kind::Algebraic), None);
    // 1 / sqrt(1 - x)
    let fractions = (0..20u32).map(|n| (binomial(BigInt::from(2 * n), n.into()), BigInt::from(4).pow(n)));
    let root = conjecture(&Terms::fractions(0, fractions).unwrap(), Kind::Algebraic).unwrap();
    assert_eq!(root.to_string(), "(x - 1) F(x)^2 + 1 = 0");
}

#[test]
fn random_numbers_and_polynomials_have_none() {
    let mut rng = fastrand::Rng::with_seed(3);
    for most in [1, 2, 9, u64::MAX].repeat(15) {
        let mut values = Vec::from_iter((0..rng.usize(30..120)).map(|_| rng.u64(..=most)));
        for kind in KINDS {
            let terms = Terms::new(0, values.clone());
            assert_eq!(conjecture(&terms, kind), None);
            assert_eq!(conjecture(&terms.modulo(127u8).unwrap(), kind), None);
        }
        values[8..].fill(0);
        assert!(KINDS.iter().all(|&kind| conjecture(&Terms::new(0, values.clone()), kind).is_none()));
    }
}

#[test]
fn a_wrong_term_is_never_explained_away() {
    for wrong in 25..80 {
        let mut values = catalan(80);
        values[wrong] += 1;
        for kind in KINDS {
            assert_eq!(conjecture(&Terms::new(0, values.clone()), kind), None, "{kind} with a({wrong}) wrong");
        }
    }
}

#[test]
fn a_series_begins_at_a_small_power() {
    for first in [-1, 5000] {
        let refusal = guess(&task(), &Terms::new(first, catalan(20)), Kind::Algebraic).unwrap_err();
        assert!(refusal.to_string().contains("another offset"));
    }
}
