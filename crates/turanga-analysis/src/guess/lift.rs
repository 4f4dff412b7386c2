//! From a recurrence modulo primes to its integer coefficients.

use num_bigint::{BigInt, BigUint};
use num_traits::One;
use rayon::prelude::*;
use turanga_core::{Result, Task};
use turanga_crt::modular::{self, Modulus};

use super::evidence::ATTEMPTS;
use super::search::Found;
use super::terms::Terms;
use crate::rational::{reconstruct_all, residue};

/// No bound on the coefficients is known, so primes are added until a spare one agrees with the result.
/// `None` if the prime of the search was unlucky.
pub fn lift(
    task: &Task,
    terms: &Terms,
    found: &Found,
    primes: &mut impl Iterator<Item = u64>,
) -> Result<Option<Vec<BigInt>>> {
    let (mut values, mut product) = (vec![BigUint::ZERO; found.operator.coefficients().len()], BigUint::one());
    let (mut taken, mut unlucky, mut next_attempt) = (0, 0, 1);
    let mut candidate: Option<Vec<BigInt>> = None;
    let at_once = rayon::current_num_threads().min((task.memory() / found.bytes()) as usize).max(1);
    while unlucky <= ATTEMPTS + taken {
        task.check_memory("lifting the coefficients", 3.0 * (values.len() as u64 * product.bits() / 8) as f64)?;
        let some = Vec::from_iter(primes.by_ref().take(at_once));
        let operators = some.par_iter().map(|&prime| found.again(task, terms.residues(prime)));
        for (operator, &prime) in operators.collect::<Result<Vec<_>>>()?.into_iter().zip(&some) {
            let Some(operator) = operator else {
                unlucky += 1;
                continue;
            };
            let (modulus, residues) = (Modulus::new(prime).expect("a prime is not zero"), operator.coefficients());
            if let Some(integers) = candidate.take().filter(|integers| are_proportional(integers, residues, modulus)) {
                return Ok(Some(integers));
            }
            // Garner's step of the Chinese remainder theorem.
            let inverse = modular::inverse(modulus.reduce_digits(product.iter_u64_digits()), prime);
            let inverse = inverse.expect("the primes are distinct");
            for (value, &residue) in values.iter_mut().zip(residues) {
                let difference = modular::sub(residue, modulus.reduce_digits(value.iter_u64_digits()), prime);
                *value += &product * modulus.mul(difference, inverse);
            }
            (product, taken) = (product * prime, taken + 1);
            if taken >= next_attempt {
                (candidate, next_attempt) = (reconstruct_all(task, &values, &product)?, taken + 1 + taken / 8);
            }
        }
    }
    Ok(None)
}

/// The last residue that is not zero is 1.
fn are_proportional(integers: &[BigInt], residues: &[u64], modulus: Modulus) -> bool {
    let last = residues.iter().rposition(|&residue| residue != 0).unwrap_or(0);
    let scale = residue(&integers[last], modulus);
    integers.iter().zip(residues).all(|(integer, &given)| residue(integer, modulus) == modulus.mul(given, scale))
}
