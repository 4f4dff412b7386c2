//! From gathered residues to checked values.

use num_bigint::BigUint;
use turanga_core::{Problem, Result, bail, error};
use turanga_crt::{Crt, to_decimal};

use crate::Saved;
use crate::checkpoint::{Makers, makers};
use crate::demand::Need;

/// The residues of one computation, and how to read a value off them.
pub(crate) struct Residues {
    moduli: Vec<Saved>,
    /// `None` if the one modulus is the user's.
    crt: Option<Crt>,
}

impl Residues {
    pub fn new(moduli: Vec<Saved>, need: Need) -> Self {
        let crt = || Crt::new(&Vec::from_iter(moduli.iter().map(|saved| saved.modulus)));
        Self { crt: (!matches!(need, Need::Modulus(_))).then(crt), moduli }
    }

    pub fn makers(&self) -> Makers {
        makers(&self.moduli)
    }

    fn name(&self) -> String {
        self.makers().iter().map(|(engine, device)| format!("{engine} ({device})")).collect::<Vec<_>>().join(" with ")
    }

    fn value(&self, index: usize, bits: u64, place: &impl Fn() -> String) -> Result<BigUint> {
        let Some(crt) = &self.crt else { return Ok(self.moduli[0].counts[index].into()) };
        crt.recombine(bits, |modulus| self.moduli[modulus].counts[index]).map_err(|cause| {
            let (place, name) = (place(), self.name());
            error!(
                Mismatch,
                "the redundant modulus caught a fault of {name} {place}: {cause}; run it again, or on the other backend"
            )
        })
    }

    /// The value at `index`, on which all the computations must agree.
    pub fn agreed(
        runs: &[Self],
        problem: &Problem,
        index: usize,
        bits: u64,
        place: impl Fn() -> String,
    ) -> Result<BigUint> {
        let value = runs[0].value(index, bits, &place)?;
        for other in &runs[1..] {
            let second = other.value(index, bits, &place)?;
            if second != value {
                let (first, other) = (runs[0].name(), other.name());
                bail!(
                    Mismatch,
                    "the engines disagree {}: {first} gives {}, and {other} gives {}",
                    place(),
                    brief(&value),
                    brief(&second)
                );
            }
        }
        Ok(match problem.modulus() {
            Some(modulus) if runs[0].crt.is_some() => value % modulus,
            _ => value,
        })
    }
}

fn brief(value: &BigUint) -> String {
    let digits = to_decimal(value);
    if digits.len() <= 40 { digits } else { format!("{}...{}", &digits[..18], &digits[digits.len() - 18..]) }
}
