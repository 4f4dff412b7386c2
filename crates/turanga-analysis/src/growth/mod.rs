//! The growth rate on a bounded board: the largest eigenvalue of the classes that a counted walk can pass through.
//!
//! It is the largest over the strongly connected components. For each, an iteration in floating point finds a
//! positive vector. Only [`bounds`] has to be right: a poor vector costs digits, and never gives a wrong one.

mod bounds;
mod distribution;
mod inverse;
mod lanczos;
mod operator;
mod rate;
mod wide;

pub use bounds::Growth;
pub use distribution::{Distribution, distribution};
pub use rate::growth;
