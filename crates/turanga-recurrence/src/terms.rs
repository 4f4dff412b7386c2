//! Terms at any index, by stepping or by jumping.

use std::ops::ControlFlow;

use num_bigint::{BigInt, BigUint};
use turanga_crt::modular::Modulus;

use crate::power::Powers;
use crate::ring::{Integers, Ring};
use crate::{Progress, Recurrence, TermError, cost};

const STEPS_PER_REPORT: u64 = 64;

/// Evaluates a recurrence at any indices, exactly or modulo a number.
///
/// It remembers where it stands, and reaches each index by stepping or by a power, whichever is cheaper. It holds a few
/// times as many terms as the order, however many it has returned.
pub struct Terms(Arithmetic);

enum Arithmetic {
    Word(Walker<Modulus>),
    Big(Walker<Integers>),
}

impl Terms {
    /// Terms as exact integers.
    pub fn exact(recurrence: &Recurrence) -> Self {
        Self(Arithmetic::Big(Walker::new(Integers::EXACT, recurrence)))
    }

    /// Terms modulo any positive number, prime or not.
    pub fn modulo(recurrence: &Recurrence, modulus: &BigUint) -> Result<Self, TermError> {
        Ok(Self(match u64::try_from(modulus) {
            Ok(word) => Arithmetic::Word(Walker::new(Modulus::new(word).ok_or(TermError::ZeroModulus)?, recurrence)),
            Err(_) => Arithmetic::Big(Walker::new(Integers::modulo(modulus), recurrence)),
        }))
    }

    /// The term at `index`. Indices may come in any order, though only ascending ones can be stepped to.
    ///
    /// `progress` is not called for a term that is a few steps away. After an error, `self` is still usable.
    pub fn at(&mut self, index: u64, mut progress: impl FnMut(f64) -> ControlFlow<()>) -> Result<BigUint, TermError> {
        match &mut self.0 {
            Arithmetic::Word(walker) => walker.term(index, &mut progress),
            Arithmetic::Big(walker) => walker.term(index, &mut progress),
        }
    }

    /// Streams the terms at `indices`, such as `start..=end`.
    pub fn along(
        mut self,
        indices: impl IntoIterator<Item = u64>,
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> impl Iterator<Item = Result<BigUint, TermError>> {
        indices.into_iter().map(move |index| self.at(index, &mut progress))
    }
}

/// Splits a sequence of period `g` into its `g` sections `b(n) = a(g n + r)`, which share one shorter recurrence.
struct Walker<R: Ring> {
    ring: R,
    /// The sections' signature, oldest term first.
    taps: Vec<R::Element>,
    /// How many terms of a section may precede those that the recurrence draws on.
    transient: usize,
    /// The series of one over the sections' denominator, as long as a head.
    impulse: Vec<R::Element>,
    powers: Powers<R>,
    sections: Vec<Section<R::Element>>,
    /// Rough sizes, which only steer the choice between stepping and jumping.
    coefficient_bits: u64,
    bits_per_step: u64,
}

#[derive(Default)]
struct Section<E> {
    numerator: Vec<E>,
    /// The transient and twice the order in terms. Empty until the section is first used.
    head: Vec<E>,
    /// As many consecutive terms as the order, the last of them at `newest`.
    window: Vec<E>,
    newest: u64,
    /// The last index that was reached alone, without moving the window.
    last_leap: Option<u64>,
}

impl<R: Ring> Walker<R> {
    fn new(ring: R, recurrence: &Recurrence) -> Self {
        let period = recurrence.period();
        let section_of = |polynomial: &[BigInt], class: usize| -> Vec<R::Element> {
            polynomial.iter().skip(class).step_by(period).map(|coefficient| ring.embed(coefficient)).collect()
        };
        let denominator = section_of(recurrence.denominator(), 0);
        let order = denominator.len() - 1;
        let transient = recurrence.numerator().len().div_ceil(period).saturating_sub(order);
        let impulse = ring.reciprocal(&denominator, transient + 2 * order);
        Self {
            taps: denominator[1..].iter().rev().map(|coefficient| ring.neg(coefficient)).collect(),
            transient,
            sections: (0..period)
                .map(|class| Section { numerator: section_of(recurrence.numerator(), class), ..Section::default() })
                .collect(),
            coefficient_bits: denominator.iter().map(R::bits).max().unwrap_or(0),
            bits_per_step: impulse.last().map_or(0, |last| R::bits(last) / impulse.len() as u64),
            powers: Powers::new(denominator, impulse[..order].to_vec()),
            impulse,
            ring,
        }
    }

