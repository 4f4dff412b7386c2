//! Rough costs on one core, for choosing between methods.
//!
//! For terms and rows, `order` is the recurrence's order divided by its period, and `coefficient_bits` the size of its
//! largest coefficient. Before it is derived, a knight's coefficients take about 2.5 bits for each unit of that order.
//! No figure includes printing.

/// One word product within a dot product.
pub(crate) const WORD_PRODUCT_NS: f64 = 0.5;

/// Reducing one such dot product.
const WORD_REDUCTION_NS: f64 = 10.0;

/// Allocating one big integer and calling into its library.
const BIG_OVERHEAD_NS: f64 = 25.0;

/// Deriving a recurrence, apart from the time in the source, where `term_bits` bounds the last term asked for.
pub fn derive_ns(order_bound: usize, term_bits: u64) -> f64 {
    let (order, primes) = (order_bound as f64, derive_source_bits(term_bits) as f64 / 51.0);
    3_000.0 + primes * (500.0 + 100.0 * order + 1.1 * order * order)
}

/// The peak memory of deriving, beside the residues of the terms.
pub fn derive_bytes(order_bound: usize, term_bits: u64) -> f64 {
    // For each power: a word of the numerator for every prime, a word of the relation for half of them, and the
    // numerator, the denominator and the signature in big integers, which have a third of the bits on average.
    let primes = derive_source_bits(term_bits) as f64 / 51.0;
    order_bound as f64 * (12.0 * primes + 150.0 + term_bits as f64 / 8.0)
}

/// About how many bits of primes deriving draws from the source, in all.
pub fn derive_source_bits(term_bits: u64) -> u64 {
    term_bits.saturating_add(term_bits / 5).saturating_add(128)
}

/// One exact term of `term_bits` bits, reached by a power.
pub fn exact_term_ns(order: usize, coefficient_bits: u64, term_bits: u64) -> f64 {
    let (order, small) = (order as f64, coefficient_bits as f64);
    let halvings = (2..=(term_bits / 8).max(4).ilog2()).map(|halving| term_bits as f64 / 2f64.powi(halving as i32));
    let squarings: f64 =
        halvings.map(|bits| product_ns(order, bits, bits) + product_ns(order, 2.0 * bits, small)).sum();
    let half = term_bits as f64 / 2.0;
    squarings + product_ns(order, half, 2.0 * small) + order * multiply_ns(half, half)
}

/// The peak memory of that computation.
pub fn exact_term_bytes(order: usize, term_bits: u64) -> f64 {
    (order as f64 + 2.0) * term_bits as f64
}

/// One exact term of `term_bits` bits, stepped to from those before it.
pub fn exact_row_ns(order: usize, coefficient_bits: u64, term_bits: u64) -> f64 {
    // On average a coefficient has about two thirds the bits of the largest.
    (order as f64 + 1.0) * multiply_ns(coefficient_bits as f64 * 2.0 / 3.0, term_bits as f64)
}

/// One term modulo a number of `modulus_bits` bits, reached by a power.
pub fn modular_term_ns(order: usize, modulus_bits: u64, index: u64) -> f64 {
    let (order, bits) = (order as f64, modulus_bits as f64);
    let squaring = if modulus_bits <= 64 {
        8.0 * BIG_OVERHEAD_NS + order * (4.0 * WORD_REDUCTION_NS + 2.0 * order * WORD_PRODUCT_NS)
    } else {
        3.0 * product_ns(order, bits, bits) + 8.0 * order * multiply_ns(bits, bits)
    };
    f64::from(index.max(2).ilog2()) * squaring
}

/// One term modulo a number of `modulus_bits` bits, stepped to from those before it.
pub fn modular_row_ns(order: usize, modulus_bits: u64) -> f64 {
    if modulus_bits <= 64 {
        2.0 * WORD_REDUCTION_NS + order as f64 * WORD_PRODUCT_NS
    } else {
        (order as f64 + 2.0) * multiply_ns(modulus_bits as f64, modulus_bits as f64)
    }
}

/// Multiplying two integers and adding the product to a sum.
pub(crate) fn multiply_ns(a_bits: f64, b_bits: f64) -> f64 {
    let (short, long) = (a_bits.min(b_bits) / 64.0 + 1.0, a_bits.max(b_bits) / 64.0 + 1.0);
    // The cost of each word of the longer factor under the schoolbook, Toom's and the transform methods.
    let per_word = match short {
        ..50.0 => 0.8 * short,
        ..3_500.0 => 5.6 * short.sqrt(),
        _ => 28.0 * short.log2(),
    };
    BIG_OVERHEAD_NS + long * (1.0 + per_word)
}

/// Multiplying two polynomials by packing them into integers, with `slot_bits` for each coefficient.
pub(crate) fn kronecker_ns(a_len: f64, b_len: f64, slot_bits: f64) -> f64 {
    let slot_bits = slot_bits + 32.0;
    let packing = (a_len + b_len + 10.0) * (2.0 * BIG_OVERHEAD_NS + slot_bits / 16.0);
    packing + 2.0 * multiply_ns(a_len * slot_bits / 2.0, b_len * slot_bits / 2.0)
}

/// Multiplying two polynomials of `len` coefficients by the better method.
fn product_ns(len: f64, a_bits: f64, b_bits: f64) -> f64 {
    (len * len * multiply_ns(a_bits, b_bits)).min(kronecker_ns(len, len, a_bits + b_bits))
}
