//! Finding a differential or an algebraic equation for a series, modulo one prime.

use rayon::prelude::*;
use turanga_core::{Result, Task};

use super::Kind;
use super::basis::{Row, of_series};
use super::evidence::{DESCENT_TERMS, RESERVE, SECONDS_PER_PRODUCT, searched_lengths};
use super::family::{Family, all_equations, extend, leading_factor};
use super::found::{Found, Outcome, Recipe};
use super::operator::{Equation, Operator, held};
use super::ruled_out::{Misfit, RuledOut, Unchecked};
use super::terms::Residues;

/// An equation that fits the terms that were searched.
struct Candidate {
    operator: Operator,
    recipe: Recipe,
    lag: i64,
    /// The equations from this power on are its checks.
    first_check: usize,
    checked: usize,
}

/// `terms` begin at the power 0. Only the first `most` are searched.
pub fn search(task: &Task, kind: Kind, terms: &Residues, most: usize, mut ruled_out: RuledOut) -> Result<Outcome> {
    let given = terms.values.len();
    // A polynomial obeys many equations, and its zeros check none of them.
    if terms.values[given / 2..].iter().all(|&value| value == 0) {
        return Ok(Outcome::NotFound(ruled_out));
    }
    for length in searched_lengths(given.min(most)) {
        let share = (length as f64 / given.min(most) as f64).powi(3);
        let Some(first) = least_order(&task.part(0.0..share), kind, &terms.prefix(length), &mut ruled_out)? else {
            continue;
        };
        let equations = all_equations(task, kind, &first.operator, terms, first.lag)?;
        let fault = equations.iter().position(|&equation| equation == Equation::Fails);
        let Operator { order, degree, .. } = first.operator;
        let spare = equations.get(first.first_check..).unwrap_or_default();
        let checked = held(spare);
        match fault {
            Some(power) if first.checked >= RESERVE => {
                ruled_out.misfit = Some(Misfit { order, index: power as i64 - first.lag });
            }
            None if checked >= RESERVE => return judge(task, kind, terms, &first, checked, ruled_out),
            None if checked > 0 => {
                let more_terms = (RESERVE - checked) * spare.len().div_ceil(checked);
                ruled_out.unchecked = Some(Unchecked { order, degree, checked, more_terms });
            }
            _ => {}
        }
    }
    Ok(Outcome::NotFound(ruled_out))
}

/// The first equation with enough checks, or else the one that passed the most equations without using them.
///
/// Orders above twice the square root of the terms' number would leave only low degrees, and take far longer.
fn least_order(task: &Task, kind: Kind, terms: &Residues, ruled_out: &mut RuledOut) -> Result<Option<Candidate>> {
    let length = terms.values.len();
    let orders = Vec::from_iter((1..=(4 * length).isqrt()).take_while(|&order| kind.terms_needed(order, 0) <= length));
    let bytes = 8.0 * (length * (orders.len() + 2)) as f64;
    let at_once = rayon::current_num_threads().min((task.memory() / bytes) as usize / 2).max(1);
    let seconds = (length as f64).powi(3) * SECONDS_PER_PRODUCT / at_once as f64;
    task.check(format!("seeking {} {kind} in {length} terms", kind.article()), seconds, 2.0 * bytes)?;

    let mut family = Family::new(task, kind, terms, 1)?;
    let mut most_spare = 0;
    let mut promising = None;
    for some in orders.chunks(at_once) {
        task.progress(((some[0] - 1) as f64 / orders.len() as f64).powi(2))?;
        family.grow(task, some[some.len() - 1])?;
        let equations = |order| length - kind.lost_equations(order);
        let basis = |&order: &usize| of_series(task, &family.series[..=order], terms.modulus, equations(order), false);
        for (&order, rows) in some.iter().zip(some.par_iter().map(basis).collect::<Result<Vec<_>>>()?) {
            if let Some(degree) = rows.iter().map(|row| row.degree).min().and_then(|least| least.checked_sub(1)) {
                ruled_out.exclude(order, degree);
            }
            let spare = rows.iter().map(|row| equations(order) - row.used).max().unwrap_or(0);
            if spare >= RESERVE
                && let Some(candidate) = solve(task, kind, terms, order, RESERVE)?
            {
                return Ok(Some(candidate));
            }
            if spare > most_spare {
                most_spare = spare;
                promising = Some(order);
            }
        }
    }
    promising.map_or(Ok(None), |order| solve(task, kind, terms, order, 1))
}

