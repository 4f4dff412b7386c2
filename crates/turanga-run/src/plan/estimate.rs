//! What a job is expected to take.

use std::f64::consts::LOG10_2;
use std::fmt;

use turanga_core::text::{format_bytes, format_seconds};

use super::{Cost, OutputSize};
use crate::Method;

/// The time and memory that a job, or a series of jobs, is expected to take on this machine. An estimate displays as
/// `2.5 s and 40 MB`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// `None` for no jobs.
    method: Option<Method>,
    seconds: f64,
    bytes: f64,
    digits: f64,
    total_digits: f64,
    /// The unit of progress: seconds as if the CPU did it all.
    pub(crate) work: f64,
}

impl Estimate {
    pub(super) fn new(method: Method, cost: Cost, size: OutputSize) -> Self {
        Self {
            method: Some(method),
            seconds: cost.seconds(),
            bytes: cost.bytes,
            digits: size.max_bits() * LOG10_2 + 1.0,
            total_digits: size.values * (size.mean_bits() * LOG10_2 + 1.0),
            work: cost.work(),
        }
    }

    /// The method that was chosen, or [`Method::Auto`] for jobs with different methods.
    pub fn method(&self) -> Method {
        self.method.unwrap_or_default()
    }

    /// The expected time, including the conversion of the results to decimal.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The expected peak of memory.
    pub fn bytes(&self) -> f64 {
        self.bytes
    }

    /// An approximate upper bound on the number of decimal digits in any one count.
    pub fn digits(&self) -> f64 {
        self.digits
    }

    /// The approximate number of decimal digits in all the counts together.
    pub fn total_digits(&self) -> f64 {
        self.total_digits
    }
}

/// One job after the other.
impl std::ops::AddAssign for Estimate {
    fn add_assign(&mut self, next: Self) {
        let differ = self.method.zip(next.method).is_some_and(|(first, second)| first != second);
        *self = Self {
            method: if differ { Some(Method::Auto) } else { self.method.or(next.method) },
            seconds: self.seconds + next.seconds,
            bytes: self.bytes.max(next.bytes),
            digits: self.digits.max(next.digits),
            total_digits: self.total_digits + next.total_digits,
            work: self.work + next.work,
        };
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} and {}", format_seconds(self.seconds), format_bytes(self.bytes))
    }
}
