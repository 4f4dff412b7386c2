//! Engines, moduli and stencils for the tests.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, LazyLock};

use turanga_core::grid::{Grid, Lowered};
use turanga_core::{Batch, Engine, Facts, Parts, Residues, Result, Stencil};
use turanga_gpu::{Adapter, Allocation, GpuEngine, Kernel, Note, Options, Stress, adapters};
use turanga_oracle::{Case, Ground, Place, Stop, assert_counts, assert_map};

/// The largest prime for each arithmetic.
pub const LAZY: u64 = (1 << 28) - 57;
pub const NARROW: u64 = (1 << 31) - 1;
pub const WIDE: u64 = (1 << 63) - 25;

/// The options that take a board to `kernel` wherever it can run, with the moves in a table.
pub fn options(kernel: Kernel) -> Options {
    let stress = Stress { variant: Some(kernel.into()), no_listed_moves: true, ..Stress::default() };
    Options { stress, ..Options::default() }
}

/// An engine of its own, with these changes.
pub fn stressed(kernel: Kernel, change: impl FnOnce(&mut Stress)) -> GpuEngine {
    let mut options = options(kernel);
    change(&mut options.stress);
    engine(options)
}

/// An engine that the tests share, along with its pipelines.
pub fn shared(kernel: Kernel) -> &'static GpuEngine {
    static ENGINES: LazyLock<[GpuEngine; 6]> = LazyLock::new(|| Kernel::ALL.map(|kernel| engine(options(kernel))));
    &ENGINES[kernel as usize]
}

pub fn adapter() -> Adapter {
    let all = adapters();
    let first = Allocation::of_this_process().allows(&all).unwrap().iter().position(|&is_given| is_given);
    all[first.expect("an adapter; `cargo xtask test` sets one up")].clone()
}

/// A fallback would hide a broken kernel, so it is a panic unless the options listen for it.
pub fn engine(mut options: Options) -> GpuEngine {
    options.on_note.get_or_insert(Arc::new(|note| assert!(matches!(note, Note::Tuned(_)), "{note:?}")));
    GpuEngine::new(&adapter(), options)
}

/// An engine, and the notes that it has made.
pub fn noting(mut options: Options) -> (GpuEngine, Receiver<Note>) {
    let (sender, notes) = mpsc::channel();
    options.on_note = Some(Arc::new(move |note| _ = sender.send(note)));
    (engine(options), notes)
}

pub fn scaled(usual: usize) -> usize {
    usual * std::env::var("TURANGA_TEST_ROUNDS").map_or(1, |factor| factor.parse().unwrap())
}

pub fn primes(count: usize) -> Vec<u64> {
    turanga_crt::primes_below(28).take(count).collect()
}

/// On a narrow board some moves do not fit, which would call for another pipeline.
pub fn is_roomy(case: &Case) -> bool {
    !matches!(case.ground, Ground::Bounded { rows, columns, .. } if rows.min(columns) <= 4)
}

pub fn assert_case(engine: &GpuEngine, case: &Case, steps: u64, moduli: &[u64]) {
    assert_counts(engine, case, steps, moduli);
    assert_map(engine, &case.general(), steps, moduli);
}

pub fn counts_stencil(case: &Case, steps: u64) -> Stencil {
    Parts::plain(Facts(&case.general().problem()).model(), steps).unwrap().part(0).unwrap().stencil
}

pub fn map_stencil(case: &Case, steps: u64) -> Stencil {
    let case = Case { stop: Stop::Anywhere, ..case.clone() };
    Stencil::for_map(Facts(&case.general().problem()).model().clone(), steps).unwrap()
}

pub fn grid(stencil: &Stencil) -> Grid {
    Lowered::new(stencil).expect("the stencil is a grid").grid
}

/// The number of values in the state at a step.
pub fn state_len(stencil: &Stencil, step: u64) -> usize {
    stencil.held(step).unwrap().iter().map(|held| held.cells.end()).sum()
}

pub fn run(engine: &GpuEngine, stencil: &Stencil, moduli: &[u64]) -> Result<Residues> {
    Ok(engine.run(&[Batch::new(stencil, moduli)], &|_| Ok(()))?.remove(0))
}

/// Walks from every square of a torus. After t steps each square has m^t of them.
pub fn everywhere_on_torus(rows: i64, columns: i64, moves: Vec<Place>) -> Case {
    let ground = Ground::Bounded { rows, columns, holes: [].into(), wrap_rows: true, wrap_columns: true };
    Case { ground, moves, start: None, stop: Stop::Anywhere }
}

pub fn power(base: u64, exponent: u64, modulus: u64) -> u64 {
    (0..exponent).fold(1 % modulus, |power, _| (u128::from(power) * u128::from(base) % u128::from(modulus)) as u64)
}
