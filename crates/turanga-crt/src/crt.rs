//! Checked recombination of residues into integers.

use std::sync::OnceLock;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use num_bigint::{BigInt, BigUint};

use crate::basis::Basis;
use crate::bound::Capacity;
use crate::modular::{self, Modulus};
use crate::words;

/// How many unused moduli check each value, where there are that many.
const SPARES_CHECKED: usize = 2;

/// Prefixes grow by this fraction of their length, so a long table prepares only logarithmically many.
const PREFIX_GROWTH_DIVISOR: usize = 8;

/// Why residues gave no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CrtError {
    /// The moduli cannot hold the value and still leave one to check it.
    #[error("too few moduli to hold {bits} bits and keep one spare")]
    NoSpareModulus {
        /// The bits that the value needs.
        bits: u64,
    },
    /// A modulus is below 2, or two share a factor.
    #[error("the moduli are not pairwise coprime numbers above 1")]
    BadModuli,
    /// Some residue is wrong, not necessarily this one.
    #[error("the residues contradict the one modulo {modulus}")]
    Mismatch {
        /// The modulus whose check failed.
        modulus: u64,
    },
    /// Some residue is wrong, or the bound is.
    #[error("the residues give a value beyond its bound of {bits} bits")]
    OutOfBound {
        /// The bound.
        bits: u64,
    },
}

/// Recombines residues modulo one list of pairwise coprime moduli, of any sizes.
///
/// A value uses only a prefix of the list, at most an eighth longer than it needs. Each prefix is prepared on first
/// use and then shared, so creating a `Crt` costs almost nothing.
#[derive(Debug)]
pub struct Crt {
    moduli: Vec<u64>,
    prefixes: Vec<Prefix>,
}

#[derive(Debug)]
struct Prefix {
    len: usize,
    capacity_bits: u64,
    prepared: OnceLock<Option<Box<Prepared>>>,
}

#[derive(Debug)]
struct Prepared {
    basis: Basis,
    spares: Vec<Modulus>,
}

impl Crt {
    /// The last modulus only ever serves as a check. Bad moduli are reported by the first value that meets them.
    pub fn new(moduli: &[u64]) -> Self {
        let mut prefixes: Vec<Prefix> = Vec::new();
        let mut capacity = Capacity::EMPTY;
        for (len, &modulus) in moduli.iter().enumerate() {
            let is_due = prefixes.last().is_none_or(|last| len > last.len + last.len / PREFIX_GROWTH_DIVISOR);
            if is_due || len + 1 == moduli.len() {
                prefixes.push(Prefix { len, capacity_bits: capacity.bits(), prepared: OnceLock::new() });
            }
            capacity = capacity.with(modulus);
        }
        Self { moduli: moduli.to_vec(), prefixes }
    }

    /// The moduli, in the order given.
    pub fn moduli(&self) -> &[u64] {
        &self.moduli
    }

    /// The value below `2^bits` that is congruent to `residue(i)` modulo the `i`-th modulus.
    ///
    /// The result is checked against the bound and against the next one or two moduli. A wrong residue slips past
    /// a spare `m` with a chance of about `1 / m`. Later residues are not read: [`Crt::check`] reads them all.
    pub fn recombine(&self, bits: u64, residue: impl Fn(usize) -> u64) -> Result<BigUint, CrtError> {
        self.lift(bits, &UBig::ZERO, residue)
    }

    /// Recombines as [`Crt::recombine`] does, for a value of either sign below `2^bits` in size. It needs moduli for
    /// `bits + 1`.
    pub fn recombine_signed(&self, bits: u64, residue: impl Fn(usize) -> u64) -> Result<BigInt, CrtError> {
        // Finding the prefix first keeps an absurd `bits` from being allocated.
        self.prefix(bits.saturating_add(1))?;
        let offset = UBig::ONE << bits as usize;
        match self.lift(bits + 1, &offset, residue) {
            Ok(shifted) if shifted != BigUint::ZERO => Ok(BigInt::from(shifted) - (BigInt::from(1) << bits)),
            Ok(_) | Err(CrtError::OutOfBound { .. }) => Err(CrtError::OutOfBound { bits }),
            Err(error) => Err(error),
        }
    }

    /// Checks `value` against the residue of every modulus, at the cost of one pass over it for each.
    pub fn check(&self, value: &BigUint, residue: impl Fn(usize) -> u64) -> Result<(), CrtError> {
        self.moduli.iter().enumerate().try_for_each(|(i, &modulus)| {
            let reduced = Modulus::new(modulus).ok_or(CrtError::BadModuli)?.reduce_digits(value.iter_u64_digits());
            if reduced == residue(i) % modulus { Ok(()) } else { Err(CrtError::Mismatch { modulus }) }
        })
    }

    /// The value plus `offset`, a sum that is known to lie in `0..2^bits`.
    fn lift(&self, bits: u64, offset: &UBig, residue: impl Fn(usize) -> u64) -> Result<BigUint, CrtError> {
        let prefix = self.prefix(bits)?;
        let prepared = prefix.prepared.get_or_init(|| self.prepare(prefix.len));
        let Prepared { basis, spares } = prepared.as_deref().ok_or(CrtError::BadModuli)?;

        let mut shifted = basis.recombine(&residue) + offset;
        if shifted >= *basis.product() {
            shifted -= basis.product();
        }
        if shifted.bit_len() as u64 > bits {
            return Err(CrtError::OutOfBound { bits });
        }
        let shifted = words::to_public(&shifted);
        for (spare, i) in spares.iter().zip(prefix.len..) {
            let modulus = spare.get();
            let expected = modular::add(residue(i) % modulus, spare.reduce_digits(words::digits(offset)), modulus);
            if spare.reduce_digits(shifted.iter_u64_digits()) != expected {
                return Err(CrtError::Mismatch { modulus });
            }
        }
        Ok(shifted)
    }

