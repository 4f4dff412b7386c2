//! How much it takes to believe a recurrence, or to give one up.

/// A recurrence is believed only if so many equations hold that had no part in finding it.
pub const RESERVE: usize = 8;
/// A prime is unlucky if it divides a minor of the equations, which takes terms that were made for it.
pub const ATTEMPTS: usize = 3;

/// The number of terms from which a recurrence of this order and degree is found and checked.
pub fn terms_needed(order: usize, degree: usize) -> usize {
    (order + 1) * (degree + 1) - 1 + order + RESERVE
}
