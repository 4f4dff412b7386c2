//! Testing an adapter against another engine.

mod lattice;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use turanga_core::{
    Batch, Board, Engine, ErrorKind, Monitor, Problem, Residues, Result, Square, Stencil, Stencils, Wrap,
};

use crate::{Adapter, GpuEngine, Kernel, Note, Options, Stress};

/// The largest and the least of each arithmetic, and enough between them to fill a workgroup and begin another.
const MODULI: [(&str, [u64; 5]); 3] = [
    ("28 bits", [1 << 28, (1 << 28) - 57, (1 << 28) - 89, (1 << 28) - 4_000_001, (1 << 28) - (1 << 23)]),
    ("31 bits", [(1 << 31) - 1, 1_000_000_007, 998_244_353, 65_537, 2]),
    ("63 bits", [(1 << 63) - 1, (1 << 61) - 1, (1 << 32) + 15, 1 << 32, 1 << 31]),
];

const SHIFTS: [u32; 5] = [64, 0, 37, 5, 59];

/// How one kernel fared with one arithmetic.
#[derive(Clone, Debug)]
pub struct Check {
    /// The kernel's name.
    pub kernel: String,
    /// The size of the moduli.
    pub arithmetic: &'static str,
    /// With compiling.
    pub seconds: f64,
    /// The verdict.
    pub outcome: Outcome,
}

/// The verdict of a [`Check`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Every value agrees with the reference.
    Passed,
    /// The engine never runs this kernel on this adapter.
    Unsupported,
    /// What went wrong.
    Failed(String),
}

/// Runs every kernel with every arithmetic. It is an error only if `reference` or `monitor` gives one.
pub fn check(adapter: &Adapter, reference: &dyn Engine, monitor: Monitor<'_>) -> Result<Vec<Check>> {
    let (stencils, mut checks) = (stencils()?, Vec::new());
    for kernel in Kernel::ALL {
        let fallback = Arc::new(Mutex::new(None));
        let heard = fallback.clone();
        let on_note = move |note| {
            if let Note::Fallback(reason) = note {
                heard.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(reason);
            }
        };
        let stress = Stress { variant: Some(kernel.into()), ..Stress::default() };
        let options = Options { on_note: Some(Arc::new(on_note)), stress, memory: None };
        for (arithmetic, moduli) in &MODULI {
            // An engine that has given up a kernel would not try it again.
            let (engine, start) = (GpuEngine::new(adapter, options.clone()), Instant::now());
            let batches = stencils.iter().map(|stencil| Batch::new(stencil, moduli));
            let batches = Vec::from_iter(batches.filter(|batch| engine.kernel(batch) == Ok(Some(kernel))));
            let outcome = compare(&engine, reference, &batches, monitor)?;
            let outcome =
                fallback.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(outcome, Outcome::Failed);
            checks.push(Check {
                kernel: kernel.to_string(),
                arithmetic,
                seconds: start.elapsed().as_secs_f64(),
                outcome,
            });
        }
    }
    if let Some(reference) = reference.lattices() {
        for (arithmetic, moduli) in &MODULI[1..] {
            let start = Instant::now();
            let outcome = verdict(lattice::first_difference(adapter, reference, moduli, monitor))?;
            checks.push(Check {
                kernel: "lattice".into(),
                arithmetic,
                seconds: start.elapsed().as_secs_f64(),
                outcome,
            });
        }
    }
    Ok(checks)
}

fn compare(engine: &GpuEngine, reference: &dyn Engine, batches: &[Batch], monitor: Monitor<'_>) -> Result<Outcome> {
    if batches.is_empty() {
        return Ok(Outcome::Unsupported);
    }
    let expected = reference.run(batches, monitor)?;
    verdict(first_difference(engine, batches, &expected, monitor))
}

fn verdict(difference: Result<Option<String>>) -> Result<Outcome> {
    match difference {
        Err(error) if error.kind() == ErrorKind::Device => Ok(Outcome::Failed(error.to_string())),
        difference => Ok(difference?.map_or(Outcome::Passed, Outcome::Failed)),
    }
}

