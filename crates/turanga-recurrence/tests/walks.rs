//! Derived recurrences and their terms, against plain counting on small graphs.

use std::convert::Infallible;
use std::ops::ControlFlow::{self, Break, Continue};

use num_bigint::{BigInt, BigUint};
use turanga_crt::{bound_bits, primes_below, take_primes};
use turanga_recurrence::{DeriveError, Recurrence, TermError, Terms, derive, terms_needed};

type Batch = Vec<(u64, Vec<u64>)>;

fn go_on(_: f64) -> ControlFlow<()> {
    Continue(())
}

/// Weighted walks from vertex 0 to any of `ends`.
struct Graph {
    weights: Vec<Vec<u64>>,
    ends: Vec<usize>,
}

impl Graph {
    /// A knight that starts `start` squares along the diagonal.
    fn knight(side: usize, start: usize) -> Self {
        let square = |vertex: usize| ((vertex / side + start) % side, (vertex % side + start) % side);
        let is_move = |(a, b): (usize, usize), (c, d): (usize, usize)| a.abs_diff(c) * b.abs_diff(d) == 2;
        let row = |from| (0..side * side).map(|to| is_move(square(from), square(to)).into()).collect();
        Self { weights: (0..side * side).map(row).collect(), ends: (0..side * side).collect() }
    }

    /// Sparse and layered, so that transients, periods, repeated roots and dying sequences all occur.
    fn random(rng: &mut fastrand::Rng) -> Self {
        let (size, period, sparseness) = (rng.usize(1..14), rng.usize(1..4), rng.u8(1..4));
        let heaviest = if rng.u8(..8) == 0 { 1 << 40 } else { 2 };
        let mut weight = |from: usize, to: usize| {
            if (from + 1) % period == to % period && rng.u8(..sparseness) == 0 { rng.u64(..=heaviest) } else { 0 }
        };
        let weights = (0..size).map(|from| (0..size).map(|to| weight(from, to)).collect()).collect();
        Self { weights, ends: (0..size).filter(|_| rng.bool()).collect() }
    }

    fn counts(&self, len: usize) -> Vec<BigUint> {
        let mut walks = vec![BigUint::ZERO; self.weights.len()];
        walks[0] = 1u8.into();
        let step = |_| {
            let count = self.ends.iter().map(|&end| &walks[end]).sum();
            let arriving = |to: usize| {
                walks.iter().zip(&self.weights).filter(|(_, row)| row[to] > 0).map(|(here, row)| here * row[to]).sum()
            };
            walks = (0..walks.len()).map(arriving).collect();
            count
        };
        (0..len).map(step).collect()
    }

    fn count_by_matrix_power(&self, steps: u64, modulus: &BigUint) -> BigUint {
        let size = self.weights.len();
        let times = |a: &[Vec<BigUint>], b: &[Vec<BigUint>]| -> Vec<Vec<BigUint>> {
            let entry = |row: &[BigUint], j: usize| (0..size).map(|i| &row[i] * &b[i][j]).sum::<BigUint>() % modulus;
            a.iter().map(|row| (0..size).map(|j| entry(row, j)).collect()).collect()
        };
        let mut power: Vec<Vec<BigUint>> =
            self.weights.iter().map(|row| row.iter().map(|&w| w.into()).collect()).collect();
        let mut walks = vec![(0..size).map(|vertex| u8::from(vertex == 0).into()).collect()];
        for bit in 0..u64::BITS {
            if steps >> bit & 1 == 1 {
                walks = times(&walks, &power);
            }
            power = times(&power, &power);
        }
        self.ends.iter().map(|&end| &walks[0][end]).sum::<BigUint>() % modulus
    }

    fn derive_with(
        &self,
        order_bound: usize,
        mut sequence: impl Iterator<Item = u64>,
        mut tamper: impl FnMut(&mut Batch),
    ) -> Result<Recurrence, DeriveError<Infallible>> {
        let degree = self.weights.iter().map(|row| row.iter().sum()).max().unwrap();
        let source = |bits, len| {
            let counts = self.counts(len);
            let residues =
                |prime: u64| (prime, counts.iter().map(|count| (count % prime).try_into().unwrap()).collect());
            let mut batch = take_primes(&mut sequence, bits).into_iter().map(residues).collect();
            tamper(&mut batch);
            Ok(batch)
        };
        derive(order_bound, |t| bound_bits(1, degree, t), source, go_on)
    }

