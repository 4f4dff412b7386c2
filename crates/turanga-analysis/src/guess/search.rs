//! Finding the order and the degree, modulo one prime.

use rayon::prelude::*;
use turanga_core::{Result, Task};

use super::basis::{Row, by_degree, by_order};
use super::evidence::{RESERVE, terms_needed};
use super::operator::{Equation, Operator};
use super::ruled_out::{Misfit, RuledOut, Unchecked};
use super::terms::Residues;

/// The search takes time as the cube of the terms. Any beyond these only check what it finds.
const MAX_SEARCHED: usize = 1 << 14;
/// A quarter of the terms is searched first, and before that a quarter of those, down to about this many.
const FEWEST_SEARCHED: usize = 48;
/// A lower order is sought in at least this many of the given terms.
const DESCENT_TERMS: usize = 4096;
const SECONDS_PER_PRODUCT: f64 = 1.2e-9;

pub enum Outcome {
    Found(Found),
    NotFound(RuledOut),
}

pub struct Found {
    pub operator: Operator,
    /// How the first recurrence was found, from the given terms.
    first: Recipe,
    /// How one of lower order was found, from the terms that the first gives.
    least: Option<Recipe>,
    /// The equations of the first that held without being used.
    pub checked: usize,
    /// The number of terms, up to the last that the recurrence does not determine.
    pub initial: usize,
    /// The first n from which no equation is excused, if any is.
    pub regular_from: Option<i64>,
}

/// Enough to find a recurrence again, modulo another prime.
#[derive(Clone, Copy)]
struct Recipe {
    order: usize,
    equations: usize,
    row: usize,
}

#[derive(Clone, Copy)]
enum Trial {
    Order(usize),
    Degree(usize),
}

enum Searched {
    Found(Recipe, Operator),
    /// This order has the solution that passed the most equations without using them, but they are too few.
    Promising(usize),
    Nothing,
}

pub fn search(task: &Task, terms: &Residues) -> Result<Outcome> {
    let given = terms.values.len();
    let mut ruled_out = RuledOut::new(given, terms.values.iter().rev().take_while(|&&value| value == 0).count());
    if ruled_out.is_of_zeros() {
        return Ok(Outcome::NotFound(ruled_out));
    }
    let quarter = |&length: &usize| Some(length / 4).filter(|&length| length >= FEWEST_SEARCHED);
    let lengths = Vec::from_iter(std::iter::successors(Some(given.min(MAX_SEARCHED)), quarter));
    for &length in lengths.iter().rev() {
        let share = (length as f64 / lengths[0] as f64).powi(3);
        let (first, operator) = match first_recurrence(task, &terms.prefix(length), share, &mut ruled_out)? {
            Searched::Found(first, operator) => (first, operator),
            Searched::Promising(order) if length == given && ruled_out.misfit.is_none() => {
                ruled_out.unchecked = unchecked(task, terms, order)?;
                continue;
            }
            _ => continue,
        };
        let equations = operator.equations(terms);
        match equations.iter().position(|&equation| equation == Equation::Fails) {
            None => return judge(task, terms, first, operator, ruled_out),
            Some(position) => {
                let index = terms.index(position + operator.order);
                ruled_out.misfit = Some(Misfit { order: operator.order, index });
                // No longer search can leave enough equations after so late a fault.
                if position + 2 * (operator.order + RESERVE) >= given.min(MAX_SEARCHED) && 2 * length < position {
                    break;
                }
            }
        }
    }
    Ok(Outcome::NotFound(ruled_out))
}

