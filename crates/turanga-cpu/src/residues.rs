//! Running a stencil modulo some numbers: one group of moduli after another on each thread.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use turanga_core::{Batch, Initial, Monitor, Output, Residues, Result, Stencil};

use crate::LANES;
use crate::arithmetic::{Rule, SPLIT_BIT};
use crate::bands::threads_for_each;
use crate::planes::Plane;
use crate::program::{Numbers, Program};
use crate::totals::Total;

/// A reduced value is below this: 2^51 from its low bits, and a 13-bit high part times a 32-bit factor.
const REDUCED_BOUND: u64 = (1 << SPLIT_BIT) + (1 << (64 - SPLIT_BIT + 32));
/// A group keeps its bands, and its read-out unreduced, for about this many steps.
const BLOCK_STEPS: u64 = 96;

/// How a group of moduli is kept from overflowing.
#[derive(Clone, Copy, Debug)]
enum Reduction {
    /// At every multiple of `period`. `multiples` of the moduli are no less than any reduced value.
    Lazy { factors: [u64; LANES], multiples: [u64; LANES], period: u64 },
    /// At every addition.
    Eager { moduli: [u64; LANES] },
}

impl Reduction {
    /// Lazy reduction serves every modulus below 2^32, and those within 2^32 below 2^51.
    fn new(moduli: [u64; LANES], moves: usize, shifts: &[u32]) -> Self {
        let factors = moduli.map(|modulus| (1 << SPLIT_BIT) % modulus);
        let multiples = moduli.map(|modulus| REDUCED_BOUND.next_multiple_of(modulus));
        let period = match shifts.iter().max() {
            None => steps_between_reductions(moves),
            // Two steps multiply by the square of the moves, and add a shift times a multiple.
            Some(&shift) => {
                let added = u128::from(shift) * u128::from(multiples.into_iter().fold(0, u64::max));
                if (moves as u128).pow(2) * u128::from(REDUCED_BOUND) + added <= 1 << 64 { 2 } else { 0 }
            }
        };
        let is_lazy = period > 0 && factors.iter().all(|&factor| factor <= u32::MAX.into());
        if is_lazy { Self::Lazy { factors, multiples, period } } else { Self::Eager { moduli } }
    }
}

/// A step multiplies the largest value by at most the number of moves: the knight goes four steps between reductions.
fn steps_between_reductions(moves: usize) -> u64 {
    let growth = moves.max(2) as u128;
    std::iter::successors(Some(u128::from(REDUCED_BOUND) * growth), |bound| Some(bound * growth))
        .take_while(|&bound| bound <= 1 << 64)
        .count() as u64
}

impl Numbers for Reduction {
    const IS_SIGNED: bool = false;

    fn rule<'a>(&'a self, step: u64, shift: u32, _: &'a mut [u16]) -> Rule<'a> {
        match *self {
            Self::Lazy { period, .. } if !step.is_multiple_of(period) => Rule::Plain { shift },
            Self::Lazy { factors, multiples, .. } => {
                Rule::Reduced { shift, offsets: multiples.map(|multiple| multiple * u64::from(shift)), factors }
            }
            Self::Eager { moduli } => Rule::Eager { shift, moduli },
        }
    }
}

/// Runs a batch with so many groups in memory at once.
pub fn run(program: &Program<'_>, batch: &Batch<'_>, in_memory: usize, monitor: Monitor<'_>) -> Result<Residues> {
    let (width, groups) = (program.width, batch.moduli.len().div_ceil(program.width));
    let (begun, finished) = (AtomicUsize::new(0), AtomicUsize::new(0));
    // Threads that have no group of their own, as at the end, help with the others.
    let threads =
        || threads_for_each(in_memory.min(groups - finished.load(Ordering::Relaxed)), rayon::current_num_threads());
    let work = |_| -> Result<Vec<(usize, Residues)>> {
        let (mut planes, mut done) = (None, Vec::new());
        loop {
            let index = begun.fetch_add(1, Ordering::Relaxed);
            let Some(moduli) = batch.moduli.chunks(width).nth(index) else { return Ok(done) };
            let planes = match &mut planes {
                Some(planes) => planes,
                empty => empty.insert([Plane::new(&program.layout, width, 0)?, Plane::new(&program.layout, width, 1)?]),
            };
            let state = batch.state.chunks(width).nth(index).unwrap_or_default();
            done.push((index, run_group(program, planes, (moduli, state), &threads, monitor)?));
            finished.fetch_add(1, Ordering::Relaxed);
        }
    };
    let done: Vec<_> = (0..in_memory).into_par_iter().with_max_len(1).map(work).collect::<Result<_>>()?;
    let mut groups: Vec<_> = done.into_iter().flatten().collect();
    groups.sort_unstable_by_key(|&(index, _)| index);
    Ok(groups.into_iter().flat_map(|(_, residues)| residues).collect())
}

