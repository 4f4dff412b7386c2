//! The inner loops: one window of a plane, for one step.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use turanga_core::lattice::Run;

use super::step::{Step, clamped};
use crate::arithmetic::{Arithmetic, Eager, Plain, Reduced, Rule};
use crate::instructions::with_simd;
use crate::kernels::store_part;
use crate::{Instructions, LANES};

/// Some adjacent cells of the plane that a step writes.
pub struct Window<'a> {
    pub cells: Range<usize>,
    pub values: &'a mut [u64],
}

/// Sets the computed cells to the sums of their terms. `earlier` gives the plane of so many steps before.
pub fn compute<'a>(
    instructions: Instructions,
    rule: Rule<'_>,
    (step, runs): (&Step, &[Run]),
    earlier: impl Fn(usize) -> &'a [u64],
    window: &mut Window<'_>,
) -> usize {
    let Some(first) = runs.first().map(|run| clamped(run, &window.cells).start) else { return 0 };
    // Each plane is shifted so that one index serves them all.
    let shifted = |lag, offset| &earlier(lag)[(window.cells.start + first).wrapping_add_signed(offset)..];
    let terms =
        Vec::from_iter(step.addends.iter().map(|addend| (shifted(addend.lag, addend.offset), addend.doublings)));
    let (cells, next) = (window.cells.start + first..window.cells.end, &mut window.values[first..]);
    macro_rules! with {
        ($simd:ident, $arithmetic:expr) => {
            $simd.vectorize(
                #[inline(always)]
                || Kernel { simd: $simd, arithmetic: $arithmetic, terms: &terms, next }.fill_runs(runs, &cells),
            )
        };
    }
    with_simd!(instructions, simd => match rule {
        Rule::Plain { .. } => with!(simd, Plain),
        Rule::Reduced { factors, .. } => with!(simd, Reduced(factors.simd_into(simd))),
        Rule::Eager { moduli, .. } => with!(simd, Eager { moduli: moduli.simd_into(simd), shift: 0 }),
        Rule::Carried { .. } => unreachable!("lattices run on residues"),
    })
}

struct Kernel<'a, S, A> {
    simd: S,
    arithmetic: A,
    terms: &'a [(&'a [u64], u32)],
    next: &'a mut [u64],
}

impl<S: Simd, A: Arithmetic<S>> Kernel<'_, S, A> {
    #[inline(always)]
    fn fill_runs(mut self, runs: &[Run], window: &Range<usize>) -> usize {
        let mut cells = 0;
        for run in runs {
            let Range { start: mut at, end } = clamped(run, window);
            cells += end - at;
            if end - at < LANES {
                self.fill_part(at, end - at);
                continue;
            }
            // Several vectors side by side share the look-up of each term. The last may overlap those before it.
            while end - at > 4 * LANES {
                self.fill([0, 1, 2, 3].map(|vector| vector * LANES), at, 4 * LANES);
                at += 4 * LANES;
            }
            match end - at {
                ..=LANES => self.fill([0], end - LANES, LANES),
                rest @ ..=16 => self.fill([0, rest - LANES], at, rest),
                rest @ ..=24 => self.fill([0, LANES, rest - LANES], at, rest),
                rest => self.fill([0, LANES, 2 * LANES, rest - LANES], at, rest),
            }
        }
        cells
    }

    /// Fills the vectors at some places among `length` cells.
    #[inline(always)]
    fn fill<const N: usize>(&mut self, places: [usize; N], at: usize, length: usize) {
        let (sums, next) = (self.sums(places, at, length), &mut self.next[at..][..length]);
        for (sum, place) in sums.into_iter().zip(places) {
            next[place..][..LANES].copy_from_slice(&*sum);
        }
    }

    /// Fills fewer cells than a vector has.
    #[inline(always)]
    fn fill_part(&mut self, at: usize, cells: usize) {
        let [sum] = self.sums([0], at, LANES);
        match self.next[at..].first_chunk_mut() {
            Some(vector) => store_part(sum, vector, cells),
            None => self.next[at..][..cells].copy_from_slice(&(*sum)[..cells]),
        }
    }

    #[inline(always)]
    fn sums<const N: usize>(&mut self, places: [usize; N], at: usize, length: usize) -> [u64x8<S>; N] {
        let mut sums = [u64x8::splat(self.simd, 0); N];
        for &(plane, doublings) in self.terms {
            let values = &plane[at..at + length];
            for index in 0..N {
                sums[index] =
                    self.arithmetic.add(sums[index], u64x8::from_slice(self.simd, &values[places[index]..][..LANES]));
            }
            for _ in 0..doublings {
                for sum in &mut sums {
                    *sum = self.arithmetic.add(*sum, *sum);
                }
            }
        }
        for sum in &mut sums {
            *sum = self.arithmetic.finish(*sum, &[0; LANES], 0);
        }
        sums
    }
}

/// The weighted sum of the read-out within a window. With `clears`, its cells are then zero.
pub fn read_out(instructions: Instructions, sums: &[(Run, u32)], clears: bool, window: &mut Window<'_>) -> u128 {
    if sums.is_empty() {
        return 0;
    }
    with_simd!(instructions, simd => simd.vectorize(
        #[inline(always)]
        || {
            let mut total = 0;
            for (run, weight) in sums {
                let sum = match &mut window.values[clamped(run, &window.cells)] {
                    [value] if clears => std::mem::take(value).into(),
                    values => {
                        let (low, high) = values.iter().fold((0, 0), |(low, high), value| (low + (value & 0xffff_ffff), high + (value >> 32)));
                        if clears {
                            values.fill(0);
                        }
                        u128::from(low) + (u128::from(high) << 32)
                    }
                };
                total += sum * u128::from(*weight);
            }
            total
        },
    ))
}