/// Tries every order and degree that the terms can show. The lesser of the two is at most their number's square root.
fn first_recurrence(task: &Task, terms: &Residues, share: f64, ruled_out: &mut RuledOut) -> Result<Searched> {
    let (length, threads) = (terms.values.len(), rayon::current_num_threads());
    let sizes = (0..).take_while(|&size| terms_needed(size, size.saturating_sub(1)) <= length + RESERVE);
    let trials = Vec::from_iter(sizes.flat_map(|size| [Trial::Order(size), Trial::Degree(size)]));
    let bytes = 8.0 * (length * (trials.len() / 2 + 2)) as f64;
    let at_once = threads.min((task.memory() / bytes) as usize).max(1);
    let seconds = (length as f64).powi(3) / 2.0 * SECONDS_PER_PRODUCT / at_once as f64;
    task.check(format!("trying every order and degree on {length} terms"), seconds, bytes)?;

    let run = |trial: &Trial| match *trial {
        Trial::Order(order) => by_order(task, terms, order, length - order, false),
        Trial::Degree(degree) => by_degree(task, terms, degree),
    };
    let mut most_spare = 0;
    let mut searched = Searched::Nothing;
    for (round, some) in trials.chunks(at_once).enumerate() {
        task.progress(share * ((round * at_once) as f64 / trials.len() as f64).powi(2))?;
        for (&trial, rows) in some.iter().zip(some.par_iter().map(run).collect::<Result<Vec<_>>>()?) {
            let least = rows.iter().map(|row| row.degree).min().unwrap_or(0).checked_sub(1);
            let passing = |equations: usize| rows.iter().filter(move |row| row.used + RESERVE <= equations);
            let order = match trial {
                Trial::Order(order) => {
                    least.inspect(|&degree| ruled_out.exclude(order, degree));
                    passing(length - order).next().map(|_| order)
                }
                Trial::Degree(degree) => {
                    least.inspect(|&order| ruled_out.exclude(order, degree));
                    passing(length).map(|row| row.degree).min().filter(|&order| terms_needed(order, 0) <= length)
                }
            };
            if let Some(order) = order
                && let Some((recipe, operator)) = solve(task, terms, order, RESERVE)?
            {
                return Ok(Searched::Found(recipe, operator));
            }
            for row in &rows {
                let (order, equations) = match trial {
                    Trial::Order(order) => (order, length - order),
                    Trial::Degree(_) => (row.degree, length),
                };
                if equations - row.used > most_spare && (1..length).contains(&order) {
                    most_spare = equations - row.used;
                    searched = Searched::Promising(order);
                }
            }
        }
    }
    Ok(searched)
}

/// The recurrence of this order that some equations bear out, unless it only fits by excusing a wrong term.
fn unchecked(task: &Task, terms: &Residues, order: usize) -> Result<Option<Unchecked>> {
    let Some((recipe, operator)) = solve(task, terms, order, 1)? else { return Ok(None) };
    let equations = operator.equations(terms);
    let spare = &equations[recipe.equations..];
    let checked = held(spare);
    let mut regular = equations.iter().skip_while(|&&equation| equation != Equation::Holds);
    if checked >= RESERVE || regular.any(|&equation| matches!(equation, Equation::Excused | Equation::Fails)) {
        return Ok(None);
    }
    // Where zeros alternate with the terms, only every so many equations is a check.
    let trivial = equations.iter().rev().skip_while(|&&equation| equation != Equation::Holds).skip(1);
    let period = 1 + trivial.take_while(|&&equation| equation == Equation::Trivial).count();
    let passed = spare.iter().rev().take_while(|&&equation| equation == Equation::Trivial).count();
    let more_terms = (RESERVE - checked) * period - passed.min(period - 1);
    Ok(Some(Unchecked { order: operator.order, degree: operator.degree, checked, more_terms }))
}

/// The recurrence of least degree for this order, if `reserve` equations bear it out.
fn solve(task: &Task, terms: &Residues, order: usize, reserve: usize) -> Result<Option<(Recipe, Operator)>> {
    let equations = terms.values.len() - order;
    task.check_memory("solving for the recurrence", 8.0 * ((order + 1) * (2 * equations + order)) as f64)?;
    let mut rows = Vec::from_iter(by_order(task, terms, order, equations, true)?.into_iter().enumerate());
    rows.retain(|(_, row)| row.used + reserve <= equations);
    rows.sort_by_key(|(_, row)| row.degree);
    Ok(rows.into_iter().find_map(|(row, Row { used, coefficients, .. })| {
        let operator = Operator::new(&coefficients, order, terms.modulus);
        (held(&operator.equations(terms)[used..]) >= reserve)
            .then_some((Recipe { order, equations: used, row }, operator))
    }))
}

