//! What the cells of a group hold, and when they are reduced.

use crate::arithmetic::{Finish, Rule, SPLIT_BIT};
use crate::growth::Growth;
use crate::radix::Radix;
use crate::{LANES, WORDS};

/// A reduced value is below this: 2^51 from its low bits, and a 13-bit high part times a 32-bit factor.
const REDUCED_BOUND: u64 = (1 << SPLIT_BIT) + (1 << (64 - SPLIT_BIT + 32));

#[derive(Clone, Copy, Debug)]
pub enum Numbers {
    /// One residue in 32 bits, reduced at every addition.
    Narrow(u32),
    /// One residue in 64 bits, reduced at every addition.
    Wide(u64),
    Lazy(Lazy),
    Limbs {
        radix: Radix,
        is_lowest: bool,
        is_top: bool,
    },
}

/// One residue or eight, in 64 bits each, reduced every few steps.
#[derive(Clone, Copy, Debug)]
pub struct Lazy {
    lanes: usize,
    factors: [u64; LANES],
    /// Multiples of the moduli that are no less than any reduced value.
    multiples: [u64; LANES],
    period: u64,
}

impl Lazy {
    /// For one modulus, or for several in eight lanes. It serves every modulus below 2^32, and those within 2^32 below
    /// 2^51.
    pub fn new(moduli: &[u64], lanes: usize, growth: Growth<'_>) -> Option<Self> {
        let moduli: [u64; LANES] = std::array::from_fn(|lane| moduli[lane % moduli.len()]);
        let factors = moduli.map(|modulus| (1 << SPLIT_BIT) % modulus);
        if factors.iter().any(|&factor| factor > u32::MAX.into())
            || moduli.iter().any(|&modulus| modulus > 1 << SPLIT_BIT)
        {
            return None;
        }
        let multiples = moduli.map(|modulus| REDUCED_BOUND.next_multiple_of(modulus));
        // A shift adds itself times a multiple, of up to twice a reduced value, and needs a reduced value to take away.
        let added = u128::from(growth.shifts.iter().copied().max().unwrap_or(0)) * u128::from(REDUCED_BOUND);
        let period = growth.longest_period(|times| times * u128::from(REDUCED_BOUND) + added <= 1 << 64)?;
        Some(Self { lanes, factors, multiples, period: if growth.shifts.is_empty() { period } else { 2 } })
    }
}

impl Numbers {
    /// The fastest way for one modulus.
    pub fn of_modulus(modulus: u64, growth: Growth<'_>) -> Self {
        match u32::try_from(modulus) {
            Ok(narrow) if narrow < 1 << 31 => Self::Narrow(narrow),
            _ => Lazy::new(&[modulus], 1, growth).map_or(Self::Wide(modulus), Self::Lazy),
        }
    }

    /// The numbers in a cell.
    pub fn lanes(&self) -> usize {
        self.width().div_ceil(2)
    }

    /// The words of a cell.
    #[inline]
    pub fn width(&self) -> usize {
        match self {
            Self::Narrow(_) => 1,
            Self::Wide(_) => 2,
            Self::Lazy(lazy) => 2 * lazy.lanes,
            Self::Limbs { .. } => WORDS,
        }
    }

    /// The steps from one reduction or carry to the next.
    pub fn period(&self) -> u64 {
        match self {
            Self::Narrow(_) | Self::Wide(_) => 1,
            Self::Lazy(lazy) => lazy.period,
            Self::Limbs { radix, .. } => radix.period,
        }
    }

    /// The arithmetic of a step. It reduces or carries if it is given the words for carries, which only limbs use.
    #[inline]
    pub fn rule<'a>(&self, shift: u32, carries: Option<&'a mut [u16]>) -> Rule<'a> {
        let finish = match (*self, carries) {
            (Self::Narrow(modulus), _) => Finish::Narrow(modulus),
            (Self::Wide(modulus), _) => Finish::Wide(modulus),
            (_, None) => Finish::Plain,
            (Self::Lazy(lazy), Some(_)) => Finish::Reduced(lazy.factors),
            (Self::Limbs { radix, is_top, .. }, Some(carries)) => Finish::Carried { bits: radix.bits, is_top, carries },
        };
        let multiples = if let Self::Lazy(lazy) = self { lazy.multiples } else { [0; LANES] };
        Rule { shift, offsets: multiples.map(|multiple| multiple * u64::from(shift)), finish }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn period(modulus: u64, weight: u64, shifts: &[u32]) -> Option<u64> {
        Lazy::new(&[modulus], 1, Growth { weight, shifts, inflow: 0, is_stepwise: false }).map(|lazy| lazy.period)
    }

    #[test]
    fn the_period_is_the_longest_that_cannot_overflow() {
        // 2^64 / (2^51 + 2^45) is 8065.9.
        let periods = [2, 4, 8, 9, 10, 20, 21, 89, 90, 8065, 8066].map(|weight| period(7, weight, &[]).unwrap_or(0));
        assert_eq!(periods, [12, 6, 4, 4, 3, 3, 2, 2, 1, 1, 0]);
        assert!(period((1 << 51) - 0xffff_ffff, 8, &[]).is_some() && period((1 << 51) - (1 << 32), 8, &[]).is_none());
        assert!(period((1 << 51) - 129, 48, &[48 * 48]).is_some() && period((1 << 51) - 129, 53, &[53 * 53]).is_none());
    }
}
