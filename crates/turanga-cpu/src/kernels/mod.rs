//! The inner loops: some runs of cells, for one step. Each serves residues and limbs alike.

mod any_moves;
mod few_moves;
mod leaper;
mod partial;
mod work;

use fearless_simd::prelude::*;
use turanga_core::stencil::Face;

use self::any_moves::AnyMoves;
pub use self::any_moves::Settle;
use self::few_moves::FewMoves;
use self::leaper::Leaper;
use self::work::Sums;
pub use self::work::{Piece, Work};
use crate::WORDS;
use crate::arithmetic::{Carried, Eager, Finish, Plain, Reduced, Rule, Shifted};
use crate::instructions::{Instructions, with_simd};

/// An inner loop, compiled for every instruction set and every rule.
pub trait Kernel: Send + Sync {
    fn run(&self, instructions: Instructions, rule: Rule<'_>, work: Work<'_, '_>);
}

impl<K: Sums> Kernel for K {
    fn run(&self, instructions: Instructions, rule: Rule<'_>, work: Work<'_, '_>) {
        with_simd!(instructions, simd => by_rule(self, simd, rule, work));
    }
}

fn by_rule<S: Simd, K: Sums>(kernel: &K, simd: S, Rule { shift, offsets, finish }: Rule<'_>, work: Work<'_, '_>) {
    // Each loop is a function of its own, so that each has all the registers.
    macro_rules! with {
        ($arithmetic:expr) => {
            simd.vectorize(
                #[inline(always)]
                move || kernel.advance(simd, $arithmetic, work),
            )
        };
    }
    macro_rules! with_shift {
        ($arithmetic:expr) => {
            if K::HAS_TERMS && shift > 0 {
                with!(Shifted::new(simd, shift, offsets, $arithmetic))
            } else {
                with!($arithmetic)
            }
        };
    }
    match finish {
        Finish::Plain if K::HAS_TERMS => with_shift!(Plain),
        Finish::Reduced(factors) => with_shift!(Reduced(factors.simd_into(simd))),
        Finish::Carried { bits, is_top, carries } => with_shift!(Carried::new(simd, bits, is_top, carries)),
        Finish::Wide(modulus) if K::HAS_TERMS && K::TAKES_ONE_LANE => {
            with!(Eager::<S, false>::new(simd, modulus, shift))
        }
        Finish::Narrow(modulus) if K::HAS_TERMS && K::TAKES_ONE_LANE => {
            with!(Eager::<S, true>::new(simd, modulus.into(), shift))
        }
        _ => assert!(!K::HAS_TERMS, "only a kernel that takes cells of one lane is given their rules"),
    }
}

/// The fastest kernel for a face whose cells are `width` words.
pub fn choose(face: &Face, width: usize) -> Box<dyn Kernel> {
    leaper(face).filter(|_| width == WORDS).or_else(|| few_moves(face)).unwrap_or_else(|| Box::new(AnyMoves::new(face)))
}

fn few_moves(face: &Face) -> Option<Box<dyn Kernel>> {
    fn of<const N: usize>(face: &Face) -> Box<dyn Kernel> {
        Box::new(FewMoves::<N> { lags: std::array::from_fn(|term| face.terms[term].lag) })
    }
    Some(match face.terms.len() {
        _ if face.terms.iter().any(|term| term.weight > 1) => return None,
        3 => of::<3>(face),
        4 => of::<4>(face),
        5 => of::<5>(face),
        6 => of::<6>(face),
        8 => of::<8>(face),
        _ => return None,
    })
}

/// The kernel of a leaper that has one of its own, on whole vectors.
pub fn leaper(face: &Face) -> Option<Box<dyn Kernel>> {
    // The knight on one colour and on both, then the camel, zebra, giraffe and antelope.
    Some(match leaper::gaps(face)? {
        [2, 1] => Box::new(Leaper::<2, 1>),
        [4, 2] => Box::new(Leaper::<4, 2>),
        [3, 1] => Box::new(Leaper::<3, 1>),
        [3, 2] => Box::new(Leaper::<3, 2>),
        [4, 1] => Box::new(Leaper::<4, 1>),
        [4, 3] => Box::new(Leaper::<4, 3>),
        _ => return None,
    })
}
