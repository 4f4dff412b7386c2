//! Testing an adapter against another engine.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use turanga_core::{Batch, Board, Engine, ErrorKind, Monitor, Problem, Result, Square, Stencil, Stencils, Wrap};

use crate::{Adapter, GpuEngine, Kernel, Note, Options, Stress};

/// The largest and the least of each arithmetic, and enough between them to fill a workgroup and begin another.
const MODULI: [(&str, [u64; 5]); 3] = [
    ("28 bits", [1 << 28, (1 << 28) - 57, (1 << 28) - 89, (1 << 28) - 4_000_001, (1 << 28) - (1 << 23)]),
    ("31 bits", [(1 << 31) - 1, 1_000_000_007, 998_244_353, 65_537, 2]),
    ("63 bits", [(1 << 63) - 1, (1 << 61) - 1, (1 << 32) + 15, 1 << 32, 1 << 31]),
];

/// How one kernel fared with one arithmetic.
#[derive(Clone, Debug)]
pub struct Check {
    /// The kernel.
    pub kernel: Kernel,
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
            checks.push(Check { kernel, arithmetic, seconds: start.elapsed().as_secs_f64(), outcome });
        }
    }
    Ok(checks)
}

fn compare(engine: &GpuEngine, reference: &dyn Engine, batches: &[Batch], monitor: Monitor<'_>) -> Result<Outcome> {
    if batches.is_empty() {
        return Ok(Outcome::Unsupported);
    }
    let found = match engine.run(batches, monitor) {
        Err(error) if error.kind() == ErrorKind::Device => return Ok(Outcome::Failed(error.to_string())),
        found => found?,
    };
    for ((batch, found), expected) in batches.iter().zip(found).zip(reference.run(batches, monitor)?) {
        let Some(index) = (0..batch.moduli.len()).find(|&index| found[index] != expected[index]) else { continue };
        let (fold, steps, modulus) = (batch.stencil.fold(), batch.stencil.steps(), batch.moduli[index]);
        let board = format!("{} x {}", fold.rows.length, fold.columns.length);
        return Ok(Outcome::Failed(format!("wrong values for {steps} steps on {board}, modulo {modulus}")));
    }
    Ok(Outcome::Passed)
}

/// Walls, mirrors, holes, joined edges and an interior, as sums and as fields, with shifts and without.
/// A knight on them all needs few pipelines.
fn stencils() -> Result<Vec<Stencil>> {
    let cell = |row: u32, column: u32| if (7 * row + 3 * column) % 23 == 1 { '#' } else { '.' };
    let drawing = String::from_iter((0..20).flat_map(|row| (0..31).map(move |column| cell(row, column)).chain(['\n'])));
    let small = Problem::builder(Board::square(41)?).build()?;
    let large = Problem::builder(Board::square(301)?).build()?;
    let holed = Problem::builder(Board::mask(drawing)?).start(Square::At(2, 3)).build()?;
    let torus = Problem::builder(Board::square(18)?).wrap(Wrap::Torus).build()?;
    let counts = |problem, steps| -> Result<_> { Ok(Stencils::new(problem, steps)?.part(0)?.stencil) };
    let newton = counts(&small, 151)?.with_shifts(&[64, 0, 37, 5, 59]).segment(0..102);
    let others = [counts(&small, 150), counts(&large, 130), counts(&holed, 60), Stencil::for_map(&torus, 43)];
    others.into_iter().chain([Ok(newton)]).collect()
}