    fn recurrence(&self) -> Recurrence {
        self.derive_with(self.weights.len(), primes_below(51), |_| ()).unwrap()
    }
}

fn big(values: &[i64]) -> Vec<BigInt> {
    values.iter().copied().map(BigInt::from).collect()
}

#[test]
fn derives_the_knights_recurrences() {
    let five = Graph::knight(5, 2).recurrence();
    assert_eq!(five.formula(), "a(t) = 24 a(t-2) - 112 a(t-4) for t >= 5");
    assert_eq!(five.numerator(), big(&[1, 8, 0, -64, 16]));
    assert_eq!(five.denominator(), big(&[1, 0, -24, 0, 112]));

    let eight = Graph::knight(8, 0).recurrence();
    assert_eq!(eight.signature(), big(&[3, 27, -29, -162, 42, 276, 16, -96]));
    assert_eq!((eight.valid_from(), eight.period()), (8, 1));
}

#[test]
fn derives_sequences_that_die_out() {
    let stuck = Graph::knight(3, 1).recurrence();
    assert_eq!((stuck.numerator(), stuck.signature(), stuck.valid_from()), (&big(&[1])[..], &[][..], 1));
    assert_eq!(Terms::exact(&stuck).at(u64::MAX, go_on), Ok(BigUint::ZERO));

    let nothing = Graph { weights: vec![vec![2]], ends: vec![] }.derive_with(0, primes_below(28), |_| ()).unwrap();
    assert_eq!((nothing.numerator(), nothing.denominator(), nothing.valid_from()), (&[][..], &big(&[1])[..], 0));
    assert_eq!(Terms::exact(&nothing).at(0, go_on), Ok(BigUint::ZERO));
}

#[test]
fn terms_match_the_counts_far_beyond_those_used() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..120 {
        let graph = Graph::random(&mut rng);
        let recurrence = graph.recurrence();
        let loose_bound = graph.weights.len() + rng.usize(..9);
        assert_eq!(graph.derive_with(loose_bound, primes_below(28), |_| ()).as_ref(), Ok(&recurrence));

        let counts = graph.counts(400);
        let modulus = (BigUint::from(rng.u128(..)) >> rng.u8(..=128)) + 1u8;
        let (mut exact, mut reduced) = (Terms::exact(&recurrence), Terms::modulo(&recurrence, &modulus).unwrap());
        let runs = (0..8).map(|_| (rng.usize(..300), rng.usize(1..5))).flat_map(|(t, gap)| (t..).step_by(gap).take(9));
        for t in runs.chain(0..400) {
            assert_eq!(exact.at(t as u64, go_on).as_ref(), Ok(&counts[t]));
            assert_eq!(reduced.at(t as u64, go_on), Ok(&counts[t] % &modulus));
        }
        assert_eq!(Terms::exact(&recurrence.partial_sums()).at(399, go_on), Ok(counts.iter().sum()));
    }
}

#[test]
fn long_recurrences_reach_far_terms() {
    let graph = Graph { ends: vec![1], ..Graph::knight(10, 0) };
    let (recurrence, counts) = (graph.recurrence(), graph.counts(3006));
    assert!(recurrence.order() > 40);
    let streamed: Result<Vec<_>, _> = Terms::exact(&recurrence).along(3000..3006, go_on).collect();
    assert_eq!(streamed.unwrap(), counts[3000..]);
    for modulus in [BigUint::from(u64::MAX), BigUint::from(10u8).pow(200)] {
        assert_eq!(Terms::modulo(&recurrence, &modulus).unwrap().at(3001, go_on), Ok(&counts[3001] % modulus));
    }
}

#[test]
fn far_residues_match_a_matrix_power() {
    let mut rng = fastrand::Rng::with_seed(2);
    for modulus in [1, 2, 1_000_000_007, 10u128.pow(18), u64::MAX.into(), 1 << 64, u128::MAX].map(BigUint::from) {
        for graph in [Graph::random(&mut rng), Graph::random(&mut rng), Graph::knight(3, 0)] {
            let mut terms = Terms::modulo(&graph.recurrence(), &modulus).unwrap();
            for steps in [rng.u64(..), u64::MAX - 2, u64::MAX - 1, u64::MAX] {
                assert_eq!(terms.at(steps, go_on), Ok(graph.count_by_matrix_power(steps, &modulus)));
            }
        }
    }
}

