//! How large a count can be.

use turanga_core::lattice::{Move, points};
use turanga_core::{Facts, Model, Problem, Target};
use turanga_crt::{bound_bits, primes_below, take_primes};

/// A smaller count does not repay the search for a tilt, and with more moves the search is slow.
const LEAST_TILTED_BITS: u64 = 256;
const MOST_TILTED_MOVES: usize = 128;
/// A tilt is worked out in floating point, so each of its terms is raised by this share, which is far above their error.
const ROUNDING: f64 = 1e-12;

/// A proven bound on the bits of a problem's counts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bound {
    starts: u128,
    branching: u64,
    cumulative: bool,
    /// For a walk that ends outside, which has one more move after its last square.
    last_move_bits: u64,
    tilted: Option<Tilted>,
}

/// For any positive weights w, at most S(w)^t / w^d walks of t steps go by d, where S is the step polynomial. So from
/// each start there are at most `2^(rate * t + offset)` to the ends.
#[derive(Clone, Copy, Debug)]
struct Tilted {
    rate: f64,
    offset: f64,
}

impl Bound {
    /// It holds at every step, and is closest at about `last`.
    pub fn new(problem: &Problem, last: u64) -> Self {
        let model = Facts(problem).model();
        let (starts, branching) = (model.starts(), model.branching().max(1));
        let is_large = bound_bits(starts, branching, last) > LEAST_TILTED_BITS;
        let tilted = is_large.then(|| Tilted::best(model, last)).flatten();
        let last_move = if model.target == Target::Outside { model.total_weight() } else { 1 };
        let last_move_bits = last_move.next_power_of_two().ilog2().into();
        Self { starts, branching, cumulative: problem.is_cumulative(), last_move_bits, tilted }
    }

    /// The bound that grows as fast as the counts ever can, from step 0 on.
    #[must_use]
    pub fn untilted(self) -> Self {
        Self { tilted: None, ..self }
    }

    /// The walks of `step` steps are fewer than two to this power, wherever they end.
    pub fn bits_anywhere(self, step: u64) -> u64 {
        bound_bits(self.starts, self.branching, step)
    }

    /// The count at `step` is below two to this power. It never falls as `step` grows.
    pub fn bits(self, step: u64) -> u64 {
        let tilted = self.tilted.map(|tilted| tilted.bits(step).saturating_add(u64::from(self.starts.ilog2()) + 1));
        // A sum of step + 1 terms, none larger than the last.
        let for_the_sum = if self.cumulative { u64::from(u64::BITS - step.leading_zeros()) } else { 0 };
        self.bits_anywhere(step).min(tilted.unwrap_or(u64::MAX)).saturating_add(for_the_sum + self.last_move_bits)
    }
}

impl Tilted {
    /// Searches the logarithms of the weights, in which the bound is convex.
    fn best(model: &Model, last: u64) -> Option<Self> {
        let [low, high] = model.displacements();
        let has_no_drift = model.is_reversible() && (0..4).all(|axis| low[axis] <= 0.0 && high[axis] >= 0.0);
        if has_no_drift || model.is_any_length() || model.moves.len() > MOST_TILTED_MOVES {
            return None;
        }
        let bits = |tilt| Self::new(model, [low, high], tilt).at(last);
        let sides = [-1, 1].map(|side| std::array::from_fn(|axis| if axis < model.dimensions { side } else { 0 }));
        let (mut tilt, mut stride) = ([0.0; 4], 8.0);
        for _ in 0..40 {
            let near = points(sides).map(|way| std::array::from_fn(|axis| tilt[axis] + stride * way[axis] as f64));
            let (best, least) = near.map(|tilt| (tilt, bits(tilt))).min_by(|a, b| a.1.total_cmp(&b.1))?;
            if least < bits(tilt) - 0.01 { tilt = best } else { stride /= 2.0 }
        }
        Some(Self::new(model, [low, high], tilt))
    }

    /// For the weights `2^tilt`, and ends that lie so far from their starts.
    fn new(model: &Model, [low, high]: [[f64; 4]; 2], tilt: [f64; 4]) -> Self {
        let exponent = |step: &Move| (0..4).map(|axis| tilt[axis] * step.by[axis] as f64).sum::<f64>();
        let largest = model.moves.iter().map(exponent).fold(f64::NEG_INFINITY, f64::max);
        let scaled: f64 =
            model.moves.iter().map(|step| f64::from(step.weight) * (exponent(step) - largest).exp2()).sum();
        let error = ROUNDING * (1.0 + 1000.0 * tilt.iter().map(|entry| entry.abs()).sum::<f64>());
        let raised = |term: f64| term + ROUNDING * term.abs();
        let along = |axis: usize| raised(-tilt[axis] * if tilt[axis] > 0.0 { low[axis] } else { high[axis] });
        Self {
            rate: (largest + scaled.log2() + error).max(0.0),
            offset: (0..4).filter(|&axis| tilt[axis] != 0.0).map(along).sum::<f64>(),
        }
    }

    fn at(self, step: u64) -> f64 {
        self.rate * step as f64 * (1.0 + ROUNDING) + self.offset
    }

    fn bits(self, step: u64) -> u64 {
        (self.at(step).max(0.0) as u64).saturating_add(2)
    }
}

/// The primes below `2^prime_bits` that one engine runs for the exact counts up to `steps`, the spare included.
pub fn primes_for(problem: &Problem, steps: u64, prime_bits: u32) -> Vec<u64> {
    let mut sequence = primes_below(prime_bits);
    let mut primes = take_primes(&mut sequence, Bound::new(problem, steps).bits(steps));
    primes.extend(sequence.next());
    primes
}

#[cfg(test)]
mod tests {
    use turanga_oracle::{Finish, LatticeCase, Space};

    use super::*;

    #[test]
    fn a_tilted_bound_holds_at_every_step() {
        let (mut random, mut sharper) = (fastrand::Rng::with_seed(33), 0);
        for _ in 0..300 {
            let (case, steps) = LatticeCase::random(&mut random);
            let problem = case.problem();
            let bound = Bound { tilted: Tilted::best(Facts(&problem).model(), steps), ..Bound::new(&problem, steps) };
            assert!((0..).zip(case.counts(steps)).all(|(step, count)| count.bits() <= bound.bits(step)), "{case:?}");
            sharper += usize::from(bound.bits(steps) + 4 < bound.bits_anywhere(steps));
        }
        assert!(sharper > 20, "it was sharper in only {sharper} cases");
    }

    /// The paths from 0,0 to 3000,1000 are 4000 choose 1000, which has 3239 bits.
    #[test]
    fn a_tilted_bound_is_close() {
        let moves = vec![(vec![1, 0], 1), (vec![0, 1], 1)];
        let finish = Finish::On(vec![vec![3000, 1000]]);
        let case =
            LatticeCase { space: Space::Whole, region: None, moves, piece: None, start: Some(vec![0, 0]), finish };
        assert!((3239..3260).contains(&Bound::new(&case.problem(), 4000).bits(4000)));
    }
}
