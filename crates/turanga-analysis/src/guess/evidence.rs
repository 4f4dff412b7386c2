//! How much it takes to believe an equation, or to give one up.

/// A guess is believed only if so many equations hold that had no part in finding it.
pub const RESERVE: usize = 8;
/// A search takes time as the cube of the terms. Any beyond these only check what it finds.
pub const MAX_SEARCHED: usize = 1 << 14;
/// A lower order is sought in at least this many of the given terms.
pub const DESCENT_TERMS: usize = 4096;
pub const SECONDS_PER_PRODUCT: f64 = 1.2e-9;
const FEWEST_SEARCHED: usize = 48;

/// The numbers of terms to search in turn. Each is a quarter of the next.
pub fn searched_lengths(most: usize) -> Vec<usize> {
    let quarter = |&length: &usize| Some(length / 4).filter(|&length| length >= FEWEST_SEARCHED);
    let mut lengths = Vec::from_iter(std::iter::successors(Some(most), quarter));
    lengths.reverse();
    lengths
}
