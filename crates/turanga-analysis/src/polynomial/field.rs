//! Polynomials modulo a prime. A result never ends in a zero, so the zero polynomial is empty.

use num_bigint::BigInt;
use turanga_crt::modular::{self, Modulus};
use turanga_crt::primes_below;

use crate::rational::{PRIME_BITS, residue};

#[derive(Clone, Copy)]
pub struct Field(pub Modulus);

impl Field {
    pub fn new(prime: u64) -> Self {
        Self(Modulus::new(prime).expect("a prime is not zero"))
    }

    /// One in which a polynomial that is not zero keeps its degree.
    pub fn for_polynomial(polynomial: &[BigInt]) -> Self {
        let mut fields = primes_below(PRIME_BITS).map(Self::new);
        fields.find(|field| field.reduce(polynomial).len() == polynomial.len()).expect("the primes do not run out")
    }

    pub fn prime(self) -> u64 {
        self.0.get()
    }

    pub fn negative(self, value: u64) -> u64 {
        modular::sub(0, value, self.prime())
    }

    pub fn inverse(self, value: u64) -> u64 {
        modular::inverse(value, self.prime()).expect("the value is not zero, and the modulus is prime")
    }

    pub fn reduce(self, polynomial: &[BigInt]) -> Vec<u64> {
        trimmed(polynomial.iter().map(|value| residue(value, self.0)).collect())
    }

    pub fn scale(self, a: &[u64], factor: u64) -> Vec<u64> {
        trimmed(a.iter().map(|&value| self.0.mul(value, factor)).collect())
    }

    pub fn monic(self, a: &[u64]) -> Vec<u64> {
        a.last().map_or(Vec::new(), |&last| self.scale(a, self.inverse(last)))
    }

    pub fn add(self, a: &[u64], b: &[u64]) -> Vec<u64> {
        self.subtract(a, &self.scale(b, self.negative(1)))
    }

    pub fn subtract(self, a: &[u64], b: &[u64]) -> Vec<u64> {
        let mut difference = a.to_vec();
        difference.resize(a.len().max(b.len()), 0);
        subtract_multiple(&mut difference, b, 1, self.0);
        trimmed(difference)
    }

    pub fn multiply(self, a: &[u64], b: &[u64]) -> Vec<u64> {
        let mut product = vec![0; a.len() + b.len()];
        for (power, &factor) in a.iter().enumerate() {
            subtract_multiple(&mut product[power..], b, self.negative(factor), self.0);
        }
        trimmed(product)
    }

    /// The quotient and the remainder.
    pub fn divide(self, a: &[u64], b: &[u64]) -> (Vec<u64>, Vec<u64>) {
        let degree = b.len() - 1;
        let inverse = self.inverse(b[degree]);
        let mut rest = a.to_vec();
        let mut quotient = vec![0; a.len().saturating_sub(degree)];
        for power in (0..quotient.len()).rev() {
            quotient[power] = self.0.mul(rest[power + degree], inverse);
            subtract_multiple(&mut rest[power..], b, quotient[power], self.0);
        }
        (trimmed(quotient), trimmed(rest))
    }

    pub fn remainder(self, a: &[u64], b: &[u64]) -> Vec<u64> {
        self.divide(a, b).1
    }

    pub fn multiply_modulo(self, a: &[u64], b: &[u64], modulus: &[u64]) -> Vec<u64> {
        self.remainder(&self.multiply(a, b), modulus)
    }

    pub fn power_modulo(self, base: &[u64], exponent: u64, modulus: &[u64]) -> Vec<u64> {
        let mut power = vec![1];
        for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
            power = self.multiply_modulo(&power, &power, modulus);
            if exponent >> bit & 1 == 1 {
                power = self.multiply_modulo(base, &power, modulus);
            }
        }
        power
    }

    /// The inverse of a polynomial that has no factor in common with the modulus.
    pub fn inverse_modulo(self, a: &[u64], modulus: &[u64]) -> Vec<u64> {
        let mut remainders = [modulus.to_vec(), self.remainder(a, modulus)];
        let mut cofactors = [Vec::new(), vec![1]];
        while !remainders[1].is_empty() {
            let (quotient, rest) = self.divide(&remainders[0], &remainders[1]);
            remainders[0] = rest;
            cofactors[0] = self.subtract(&cofactors[0], &self.multiply(&quotient, &cofactors[1]));
            remainders.reverse();
            cofactors.reverse();
        }
        self.scale(&cofactors[0], self.inverse(remainders[0][0]))
    }

    /// The monic greatest common divisor.
    pub fn gcd(self, a: &[u64], b: &[u64]) -> Vec<u64> {
        let mut pair = [a.to_vec(), b.to_vec()];
        while !pair[1].is_empty() {
            pair[0] = self.remainder(&pair[0], &pair[1]);
            pair.reverse();
        }
        self.monic(&pair[0])
    }

    /// The monic polynomial that has each root once.
    pub fn squarefree(self, a: &[u64]) -> Vec<u64> {
        let derivative = Vec::from_iter((1..).zip(&a[1..]).map(|(power, &value)| self.0.mul(power, value)));
        self.monic(&self.divide(a, &self.gcd(a, &derivative)).0)
    }

    /// The sums of the first to the `count`-th powers of a monic polynomial's roots, by Newton's identities.
    pub fn power_sums(self, monic: &[u64], count: usize) -> Vec<u64> {
        let below_top = Vec::from_iter(monic.iter().rev().skip(1).copied());
        let mut highest_first = Vec::new();
        for power in 1..=count {
            let own = below_top.get(power - 1).copied().unwrap_or(0);
            let sum = self.0.mul_add(power as u64, own, self.0.dot(&below_top, &highest_first));
            highest_first.insert(0, self.negative(sum));
        }
        highest_first.reverse();
        highest_first
    }

    /// The monic polynomial whose roots are the `exponent`-th powers of a monic one's.
    pub fn with_roots_raised(self, monic: &[u64], exponent: usize) -> Vec<u64> {
        let sums = self.power_sums(monic, (monic.len() - 1) * exponent);
        let sums = Vec::from_iter(sums.into_iter().skip(exponent - 1).step_by(exponent));
        let mut raised = vec![1];
        for place in 1..monic.len() as u64 {
            raised.insert(0, self.0.mul(self.negative(self.0.dot(&raised, &sums)), self.inverse(place)));
        }
        raised
    }
}

fn trimmed(mut polynomial: Vec<u64>) -> Vec<u64> {
    while polynomial.last() == Some(&0) {
        polynomial.pop();
    }
    polynomial
}

/// Shoup's product: the quotient is low by at most one, so the rest is below twice the modulus, and so below 2^64.
pub fn subtract_multiple(target: &mut [u64], source: &[u64], factor: u64, modulus: Modulus) {
    let modulus = modulus.get();
    let scaled = ((u128::from(factor) << 64) / u128::from(modulus)) as u64;
    for (target, &source) in target.iter_mut().zip(source) {
        let quotient = ((u128::from(source) * u128::from(scaled)) >> 64) as u64;
        let rest = source.wrapping_mul(factor).wrapping_sub(quotient.wrapping_mul(modulus));
        *target = modular::sub(*target, rest.min(rest.wrapping_sub(modulus)), modulus);
    }
}