fn held(equations: &[Equation]) -> usize {
    equations.iter().filter(|&&equation| equation == Equation::Holds).count()
}

/// A recurrence of least order may have too high a degree for the given terms. It divides the first on the right,
/// so it holds for the further terms that the first gives. Each order less at most about doubles the degree.
fn descend(task: &Task, terms: &Residues, first: &Operator) -> Result<Option<(Recipe, Operator)>> {
    let mut least: Option<(Recipe, Operator)> = None;
    loop {
        let &Operator { order: above @ 2.., degree, .. } = least.as_ref().map_or(first, |(_, operator)| operator)
        else {
            return Ok(least);
        };
        let length = terms_needed(above - 1, 2 * degree + 2).max(terms.values.len().min(DESCENT_TERMS));
        let mut more = terms.prefix(length);
        first.extend(&mut more, length);
        // A search by degree is far cheaper here, and settles the usual case: constant coefficients.
        let highest = more.values.len() / above;
        if 4 * highest < above
            && by_degree(task, &more, highest)?.iter().all(|row| row.degree >= above || row.used + RESERVE > length)
        {
            return Ok(least);
        }
        match solve(task, &more, above - 1, RESERVE)? {
            Some(lower) if !lower.1.equations(terms).contains(&Equation::Fails) => least = Some(lower),
            _ => return Ok(least),
        }
    }
}

/// Any wrong term can be hidden by a common factor that is zero wherever the term occurs. So such a factor may only
/// excuse the first equations, which many sequences need.
fn judge(task: &Task, terms: &Residues, first: Recipe, operator: Operator, mut ruled_out: RuledOut) -> Result<Outcome> {
    let checked = held(&operator.equations(terms)[first.equations..]);
    let (least, operator) = descend(task, terms, &operator)?.map_or((None, operator), |(by, lower)| (Some(by), lower));
    let (order, equations) = (operator.order, operator.equations(terms));
    let excused = Vec::from_iter((0..equations.len()).filter(|&at| equations[at] == Equation::Excused));
    if let Some(&last) = excused.last()
        && (held(&equations[..last]) > 0 || excused.len() > checked)
    {
        // A term first occurs at the end of an equation, unless it is among those of the very first.
        let first = excused.iter().find(|&&at| last >= order && held(&equations[..at]) > 0);
        let fault = first.map_or(last, |at| at + order);
        ruled_out.misfit = Some(Misfit { order, index: terms.index(fault) });
        return Ok(Outcome::NotFound(ruled_out));
    }
    let singular = (0..equations.len()).rfind(|&position| operator.at(terms, position)[order] == 0);
    let initial = singular.map_or(order, |position| position + order + 1);
    let regular_from = excused.last().map(|&last| terms.index(last + 1));
    Ok(Outcome::Found(Found { operator, first, least, checked, initial, regular_from }))
}

impl Found {
    /// The same recurrence modulo another prime, unless that is unlucky.
    pub fn again(&self, task: &Task, mut terms: Residues) -> Result<Option<Operator>> {
        let follow = |terms: &Residues, Recipe { order, equations, row }| {
            let rows = by_order(task, terms, order, equations, true)?;
            Result::<_>::Ok(Operator::new(&rows[row].coefficients, order, terms.modulus))
        };
        let mut operator = follow(&terms, self.first)?;
        if let Some(least) = self.least {
            operator.extend(&mut terms, least.equations + least.order);
            if terms.values.len() < least.equations + least.order {
                return Ok(None);
            }
            operator = follow(&terms, least)?;
        }
        Ok((operator.shape() == self.operator.shape()).then_some(operator))
    }

    /// The memory that [`Found::again`] takes.
    pub fn bytes(&self) -> f64 {
        let bytes = |Recipe { order, equations, .. }| 8.0 * ((order + 1) * (2 * equations + order)) as f64;
        self.least.map_or(0.0, bytes).max(bytes(self.first))
    }
}
