//! From a stencil's read-out to the counts of its walks.

use num_bigint::BigInt;

use super::Stencil;
use super::goal::Goal;
use crate::lattice::moved;
use crate::model::Target;

/// The integers, or those modulo a word.
pub trait Ring: Copy {
    /// One of its numbers. The default is zero.
    type Value: Clone + Default;

    /// The number that stands for an integer.
    fn value(self, integer: &BigInt) -> Self::Value;

    /// `sum + factor * term`.
    fn add_times(self, sum: Self::Value, factor: i64, term: &Self::Value) -> Self::Value;

    /// The product of two numbers.
    fn times(self, a: &Self::Value, b: &Self::Value) -> Self::Value;
}

/// The residues modulo a number from 1 to 2^63 - 1.
#[derive(Clone, Copy, Debug)]
pub struct Modulo(pub u64);

impl Ring for Modulo {
    type Value = u64;

    fn value(self, integer: &BigInt) -> u64 {
        let rest = i128::try_from(integer).unwrap_or_else(|_| i128::try_from(integer % self.0).unwrap_or(0));
        rest.rem_euclid(self.0.into()) as u64
    }

    #[inline]
    fn add_times(self, sum: u64, factor: i64, &term: &u64) -> u64 {
        let term = if factor < 0 { self.0 - term } else { term };
        match factor.unsigned_abs() {
            0 => sum,
            1 => (sum + term).min((sum + term).wrapping_sub(self.0)),
            times => ((u128::from(sum) + u128::from(times) * u128::from(term)) % u128::from(self.0)) as u64,
        }
    }

    fn times(self, &a: &u64, &b: &u64) -> u64 {
        (u128::from(a) * u128::from(b) % u128::from(self.0)) as u64
    }
}

/// The integers.
#[derive(Clone, Copy, Debug)]
pub struct Exact;

impl Ring for Exact {
    type Value = BigInt;

    fn value(self, integer: &BigInt) -> BigInt {
        integer.clone()
    }

    fn add_times(self, sum: BigInt, factor: i64, term: &BigInt) -> BigInt {
        if factor == 0 { sum } else { sum + term * factor }
    }

    fn times(self, a: &BigInt, b: &BigInt) -> BigInt {
        a * b
    }
}

impl Stencil {
    /// The values of step 0, which no engine reads out: the count, or those of the probes that are due.
    pub fn first_values<R: Ring>(&self, ring: R) -> Vec<R::Value> {
        let (geometry, model) = (&self.geometry, self.model());
        let count = match (&geometry.goal, model.start) {
            (Goal::Field, _) => return Vec::new(),
            (Goal::Probes(probes), start) => {
                let is_start = |square| start.is_none_or(|start| start == square);
                let due = probes.iter().take_while(|probe| probe.0 == 0);
                return due.map(|probe| ring.value(&u8::from(is_start(probe.1)).into())).collect();
            }
            _ if model.must_pass.contains(&true) => 0,
            (Goal::Exits, _) => model.starts(),
            (_, Some(start)) => model.is_end(start).into(),
            (Goal::Points(ends), None) => ends.len() as u128,
            (Goal::Within(_), None) => *self.estimates.first_count.get_or_init(|| self.count_ends()),
        };
        vec![ring.value(&count.into())]
    }

    /// Adds the values of a segment's steps, from its read-out, to those of the steps before. With shifts they are the
    /// counts' moments.
    pub fn extend_values<R: Ring>(&self, ring: R, values: &mut Vec<R::Value>, read_out: Vec<R::Value>) {
        if !matches!(self.geometry.goal, Goal::Exits) {
            return values.extend(read_out);
        }
        self.follow_exits(ring, values, self.faces()[0].total_weight(), read_out);
    }

    /// Every walk goes on by moves of this weight. An exit takes it from those that count, or in a projection adds it.
    pub(crate) fn follow_exits<R: Ring>(
        &self,
        ring: R,
        values: &mut Vec<R::Value>,
        weight: u64,
        read_out: Vec<R::Value>,
    ) {
        let sign = if self.model().must_pass.contains(&true) { 1 } else { -1 };
        values.reserve(read_out.len());
        for exits in read_out {
            let step = values.len();
            let next = ring.add_times(R::Value::default(), sign, &exits);
            let next = ring.add_times(next, weight as i64, &values[step - 1]);
            values.push(ring.add_times(next, -i64::from(self.shift(step as u64)), &values[step.saturating_sub(2)]));
        }
    }

    /// The squares of the window on which walks may end.
    fn count_ends(&self) -> u128 {
        let (geometry, face) = (&self.geometry, &self.faces()[0]);
        let Goal::Within(ends) = &geometry.goal else { return 0 };
        if ends.is_everywhere() && self.model().target == Target::Anywhere {
            return self.model().starts();
        }
        let segments = face.live(0).map_or_else(Vec::new, |zone| zone.segments(&face.cosets, 0));
        let squares = segments
            .iter()
            .flat_map(|segment| (0..segment.len).map(|column| moved(segment.first, column, face.along())));
        let ends = squares.filter(|&square| ends.contains(square) && geometry.is_square(face, square));
        ends.map(|end| u128::from(face.symmetries.weight(end))).sum()
    }
}