    fn prefix(&self, bits: u64) -> Result<&Prefix, CrtError> {
        self.prefixes.iter().find(|prefix| prefix.capacity_bits >= bits).ok_or(CrtError::NoSpareModulus { bits })
    }

    /// This runs inside a `OnceLock`, so it must not use rayon: a stolen job could wait on the same lock.
    fn prepare(&self, len: usize) -> Option<Box<Prepared>> {
        let (used, unused) = self.moduli.split_at(len);
        let basis = Basis::new(used)?;
        // A spare that divided the product would agree with any value.
        let independent = |&modulus: &u64| {
            let spare = Modulus::new(modulus).filter(|_| modulus > 1)?;
            modular::inverse(spare.reduce_digits(words::digits(basis.product())), modulus).map(|_| spare)
        };
        let spares = unused.iter().take(SPARES_CHECKED).map(independent).collect::<Option<_>>()?;
        Some(Box::new(Prepared { basis, spares }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{capacity_bits, primes_below};

    fn mixed_moduli(count: usize, rng: &mut fastrand::Rng) -> Vec<u64> {
        let mut ladders = [28, 51, 64].map(primes_below);
        (0..count).map(|_| ladders[rng.usize(..3)].next().unwrap()).collect()
    }

    fn random_below(bits: u64, rng: &mut fastrand::Rng) -> BigUint {
        BigUint::new((0..=bits / 32).map(|_| rng.u32(..)).collect()) % (BigUint::from(1u8) << bits)
    }

    fn residues(value: &BigInt, moduli: &[u64]) -> Vec<u64> {
        moduli.iter().map(|&modulus| ((value % modulus + modulus) % modulus).try_into().unwrap()).collect()
    }

    #[test]
    fn recovers_values_of_every_size_and_sign() {
        let mut rng = fastrand::Rng::with_seed(4);
        for count in [2, 3, 10, 128, 129, 130, 300, 1500] {
            let moduli = mixed_moduli(count, &mut rng);
            let crt = Crt::new(&moduli);
            let most = capacity_bits(moduli[..count - 1].iter().copied());
            for bits in [0, 1, rng.u64(..most), rng.u64(..most), most - 1, most] {
                for value in [BigUint::ZERO, random_below(bits, &mut rng), (BigUint::from(1u8) << bits) - 1u8] {
                    let signed = BigInt::from(value.clone());
                    let given = residues(&signed, &moduli);
                    assert_eq!(crt.check(&value, |i| given[i]), Ok(()));
                    assert_eq!(crt.recombine(bits, |i| given[i]), Ok(value));
                    for signed in [-&signed, signed].into_iter().filter(|_| bits < most) {
                        let given = residues(&signed, &moduli);
                        assert_eq!(crt.recombine_signed(bits, |i| given[i]), Ok(signed));
                    }
                }
            }
        }
    }

    #[test]
    fn notices_any_corrupted_residue() {
        let mut rng = fastrand::Rng::with_seed(5);
        let moduli = mixed_moduli(40, &mut rng);
        let crt = Crt::new(&moduli);
        let bits = capacity_bits(moduli[..39].iter().copied()) - 1;
        let value = random_below(bits, &mut rng);
        let given = residues(&value.clone().into(), &moduli);
        for (victim, &modulus) in moduli.iter().enumerate() {
            let flipped = 1 << rng.u32(..27);
            let corrupted = |i: usize| if i == victim { given[i] ^ flipped } else { given[i] };
            assert!(crt.recombine(bits, corrupted).is_err());
            assert!(crt.recombine_signed(bits, corrupted).is_err());
            assert_eq!(crt.check(&value, corrupted), Err(CrtError::Mismatch { modulus }));
        }
    }

    #[test]
    fn refuses_a_value_beyond_its_bound() {
        let crt = Crt::new(&[1009, 1013]);
        assert_eq!(crt.recombine(4, |_| 16), Err(CrtError::OutOfBound { bits: 4 }));
        assert_eq!(crt.recombine_signed(4, |_| 16), Err(CrtError::OutOfBound { bits: 4 }));
        assert_eq!(crt.recombine_signed(4, |i| crt.moduli()[i] - 16), Err(CrtError::OutOfBound { bits: 4 }));
    }

    #[test]
    fn refuses_unfit_moduli() {
        assert_eq!(Crt::new(&[]).recombine(0, |_| 0), Err(CrtError::NoSpareModulus { bits: 0 }));
        assert_eq!(Crt::new(&[17, 19]).recombine(5, |_| 0), Err(CrtError::NoSpareModulus { bits: 5 }));
        assert!(Crt::new(&[17, 19]).recombine_signed(u64::MAX, |_| 0).is_err());
        for moduli in [[15, 21, 23], [17, 19, 17], [17, 19, 1], [17, 19, 0]] {
            assert_eq!(Crt::new(&moduli).recombine(8, |_| 0), Err(CrtError::BadModuli));
        }
    }
}
