//! A sliding piece's step, by the sums of its lines.

use fearless_simd::prelude::*;
use turanga_core::lattice::{Layer, Lines};

use super::step::widened;
use crate::Instructions;
use crate::arithmetic::{Rule, SPLIT_BIT};
use crate::instructions::with_simd;

/// Adds the slides to the computed cells of `next`, which hold the sums of any terms. Its loops are simple enough for
/// the compiler to vectorise.
pub fn slide(
    instructions: Instructions,
    rule: Rule<'_>,
    (lines, layer): (&Lines, &Layer),
    now: &[u64],
    next: &mut [u64],
) {
    let rows = Rows { lines, layer, now, next };
    with_simd!(instructions, simd => simd.vectorize(
        #[inline(always)]
        || match rule {
            Rule::Eager { moduli: [modulus, ..], .. } => {
                rows.slide(|a, b| (a + b).min((a + b).wrapping_sub(modulus)), |value| modulus - value, |sum| sum);
            }
            Rule::Reduced { factors: [factor, ..], .. } => {
                let reduce = |sum: u64| (sum & ((1 << SPLIT_BIT) - 1)) + (sum >> SPLIT_BIT) * u64::from(factor as u32);
                rows.slide(u64::wrapping_add, u64::wrapping_neg, reduce);
            }
            _ => rows.slide(u64::wrapping_add, u64::wrapping_neg, |sum| sum),
        },
    ));
}

struct Rows<'a> {
    lines: &'a Lines,
    layer: &'a Layer,
    now: &'a [u64],
    next: &'a mut [u64],
}

impl Rows<'_> {
    #[inline(always)]
    fn slide(self, add: impl Fn(u64, u64) -> u64, negate: impl Fn(u64) -> u64, finish: impl Fn(u64) -> u64) {
        let Self { lines, layer, now, next } = self;
        let (rows, mut sums) = (layer.computed.iter().map(widened).enumerate(), vec![0; lines.count]);
        for (row, cells) in rows.clone() {
            for first_lines in &lines.across {
                for (sum, &value) in sums[first_lines[row] as usize..].iter_mut().zip(&now[cells.clone()]) {
                    *sum = add(*sum, value);
                }
            }
        }
        for (row, cells) in rows {
            let (now, next) = (&now[cells.clone()], &mut next[cells]);
            if layer.terms.is_empty() {
                next.fill(0);
            }
            for first_lines in &lines.across {
                for ((cell, &own), &sum) in next.iter_mut().zip(now).zip(&sums[first_lines[row] as usize..]) {
                    *cell = add(*cell, add(sum, negate(own)));
                }
            }
            if lines.along {
                let sum = now.iter().fold(0, |sum, &value| add(sum, value));
                for (cell, &own) in next.iter_mut().zip(now) {
                    *cell = add(*cell, add(sum, negate(own)));
                }
            }
            for cell in next {
                *cell = finish(*cell);
            }
        }
    }
}
