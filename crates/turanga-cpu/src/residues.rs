//! Running a stencil modulo some numbers: one group of moduli after another on each thread.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use turanga_core::{Batch, Initial, Monitor, Output, Residues, Result, Stencil};

use crate::LANES;
use crate::bands::threads_for_each;
use crate::planes::Plane;
use crate::program::Program;
use crate::reduction::Reduction;
use crate::totals::Total;

/// A group keeps its bands, and its read-out unreduced, for about this many steps.
const BLOCK_STEPS: u64 = 96;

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