    fn term(&mut self, index: u64, progress: Progress) -> Result<BigUint, TermError> {
        let period = self.sections.len() as u64;
        let class = (index % period) as usize;
        let n = index / period;
        let section = &mut self.sections[class];
        if section.head.len() < self.impulse.len() {
            section.head = self.ring.product(&section.numerator, &self.impulse, 0..self.impulse.len());
            section.window = section.head[section.head.len() - self.taps.len()..].to_vec();
            section.newest = section.head.len() as u64 - 1;
        }

        let section = &self.sections[class];
        if n < section.head.len() as u64 {
            return self.export(&section.head[n as usize]);
        }
        if section.head[self.transient..].iter().all(|term| *term == R::Element::default()) {
            return Ok(BigUint::ZERO);
        }
        if !self.is_worth_stepping(section.newest, n) {
            // A lone term is several times cheaper than a window, so the window waits for a second term nearby.
            match section.last_leap.filter(|&last| self.is_worth_stepping(last, n)) {
                Some(last) => self.move_window(class, last, progress)?,
                None => return self.leap(class, n, progress),
            }
        }
        self.step_to(class, n, progress)
    }

    fn is_worth_stepping(&self, from: u64, to: u64) -> bool {
        let Some(steps) = to.checked_sub(from) else { return false };
        steps <= 2 || {
            let order = self.taps.len();
            let (step_ns, leap_ns) = match self.ring.modulus_bits() {
                Some(bits) => (cost::modular_row_ns(order, bits), cost::modular_term_ns(order, bits, to)),
                None => {
                    let bits = to.saturating_mul(self.bits_per_step);
                    let estimate = |cost: fn(usize, u64, u64) -> f64| cost(order, self.coefficient_bits, bits);
                    (estimate(cost::exact_row_ns), estimate(cost::exact_term_ns))
                }
            };
            steps as f64 * step_ns <= leap_ns
        }
    }

    fn step_to(&mut self, class: usize, n: u64, progress: Progress) -> Result<BigUint, TermError> {
        let section = &mut self.sections[class];
        let steps = n - section.newest;
        for step in 1..=steps {
            if step % STEPS_PER_REPORT == 0 && progress(step as f64 / steps as f64).is_break() {
                return Err(TermError::Cancelled);
            }
            let next = self.ring.dot(&self.taps, &section.window);
            section.window.remove(0);
            section.window.push(next);
            section.newest += 1;
        }
        self.export(&self.sections[class].window[self.taps.len() - 1])
    }

    /// Makes the window end at `newest`, which lies beyond the head.
    fn move_window(&mut self, class: usize, newest: u64, progress: Progress) -> Result<(), TermError> {
        let section = &mut self.sections[class];
        let order = self.taps.len();
        let power = self.powers.get(&self.ring, newest - (self.transient + order - 1) as u64, progress)?;
        section.window = shifted(&self.ring, power, &section.head[self.transient..], order);
        section.newest = newest;
        Ok(())
    }

    /// One term, from the power of half its exponent applied twice. That saves the last and dearest squaring.
    fn leap(&mut self, class: usize, n: u64, progress: Progress) -> Result<BigUint, TermError> {
        let section = &mut self.sections[class];
        let exponent = n - self.transient as u64;
        let power = self.powers.get(&self.ring, exponent / 2, progress)?;
        let mut halfway =
            shifted(&self.ring, power, &section.head[self.transient + (exponent % 2) as usize..], power.len());
        halfway.reverse();
        let term = self.ring.dot(power, &halfway);
        section.last_leap = Some(n);
        self.export(&term)
    }

    fn export(&self, term: &R::Element) -> Result<BigUint, TermError> {
        self.ring.export(term).ok_or(TermError::Negative)
    }
}

/// The `count` terms that lie as far beyond the start of `terms` as `power` shifts.
fn shifted<R: Ring>(ring: &R, power: &[R::Element], terms: &[R::Element], count: usize) -> Vec<R::Element> {
    ring.product(power, terms, power.len() - 1..power.len() - 1 + count)
}
