//! Running a stencil in exact integers, whose groups of limbs join as the values grow.
//!
//! A group needs the carries of the one below at the same steps. So each runs one block of steps behind that one, and
//! at any time all of them can work at once.

use std::ops::Range;

use num_bigint::BigInt;
use rayon::prelude::*;
use turanga_core::{Bits, Initial, Monitor, Output, Result, Stencil, error};

use crate::arithmetic::{Carries, Rule, no_carry};
use crate::bands::threads_for_each;
use crate::planes::{Planes, zeros};
use crate::program::{Numbers, Program};
use crate::radix::{Assembly, Radix};
use crate::residues::blocks;
use crate::totals::Total;
use crate::{LANES, Tiling};

/// A block has at least this many steps, so that waiting for the slowest group costs little.
const LEAST_BLOCK_STEPS: u64 = 16;

/// When each group of limbs is at work.
pub struct Growth<'a> {
    pub radix: Radix,
    pub block_steps: u64,
    bits: Bits<'a>,
}

impl<'a> Growth<'a> {
    pub fn new(stencil: &Stencil, tiling: Tiling, bits: Bits<'a>) -> Result<Self> {
        let radix = Radix::new(stencil.moves().len(), stencil.shifts());
        let radix = radix.ok_or_else(|| error!(InvalidInput, "limbs cannot take shifts with so many moves"))?;
        Ok(Self { radix, block_steps: tiling.steps.max(LEAST_BLOCK_STEPS).next_multiple_of(radix.period), bits })
    }

    /// The groups of the block that holds `step`. The top limb has to last until the next block's first carry.
    pub fn groups(&self, step: u64) -> usize {
        self.radix.groups((self.bits)(step.max(1).next_multiple_of(self.block_steps) + self.radix.period))
    }

    pub fn carries_per_cell(&self) -> usize {
        (self.block_steps / self.radix.period) as usize
    }
}

/// One group during one block.
struct Limbs<'a> {
    radix: Radix,
    first_step: u64,
    carries_per_cell: usize,
    /// Empty for the lowest group.
    from_below: &'a [u16],
    no_carry: [u16; 1],
    is_top: bool,
}

impl Numbers for Limbs<'_> {
    const IS_SIGNED: bool = true;

    fn carries_per_cell(&self) -> usize {
        self.carries_per_cell
    }

    fn rule<'a>(&'a self, step: u64, shift: u32, first_cell: usize, carries: &'a mut [u16]) -> Rule<'a> {
        let Self { radix, carries_per_cell: stride, .. } = *self;
        if !step.is_multiple_of(radix.period) {
            return Rule::Plain { shift };
        }
        let place = ((step - self.first_step) / radix.period) as usize;
        let from_below = match self.from_below {
            [] => (&self.no_carry[..], 0),
            below => (&below[first_cell * stride + place..], stride),
        };
        // Nothing reads the top group's carries, so they all go to one word.
        let to_above = (&mut carries[place..], if self.is_top { 0 } else { stride });
        let masks = std::array::from_fn(|lane| radix.mask(self.is_top && lane == LANES - 1));
        Rule::Carried { shift, bits: radix.bits, masks, carries: Carries { from_below, to_above } }
    }
}