/// The blocks in which a stencil's steps are taken.
pub fn blocks(stencil: &Stencil, length: u64) -> impl Iterator<Item = std::ops::Range<u64>> + Clone {
    let end = stencil.steps() + 1;
    (1..end).step_by(length as usize).map(move |first| first..end.min(first + length))
}

pub fn block_steps(program: &Program<'_>) -> u64 {
    BLOCK_STEPS.next_multiple_of(program.tiling.steps)
}

fn run_group(
    program: &Program<'_>,
    [even, odd]: &mut [Plane; 2],
    (moduli, state): (&[u64], &[Vec<u64>]),
    threads: &impl Fn() -> usize,
    monitor: Monitor<'_>,
) -> Result<Residues> {
    let stencil = program.stencil;
    let lanes: [u64; LANES] = std::array::from_fn(|lane| moduli[lane % moduli.len()]);
    let reduction = Reduction::new(lanes, stencil.moves().len(), stencil.shifts());
    let sums = if stencil.output() == Output::Field { 0 } else { stencil.steps() as usize + 2 };
    let mut output: Residues = moduli.iter().map(|_| Vec::with_capacity(sums)).collect();
    let mut read_out = |totals: &[Total]| {
        for (lane, (output, &modulus)) in output.iter_mut().zip(moduli).enumerate().filter(|_| sums > 0) {
            output.extend(totals.iter().map(|total| (total[lane].cast_unsigned() % u128::from(modulus)) as u64));
        }
    };

    let fill = |place: usize, cell: &mut [u64]| {
        for (lane, word) in cell.iter_mut().enumerate().take(moduli.len()) {
            *word = if stencil.initial() == Initial::Given { state[lane][place] } else { 1 % moduli[lane] };
        }
    };
    odd.clear(stencil, &program.layout, program.width, 1);
    read_out(&[program.begin::<Reduction>(even, fill)]);
    let monitor = |cells: f64| monitor(cells * moduli.len() as f64);
    for steps in blocks(stencil, block_steps(program)) {
        read_out(&program.advance(&reduction, ([even, odd], &mut []), steps, threads(), &monitor)?);
    }
    if stencil.output() != Output::Sums {
        for cell in program.field(if stencil.steps().is_multiple_of(2) { even } else { odd }) {
            output.iter_mut().zip(cell).zip(moduli).for_each(|((output, word), modulus)| output.push(word % modulus));
        }
    }
    Ok(output)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_period_is_the_longest_that_cannot_overflow() {
        // 2^64 / (2^51 + 2^45) is 8065.9.
        assert_eq!(
            [1, 4, 8, 9, 10, 20, 21, 89, 90, 8065, 8066].map(steps_between_reductions),
            [12, 6, 4, 4, 3, 3, 2, 2, 1, 1, 0]
        );
        let is_lazy =
            |modulus, moves, shifts| matches!(Reduction::new([modulus; LANES], moves, shifts), Reduction::Lazy { .. });
        assert!(is_lazy((1 << 51) - 0xffff_ffff, 8, &[]) && !is_lazy((1 << 51) - (1 << 32), 8, &[]));
        assert!(is_lazy((1 << 51) - 129, 48, &[48 * 48]) && !is_lazy((1 << 51) - 129, 53, &[53 * 53]));
    }
}
