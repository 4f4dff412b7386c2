//! Factoring modulo a large prime, by Cantor and Zassenhaus's method.

use super::{Field, subtract_multiple};

/// A residue is taken for a fraction only if both its parts are below this.
const MAX_PART: i128 = 1 << 24;

/// A fraction in lowest terms, with a positive denominator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ratio {
    pub numerator: i64,
    pub denominator: i64,
}

/// The monic factors of a monic polynomial with no repeated root.
pub fn irreducible_factors(field: Field, polynomial: &[u64]) -> Vec<Vec<u64>> {
    let frobenius = Frobenius::new(field, polynomial);
    let mut factors = Vec::new();
    let mut rest = polynomial.to_vec();
    let mut power = vec![0, 1];
    let mut degree = 1;
    while rest.len() > 2 * degree {
        power = frobenius.apply(&power);
        let product = field.gcd(&rest, &field.subtract(&power, &[0, 1]));
        if product.len() > 1 {
            rest = field.divide(&rest, &product).0;
            frobenius.split(product, degree, &mut factors);
        }
        degree += 1;
    }
    if rest.len() > 1 {
        factors.push(rest);
    }
    factors
}

/// The roots that are residues of small fractions, each as often as it occurs. One may be so by chance.
pub fn rational_roots(field: Field, polynomial: &[u64]) -> Vec<Ratio> {
    let mut roots = Vec::new();
    for factor in irreducible_factors(field, &field.squarefree(polynomial)) {
        let [constant, _] = factor[..] else { continue };
        let Some(root) = small_fraction(field.negative(constant), field.prime()) else { continue };
        let mut rest = polynomial.to_vec();
        while field.remainder(&rest, &factor).is_empty() {
            rest = field.divide(&rest, &factor).0;
            roots.push(root);
        }
    }
    roots
}

fn small_fraction(value: u64, prime: u64) -> Option<Ratio> {
    let mut remainders = [i128::from(prime), i128::from(value)];
    let mut cofactors = [0, 1];
    while remainders[1] >= MAX_PART {
        let quotient = remainders[0] / remainders[1];
        remainders = [remainders[1], remainders[0] - quotient * remainders[1]];
        cofactors = [cofactors[1], cofactors[0] - quotient * cofactors[1]];
    }
    let denominator = cofactors[1].abs();
    let numerator = remainders[1] * cofactors[1].signum();
    (denominator < MAX_PART).then_some(Ratio { numerator: numerator as i64, denominator: denominator as i64 })
}

/// Raising to the prime modulo a polynomial, which is a linear map.
struct Frobenius {
    field: Field,
    /// Those of the powers of x.
    images: Vec<Vec<u64>>,
}

impl Frobenius {
    fn new(field: Field, modulus: &[u64]) -> Self {
        let of_x = field.power_modulo(&[0, 1], field.prime(), modulus);
        let next = |image: &Vec<u64>| Some(field.multiply_modulo(image, &of_x, modulus));
        Self { field, images: std::iter::successors(Some(vec![1]), next).take(modulus.len() - 1).collect() }
    }

    /// The result may end in zeros.
    fn apply(&self, polynomial: &[u64]) -> Vec<u64> {
        let mut sum = vec![0; self.images.len()];
        for (image, &factor) in self.images.iter().zip(polynomial) {
            subtract_multiple(&mut sum, image, self.field.negative(factor), self.field.0);
        }
        sum
    }

    /// Separates factors of one degree. A trace is constant modulo each, and is a square for about half of them.
    fn split(&self, product: Vec<u64>, degree: usize, factors: &mut Vec<Vec<u64>>) {
        let field = self.field;
        let mut pending = vec![product];
        let mut shift = 0;
        while let Some(product) = pending.pop() {
            if product.len() == degree + 1 {
                factors.push(product);
                continue;
            }
            shift += 1;
            // An odd power, since an even one is always a square.
            let mut conjugate = field.power_modulo(&[shift, 1], 2 * degree as u64 - 1, &product);
            let mut trace = conjugate.clone();
            for _ in 1..degree {
                conjugate = self.apply(&conjugate);
                trace = field.add(&trace, &conjugate);
            }
            let character = field.power_modulo(&field.remainder(&trace, &product), field.prime() / 2, &product);
            let part = field.gcd(&product, &field.subtract(&character, &[1]));
            pending.extend([field.divide(&product, &part).0, part].into_iter().filter(|part| part.len() > 1));
        }
    }
}
