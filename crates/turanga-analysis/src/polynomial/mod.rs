//! Polynomials in one variable, as lists with the lowest power first.

mod field;
pub mod integer;
mod minimal;
pub mod notation;
mod split;

pub use field::{Field, subtract_multiple};
pub use minimal::irreducible_factor;
pub use split::{Ratio, irreducible_factors, rational_roots};
