//! Finding a recurrence, modulo one prime.

use rayon::prelude::*;
use turanga_core::{Result, Task};

use super::Kind;
use super::basis::{Row, by_degree, by_order};
use super::evidence::{DESCENT_TERMS, RESERVE, SECONDS_PER_PRODUCT, searched_lengths};
use super::found::{Found, Outcome, Recipe};
use super::operator::{Equation, Operator, held};
use super::ruled_out::{Misfit, RuledOut, Unchecked};
use super::terms::Residues;

/// So many first equations may fail, even where one before them holds.
const FREE_EQUATIONS: usize = 3;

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

fn terms_needed(order: usize, degree: usize) -> usize {
    Kind::Recurrence.terms_needed(order, degree)
}

/// Only the first `most` terms are searched.
pub fn search(task: &Task, terms: &Residues, most: usize, mut ruled_out: RuledOut) -> Result<Outcome> {
    let given = terms.values.len();
    for length in searched_lengths(given.min(most)) {
        let share = (length as f64 / given.min(most) as f64).powi(3);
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
                if position + 2 * (operator.order + RESERVE) >= given.min(most) && 2 * length < position {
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
            .then_some((Recipe { order, skipped: 0, equations: used, row }, operator))
    }))
}

/// How many of the first terms may be irregular. A recurrence that runs back to a term shows that it is regular.
fn irregular_terms(operator: &Operator, terms: &Residues) -> usize {
    let lowest = lowest_shift(operator);
    let positions = 0..terms.values.len() - operator.order;
    lowest + positions.rev().find(|&position| operator.at(terms, position)[lowest] == 0).map_or(0, |last| last + 1)
}

fn lowest_shift(operator: &Operator) -> usize {
    operator.monomials().next().map_or(0, |(shift, _, _)| shift)
}

/// The least recurrence of the later terms, if that is not the first.
///
/// One of least order may have too high a degree for the given terms. It divides the first on the right, so it holds
/// for the further terms that the first gives. Each order less at most about doubles the degree.
fn descend(task: &Task, terms: &Residues, first: &Operator) -> Result<Option<(Recipe, Operator)>> {
    let skipped = irregular_terms(first, terms);
    let later_terms = |order, degree| {
        let length = skipped + terms_needed(order, degree).max(terms.values.len().min(DESCENT_TERMS));
        let mut more = terms.prefix(length);
        first.extend(&mut more, length);
        more.without_first(skipped)
    };
    let solve_for = |more: &Residues, order: usize| {
        let solved = if more.values.len() > order { solve(task, more, order, RESERVE)? } else { None };
        let holds = |lower: &Operator| !lower.equations(&terms.without_first(skipped)).contains(&Equation::Fails);
        let solved = solved.filter(|(_, lower)| holds(lower));
        Result::<_>::Ok(solved.map(|(recipe, lower)| (Recipe { skipped, ..recipe }, lower)))
    };
    let mut least = None;
    if skipped > 0 {
        let order = first.order - lowest_shift(first);
        // Where zeros alternate with the terms, it takes more of them for as many checks.
        least = solve_for(&later_terms(order, 2 * first.degree + 2 + RESERVE), order)?;
    }
    loop {
        let &Operator { order: above @ 2.., degree, .. } = least.as_ref().map_or(first, |(_, operator)| operator)
        else {
            return Ok(least);
        };
        let more = later_terms(above - 1, 2 * degree + 2);
        let length = more.values.len();
        // A search by degree is far cheaper here, and settles the usual case: constant coefficients.
        let highest = length / above;
        if 4 * highest < above
            && by_degree(task, &more, highest)?.iter().all(|row| row.degree >= above || row.used + RESERVE > length)
        {
            return Ok(least);
        }
        match solve_for(&more, above - 1)? {
            Some(lower) => least = Some(lower),
            None => return Ok(least),
        }
    }
}

/// Any wrong term can be hidden by a later start. So only the first equations may fail, as they do for many sequences.
fn judge(task: &Task, terms: &Residues, first: Recipe, operator: Operator, mut ruled_out: RuledOut) -> Result<Outcome> {
    let checked = held(&operator.equations(terms)[first.equations..]);
    let (least, operator) = descend(task, terms, &operator)?.map_or((None, operator), |(by, lower)| (Some(by), lower));
    let order = operator.order;
    let equations = operator.equations(terms);
    let is_fault = |&at: &usize| matches!(equations[at], Equation::Fails | Equation::Excused);
    let faults = Vec::from_iter((0..equations.len()).filter(is_fault));
    if let Some(&last) = faults.last() {
        let began_regularly = held(&equations[..faults[0]]) > 0 || held(&equations[..last]) >= RESERVE;
        if began_regularly && last >= FREE_EQUATIONS || faults.len() > checked {
            // A term first occurs at the end of an equation, unless it is among those of the very first.
            let first = faults.iter().find(|&&at| last >= order && held(&equations[..at]) > 0);
            let fault = first.map_or(last, |at| at + order);
            ruled_out.misfit = Some(Misfit { order, index: terms.index(fault) });
            return Ok(Outcome::NotFound(ruled_out));
        }
    }
    let start = faults.last().map_or(0, |last| last + 1);
    let singular = (start..equations.len()).rfind(|&position| operator.at(terms, position)[order] == 0);
    let initial = singular.map_or(start, |position| position + 1) + order;
    Ok(Outcome::Found(Found { operator, first, least, checked, initial, start, lag: 0 }))
}

/// Finds the recurrence of `found` modulo another prime. Returns `None` if that prime is unlucky.
pub fn again(task: &Task, found: &Found, mut terms: Residues) -> Result<Option<Operator>> {
    let follow = |terms: &Residues, Recipe { order, skipped, equations, row }| {
        let rows = by_order(task, &terms.without_first(skipped), order, equations, true)?;
        Result::<_>::Ok(Operator::new(&rows[row].coefficients, order, terms.modulus))
    };
    let mut operator = follow(&terms, found.first)?;
    if let Some(least) = found.least {
        let length = least.skipped + least.equations + least.order;
        operator.extend(&mut terms, length);
        if terms.values.len() < length {
            return Ok(None);
        }
        operator = follow(&terms, least)?;
    }
    Ok((operator.shape() == found.operator.shape()).then_some(operator))
}
