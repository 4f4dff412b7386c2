//! Lagrange's form of the Chinese remainder theorem, over a product tree.
//!
//! With `M` the product of the moduli and `w[i]` the inverse of `M / m[i]` modulo `m[i]`, the sum of
//! `(r[i] w[i] mod m[i]) M / m[i]` is `r[i]` modulo each `m[i]`, since every other summand is a multiple of `m[i]`.

use dashu_int::UBig;

use crate::modular::{self, Modulus, wide_dot};
use crate::words;

/// Up to this many moduli, a table of cofactors beats splitting further.
const LEAF_MODULI: usize = 128;

/// From this many words, a subtree repays a thread of its own.
const PARALLEL_WORDS: usize = 1024;

/// What recombination needs for one fixed list of moduli.
#[derive(Debug)]
pub struct Basis {
    tree: Tree,
    /// Each modulus with its `w[i]`.
    weights: Vec<(Modulus, u64)>,
}

impl Basis {
    /// Returns `None` unless the moduli are non-zero and pairwise coprime.
    pub fn new(moduli: &[u64]) -> Option<Self> {
        let moduli: Vec<Modulus> = moduli.iter().copied().map(Modulus::new).collect::<Option<_>>()?;
        let tree = Tree::new(&moduli);
        let weights = tree.weights(&moduli, &UBig::ONE)?;
        Some(Self { tree, weights })
    }

    pub fn product(&self) -> &UBig {
        &self.tree.product
    }

    /// The number below the product that has these residues.
    pub fn recombine(&self, residue: impl Fn(usize) -> u64) -> UBig {
        let scaled: Vec<u64> =
            self.weights.iter().enumerate().map(|(i, &(modulus, weight))| modulus.mul(residue(i), weight)).collect();
        self.tree.sum(&scaled) % self.product()
    }
}

#[derive(Debug)]
struct Tree {
    product: UBig,
    node: Node,
}

#[derive(Debug)]
enum Node {
    /// Row `d` holds digit `d` of `product / m[i]` for each `i`, so a digit of the sum is one dot product.
    Leaf {
        cofactor_digits: Vec<u64>,
    },
    Halves(Box<(Tree, Tree)>),
}

impl Tree {
    fn new(moduli: &[Modulus]) -> Self {
        if moduli.len() > LEAF_MODULI {
            let (left, right) = halves(moduli);
            let (left, right) = (Self::new(left), Self::new(right));
            return Self { product: &left.product * &right.product, node: Node::Halves(Box::new((left, right))) };
        }
        let product = moduli.iter().fold(UBig::ONE, |product, modulus| product * modulus.get());
        let mut cofactor_digits = vec![0; words::digits(&product).count() * moduli.len()];
        for (i, modulus) in moduli.iter().enumerate() {
            for (row, digit) in words::digits(&(&product / modulus.get())).enumerate() {
                cofactor_digits[row * moduli.len() + i] = digit;
            }
        }
        Self { product, node: Node::Leaf { cofactor_digits } }
    }

    /// `outside` is congruent, modulo this tree's product, to the product of all the moduli beyond it.
    fn weights(&self, moduli: &[Modulus], outside: &UBig) -> Option<Vec<(Modulus, u64)>> {
        match &self.node {
            Node::Leaf { cofactor_digits } => {
                let weight = |(i, &modulus): (usize, &Modulus)| {
                    let cofactor = modulus.reduce_digits(cofactor_digits[i..].iter().step_by(moduli.len()).copied());
                    let others = modulus.mul(modulus.reduce_digits(words::digits(outside)), cofactor);
                    Some((modulus, modular::inverse(others, modulus.get())?))
                };
                moduli.iter().enumerate().map(weight).collect()
            }
            Node::Halves(children) => {
                let (left, right) = &**children;
                let (left_moduli, right_moduli) = halves(moduli);
                let mut weights = left.weights(left_moduli, &(outside * &right.product % &left.product))?;
                weights.extend(right.weights(right_moduli, &(outside * &left.product % &right.product))?);
                Some(weights)
            }
        }
    }

    /// The sum of `scaled[i] * product / m[i]`.
    fn sum(&self, scaled: &[u64]) -> UBig {
        match &self.node {
            Node::Leaf { cofactor_digits } => {
                // Each summand is below the product, so one further digit holds the last carry.
                let rows = cofactor_digits.chunks(scaled.len().max(1)).chain([[].as_slice()]);
                let mut carry = 0;
                words::from_digits(rows.map(|row| {
                    let (low, high) = wide_dot(carry, row, scaled);
                    carry = u128::from(high) << 64 | low >> 64;
                    low as u64
                }))
            }
            Node::Halves(children) => {
                let (left, right) = &**children;
                let (left_scaled, right_scaled) = halves(scaled);
                let from_left = || left.sum(left_scaled) * &right.product;
                let from_right = || right.sum(right_scaled) * &left.product;
                if self.product.as_words().len() < PARALLEL_WORDS {
                    return from_left() + from_right();
                }
                let (from_left, from_right) = rayon::join(from_left, from_right);
                from_left + from_right
            }
        }
    }
}

fn halves<T>(items: &[T]) -> (&[T], &[T]) {
    items.split_at(items.len() / 2)
}
