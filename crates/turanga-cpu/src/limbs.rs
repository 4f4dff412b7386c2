//! Running a stencil in exact integers, whose groups of limbs join as the values grow.

use num_bigint::BigInt;
use rayon::prelude::*;
use turanga_core::stencil::Block;
use turanga_core::{Bits, Monitor, Result, Stencil};

use crate::arithmetic::LANE_OF_LIMB;
use crate::group::{Group, lanes};
use crate::growth::Growth;
use crate::numbers::Numbers;
use crate::program::Program;
use crate::radix::{Assembly, Radix};
use crate::rounds::{self, Groups};
use crate::{LANES, WORDS};

/// When each group of limbs is at work.
pub struct Limbs<'a> {
    radix: Radix,
    stencil: &'a Stencil,
    bits: Bits<'a>,
}

impl<'a> Limbs<'a> {
    /// `None` if a step grows the values by more than a limb has room for.
    pub fn new(stencil: &'a Stencil, bits: Bits<'a>) -> Option<Self> {
        Some(Self { radix: Radix::new(Growth::of(stencil))?, stencil, bits })
    }

    pub fn period(&self) -> u64 {
        self.radix.period
    }

    /// The groups of the block that holds a step. The top limb has to last until the next block's first carry.
    pub fn groups(&self, step: u64) -> usize {
        let (first, last) = (self.stencil.first(), self.stencil.last());
        let end = first + (step - first).max(1).next_multiple_of(self.stencil.block_steps());
        self.radix.groups((self.bits)(last.min(end + self.radix.period)))
    }

    pub fn run(&self, program: &Program<'_>, state: Vec<BigInt>, monitor: Monitor<'_>) -> Result<Vec<BigInt>> {
        let (stencil, radix) = (self.stencil, self.radix);
        let mut groups = self.begin(program, state)?;
        groups.resize_with(groups.len().max(self.groups(stencil.last())), Group::default);

        let mut values = vec![Assembly::default(); stencil.read_out_len()];
        rounds::run(program, self, &mut groups, monitor, |_, block, read_out| {
            let before = stencil.segment(stencil.first()..block.steps.start - 1).read_out_len();
            for (value, total) in values[before..].iter_mut().zip(read_out.as_chunks::<LANES>().0) {
                value.extend(radix, LANE_OF_LIMB.map(|lane| total[lane]));
            }
        })?;

        let state = if stencil.gives_state() { stencil.held(stencil.last())? } else { Vec::new() };
        let first = values.len();
        values.resize(first + state.iter().map(|held| held.cells.end()).sum::<usize>(), Assembly::default());
        let signed = Numbers::Limbs { radix, is_lowest: true, is_top: true };
        for group in groups {
            group.finish(program, &state, |square, words| {
                let limbs = Vec::from_iter(lanes(&signed, words));
                values[first + square].extend(radix, LANE_OF_LIMB.map(|lane| limbs[lane]));
            });
        }
        Ok(values.into_par_iter().with_min_len(256).map(Assembly::finish).collect())
    }

    /// The groups of the first block, with the values of the state.
    fn begin(&self, program: &Program<'_>, state: Vec<BigInt>) -> Result<Vec<Group>> {
        let state: Vec<Vec<u8>> =
            state.into_par_iter().with_min_len(256).map(|value| value.to_signed_bytes_le()).collect();
        let (held, count) = (self.stencil.held(self.stencil.first())?, self.groups(self.stencil.first()));
        let begin = |group: usize| {
            Group::begin(program, &held, WORDS, |square, words| {
                let value = state.get(square).map_or(&[1][..], Vec::as_slice);
                for (index, lane) in (group * LANES..).zip(LANE_OF_LIMB) {
                    let limb = self.radix.limb(value, index, index + 1 == count * LANES);
                    words[2 * lane..][..2].copy_from_slice(&[limb as u32, (limb >> 32) as u32]);
                }
            })
        };
        (0..count).map(begin).collect()
    }
}

impl Groups for Limbs<'_> {
    const IS_CHAINED: bool = true;

    fn numbers(&self, group: usize, block: &Block) -> Option<Numbers> {
        let count = self.groups(block.steps.start);
        (group < count).then_some(Numbers::Limbs {
            radix: self.radix,
            is_lowest: group == 0,
            is_top: group + 1 == count,
        })
    }

    fn cell_work(&self, _: usize) -> f64 {
        f64::from(LANES as u32 * self.radix.bits)
    }
}