pub fn run(program: &Program<'_>, bits: Bits<'_>, state: Vec<BigInt>, monitor: Monitor<'_>) -> Result<Vec<BigInt>> {
    let (stencil, growth) = (program.stencil, Growth::new(program.stencil, program.tiling, bits)?);
    let (radix, carries_per_cell) = (growth.radix, growth.carries_per_cell());
    let blocks: Vec<(Range<u64>, usize)> =
        blocks(stencil, growth.block_steps).map(|steps| (steps.clone(), growth.groups(steps.start))).collect();
    let mut sums = vec![Assembly::default(); stencil.steps() as usize + 1];
    let mut groups = first_groups(program, &growth, state, &mut sums[0])?;
    groups.resize_with(blocks.last().map_or(groups.len(), |last| last.1), || None);

    // What each group writes in one round, the next reads in the next.
    let length = program.layout.cells() as usize * carries_per_cell;
    let carries = || (0..groups.len()).map(|_| zeros::<u16>(length)).collect::<Result<Vec<_>>>();
    let (mut written, mut read) = (carries()?, carries()?);
    let monitor = |cells: f64| monitor(cells * (LANES as u32 * radix.bits) as f64);
    for round in 0..blocks.len() + groups.len() - 1 {
        let block_of = |group: usize| blocks.get(round.checked_sub(group)?).filter(|block| group < block.1);
        let tasks = Vec::from_iter(
            groups.iter_mut().zip(&mut written).enumerate().filter(|(group, _)| block_of(*group).is_some()),
        );
        let threads = threads_for_each(tasks.len(), rayon::current_num_threads());
        let advance = |(group, (planes, carries)): (usize, (&mut Option<Planes>, &mut Vec<u16>))| {
            let (steps, count) = blocks[round - group].clone();
            let planes = match planes {
                Some(planes) => planes,
                empty => {
                    let planes = empty.insert(Planes::new(&program.layout, LANES)?);
                    planes.clear(stencil, &program.layout, LANES);
                    planes
                }
            };
            let from_below = group.checked_sub(1).map_or(&[][..], |below| &read[below]);
            let (first_step, is_top) = (steps.start, group + 1 == count);
            let limbs =
                Limbs { radix, first_step, carries_per_cell, from_below, no_carry: [no_carry(radix.bits)], is_top };
            Ok((first_step, program.advance(&limbs, (planes, carries), steps, threads, &monitor)?))
        };
        let totals: Vec<(u64, Vec<Total>)> =
            tasks.into_par_iter().with_max_len(1).map(advance).collect::<Result<_>>()?;
        for (first_step, totals) in totals {
            sums[first_step as usize..].iter_mut().zip(totals).for_each(|(sum, total)| sum.extend(radix, total));
        }
        std::mem::swap(&mut written, &mut read);
    }
    drop((written, read));

    if stencil.output() == Output::Field {
        sums.clear();
    }
    if stencil.output() != Output::Sums {
        let first = sums.len();
        sums.resize(stencil.output_len(), Assembly::default());
        for mut planes in groups.into_iter().flatten() {
            for (value, cell) in sums[first..].iter_mut().zip(program.field(&mut planes)) {
                value.extend(radix, std::array::from_fn(|lane| cell[lane].cast_signed().into()));
            }
        }
    }
    Ok(sums.into_par_iter().with_min_len(256).map(Assembly::finish).collect())
}

/// The groups of the first block, with the values of step 0, whose read-out goes to `sum`.
fn first_groups(
    program: &Program<'_>,
    growth: &Growth<'_>,
    state: Vec<BigInt>,
    sum: &mut Assembly,
) -> Result<Vec<Option<Planes>>> {
    let state: Vec<Vec<u8>> = state.into_par_iter().with_min_len(256).map(|value| value.to_signed_bytes_le()).collect();
    let count = growth.groups(1);
    let begin = |group: usize| {
        let mut planes = Planes::new(&program.layout, LANES)?;
        let total = program.begin::<Limbs<'_>>(&mut planes, |place, cell| {
            let value = if program.stencil.initial() == Initial::Given { &state[place][..] } else { &[1] };
            for (index, limb) in (group * LANES..).zip(cell) {
                *limb = growth.radix.limb(value, index, index + 1 == count * LANES);
            }
        });
        Ok((planes, total))
    };
    let groups: Vec<(Planes, Total)> = (0..count).into_par_iter().map(begin).collect::<Result<_>>()?;
    groups.iter().for_each(|(_, total)| sum.extend(growth.radix, *total));
    Ok(groups.into_iter().map(|(planes, _)| Some(planes)).collect())
}
