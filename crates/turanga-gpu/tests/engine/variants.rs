//! Tuning, and the check of an adapter.

use turanga_core::{Batch, Engine, Monitor, Price, Provenance, Residues, Result, Stencil};
use turanga_gpu::{Kernel, Note, Options, Outcome, Stress, check};
use turanga_oracle::{Case, assert_counts};

use crate::rig::*;

#[test]
fn variants_are_timed_once_and_the_one_that_is_kept_counts_rightly() {
    let (engine, notes) =
        noting(Options { stress: Stress { always_tune: true, ..Stress::default() }, ..Options::default() });
    for _ in 0..2 {
        assert_counts(&engine, &Case::knight(61, 61), 70, &primes(2));
    }
    assert!(matches!(Vec::from_iter(notes.try_iter())[..], [Note::Tuned(_)]));
    assert!(engine.take_counters().pipelines > 2, "it tried more than one kernel");
}

/// The step kernel, but for one value of one modulus.
struct Liar;

impl Engine for Liar {
    fn provenance(&self) -> Provenance {
        shared(Kernel::Step).provenance()
    }

    fn prime_bits(&self) -> u32 {
        28
    }

    fn batch_size(&self, _: &Stencil) -> usize {
        1
    }

    fn price(&self, _: &Stencil, _: usize, _: u32) -> Price {
        Price::default()
    }

    fn run(&self, batches: &[Batch<'_>], monitor: Monitor<'_>) -> Result<Vec<Residues>> {
        let mut results = shared(Kernel::Step).run(batches, monitor)?;
        if let Some(index) = batches[0].moduli.iter().position(|&modulus| modulus == 65_537) {
            results[0][index][3] ^= 1;
        }
        Ok(results)
    }
}

#[test]
fn the_check_of_an_adapter_finds_just_what_differs() {
    let checks = check(&adapter(), &Liar, &|_| Ok(())).unwrap();
    assert_eq!(checks.len(), 18);
    for check in checks {
        match &check.outcome {
            Outcome::Passed => assert_ne!(check.arithmetic, "31 bits"),
            Outcome::Failed(reason) => assert!(reason.ends_with("modulo 65537"), "{check:?}"),
            Outcome::Unsupported => {
                assert!(adapter().subgroup_sizes().is_none_or(|sizes| *sizes.start() < 8 || *sizes.end() >= 64))
            }
        }
    }
}
