//! Testing an adapter against another engine.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use turanga_core::{
    Batch, Board, Engine, ErrorKind, Facts, Monitor, Parts, Piece, Problem, Result, Square, Stencil, Wrap,
};

use crate::adapter::Adapter;
use crate::engine::GpuEngine;
use crate::options::{Note, Options, Stress};
use crate::variant::Kernel;

/// The largest and the least of each arithmetic, and enough between them to fill a workgroup and begin another.
const MODULI: [(&str, [u64; 5]); 3] = [
    ("28 bits", [1 << 28, (1 << 28) - 57, (1 << 28) - 89, (1 << 28) - 4_000_001, (1 << 28) - (1 << 23)]),
    ("31 bits", [(1 << 31) - 1, 1_000_000_007, 998_244_353, 65_537, 2]),
    ("63 bits", [(1 << 63) - 1, (1 << 61) - 1, (1 << 32) + 15, 1 << 32, 1 << 31]),
];

const SHIFTS: [u32; 5] = [64, 0, 37, 5, 59];
/// Small enough that the larger stencils take several pages.
const PAGE_BYTES: u64 = 512 << 10;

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

/// A stencil to check, after its name.
type Named = (&'static str, Stencil);

/// Runs every kernel with every arithmetic. It is an error only if `reference` or `monitor` gives one.
pub fn check(adapter: &Adapter, reference: &dyn Engine, monitor: Monitor<'_>) -> Result<Vec<Check>> {
    let mut checks = Vec::new();
    for kernel in Kernel::ALL {
        let fallback = Arc::new(Mutex::new(None));
        let heard = fallback.clone();
        let on_note = move |note| {
            if let Note::Fallback(reason) = note {
                heard.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(reason);
            }
        };
        let binding_bytes = (kernel == Kernel::Lattice).then_some(PAGE_BYTES);
        let stress = Stress { variant: Some(kernel.into()), binding_bytes, ..Stress::default() };
        let options = Options { on_note: Some(Arc::new(on_note)), stress, ..Options::default() };
        for (arithmetic, moduli) in &MODULI {
            let start = Instant::now();
            // An engine that has given up a kernel would not try it again.
            let engine = GpuEngine::new(adapter, options.clone());
            let mut stencils = if kernel.is_lattice() { lattices()? } else { grids()? };
            // Only exact counts take the Newton basis, and they have the engine's own primes.
            stencils.retain(|(_, stencil)| stencil.shifts().is_empty() || *moduli == MODULI[0].1);
            stencils.retain(|(_, stencil)| engine.kernel(&Batch::new(stencil, moduli)) == Ok(Some(kernel)));
            let outcome = match compare(&engine, reference, &stencils, moduli, monitor) {
                Err(error) if error.kind() == ErrorKind::Device => Outcome::Failed(error.to_string()),
                outcome => outcome?,
            };
            let fallback = fallback.lock().unwrap_or_else(PoisonError::into_inner).take();
            checks.push(Check {
                kernel: kernel.to_string(),
                arithmetic,
                seconds: start.elapsed().as_secs_f64(),
                outcome: fallback.map_or(outcome, Outcome::Failed),
            });
        }
    }
    Ok(checks)
}

/// Runs each stencil in two segments. The second goes on from the state that the reference gives.
fn compare(
    engine: &GpuEngine,
    reference: &dyn Engine,
    stencils: &[Named],
    moduli: &[u64],
    monitor: Monitor<'_>,
) -> Result<Outcome> {
    for (name, stencil) in stencils {
        let middle = stencil.steps() / 4 * 2;
        let mut state = Vec::new();
        for segment in [stencil.segment(0..middle), stencil.segment(middle..stencil.steps())] {
            let batch = [Batch { stencil: &segment, moduli, state: &state }];
            let expected = reference.run(&batch, monitor)?.remove(0);
            let found = engine.run(&batch, monitor)?.remove(0);
            if let Some(wrong) = (0..moduli.len()).find(|&index| found[index] != expected[index]) {
                return Ok(Outcome::Failed(format!("wrong values for {name}, modulo {}", moduli[wrong])));
            }
            state = expected.iter().map(|output| output[segment.read_out_len()..].to_vec()).collect();
        }
    }
    Ok(if stencils.is_empty() { Outcome::Unsupported } else { Outcome::Passed })
}

fn counts(problem: &Problem, steps: u64) -> Result<Stencil> {
    Ok(Parts::plain(Facts(problem).model(), steps)?.part(0)?.stencil)
}

fn map(problem: &Problem, steps: u64) -> Result<Stencil> {
    Stencil::for_map(Facts(problem).model().clone(), steps)
}

/// Walls, mirrors, holes, joined edges and an interior, as sums and as fields. A knight on them all needs few
/// pipelines.
fn grids() -> Result<Vec<Named>> {
    let cell = |row: u32, column: u32| if (7 * row + 3 * column) % 23 == 1 { '#' } else { '.' };
    let drawing = String::from_iter((0..20).flat_map(|row| (0..31).map(move |column| cell(row, column)).chain(['\n'])));
    let small = Problem::builder(Board::square(41)?).build()?;
    let large = Problem::builder(Board::square(301)?).build()?;
    let holed = Problem::builder(Board::mask(drawing)?).start(Square::At(2, 3)).build()?;
    let torus = Problem::builder(Board::square(18)?).wrap(Wrap::Torus).build()?;
    Ok(vec![
        ("a small board", counts(&small, 150)?),
        ("a small board in a Newton basis", counts(&small, 150)?.with_shifts(&SHIFTS)),
        ("a large board", counts(&large, 130)?),
        ("a board with holes", counts(&holed, 60)?),
        ("a map of a torus", map(&torus, 43)?),
    ])
}

/// Between them they take every operation.
fn lattices() -> Result<Vec<Named>> {
    let in_octant = |moves| Problem::builder("octant".parse()?).piece(Piece::parse_moves(moves)?).build();
    let octant = in_octant("-1,-1,0 -1,1,1 0,1,-1 1,0,0 1,1,1")?;
    let weighted = in_octant("1,0,0:3 0,1,0:3 -1,-1,1:2304 0,0,-1 -1,0,0:10")?;
    let heavy = in_octant("1,0,0:65535 0,1,1 -1,-1,0:4097 0,0,-1")?;
    let queen = Problem::builder("5x6x11".parse()?).piece(Piece::QUEEN).start(Square::TopLeft).build()?;
    let torus = Problem::builder("7x8x9".parse()?).wrap(Wrap::Torus).build()?;
    let mut stencils = vec![
        ("walks in the octant", counts(&octant, 40)?),
        ("weighted walks in the octant", counts(&weighted, 20)?),
        ("heavily weighted walks in the octant", counts(&heavy, 12)?),
        ("a queen in a box", counts(&queen, 16)?),
        ("a map of a torus in a Newton basis", map(&torus, 18)?.with_shifts(&SHIFTS)),
        ("a map of a torus", map(&torus, 17)?),
    ];
    if let Some(parts) = Parts::projected(Facts(&octant).model(), 60) {
        stencils.push(("a projection of the octant", parts.part(0)?.stencil));
    }
    Ok(stencils)
}
