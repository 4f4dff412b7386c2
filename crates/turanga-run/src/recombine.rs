//! From gathered residues to checked values.

use std::collections::BTreeSet;

use num_bigint::{BigInt, BigUint};
use turanga_core::checkpoint::Saved;
use turanga_core::{Error, Problem, Provenance, Result, bail, error};
use turanga_crt::{Crt, CrtError, to_decimal};

use crate::moduli::Moduli;

/// Reads values off one or two computations of a job, which must agree.
pub(crate) struct Recombiner {
    computations: Vec<Computation>,
    /// The problem's modulus, if the engines did not apply it.
    modulus: Option<BigUint>,
}

struct Computation {
    residues: Vec<Saved>,
    /// `None` if the one modulus is the user's.
    crt: Option<Crt>,
}

pub(crate) fn provenance<'a>(residues: impl IntoIterator<Item = &'a Saved>) -> BTreeSet<Provenance> {
    BTreeSet::from_iter(residues.into_iter().map(|saved| &saved.provenance)).into_iter().cloned().collect()
}

impl Recombiner {
    pub fn new(problem: &Problem, moduli: Moduli, computations: impl Iterator<Item = Vec<Saved>>) -> Self {
        let is_exact = !matches!(moduli, Moduli::Given(_));
        let computation = |residues: Vec<Saved>| {
            let crt = is_exact.then(|| Crt::new(&Vec::from_iter(residues.iter().map(|saved| saved.modulus))));
            Computation { residues, crt }
        };
        Self {
            computations: computations.map(computation).collect(),
            modulus: problem.modulus().filter(|_| is_exact).cloned(),
        }
    }

    pub fn provenance(&self) -> BTreeSet<Provenance> {
        provenance(self.computations.iter().flat_map(|computation| &computation.residues))
    }

    /// The value at `index`, which is below `2^bits`. `place` names it in an error.
    pub fn value(&self, index: usize, bits: u64, place: impl Fn() -> String) -> Result<BigUint> {
        let first = &self.computations[0];
        let value = first.value(index, bits, &place)?;
        for other in &self.computations[1..] {
            let second = other.value(index, bits, &place)?;
            if second != value {
                let (first, other, value, second) = (first.name(), other.name(), brief(&value), brief(&second));
                bail!(Mismatch, "the engines disagree {}: {first} gives {value}, and {other} gives {second}", place());
            }
        }
        Ok(self.modulus.iter().fold(value, |value, modulus| value % modulus))
    }

    /// Recombines a value that may be negative, of which there is one computation.
    pub fn signed_value(&self, index: usize, bits: u64, place: impl Fn() -> String) -> Result<BigInt> {
        let computation @ Computation { residues, crt: Some(crt) } = &self.computations[0] else {
            unreachable!("moments are exact")
        };
        crt.recombine_signed(bits, |modulus| residues[modulus].counts[index])
            .map_err(|cause| computation.fault(&cause, &place()))
    }
}

impl Computation {
    fn name(&self) -> String {
        Vec::from_iter(provenance(&self.residues).iter().map(Provenance::to_string)).join(" with ")
    }

    fn value(&self, index: usize, bits: u64, place: &impl Fn() -> String) -> Result<BigUint> {
        let Some(crt) = &self.crt else { return Ok(self.residues[0].counts[index].into()) };
        crt.recombine(bits, |modulus| self.residues[modulus].counts[index])
            .map_err(|cause| self.fault(&cause, &place()))
    }

    fn fault(&self, cause: &CrtError, place: &str) -> Error {
        let name = self.name();
        error!(
            Mismatch,
            "the redundant modulus caught a fault of {name} {place}: {cause}; run it again, or on the other backend"
        )
    }
}

fn brief(value: &BigUint) -> String {
    let digits = to_decimal(value);
    if digits.len() <= 40 { digits } else { format!("{}...{}", &digits[..18], &digits[digits.len() - 18..]) }
}
