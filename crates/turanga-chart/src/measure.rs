//! What the height of a point shows.

use turanga_core::{End, Facts, Job, Listing, Problem, Request, StepsRule};

/// A bound on the relative error of a logarithm.
const NOISE: f64 = 1e-14;

/// How a row's number becomes a height.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    quantity: Quantity,
    /// Otherwise the height is the quantity's logarithm.
    is_linear: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Quantity {
    Count,
    /// The count, divided by the number of walks that no wall stops.
    Share,
    Probability,
    Squares,
}

impl Measure {
    pub const COUNT: Self = Self { quantity: Quantity::Count, is_linear: false };

    /// The one that suits a job of each variant of a request. There is at least one.
    pub fn new(request: &Request, variants: &[Job]) -> Self {
        if request.listing == Listing::Reach {
            return Self { quantity: Quantity::Squares, is_linear: true };
        }
        let quantity = match request.steps {
            _ if variants[0].problem.has_probability() => Quantity::Probability,
            StepsRule::Shortest => Quantity::Count,
            _ => Quantity::Share,
        };
        // With a free end each line falls from 1. Any other may be tiny throughout.
        let has_free_end = |job: &Job| *job.problem.end() == End::Any && !job.problem.is_cumulative();
        Self { quantity, is_linear: request.listing != Listing::EachEnd && variants.iter().all(has_free_end) }
    }

    /// What divides the numbers of a problem.
    pub fn divisor(self, problem: &Problem) -> Divisor {
        if self.quantity != Quantity::Share {
            return Divisor::default();
        }
        Divisor { starts: (Facts(problem).model().starts() as f64).log10(), moves: moves(problem).max(1.0).log10() }
    }

    /// From the common logarithm of a row's number.
    pub fn height(self, log10: f64, steps: u64, divisor: Divisor) -> f64 {
        let quotient = log10 - divisor.starts - steps as f64 * divisor.moves;
        // Where no wall is met, all that is left is rounding noise, which the axis would magnify.
        let log10 = if quotient.abs() < NOISE * log10 { 0.0 } else { quotient };
        if self.is_linear { 10f64.powf(log10) } else { log10 }
    }

    /// What the title calls the numbers.
    pub fn noun(self) -> &'static str {
        match self.quantity {
            Quantity::Count | Quantity::Share => "Counts",
            Quantity::Probability => "Probabilities",
            Quantity::Squares => "Squares reached",
        }
    }

    /// What the subtitle says of them.
    pub fn note(self) -> &'static str {
        if self.quantity == Quantity::Share { "Each is divided by the number of walks that no wall stops." } else { "" }
    }

    pub fn axis_label(self) -> String {
        let name = match self.quantity {
            Quantity::Count => "Count",
            Quantity::Share => "Count / moves^t",
            Quantity::Probability => "Probability",
            Quantity::Squares => "Squares",
        };
        if self.is_linear { name.into() } else { format!("log10 of {}", name.to_lowercase()) }
    }
}

/// The common logarithms of `starts` and `moves` in `starts * moves^t`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Divisor {
    starts: f64,
    moves: f64,
}

/// Their total weight. A sliding piece has as many as its best square has.
pub fn moves(problem: &Problem) -> f64 {
    let model = Facts(problem).model();
    (if model.slides() { model.branching() } else { model.total_weight() }) as f64
}
