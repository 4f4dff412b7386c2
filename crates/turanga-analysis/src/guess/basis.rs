//! Reduced bases of the solutions of the equations, built one equation at a time (Beckermann and Labahn).
//!
//! Each row of a basis solves the equations so far. At the next one, the row of least degree that fails it is
//! subtracted from the others that fail, and is then multiplied by a linear factor that makes it hold. So no solution
//! has a lower degree than the least row. A row that stays as it is has passed an equation that it did not use.

use turanga_core::{Result, Task};
use turanga_crt::modular::{self, Modulus};

use super::terms::Residues;
use crate::polynomial::subtract_multiple;

/// The caller may cancel after about so many products.
const POLL_PRODUCTS: usize = 1 << 22;

#[derive(Clone)]
pub struct Row {
    /// The degree of the polynomials. In a basis by degree, it is the order of the recurrence.
    pub degree: usize,
    /// The equations up to the last that changed it.
    pub used: usize,
    /// That of `n^j a(n+i)` is at `j * (order + 1) + i`. It is empty unless it was asked for.
    pub coefficients: Vec<u64>,
    /// What the row makes of each equation. Those that are past are not kept up.
    residuals: Vec<u64>,
}

/// The recurrences of at most this order that hold for the first `equations` values of n.
pub fn by_order(task: &Task, terms: &Residues, order: usize, equations: usize, keep: bool) -> Result<Vec<Row>> {
    let row = |shift: usize| Row {
        degree: 0,
        used: 0,
        coefficients: if keep { (0..=order).map(|i| u64::from(i == shift)).collect() } else { Vec::new() },
        residuals: terms.values[shift..shift + equations].to_vec(),
    };
    let modulus = terms.modulus;
    reduce(task, (0..=order).map(row).collect(), modulus, |row, equation| {
        for (distance, residual) in (0..).zip(&mut row.residuals[equation..]) {
            *residual = modulus.mul(distance, *residual);
        }
        if keep {
            let raised = [vec![0; order + 1], row.coefficients.clone()].concat();
            let lower = std::mem::replace(&mut row.coefficients, raised);
            subtract_multiple(&mut row.coefficients, &lower, terms.point(equation), modulus);
        }
    })
}

/// The orders of the recurrences of at most this degree, which is the cheaper view where the order is the greater.
///
/// With F_j the series of `n^j a(n)`, a recurrence of order r is a sum of Q_j F_j that is a polynomial R, where no Q_j
/// has a degree above r, and R has one below r. This is Hermite-Padé approximation.
pub fn by_degree(task: &Task, terms: &Residues, degree: usize) -> Result<Vec<Row>> {
    let row = |degree, residuals| Row { degree, used: 0, coefficients: Vec::new(), residuals };
    let mut rows = vec![row(1, (0..terms.values.len()).map(|power| u64::from(power == 0)).collect())];
    let mut series = terms.values.clone();
    for _ in 0..=degree {
        let next = (0..).zip(&series).map(|(position, &value)| terms.modulus.mul(position, value)).collect();
        rows.push(row(0, std::mem::replace(&mut series, next)));
    }
    reduce(task, rows, terms.modulus, |row, equation| row.residuals[equation..].rotate_right(1))
}

/// The sums of p_i(x) times the i-th series whose first `equations` coefficients are zero.
pub fn of_series(task: &Task, series: &[Vec<u64>], modulus: Modulus, equations: usize, keep: bool) -> Result<Vec<Row>> {
    let row = |place: usize| Row {
        degree: 0,
        used: 0,
        coefficients: if keep { (0..series.len()).map(|i| u64::from(i == place)).collect() } else { Vec::new() },
        residuals: series[place][..equations].to_vec(),
    };
    reduce(task, (0..series.len()).map(row).collect(), modulus, |row, equation| {
        row.residuals[equation..].rotate_right(1);
        if keep {
            row.coefficients.splice(..0, vec![0; series.len()]);
        }
    })
}

/// `raise` multiplies a row by the linear factor that makes an equation hold.
fn reduce(task: &Task, mut rows: Vec<Row>, modulus: Modulus, raise: impl Fn(&mut Row, usize)) -> Result<Vec<Row>> {
    let equations = rows[0].residuals.len();
    let poll_every = (POLL_PRODUCTS / (rows.len() * equations).max(1)).max(1);
    for equation in 0..equations {
        if equation.is_multiple_of(poll_every) {
            task.poll()?;
        }
        let mut failing = Vec::from_iter(rows.iter_mut().filter(|row| row.residuals[equation] != 0));
        let Some(least) = (0..failing.len()).min_by_key(|&index| failing[index].degree) else { continue };
        let pivot = failing.swap_remove(least);
        let inverse = modular::inverse(pivot.residuals[equation], modulus.get()).expect("the modulus is prime");
        for row in failing {
            let factor = modulus.mul(row.residuals[equation], inverse);
            subtract_multiple(&mut row.residuals[equation..], &pivot.residuals[equation..], factor, modulus);
            subtract_multiple(&mut row.coefficients, &pivot.coefficients, factor, modulus);
            row.used = equation + 1;
        }
        raise(pivot, equation);
        (pivot.degree, pivot.used) = (pivot.degree + 1, equation + 1);
    }
    Ok(rows)
}
