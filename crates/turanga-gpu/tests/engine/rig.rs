//! Engines, moduli and stencils for the tests.

use std::sync::LazyLock;

use turanga_core::{Batch, Engine, Residues, Result, Stencil, Stencils};
use turanga_gpu::{GpuEngine, Kernel, Options, Stress, adapters};
use turanga_oracle::{Case, Ground, Place, Stop, assert_counts, assert_map};

/// The largest prime for each arithmetic.
pub const LAZY: u64 = (1 << 28) - 57;
pub const NARROW: u64 = (1 << 31) - 1;
pub const WIDE: u64 = (1 << 63) - 25;

/// Each kernel, as the options that take a small board to it.
#[derive(Clone, Copy, Debug)]
pub enum Path {
    Step,
    Resident,
    Strip,
    StripWithoutSubgroups,
}

impl Path {
    pub const ALL: [Self; 4] = [Self::Step, Self::Resident, Self::Strip, Self::StripWithoutSubgroups];

    /// The options of this path, with the moves in a table wherever that is possible.
    pub fn options(self) -> Options {
        let stress = Stress {
            no_listed_moves: true,
            no_resident: !matches!(self, Self::Resident),
            no_subgroups: matches!(self, Self::StripWithoutSubgroups),
            ..Stress::default()
        };
        Options {
            kernel: if matches!(self, Self::Step) { Kernel::Reference } else { Kernel::Tuned },
            stress,
            memory: None,
        }
    }

    /// An engine of its own, with these changes.
    pub fn stressed(self, change: impl FnOnce(&mut Stress)) -> GpuEngine {
        let mut options = self.options();
        change(&mut options.stress);
        engine(options)
    }

    /// An engine that the tests share, along with its pipelines.
    pub fn shared(self) -> &'static GpuEngine {
        static ENGINES: LazyLock<[GpuEngine; 4]> = LazyLock::new(|| Path::ALL.map(|path| engine(path.options())));
        &ENGINES[self as usize]
    }
}

pub fn engine(options: Options) -> GpuEngine {
    let adapter = adapters().into_iter().next().expect("an adapter; `cargo xtask test` sets one up");
    GpuEngine::new(&adapter, options).unwrap()
}

pub fn scaled(usual: usize) -> usize {
    usual * std::env::var("TURANGA_TEST_ROUNDS").map_or(1, |factor| factor.parse().unwrap())
}

pub fn primes(count: usize) -> Vec<u64> {
    turanga_crt::primes_below(28).take(count).collect()
}

pub fn assert_case(engine: &GpuEngine, case: &Case, steps: u64, moduli: &[u64]) {
    assert_counts(engine, case, steps, moduli);
    assert_map(engine, case, steps, moduli);
}

pub fn counts_stencil(case: &Case, steps: u64) -> Stencil {
    Stencils::new(&case.problem(), steps).unwrap().part(0).unwrap().stencil
}

pub fn map_stencil(case: &Case, steps: u64) -> Stencil {
    Stencil::for_map(&case.problem(), steps).unwrap()
}

pub fn run(engine: &GpuEngine, stencil: &Stencil, moduli: &[u64]) -> Result<Residues> {
    Ok(engine.run(&[Batch { stencil, moduli }], &|_| Ok(()))?.remove(0))
}

/// Walks from every square of a torus. After t steps each square has m^t of them.
pub fn everywhere_on_torus(rows: i64, columns: i64, moves: Vec<Place>) -> Case {
    let ground = Ground::Bounded { rows, columns, holes: [].into(), wrap_rows: true, wrap_columns: true };
    Case { ground, moves, start: None, stop: Stop::Anywhere }
}

pub fn power(base: u64, exponent: u64, modulus: u64) -> u64 {
    (0..exponent).fold(1 % modulus, |power, _| (u128::from(power) * u128::from(base) % u128::from(modulus)) as u64)
}
