//! From coefficients modulo primes to integers.

use num_bigint::{BigInt, BigUint};
use num_traits::One;
use rayon::prelude::*;
use turanga_core::{Result, Task};
use turanga_crt::modular::{self, Modulus};

use crate::rational::{reconstruct_all, residue};

/// A prime is unlucky if it divides a minor of the equations, which takes terms that were made for it.
pub const ATTEMPTS: usize = 3;

/// Integers with no common factor that are proportional to `length` residues modulo each prime.
///
/// The last residue that is not zero is 1. `residues` takes `bytes` of memory, and gives `None` for an unlucky prime.
/// No bound on the integers is known, so primes are added until a spare one agrees with the result.
/// The result is `None` if most primes seem unlucky, as they do when the one that set the task was.
pub fn lift(
    task: &Task,
    length: usize,
    bytes: f64,
    primes: &mut impl Iterator<Item = u64>,
    residues: impl Fn(u64) -> Result<Option<Vec<u64>>> + Sync,
) -> Result<Option<Vec<BigInt>>> {
    let mut values = vec![BigUint::ZERO; length];
    let mut product = BigUint::one();
    let (mut taken, mut unlucky, mut next_attempt) = (0, 0, 1);
    let mut candidate: Option<Vec<BigInt>> = None;
    let at_once = rayon::current_num_threads().min((task.memory() / bytes) as usize).max(1);
    while unlucky <= ATTEMPTS + taken {
        task.check_memory("lifting the coefficients", 3.0 * (values.len() as u64 * product.bits() / 8) as f64)?;
        let some = Vec::from_iter(primes.by_ref().take(at_once));
        let images = some.par_iter().map(|&prime| residues(prime));
        for (image, &prime) in images.collect::<Result<Vec<_>>>()?.into_iter().zip(&some) {
            let Some(residues) = &image else {
                unlucky += 1;
                continue;
            };
            let modulus = Modulus::new(prime).expect("a prime is not zero");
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
