//! Gaussian elimination of D - Q, where Q is a graph in banded order and D is diagonal.
//!
//! Without pivoting, all that fills in lies between the diagonal and the first entry of each row and column.

use turanga_core::{Result, Task};
use turanga_crt::modular::{self, Modulus};

use crate::graph::Graph;

/// The caller may cancel after about so many products.
const POLL_PRODUCTS: usize = 1 << 22;

pub trait Field: Copy {
    type Number: Copy + Default;

    fn number(self, value: u64) -> Self::Number;
    fn sub(self, a: Self::Number, b: Self::Number) -> Self::Number;
    fn mul(self, a: Self::Number, b: Self::Number) -> Self::Number;
    fn dot(self, a: &[Self::Number], b: &[Self::Number]) -> Self::Number;
    /// `None` if the pivot will not do.
    fn invert(self, pivot: Self::Number) -> Option<Self::Number>;
}

/// Which entries are held.
pub struct Envelope {
    /// Row i of L and column i of U, without the diagonal, are held from `starts[i]` to `starts[i + 1]`.
    starts: Vec<usize>,
}

/// L U, where L has ones on its diagonal.
pub struct Factors<'a, N> {
    envelope: &'a Envelope,
    lower: Vec<N>,
    upper: Vec<N>,
    /// Of the diagonal of U.
    pub inverses: Vec<N>,
}

impl Envelope {
    pub fn new(graph: &Graph) -> Self {
        let mut starts = vec![0; graph.len() + 1];
        for node in 0..graph.len() {
            for (target, _) in graph.row(node) {
                let width = &mut starts[node.max(target) + 1];
                *width = node.abs_diff(target).max(*width);
            }
        }
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        Self { starts }
    }

    /// The entries of L and U together, which is also the number of products in one solve.
    pub fn entries(&self) -> f64 {
        (2 * self.starts[self.starts.len() - 1] + self.starts.len()) as f64
    }

    /// About how many products the elimination takes, with a few for each entry's overhead.
    pub fn products(&self) -> f64 {
        self.starts.windows(2).map(|pair| (pair[1] - pair[0] + 16).pow(2) as f64).sum()
    }

    fn first(&self, node: usize) -> usize {
        node - (self.starts[node + 1] - self.starts[node])
    }

    /// `None` if a pivot will not do.
    pub fn factor<F: Field>(
        &self,
        task: &Task,
        field: F,
        graph: &Graph,
        diagonal: impl Fn(usize) -> F::Number,
    ) -> Result<Option<Factors<'_, F::Number>>> {
        let zeros = || vec![F::Number::default(); self.starts[graph.len()]];
        let (mut lower, mut upper, mut inverses) = (zeros(), zeros(), Vec::from_iter((0..graph.len()).map(diagonal)));
        for node in 0..graph.len() {
            for (target, weight) in graph.row(node) {
                let entry = match target.cmp(&node) {
                    std::cmp::Ordering::Less => &mut lower[self.starts[node + 1] - (node - target)],
                    std::cmp::Ordering::Equal => &mut inverses[node],
                    std::cmp::Ordering::Greater => &mut upper[self.starts[target + 1] - (target - node)],
                };
                *entry = field.sub(*entry, field.number(weight));
            }
        }
        let mut products = 0;
        for node in 0..graph.len() {
            let (first, width) = (self.first(node), node - self.first(node));
            let (rows, row) = lower[..self.starts[node + 1]].split_at_mut(self.starts[node]);
            let (columns, column) = upper[..self.starts[node + 1]].split_at_mut(self.starts[node]);
            for (place, earlier) in (first..node).enumerate() {
                let shared = place.min(earlier - self.first(earlier));
                let (theirs, ours) =
                    (self.starts[earlier + 1] - shared..self.starts[earlier + 1], place - shared..place);
                column[place] = field.sub(column[place], field.dot(&rows[theirs.clone()], &column[ours.clone()]));
                row[place] =
                    field.mul(field.sub(row[place], field.dot(&row[ours], &columns[theirs])), inverses[earlier]);
            }
            let Some(inverse) = field.invert(field.sub(inverses[node], field.dot(row, column))) else {
                return Ok(None);
            };
            inverses[node] = inverse;
            products += width * width + 16;
            if products > POLL_PRODUCTS {
                task.poll()?;
                products = 0;
            }
        }
        Ok(Some(Factors { envelope: self, lower, upper, inverses }))
    }
}

impl<N> Factors<'_, N> {
    /// The entries of a row of L, up to the diagonal, and the column of the first.
    pub fn row(&self, node: usize) -> (usize, &[N]) {
        (self.envelope.first(node), &self.lower[self.envelope.starts[node]..self.envelope.starts[node + 1]])
    }

    /// The entries of a column of U, down to the diagonal, and the row of the first.
    pub fn column(&self, node: usize) -> (usize, &[N]) {
        (self.envelope.first(node), &self.upper[self.envelope.starts[node]..self.envelope.starts[node + 1]])
    }
}

impl Field for Modulus {
    type Number = u64;

    fn number(self, value: u64) -> u64 {
        value % self.get()
    }

    fn sub(self, a: u64, b: u64) -> u64 {
        modular::sub(a, b, self.get())
    }

    fn mul(self, a: u64, b: u64) -> u64 {
        Modulus::mul(self, a, b)
    }

    fn dot(self, a: &[u64], b: &[u64]) -> u64 {
        Modulus::dot(self, a, b)
    }

    fn invert(self, pivot: u64) -> Option<u64> {
        modular::inverse(pivot, self.get())
    }
}

/// Floating point. The pivots of s - Q are all positive exactly when s is above the largest eigenvalue of Q.
#[derive(Clone, Copy)]
pub struct Reals;

impl Field for Reals {
    type Number = f64;

    fn number(self, value: u64) -> f64 {
        value as f64
    }

    fn sub(self, a: f64, b: f64) -> f64 {
        a - b
    }

    fn mul(self, a: f64, b: f64) -> f64 {
        a * b
    }

    /// Eight sums are kept apart, so that the compiler may use vectors.
    fn dot(self, a: &[f64], b: &[f64]) -> f64 {
        let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
        let sums = a.iter().zip(b).fold([0.0; 8], |sums, (a, b)| std::array::from_fn(|i| sums[i] + a[i] * b[i]));
        sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
    }

    fn invert(self, pivot: f64) -> Option<f64> {
        (pivot > 0.0).then(|| pivot.recip())
    }
}
