//! The inner loops: some runs of cells, for one step. Each serves residues and limbs alike.

mod any_moves;
mod few_moves;
mod leaper;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use turanga_core::Stencil;

use self::any_moves::AnyMoves;
use self::few_moves::FewMoves;
use self::leaper::{Across, Leaper};
use crate::arithmetic::{Arithmetic, Carried, Eager, Plain, Reduced, Rule, Shifted};
use crate::instructions::with_simd;
use crate::layout::{Layout, Runs};
use crate::{Instructions, LANES};

/// Some runs of cells of `next`, the plane of `step`, to be computed from `now`.
pub struct Work<'a> {
    pub now: &'a [u64],
    pub next: &'a mut [u64],
    pub step: u64,
    pub runs: Runs<'a>,
}

trait Sums: Sync {
    /// The words of a cell.
    const WIDTH: usize = LANES;
    const SHARES_SUMS: bool = false;

    /// Returns the number of cells.
    fn advance<S: Simd, A: Arithmetic<S>>(&self, simd: S, arithmetic: A, work: Work<'_>) -> usize;
}

/// An inner loop, compiled for every instruction set and every rule.
pub trait Kernel: Sync {
    /// Returns the number of cells.
    fn run(&self, instructions: Instructions, rule: Rule<'_>, work: Work<'_>) -> usize;

    /// Whether neighbouring squares share partial sums.
    fn shares_sums(&self) -> bool;
}

impl<K: Sums> Kernel for K {
    fn shares_sums(&self) -> bool {
        K::SHARES_SUMS
    }

    fn run(&self, instructions: Instructions, rule: Rule<'_>, work: Work<'_>) -> usize {
        with_simd!(instructions, simd => by_rule(self, simd, rule, work))
    }
}

fn by_rule<S: Simd, K: Sums>(kernel: &K, simd: S, rule: Rule<'_>, work: Work<'_>) -> usize {
    // Each loop is a function of its own, so that each has all the registers.
    macro_rules! with {
        ($arithmetic:expr) => {
            simd.vectorize(
                #[inline(always)]
                move || kernel.advance(simd, $arithmetic, work),
            )
        };
    }
    match rule {
        Rule::Plain { shift: 0 } => with!(Plain),
        Rule::Plain { shift } => with!(Shifted::new(simd, shift, [0; LANES], Plain)),
        Rule::Reduced { shift: 0, factors, .. } => with!(Reduced(factors.simd_into(simd))),
        Rule::Reduced { shift, offsets, factors } => {
            with!(Shifted::new(simd, shift, offsets, Reduced(factors.simd_into(simd))))
        }
        Rule::Eager { shift, moduli } => with!(Eager { moduli: moduli.simd_into(simd), shift }),
        Rule::Carried { .. } if K::WIDTH == 1 => unreachable!("limbs lie across the lanes"),
        Rule::Carried { shift: 0, bits, ends, carries } => with!(Carried::new(simd, bits, ends, carries)),
        Rule::Carried { shift, bits, ends, carries } => {
            with!(Shifted::new(simd, shift, [0; LANES], Carried::new(simd, bits, ends, carries)))
        }
    }
}

/// The fastest kernel for a stencil whose cells are `width` words.
pub fn choose(stencil: &Stencil, layout: &Layout, width: usize) -> Box<dyn Kernel> {
    macro_rules! first_that_fits {
        ($($kernel:ty),+) => {
            $(if let Some(kernel) = <$kernel>::new(stencil, layout) {
                return Box::new(kernel);
            })+
        };
    }
    if width == 1 {
        first_that_fits!(Across<2, 1>, Across<4, 2>);
        return Box::new(AnyMoves::<1>::new(stencil, layout));
    }
    // The knight on one colour and on both, then the camel, zebra, giraffe and antelope.
    first_that_fits!(Leaper<2, 1>, Leaper<4, 2>, Leaper<3, 1>, Leaper<3, 2>, Leaper<4, 1>, Leaper<4, 3>);
    first_that_fits!(FewMoves<3>, FewMoves<4>);
    Box::new(AnyMoves::<LANES>::new(stencil, layout))
}

/// Whether the moves are those of a leaper that has a kernel of its own, on whole vectors.
pub fn is_leaper(stencil: &Stencil, layout: &Layout) -> bool {
    stencil.moves().len() == 8 && choose(stencil, layout, LANES).shares_sums()
}

/// Stores the first `words` lanes of a sum, and leaves the rest of the vector as it was.
#[inline(always)]
pub fn store_part<S: Simd>(sum: u64x8<S>, vector: &mut [u64; LANES], words: usize) {
    let lanes = u64x8::from_fn(sum.simd, |lane| lane as u64);
    *vector = *lanes.simd_lt(words as u64).select(sum, u64x8::load_array_ref(sum.simd, vector));
}
