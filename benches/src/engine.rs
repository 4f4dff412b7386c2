//! Timing the CPU engine alone, inside this process.

use anyhow::Result;
use turanga::{Board, Problem};
use turanga_core::{Batch, Engine, Facts, Parts, Residues, Stencil};
use turanga_cpu::CpuEngine;
use turanga_run::primes_for;

pub struct Job {
    pub stencil: Stencil,
    pub moduli: Vec<u64>,
}

impl Job {
    pub fn new(problem: &Problem, steps: u64) -> Result<Self> {
        let moduli = primes_for(problem, steps, CpuEngine::default().prime_bits());
        Ok(Self { stencil: Parts::plain(Facts(problem).model(), steps)?.part(0)?.stencil, moduli })
    }

    pub fn knight(side: u64, steps: u64) -> Result<Self> {
        Self::new(&Problem::builder(Board::square(side)?).build()?, steps)
    }

    /// One group of eight moduli for each thread, which is enough to measure a rate.
    pub fn one_round(mut self) -> Self {
        self.moduli = turanga_crt::primes_below(51).take(8 * rayon::current_num_threads()).collect();
        self
    }

    /// Live squares, times steps, times moduli.
    pub fn updates(&self) -> f64 {
        self.stencil.work().cells * self.moduli.len() as f64
    }

    pub fn run(&self, engine: &CpuEngine) -> Residues {
        let batch = Batch::new(&self.stencil, &self.moduli);
        engine.run(&[batch], &|_| Ok(())).expect("the job fits in memory").remove(0)
    }
}
