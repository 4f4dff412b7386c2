//! Testing the lattice kernel against another engine.

use turanga_core::lattice::{LatticeStencil, LatticeStencils};
use turanga_core::{Batch, Facts, LatticeEngine, Monitor, Piece, Problem, Result, Square, Wrap};

use crate::{Adapter, GpuEngine, Options, Stress};

/// Small enough that the larger stencils take several pages.
const PAGE_BYTES: u64 = 64 << 10;

pub fn first_difference(
    adapter: &Adapter,
    reference: &dyn LatticeEngine,
    moduli: &[u64],
    monitor: Monitor<'_>,
) -> Result<Option<String>> {
    let engines = [None, Some(PAGE_BYTES)].map(|binding_bytes| {
        GpuEngine::new(adapter, Options { stress: Stress { binding_bytes, ..Stress::default() }, ..Options::default() })
    });
    for (name, stencil) in stencils()? {
        let expected = in_two_segments(reference, &stencil, moduli, monitor)?;
        for engine in &engines {
            let found = in_two_segments(engine, &stencil, moduli, monitor)?;
            if let Some(wrong) = (0..moduli.len()).find(|&index| found[index] != expected[index]) {
                return Ok(Some(format!("wrong values for {name}, modulo {}", moduli[wrong])));
            }
        }
    }
    Ok(None)
}

/// For each modulus, the outputs of both, with the state between them.
fn in_two_segments(
    engine: &dyn LatticeEngine,
    stencil: &LatticeStencil,
    moduli: &[u64],
    monitor: Monitor<'_>,
) -> Result<Vec<[Vec<u64>; 2]>> {
    let [early, late] =
        [0..stencil.steps() / 2, stencil.steps() / 2..stencil.steps()].map(|steps| stencil.segment(steps));
    let first = engine.run(&[Batch::new(&early, moduli)], monitor)?.remove(0);
    // A wrong value must show as a difference, and not be refused as a state.
    let reduced = |(output, modulus): (&Vec<u64>, &u64)| {
        output[early.read_out_len()..].iter().map(|value| value % modulus).collect()
    };
    let state = Vec::from_iter(first.iter().zip(moduli).map(reduced));
    let second = engine.run(&[Batch { stencil: &late, moduli, state: &state }], monitor)?.remove(0);
    Ok(first.into_iter().zip(second).map(Into::into).collect())
}

/// Between them they take every operation.
fn stencils() -> Result<[(&'static str, LatticeStencil); 3]> {
    let weighted = Piece::parse_moves("1,0,0:3 0,1,0:3 -1,-1,1:65535 0,0,-1 -1,0,0:10 0,-1,0:10")?;
    let octant = Problem::builder("octant".parse()?).piece(weighted).build()?;
    let queen = Problem::builder("5x6x11".parse()?).piece(Piece::QUEEN).start(Square::TopLeft).build()?;
    let torus = Problem::builder("7x8x9".parse()?).wrap(Wrap::Torus).build()?;
    let counts = |problem, steps| -> Result<_> { Ok(LatticeStencils::new(Facts(problem).model(), steps)?.part(0)?.1) };
    Ok([
        ("weighted walks in the octant", counts(&octant, 20)?),
        ("a queen in a box", counts(&queen, 16)?),
        ("a map of a torus", LatticeStencil::for_map(&Facts(&torus).model(), 17)?),
    ])
}
