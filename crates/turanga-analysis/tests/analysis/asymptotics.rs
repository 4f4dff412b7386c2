//! Asymptotics against closed forms.

use std::f64::consts::PI;

use num_bigint::BigInt;
use num_integer::binomial;
use turanga_analysis::asymptotics::{Approximation, Asymptotics, Fit, Method, Obstacle, asymptotics};
use turanga_analysis::guess::Terms;

use crate::guess::apery;
use crate::task;

fn fit(first: i32, values: impl IntoIterator<Item = BigInt>) -> Fit {
    asymptotics(&task(), &Terms::new(first, values)).unwrap()
}

fn central(n: u32) -> BigInt {
    binomial(BigInt::from(2 * n), n.into())
}

fn power(base: i32, n: u32) -> BigInt {
    BigInt::from(base).pow(n)
}

/// The errors hold, as stated and as displayed.
#[track_caller]
fn assert_holds(fit: Fit, rho: f64, alpha: f64, constants: &[f64]) -> Asymptotics {
    let Fit::Found(found) = fit else { panic!("{fit:?}") };
    assert_eq!(found.constants.len(), constants.len(), "{found}");
    let figures = [&found.rho, &found.alpha].into_iter().chain(&found.constants);
    for (figure, truth) in figures.zip([rho, alpha].iter().chain(constants)) {
        let rounding = 2e-15 * truth.abs();
        assert!((figure.value - truth).abs() <= figure.error + rounding, "{truth} in {found:?}");
        if let [Ok(shown), Ok(error)] = [figure.to_string(), figure.displayed_error()].map(|text| text.parse::<f64>()) {
            assert!((shown - truth).abs() <= error + rounding, "{truth} in {found}");
        }
    }
    found
}

#[track_caller]
fn assert_exact(fit: Fit, rho: (f64, &str), alpha: (f64, &str), constants: &[f64]) {
    let found = assert_holds(fit, rho.0, alpha.0, constants);
    assert_eq!([found.rho.exact.as_deref(), found.alpha.exact.as_deref()], [Some(rho.1), Some(alpha.1)]);
    assert!(found.method == Method::Recurrence && found.constants.iter().all(|c: &Approximation| c.error < 1e-10));
}

#[test]
fn a_recurrence_gives_exact_figures() {
    let root = PI.sqrt();
    assert_exact(fit(0, (0..30).map(central)), (4.0, "x - 4"), (-0.5, "-1/2"), &[1.0 / root]);
    assert_exact(fit(3, (0..30).map(central)), (4.0, "x - 4"), (-0.5, "-1/2"), &[1.0 / root / 64.0]);
    // Cohen's constant.
    let silver = 1.0 + 2f64.sqrt();
    let constant = silver.powi(2) / (2f64.powf(2.25) * PI.powf(1.5));
    assert_exact(fit(0, apery(40)), (17.0 + 288f64.sqrt(), "x^2 - 34*x + 1"), (-1.5, "-3/2"), &[constant]);
    let mixed = (0..80).map(|n| power(3, n) * n * n + power(-3, n) * n + power(2, n));
    assert_exact(fit(0, mixed), (3.0, "x - 3"), (2.0, "2"), &[1.0]);
}

#[test]
fn periods_zeros_and_signs_go_into_the_constants() {
    let spread = |n: u32| if n.is_multiple_of(3) { central(n / 3) } else { BigInt::ZERO };
    assert_exact(fit(0, (0..90).map(spread)), (4f64.cbrt(), "x^3 - 4"), (-0.5, "-1/2"), &[(3.0 / PI).sqrt(), 0.0, 0.0]);
    assert_exact(fit(0, (0..30).map(|n| power(-2, n))), (2.0, "x - 2"), (0.0, "0"), &[1.0, -1.0]);
    // The real part of (2i)^n.
    let turning = (0..40).map(|n| power(2, n) * [1, 0, -1, 0][n as usize % 4]);
    assert_exact(fit(0, turning), (2.0, "x - 2"), (0.0, "0"), &[1.0, 0.0, -1.0, 0.0]);
}

#[test]
fn the_minimal_polynomial_is_one_factor_of_several() {
    let run = |signature: &[i32]| {
        let mut values = vec![BigInt::from(1); signature.len()];
        while values.len() < 100 {
            values.push(signature.iter().zip(values.iter().rev()).map(|(factor, term)| term * factor).sum());
        }
        values
    };
    // x^4 - 10 x^2 + 1 has the root sqrt(2) + sqrt(3), and factors modulo every prime.
    let parts = [run(&[0, 10, 0, -1]), run(&[1, 1]), run(&[0, 1, 1]), run(&[2, 1])];
    let Fit::Found(found) = fit(0, (0..100).map(|n| parts.iter().map(|part| &part[n]).sum())) else { panic!() };
    assert_eq!(found.rho.exact.as_deref(), Some("x^4 - 10*x^2 + 1"));
}

#[test]
fn estimates_hold_with_fractional_corrections() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5 {
        // base^n (n^(top/7) + weight n^(lower/7)), which is rounded and so has no recurrence.
        let (base, top, weight) = (rng.i32(2..9), rng.u32(12..30), rng.i32(1..4));
        let lower = top - rng.u32(8..12);
        let root = |n: u32, exponent| (BigInt::from(n).pow(exponent) << (7 * 400u32)).nth_root(7);
        let values = (1..300).map(|n| power(base, n) * (root(n, top) + root(n, lower) * weight));
        let terms = Terms::fractions(1, values.map(|value| (value, power(2, 400)))).unwrap();
        let found = assert_holds(asymptotics(&task(), &terms).unwrap(), base.into(), f64::from(top) / 7.0, &[1.0]);
        assert!(found.method == Method::Estimate && found.alpha.exact.is_none(), "{found}");
    }
}

#[test]
fn other_forms_get_no_digits() {
    let factorial = |n: u32| (1..=n).map(BigInt::from).product::<BigInt>();
    assert_eq!(fit(0, (0..30).map(factorial)), Fit::NotFound(Obstacle::Factorial));
    // 4^n times the harmonic numbers, times a constant.
    let common = factorial(60);
    let harmonic = (1..60).map(|n| (1..=n).map(|k| &common / k).sum::<BigInt>() * power(4, n));
    assert_eq!(fit(1, harmonic), Fit::NotFound(Obstacle::Logarithm));
    // The partition numbers.
    let mut partitions = vec![BigInt::ZERO; 400];
    partitions[0] += 1;
    for part in 1..400 {
        for n in part..400 {
            partitions[n] = &partitions[n] + &partitions[n - part];
        }
    }
    assert!(matches!(fit(0, partitions), Fit::NotFound(_)));
    // The real part of (3 + 4i)^n, whose signs have no period.
    let turning =
        std::iter::successors(Some((power(1, 0), BigInt::ZERO)), |(x, y)| Some((x * 3 - y * 4, x * 4 + y * 3)));
    assert!(matches!(fit(0, turning.map(|(x, _)| x).take(40)), Fit::NotFound(_)));
    let mut rng = fastrand::Rng::with_seed(2);
    for count in [12, 30, 200] {
        assert!(matches!(fit(0, (0..count).map(|n| power(2, n) * rng.u32(1..))), Fit::NotFound(_)));
    }
    assert_eq!(fit(0, vec![BigInt::ZERO; 40]), Fit::NotFound(Obstacle::Zeros));
}

#[test]
fn residues_are_refused() {
    let residues = Terms::new(0, (0..30).map(central)).modulo(10007u32).unwrap();
    assert!(asymptotics(&task(), &residues).unwrap_err().to_string().contains("no asymptotics"));
}
