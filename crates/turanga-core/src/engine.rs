//! What an engine promises.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;

use crate::stencil::Stencil;
use crate::{Result, bail};

/// Every engine takes any modulus from 1 up to, and not including, this.
pub const MODULUS_LIMIT: u64 = 1 << 63;

/// One stencil, to be run modulo each of some numbers.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// What to run.
    pub stencil: &'a Stencil,
    /// Each below [`MODULUS_LIMIT`].
    pub moduli: &'a [u64],
    /// For each modulus, the reduced values of the state at the stencil's first step. It is empty at step 0.
    pub state: &'a [Vec<u64>],
}

impl<'a> Batch<'a> {
    /// For a stencil that begins at step 0.
    pub fn new(stencil: &'a Stencil, moduli: &'a [u64]) -> Self {
        Self { stencil, moduli, state: &[] }
    }
}

/// For each modulus of a batch, the values of its stencil's output, fully reduced.
pub type Residues = Vec<Vec<u64>>;

/// Hears of work just done, in the cells of [`Stencil::work`] times the number of moduli, several times a second.
/// The engine stops and returns any error that this gives.
pub type Monitor<'a> = &'a (dyn Fn(f64) -> Result<()> + Sync);

/// No value of a stencil at a step is as large as two to this power, which never falls as the step grows.
pub type Bits<'a> = &'a (dyn Fn(u64) -> u64 + Sync);

/// Which engine computed part of a result, and on which device. An *engine* is the code that counts on the CPU or on
/// one GPU.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Provenance {
    engine: Arc<str>,
    device: Arc<str>,
}

impl Provenance {
    #[doc(hidden)]
    pub fn new(engine: &str, device: impl Into<Arc<str>>) -> Self {
        Self { engine: engine.into(), device: device.into() }
    }

    /// The engine's name, such as `cpu` or `gpu`.
    pub fn engine(&self) -> &str {
        &self.engine
    }

    /// The adapter's name, or the CPU's vector instructions.
    pub fn device(&self) -> &str {
        &self.device
    }
}

impl fmt::Display for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} engine ({})", self.engine, self.device)
    }
}

/// What a run is expected to take.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Price {
    /// By the clock, on all the threads or lanes that the engine has.
    pub seconds: f64,
    /// The host's memory that the engine takes, apart from the residues that it gives back.
    pub bytes: f64,
    /// The least of it in which the run is possible at all.
    pub least_bytes: f64,
}

/// Runs stencils modulo word-sized numbers. The caller picks the moduli.
pub trait Engine: Send + Sync {
    /// Names the engine and its device.
    fn provenance(&self) -> Provenance;

    /// The engine is fastest on primes just below two to this power.
    fn prime_bits(&self) -> u32;

    /// How many moduli of this stencil keep the engine busy. A caller that saves or shares work hands out
    /// multiples of this; [`Engine::run`] takes any number.
    fn batch_size(&self, stencil: &Stencil) -> usize;

    /// Prices a run of `stencil` modulo so many numbers of so many bits. It is quick, and needs no device.
    fn price(&self, stencil: &Stencil, moduli: usize, bits: u32) -> Price;

    /// Gives the residues of each batch, in order. Working memory does not grow with the number of moduli.
    fn run(&self, batches: &[Batch<'_>], monitor: Monitor<'_>) -> Result<Vec<Residues>>;

    /// Prices a run in exact integers, if the engine can make it.
    fn price_on_limbs(&self, _: &Stencil, _: Bits<'_>) -> Option<Price> {
        None
    }

    /// Gives a stencil's output in exact signed integers, which take more limbs as they grow. The state is as a
    /// [`Batch`] has it, and the monitor hears of cells times the bits that they hold.
    fn run_on_limbs(&self, _: &Stencil, _: Bits<'_>, _state: Vec<BigInt>, _: Monitor<'_>) -> Result<Vec<BigInt>> {
        bail!(InvalidInput(Method), "{} has no limbs; drop the method", self.provenance())
    }
}
