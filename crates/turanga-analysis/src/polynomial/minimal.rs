//! One irreducible factor of an integer polynomial, by Zassenhaus's method.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;
use turanga_core::{Result, Task};
use turanga_crt::modular;

use super::integer::{primitive, quotient};
use super::{Field, irreducible_factors};
use crate::rational::{PRIME_BITS, residue};

/// The search among the products of the factors modulo a prime is exponential, so it gives up after so many.
const MAX_SUBSETS: usize = 1 << 21;
const MAX_LIFTS: usize = 64;
/// So many power sums of a product's roots must be small before it is lifted.
const POWER_SUMS: usize = 4;

/// The factor of a primitive polynomial with no repeated root that `is_wanted` picks. `None` if the search gives up.
pub fn irreducible_factor(
    task: &Task,
    polynomial: &[BigInt],
    is_wanted: impl Fn(&[BigInt]) -> bool,
) -> Result<Option<Vec<BigInt>>> {
    let field = Field::for_polynomial(polynomial);
    let monic = field.monic(&field.reduce(polynomial));
    if field.squarefree(&monic) != monic {
        return Ok(None);
    }
    let parts = irreducible_factors(field, &monic);
    if parts.len() >= u64::BITS as usize {
        return Ok(None);
    }
    let filter = Filter::new(field, polynomial, &parts);
    let mut rest = polynomial.to_vec();
    let mut left = Vec::from_iter(0..parts.len());
    let mut subsets = 0;
    let mut lifts = 0;
    let mut size = 1;
    'sizes: while 2 * size <= left.len() {
        for mask in masks(size, left.len()) {
            subsets += 1;
            if subsets > MAX_SUBSETS || lifts > MAX_LIFTS {
                return Ok(None);
            }
            let members = (0..).zip(&left).filter(|(bit, _)| mask >> bit & 1 == 1).map(|(_, &part)| part);
            if !filter.passes(members.clone()) {
                continue;
            }
            task.poll()?;
            let members = Vec::from_iter(members);
            let product = members.iter().fold(vec![1], |product, &part| field.multiply(&product, &parts[part]));
            let factor = hensel_lift(field, &rest, &product);
            let Some(cofactor) = quotient(&rest, &factor) else {
                lifts += 1;
                continue;
            };
            if is_wanted(&factor) {
                return Ok(Some(factor));
            }
            rest = cofactor;
            left.retain(|part| !members.contains(part));
            continue 'sizes;
        }
        size += 1;
    }
    Ok(Some(rest))
}

/// The words of `width` bits that have `size` of them set, by Gosper's rule.
fn masks(size: usize, width: usize) -> impl Iterator<Item = u64> {
    let next = |&mask: &u64| {
        let carried = mask + (1 << mask.trailing_zeros());
        Some(carried | (mask ^ carried) >> 2 >> mask.trailing_zeros())
    };
    std::iter::successors(Some((1 << size) - 1), next).take_while(move |mask| mask >> width == 0)
}

/// A true factor's roots, times the leading coefficient, have power sums that are small integers.
struct Filter {
    prime: u64,
    sums: Vec<Vec<u64>>,
    /// Each is the base-2 logarithm of a bound.
    bounds: Vec<f64>,
}

impl Filter {
    fn new(field: Field, polynomial: &[BigInt], parts: &[Vec<u64>]) -> Self {
        let degree = polynomial.len() - 1;
        let leading_bits = polynomial[degree].bits() as f64;
        // Fujiwara's bound on the roots.
        let bits = |power: usize| (polynomial[power].bits() as f64 - leading_bits + 1.0) / (degree - power) as f64;
        let root_bits = leading_bits + 1.0 + (0..degree).map(bits).fold(0.0, f64::max);
        let leading = residue(&polynomial[degree], field.0);
        let scaled = |(power, sum)| field.0.mul(sum, modular::pow(leading, power, field.prime()));
        let sums = |part: &Vec<u64>| (1..).zip(field.power_sums(part, POWER_SUMS)).map(scaled).collect();
        let bounds = (1..=POWER_SUMS).map(|power| power as f64 * root_bits + (degree as f64).log2());
        Self { prime: field.prime(), sums: parts.iter().map(sums).collect(), bounds: bounds.collect() }
    }

    fn passes(&self, members: impl Iterator<Item = usize> + Clone) -> bool {
        self.bounds.iter().enumerate().all(|(place, &bound)| {
            let sum = members.clone().fold(0, |sum, part| modular::add(sum, self.sums[part][place], self.prime));
            (sum.min(self.prime - sum) as f64).log2() <= bound
        })
    }
}

/// The only primitive polynomial that can divide `polynomial` and be `factor` modulo the prime.
fn hensel_lift(field: Field, polynomial: &[BigInt], factor: &[u64]) -> Vec<BigInt> {
    let degree = factor.len() - 1;
    let inverse = field.inverse_modulo(&field.divide(&field.reduce(polynomial), factor).0, factor);
    // Mignotte's bound, with room for the norm and the sign.
    let bits = polynomial.iter().map(BigInt::bits).max().unwrap_or(0) + degree as u64 + u64::from(PRIME_BITS / 4);
    let mut lifted = Vec::from_iter(factor.iter().copied().map(BigInt::from));
    let mut modulus = BigInt::one() * field.prime();
    while modulus.bits() <= bits {
        let next = &modulus * field.prime();
        let mut rest = polynomial.to_vec();
        while rest.len() > degree {
            let top = rest.pop().unwrap_or_default() % &next;
            let low = rest.len() - degree;
            rest[low..].iter_mut().zip(&lifted).for_each(|(target, value)| *target -= value * &top);
        }
        let error = field.reduce(&Vec::from_iter(rest.iter().map(|value| value / &modulus)));
        for (value, correction) in lifted.iter_mut().zip(field.multiply_modulo(&error, &inverse, factor)) {
            *value += &modulus * correction;
        }
        modulus = next;
    }
    let half: BigInt = &modulus >> 1;
    let signed = |value: &BigInt| (value * &polynomial[polynomial.len() - 1] + &half).mod_floor(&modulus) - &half;
    primitive(&Vec::from_iter(lifted.iter().map(signed)))
}
