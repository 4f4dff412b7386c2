//! A Newton basis, in which the values of a reversible walk grow by about a bit less for each step.
//!
//! The matrix K of such a walk is symmetric, and no row of it sums to more than d, so K^2 has its spectrum in
//! [0, d^2]. Each two steps apply K^2 - a in place of K^2, with a going round the Chebyshev nodes of that interval.
//! The read-outs are then *moments*, and the counts follow from them in exact integers.

use num_bigint::BigInt;
use turanga_core::task::Tracker;
use turanga_core::{Facts, Problem, Result, Stencil, Target};
use turanga_crt::bound_bits;

const CYCLE: usize = 8;
/// The Chebyshev nodes of [0, 1], in ten-thousandths, in an order that keeps the partial products small.
/// The outer two are moved out a little, since rounding them inward costs the most.
const NODES: [u64; CYCLE] = [4025, 9157, 70, 7778, 2222, 9930, 843, 5975];
/// With more moves the gain is slight, and the engines' lazy reduction would overflow.
const MOST_MOVES: u64 = 48;
/// The bound looks at the spectrum in so many pieces.
const PIECES: u64 = 1024;
/// One word of a multiplication and addition.
const WORD_SECONDS: f64 = 0.7e-9;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Newton {
    pub shifts: [u32; CYCLE],
    degree: u64,
    /// Bounds the product of the shifts so far, within a cycle, times d for an odd step.
    within_cycle: u128,
    /// Its square bounds the product of a whole cycle.
    half_cycle: u64,
    /// Bounds the length of the column of starts times that of the row of ends.
    ends_bits: u64,
}

impl Newton {
    /// `None` unless the moves can be taken back, and are neither too few nor too many.
    pub fn new(problem: &Problem) -> Option<Self> {
        let model = Facts(problem).model();
        let degree = model.branching();
        let is_plain = !model.slides() && !model.is_any_length() && model.target != Target::Outside;
        if !is_plain || !model.is_reversible() || degree < 2 || model.total_weight() > MOST_MOVES {
            return None;
        }
        let shifts = NODES.map(|node| ((node * degree * degree + 5000) / 10_000) as u32);
        let products = largest_products(&shifts, degree * degree);
        // A stencil's window has at most 2^60 squares. From every square, there are no more ends than starts.
        let ends = model.starts().max(model.squares().min(1 << 60).isqrt() + 1);
        Some(Self {
            shifts,
            degree,
            within_cycle: products[..CYCLE].iter().fold(1, |most, &product| product.max(most)) * u128::from(degree),
            half_cycle: products[CYCLE].isqrt() as u64 + 1,
            ends_bits: u64::from(ends.ilog2()) + 1,
        })
    }

    /// Every value and moment at `step` is below two to this power in size, by the inequality of Cauchy and Schwarz.
    pub fn bits(&self, step: u64) -> u64 {
        bound_bits(self.within_cycle, self.half_cycle, 2 * (step / (2 * CYCLE as u64))) + self.ends_bits
    }

    /// The faces of a projection can have so many bits more. What one gains from the one before is a divided difference
    /// of the basis polynomial, which Markov's inequality bounds by the square of the steps times its largest value.
    pub fn bits_of_faces(&self, stencil: &Stencil) -> u64 {
        if stencil.faces().len() == 1 {
            return 0;
        }
        let gained =
            2.0 * (stencil.last() as f64).log2() + (stencil.inflow() as f64).log2() + stencil.room().cells.log2() / 2.0;
        (stencil.faces().len().min(stencil.model().dimensions) - 1).max(1) as u64 * (gained as u64 + 2)
    }

    /// The time that [`Newton::counts`] takes for steps 0 to `last`.
    pub fn seconds(&self, last: u64, threads: usize) -> f64 {
        let (steps, bits) = (last as f64, (self.degree as f64).log2());
        WORD_SECONDS * steps * steps * (steps * bits / 384.0 + 2.0) / threads.min(2) as f64
    }

    /// The counts whose moments these are. The tracker hears of so many `seconds`.
    pub fn counts(&self, moments: Vec<BigInt>, tracker: &Tracker, seconds: f64) -> Result<Vec<BigInt>> {
        let of_parity = |parity: usize| {
            let moments = Vec::from_iter(moments.iter().skip(parity).step_by(2));
            self.powers(&moments, |share| tracker.advance(share * seconds / 2.0))
        };
        let (even, odd) = rayon::join(|| of_parity(0), || of_parity(1));
        let mut halves = [even?.into_iter(), odd?.into_iter()];
        Ok((0..moments.len()).filter_map(|step| halves[step % 2].next()).collect())
    }