#[test]
fn only_exponential_terms_are_too_large() {
    let linear = Graph { weights: vec![vec![1, 1], vec![0, 1]], ends: vec![1] }.recurrence();
    assert_eq!(Terms::exact(&linear).at(u64::MAX, go_on), Ok(u64::MAX.into()));

    let closed = Graph { ends: vec![0], ..Graph::knight(5, 2) }.recurrence();
    assert_eq!(Terms::exact(&closed).at(u64::MAX, go_on), Ok(BigUint::ZERO));
    assert_eq!(Terms::exact(&closed).at(u64::MAX - 1, go_on), Err(TermError::TooLarge));
    assert_eq!(Terms::modulo(&closed, &BigUint::ZERO).err(), Some(TermError::ZeroModulus));
}

#[test]
fn discards_unlucky_primes() {
    // A chain of edges weighted by the first primes hides the loop at its end from each of them.
    let unlucky: Vec<u64> = primes_below(28).take(6).collect();
    let mut weights = vec![vec![0; 7]; 7];
    unlucky.iter().enumerate().for_each(|(i, &prime)| weights[i][i + 1] = prime);
    (weights[0][0], weights[6][6]) = (2, 3);
    let graph = Graph { weights, ends: vec![0, 6] };

    let recurrence = graph.derive_with(7, primes_below(28), |_| ()).unwrap();
    assert_eq!(recurrence.signature(), big(&[5, -6]));
    assert_eq!(Terms::exact(&recurrence).at(99, go_on).ok(), graph.counts(100).pop());

    // The knight's leading coefficient is 112, which 2 and 7 divide.
    let knight = Graph::knight(5, 2);
    assert_eq!(knight.derive_with(5, [2, 7, 3].into_iter().chain(primes_below(28)), |_| ()), Ok(knight.recurrence()));
}

#[test]
fn a_corrupted_residue_never_gives_a_wrong_recurrence() {
    let graph = Graph::knight(5, 2);
    let right = graph.recurrence();
    for order_bound in [5, 12] {
        for victim in primes_below(28).take(6) {
            for t in 0..terms_needed(order_bound) {
                let corrupt = |batch: &mut Batch| {
                    batch.iter_mut().filter(|(prime, _)| *prime == victim).for_each(|(_, terms)| terms[t] ^= 4);
                };
                let outcome = graph.derive_with(order_bound, primes_below(28), corrupt);
                assert!(outcome == Err(DeriveError::Inconsistent) || outcome.as_ref() == Ok(&right), "{outcome:?}");
            }
        }
    }
}

#[test]
fn refuses_wrong_bounds_and_bad_sources() {
    let graph = Graph::knight(5, 2);
    assert_eq!(graph.derive_with(4, primes_below(51), |_| ()), Err(DeriveError::Inconsistent));

    let faults: [fn(&mut Batch); 4] =
        [Vec::clear, |batch| batch[0].0 = 0, |batch| batch[0] = batch[1].clone(), |batch| batch[0].1.truncate(3)];
    for fault in faults {
        assert!(matches!(graph.derive_with(5, primes_below(51), fault), Err(DeriveError::BadSource(_))));
    }
    assert_eq!(derive(5, |t| t, |_, _| Err("lost"), go_on), Err(DeriveError::Source("lost")));
}

#[test]
fn cancels_and_carries_on() {
    let ones = |bits, len| {
        Ok::<Batch, ()>(take_primes(primes_below(51), bits).into_iter().map(|p| (p, vec![1; len])).collect())
    };
    assert_eq!(derive(1, |_| 1, ones, |_| Break(())), Err(DeriveError::Cancelled));

    let graph = Graph::knight(5, 2);
    let mut terms = Terms::exact(&graph.recurrence());
    let partway = |fraction| if fraction > 0.1 { Break(()) } else { Continue(()) };
    assert_eq!(terms.at(2000, partway), Err(TermError::Cancelled));
    assert_eq!(terms.at(2000, go_on).ok(), graph.counts(2001).pop());
}
