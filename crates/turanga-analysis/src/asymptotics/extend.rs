//! Running a recurrence far past the given terms, in floating point.

use std::collections::VecDeque;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use turanga_core::{Result, Task};

use super::float::{self, BITS, Float, log_size};
use super::sequence::Sequence;
use crate::guess::{Conjecture, Terms};
use crate::rational::to_dashu;

/// The most products of words in one run, which is about a second's worth.
const MAX_WORK: f64 = 5e8;
/// What a product of two numbers costs beside its words.
const OVERHEAD: f64 = 40.0;
/// Two runs must agree to e^-40.
const AGREEMENT: f64 = 40.0;

/// The terms up to the index `last`. `None` if that is too much work, or the recurrence leaves a term free.
///
/// Rounding wakes any solution that grows faster than the sequence, so the precision is doubled until two runs agree.
pub fn extend(task: &Task, terms: &Terms, recurrence: &Conjecture, last: i64) -> Result<Option<Sequence>> {
    let steps = (last + 1 - i64::from(terms.first())) as f64 - terms.values().len() as f64;
    let polynomials = recurrence.coefficients();
    let size = polynomials.iter().flatten().map(|value| value.bits()).max().unwrap_or(0) as f64;
    let words = 1.0 + (size + recurrence.degree() as f64 * (last as f64).log2()) / 64.0;
    let work = |bits: usize| {
        let for_each_product = (OVERHEAD + words) * (recurrence.degree() + 1) as f64 + words * (bits / 64) as f64;
        steps * polynomials.len() as f64 * for_each_product
    };
    let mut bits = BITS;
    let mut coarse: Option<Vec<Float>> = None;
    while work(bits) <= MAX_WORK {
        task.check_memory("running the recurrence", (steps + terms.values().len() as f64) * Sequence::TERM_BYTES)?;
        let Some(fine) = run(task, terms, recurrence, last, bits)? else { break };
        if coarse.is_some_and(|coarse| agree(&coarse, &fine, polynomials.len())) {
            let mut sequence = Sequence::new(terms);
            let inverse = float::whole(1) / float::of_integer(terms.denominator());
            sequence.values.extend(fine.into_iter().map(|value| value * &inverse));
            return Ok(Some(sequence));
        }
        coarse = Some(fine);
        bits *= 2;
    }
    Ok(None)
}

fn agree(coarse: &[Float], fine: &[Float], count: usize) -> bool {
    let pairs = || coarse.iter().zip(fine).rev().take(count);
    let size = pairs().map(|(_, fine)| log_size(fine)).fold(f64::NEG_INFINITY, f64::max);
    pairs().all(|(coarse, fine)| log_size(&(coarse - fine)) <= size - AGREEMENT)
}

/// The further terms, times the denominator. The last few are held as integers that share one exponent.
fn run(task: &Task, terms: &Terms, recurrence: &Conjecture, last: i64, bits: usize) -> Result<Option<Vec<Float>>> {
    let order = recurrence.order();
    let polynomials = Vec::from_iter(recurrence.coefficients().iter().map(|p| Vec::from_iter(p.iter().map(to_dashu))));
    let known = terms.values().len() - order;
    let mut window = VecDeque::from_iter(terms.values()[known..].iter().map(to_dashu));
    let mut exponent = 0;
    let mut further = Vec::new();
    for n in i64::from(terms.first()) + known as i64..=last - order as i64 {
        if n % 64 == 0 {
            task.poll()?;
        }
        let size = window.iter().map(BitTest::bit_len).max().unwrap_or(0);
        if size < bits || size > bits + 256 {
            let excess = size as isize - bits as isize - 64;
            for value in &mut window {
                *value = if excess < 0 { &*value << excess.unsigned_abs() } else { &*value >> excess.unsigned_abs() };
            }
            exponent += excess;
        }
        let at = |polynomial: &[IBig]| polynomial.iter().rfold(IBig::ZERO, |high, low| high * n + low);
        let leading = at(&polynomials[order]);
        if leading.is_zero() {
            return Ok(None);
        }
        let sum: IBig = polynomials.iter().zip(&window).map(|(polynomial, term)| at(polynomial) * term).sum();
        let next = -sum / leading;
        further.push(float::scaled(next.clone(), exponent));
        window.pop_front();
        window.push_back(next);
    }
    Ok(Some(further))
}