fn first_difference(
    engine: &GpuEngine,
    batches: &[Batch],
    expected: &[Residues],
    monitor: Monitor<'_>,
) -> Result<Option<String>> {
    let differs = |Batch { stencil, moduli, .. }: &Batch, found: &Residues, expected: &Residues| {
        let modulus = moduli[(0..moduli.len()).find(|&index| found[index] != expected[index])?];
        let (rows, columns, steps) = (stencil.fold().rows.length, stencil.fold().columns.length, stencil.steps());
        Some(format!("wrong values for {steps} steps on {rows} x {columns}, modulo {modulus}"))
    };
    let found = engine.run(batches, monitor)?;
    let difference = (0..batches.len()).find_map(|index| differs(&batches[index], &found[index], &expected[index]));
    // Only exact counts take the Newton basis, and they have the engine's own primes.
    let batch @ Batch { moduli, .. } = &batches[0];
    if difference.is_some() || *moduli != MODULI[0].1 {
        return Ok(difference);
    }
    let moments = expected[0].iter().zip(*moduli).map(|(sums, &modulus)| in_newton_basis(sums.clone(), modulus));
    let difference = differs(batch, &run_in_two_segments(engine, batch, monitor)?, &moments.collect());
    Ok(difference.map(|difference| difference + ", in segments with shifts"))
}

/// The sums of a run with [`SHIFTS`] that stops, and goes on from the field that it gave back.
fn run_in_two_segments(
    engine: &GpuEngine,
    &Batch { stencil, moduli, .. }: &Batch,
    monitor: Monitor<'_>,
) -> Result<Residues> {
    let (stencil, middle) = (stencil.clone().with_shifts(&SHIFTS), (stencil.steps() / 2) & !1);
    let mut sums = engine.run(&[Batch::new(&stencil.segment(0..middle), moduli)], monitor)?.remove(0);
    let state = Vec::from_iter(sums.iter_mut().map(|output| output.split_off(middle as usize + 1)));
    let rest = Batch { stencil: &stencil.segment(middle..stencil.steps()), moduli, state: &state };
    for (sums, later) in sums.iter_mut().zip(engine.run(&[rest], monitor)?.remove(0)) {
        sums.extend(&later[1..]);
    }
    Ok(sums)
}

/// With x^t for the sum at step t, each shift a multiplies all later terms by 1 - a / x^2.
fn in_newton_basis(mut sums: Vec<u64>, modulus: u64) -> Vec<u64> {
    for (done, shift) in (2..sums.len()).step_by(2).zip(SHIFTS.into_iter().cycle()) {
        for step in (done..sums.len()).rev() {
            sums[step] = (sums[step] + u64::from(shift) * (modulus - sums[step - 2])) % modulus;
        }
    }
    sums
}

/// Walls, mirrors, holes, joined edges and an interior, as sums and as fields.
/// A knight on them all needs few pipelines.
fn stencils() -> Result<Vec<Stencil>> {
    let cell = |row: u32, column: u32| if (7 * row + 3 * column) % 23 == 1 { '#' } else { '.' };
    let drawing = String::from_iter((0..20).flat_map(|row| (0..31).map(move |column| cell(row, column)).chain(['\n'])));
    let small = Problem::builder(Board::square(41)?).build()?;
    let large = Problem::builder(Board::square(301)?).build()?;
    let holed = Problem::builder(Board::mask(drawing)?).start(Square::At(2, 3)).build()?;
    let torus = Problem::builder(Board::square(18)?).wrap(Wrap::Torus).build()?;
    let counts = |problem, steps| -> Result<_> { Ok(Stencils::new(problem, steps)?.part(0)?.stencil) };
    [counts(&small, 150), counts(&large, 130), counts(&holed, 60), Stencil::for_map(&torus, 43)].into_iter().collect()
}