    /// Let M(i, j) be the moment of K^2i times the first j shifts. Then M(i + 1, j) = M(i, j + 1) + a_j M(i, j), and
    /// the counts are the M(i, 0). Entry i + j holds M(i, j), in two's complement. No factor exceeds d^2 on the
    /// spectrum, so it is no larger than the count that it becomes could be.
    fn powers(&self, moments: &[&BigInt], report: impl Fn(f64) -> Result<()>) -> Result<Vec<BigInt>> {
        if moments.iter().all(|moment| **moment == BigInt::ZERO) {
            return Ok(vec![BigInt::ZERO; moments.len()]);
        }
        let words =
            |entry: usize| (bound_bits(1, self.degree, 2 * entry as u64 + 1) + self.ends_bits) as usize / 64 + 1;
        let mut entries =
            Vec::from_iter(moments.iter().enumerate().map(|(entry, moment)| to_words(moment, words(entry))));
        let count = entries.len();
        for i in 0..count {
            for j in (0..count - i - 1).rev() {
                let (lower, upper) = entries.split_at_mut(i + j + 1);
                add_multiple(&mut upper[0], &lower[i + j], self.shifts[j % CYCLE].into());
            }
            report(1.0 / count as f64)?;
        }
        let from_words = |words: Vec<u64>| {
            BigInt::from_signed_bytes_le(&Vec::from_iter(words.into_iter().flat_map(u64::to_le_bytes)))
        };
        Ok(entries.into_iter().map(from_words).collect())
    }
}

/// For each k, an integer that no |(x - a_1) ... (x - a_k)| exceeds for real x from 0 to `top`. On a piece of the
/// interval each factor is largest at an end, and every product is rounded up.
fn largest_products(shifts: &[u32; CYCLE], top: u64) -> [u128; CYCLE + 1] {
    /// Products are kept with this many bits after the point.
    const FRACTION: u32 = 10;
    let mut largest = [1; CYCLE + 1];
    for piece in 0..PIECES {
        let mut product = 1u128 << FRACTION;
        for (most, &shift) in largest[1..].iter_mut().zip(shifts) {
            let distance = |end: u64| (end * top).abs_diff(u64::from(shift) * PIECES);
            product = (product * u128::from(distance(piece).max(distance(piece + 1)))).div_ceil(PIECES.into());
            *most = product.div_ceil(1 << FRACTION).max(*most);
        }
    }
    largest
}

/// The low words of a number in two's complement.
fn to_words(number: &BigInt, words: usize) -> Vec<u64> {
    let mut bytes = number.to_signed_bytes_le();
    bytes.resize(8 * words, if *number < BigInt::ZERO { u8::MAX } else { 0 });
    bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect()
}

/// `sum += factor * term`, in two's complement, where the term has no more words than the sum.
fn add_multiple(sum: &mut [u64], term: &[u64], factor: u64) {
    let mut carry = 0;
    let mut add = |word: &mut u64, term: u64| {
        let wide = u128::from(term) * u128::from(factor) + u128::from(*word) + u128::from(carry);
        (*word, carry) = (wide as u64, (wide >> 64) as u64);
    };
    let (low, high) = sum.split_at_mut(term.len());
    low.iter_mut().zip(term).for_each(|(word, &term)| add(word, term));
    let sign = (term[term.len() - 1].cast_signed() >> 63).cast_unsigned();
    high.iter_mut().for_each(|word| add(word, sign));
}

#[cfg(test)]
mod tests {
    use turanga_oracle::{Case, Ground, Stop, leaper};

    use super::*;

    #[test]
    fn the_bound_holds_and_is_close_all_over_the_spectrum() {
        for degree in 2..=MOST_MOVES {
            let top = degree * degree;
            let shifts = NODES.map(|node| ((node * top + 5000) / 10_000) as u32);
            // Points that are not ends of the pieces, scaled to whole numbers.
            let (bounds, mut largest) = (largest_products(&shifts, top), BigInt::ZERO);
            for point in 0..=333 {
                let mut product = BigInt::from(1);
                for (length, &shift) in (1..).zip(&shifts) {
                    product *= (point * top).abs_diff(333 * u64::from(shift));
                    assert!(product <= BigInt::from(333).pow(length) * bounds[length as usize], "degree {degree}");
                }
                largest = largest.max(product);
            }
            assert!(
                BigInt::from(333).pow(8) * bounds[CYCLE] < largest * 3 + BigInt::from(333).pow(8),
                "degree {degree}"
            );
        }
    }

    /// On one square of a torus the only eigenvalue is d, which is the very end of the interval.
    #[test]
    fn moments_keep_within_their_bound_and_give_back_the_counts() {
        let mut rng = fastrand::Rng::with_seed(31);
        let one = Ground::Bounded { rows: 1, columns: 1, holes: [].into(), wrap_rows: true, wrap_columns: true };
        let edges = [leaper(1, 2), leaper(0, 1), vec![(0, 1), (0, -1)]].map(|moves| Case {
            ground: one.clone(),
            moves,
            start: Some((0, 0)),
            stop: Stop::AtStart,
        });
        let random =
            (0..60).map(|_| Case::random(&mut rng, 5)).filter(|case| matches!(case.ground, Ground::Bounded { .. }));
        for case in edges.into_iter().chain(random) {
            let Some(newton) = Newton::new(&case.problem()) else { continue };
            let moments = case.moments(150, &newton.shifts);
            assert!((0..).zip(&moments).all(|(step, moment)| moment.bits() <= newton.bits(step)), "{case:?}");
            let counts = newton.counts(moments, &Tracker::default(), 0.0).unwrap();
            assert!(counts.into_iter().eq(case.counts(150).into_iter().map(BigInt::from)), "{case:?}");
        }
        let knight = Newton::new(&Case::knight(9, 9).problem()).unwrap();
        assert!(knight.bits(16_000) < 16_000 * 21 / 10);
    }
}
