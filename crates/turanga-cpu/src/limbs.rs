//! Running a stencil in exact integers, whose groups of limbs join as the values grow.
//!
//! A group needs the carries of the one below at the same steps. So each runs one block of steps behind that one, and
//! at any time all of them can work at once. A block's carries go up from group to group in one buffer. Blocks end on even
//! steps, so a group keeps only that plane, and borrows the other.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use num_bigint::BigInt;
use rayon::prelude::*;
use turanga_core::{Bits, Initial, Monitor, Output, Result, Stencil, error};

use crate::arithmetic::{Carries, LANE_OF_LIMB, Rule};
use crate::bands::threads_for_each;
use crate::planes::{Plane, zeros};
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
        Ok(Self {
            radix,
            block_steps: tiling.steps.max(LEAST_BLOCK_STEPS).next_multiple_of(radix.period << (radix.period % 2)),
            bits,
        })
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
struct Limbs {
    radix: Radix,
    first_step: u64,
    carries_per_cell: usize,
    is_lowest: bool,
    is_top: bool,
}

impl Numbers for Limbs {
    const IS_SIGNED: bool = true;

    fn carries_per_cell(&self) -> usize {
        self.carries_per_cell
    }

    fn rule<'a>(&'a self, step: u64, shift: u32, carries: &'a mut [u16]) -> Rule<'a> {
        let Self { radix, carries_per_cell: stride, .. } = *self;
        if !step.is_multiple_of(radix.period) {
            return Rule::Plain { shift };
        }
        let words = &mut carries[((step - self.first_step) / radix.period) as usize..];
        Rule::Carried {
            shift,
            bits: radix.bits,
            ends: [self.is_lowest, self.is_top],
            carries: Carries { words, stride },
        }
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

    let length = program.layout.cells() as usize * carries_per_cell;
    let mut buffers: Vec<Vec<u16>> = groups.iter().map(|_| Vec::new()).collect();
    let spare_planes = Mutex::new(Vec::new());
    let spare = || spare_planes.lock().unwrap_or_else(PoisonError::into_inner);
    let monitor = |cells: f64| monitor(cells * (LANES as u32 * radix.bits) as f64);
    for round in 0..blocks.len() + groups.len() - 1 {
        let block_of = |group: usize| blocks.get(round.checked_sub(group)?).filter(|block| group < block.1);
        let tasks = Vec::from_iter(
            groups.iter_mut().zip(&mut buffers).enumerate().filter(|(group, _)| block_of(*group).is_some()),
        );
        let threads = threads_for_each(tasks.len(), rayon::current_num_threads());
        let advance = |(group, (kept, carries)): (usize, (&mut Option<Plane>, &mut Vec<u16>))| {
            let (steps, count) = blocks[round - group].clone();
            let (layout, borrowed) = (&program.layout, spare().pop());
            let first_use = || {
                let mut plane = Plane::new(layout, LANES, 0)?;
                plane.clear(stencil, layout, LANES, 0);
                Ok(plane)
            };
            let mut planes =
                [kept.take().map_or_else(first_use, Ok)?, borrowed.map_or_else(|| Plane::new(layout, LANES, 1), Ok)?];
            planes[1].clear_around(stencil, layout, LANES, steps.start);
            if carries.is_empty() {
                *carries = zeros(length)?;
                // A page that is read before it is written faults twice, and stalls every thread.
                std::hint::black_box(&mut *carries).fill(0);
            }
            let (first_step, last_step) = (steps.start, steps.end - 1);
            let limbs =
                Limbs { radix, first_step, carries_per_cell, is_lowest: group == 0, is_top: group + 1 == count };
            let totals = program.advance(&limbs, (planes.each_mut(), carries), steps, threads, &monitor)?;
            planes.rotate_left(last_step as usize % 2);
            let [last, other] = planes;
            *kept = Some(last);
            spare().push(other);
            Ok((first_step, totals))
        };
        let totals: Vec<(u64, Vec<Total>)> =
            tasks.into_par_iter().with_max_len(1).map(advance).collect::<Result<_>>()?;
        for (first_step, totals) in totals {
            sums[first_step as usize..]
                .iter_mut()
                .zip(totals)
                .for_each(|(sum, total)| sum.extend(radix, LANE_OF_LIMB.map(|lane| total[lane])));
        }
        buffers.rotate_right(1);
    }
    drop((buffers, spare_planes));

    if stencil.output() == Output::Field {
        sums.clear();
    }
    if stencil.output() != Output::Sums {
        let first = sums.len();
        sums.resize(stencil.output_len(), Assembly::default());
        for mut plane in groups.into_iter().flatten() {
            for (value, cell) in sums[first..].iter_mut().zip(program.field(&mut plane)) {
                value.extend(radix, LANE_OF_LIMB.map(|lane| cell[lane].cast_signed().into()));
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
) -> Result<Vec<Option<Plane>>> {
    let state: Vec<Vec<u8>> = state.into_par_iter().with_min_len(256).map(|value| value.to_signed_bytes_le()).collect();
    let count = growth.groups(1);
    let begin = |group: usize| {
        let mut plane = Plane::new(&program.layout, LANES, 0)?;
        let total = program.begin::<Limbs>(&mut plane, |place, cell| {
            let value = if program.stencil.initial() == Initial::Given { &state[place][..] } else { &[1] };
            for (index, lane) in (group * LANES..).zip(LANE_OF_LIMB) {
                cell[lane] = growth.radix.limb(value, index, index + 1 == count * LANES);
            }
        });
        Ok((plane, total))
    };
    let groups: Vec<(Plane, Total)> = (0..count).into_par_iter().map(begin).collect::<Result<_>>()?;
    groups.iter().for_each(|(_, total)| sum.extend(growth.radix, LANE_OF_LIMB.map(|lane| total[lane])));
    Ok(groups.into_iter().map(|(plane, _)| Some(plane)).collect())
}