/// The equation of least degree for this order, if `reserve` equations bear it out.
fn solve(task: &Task, kind: Kind, terms: &Residues, order: usize, reserve: usize) -> Result<Option<Candidate>> {
    let equations = terms.values.len() - kind.lost_equations(order);
    task.check_memory("solving for the equation", 8.0 * ((order + 1) * (3 * equations + order)) as f64)?;
    let family = Family::new(task, kind, terms, order)?;
    let rows = of_series(task, &family.series, terms.modulus, equations, true)?;
    let mut rows = Vec::from_iter(rows.into_iter().enumerate().filter(|(_, row)| row.used + reserve <= equations));
    rows.sort_by_key(|(_, row)| row.degree);
    Ok(rows.into_iter().find_map(|(row, Row { used, coefficients, .. })| {
        let operator = Operator::new(&coefficients, order, terms.modulus);
        let lag = family.lag(&operator)?;
        // A product of two equations that each hold only for a while passes as many more equations as its lag.
        let first_check = used + lag.max(0) as usize;
        let checked = held(&Vec::from_iter((first_check..equations).map(|power| family.equation(&operator, power))));
        let recipe = Recipe { order, skipped: 0, equations: used, row };
        (checked >= reserve).then_some(Candidate { operator, recipe, lag, first_check, checked })
    }))
}

fn judge(
    task: &Task,
    kind: Kind,
    terms: &Residues,
    first: &Candidate,
    checked: usize,
    mut ruled_out: RuledOut,
) -> Result<Outcome> {
    // An algebraic equation of least order has the least degree of all, so it is the first to be found.
    let least = if kind == Kind::Differential { descend(task, terms, &first.operator)? } else { None };
    let Candidate { operator, lag, .. } = least.as_ref().unwrap_or(first);
    let mut initial = lag.unsigned_abs() as usize + 1;
    if kind == Kind::Differential {
        let free = (0..terms.values.len()).rfind(|&n| leading_factor(operator, terms.modulus, n) == 0).unwrap_or(0);
        if let Some(misfit) = hidden_fault(task, terms, free)? {
            ruled_out.misfit = Some(misfit);
            return Ok(Outcome::NotFound(ruled_out));
        }
        initial = free + 1;
    }
    let recipe = least.as_ref().map(|least| least.recipe);
    let operator = operator.clone();
    Ok(Outcome::Found(Found { operator, first: first.recipe, least: recipe, checked, initial, start: 0, lag: *lag }))
}

/// A differential equation of least order may have too high a degree for the given terms, as a recurrence may.
fn descend(task: &Task, terms: &Residues, first: &Operator) -> Result<Option<Candidate>> {
    let kind = Kind::Differential;
    let mut least: Option<Candidate> = None;
    while let &Operator { order: above @ 2.., degree, .. } = least.as_ref().map_or(first, |least| &least.operator) {
        let length = kind.terms_needed(above - 1, 2 * degree + 2).max(terms.values.len().min(DESCENT_TERMS));
        let mut more = terms.prefix(length);
        extend(first, &mut more, length);
        let Some(lower) = solve(task, kind, &more, above - 1, RESERVE)? else { break };
        if all_equations(task, kind, &lower.operator, terms, lower.lag)?.contains(&Equation::Fails) {
            break;
        }
        least = Some(lower);
    }
    Ok(least)
}

/// One more order leaves any one term free. So a free term is suspect if the terms before it show an equation that
/// fails only there.
fn hidden_fault(task: &Task, terms: &Residues, free: usize) -> Result<Option<Misfit>> {
    let kind = Kind::Differential;
    let mut unused = RuledOut::new(kind, free, 0);
    if free < kind.terms_needed(1, 0) {
        return Ok(None);
    }
    let earlier = least_order(&task.part(1.0..1.0), kind, &terms.prefix(free), &mut unused)?;
    let Some(Candidate { operator, lag, checked: RESERVE.., .. }) = earlier else { return Ok(None) };
    let equations = all_equations(task, kind, &operator, terms, lag)?;
    let last_fault = equations.iter().rposition(|&equation| equation == Equation::Fails);
    let is_local = last_fault.is_some_and(|power| power <= free + operator.degree);
    Ok(is_local.then_some(Misfit { order: operator.order, index: free as i64 }))
}

/// Finds the equation of `found` modulo another prime. Returns `None` if that prime is unlucky.
pub fn again(task: &Task, kind: Kind, found: &Found, mut terms: Residues) -> Result<Option<Operator>> {
    let length = |recipe: Recipe| recipe.equations + kind.lost_equations(recipe.order);
    let follow = |terms: &Residues, recipe: Recipe| {
        let family = Family::new(task, kind, &terms.prefix(length(recipe)), recipe.order)?;
        let rows = of_series(task, &family.series, terms.modulus, recipe.equations, true)?;
        Result::<_>::Ok(Operator::new(&rows[recipe.row].coefficients, recipe.order, terms.modulus))
    };
    let mut operator = follow(&terms, found.first)?;
    if let Some(least) = found.least {
        extend(&operator, &mut terms, length(least));
        if terms.values.len() < length(least) {
            return Ok(None);
        }
        operator = follow(&terms, least)?;
    }
    Ok((operator.shape() == found.operator.shape()).then_some(operator))
}
