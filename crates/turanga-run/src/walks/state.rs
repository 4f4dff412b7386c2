//! How far a run has come, as words that no engine's layout shows in.

use num_bigint::{BigInt, BigUint, Sign};

/// One modulus, or the exact numbers, between two segments.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct State<V> {
    /// The part of the problem, and its step.
    pub position: (usize, u64),
    /// The weighted counts of the parts before.
    pub totals: Vec<V>,
    /// This part's read-out, for the steps before.
    pub sums: Vec<V>,
    /// Its values on the live squares.
    pub field: Vec<V>,
}

/// A number in a state.
pub(crate) trait Value: Clone + Default + Send {
    fn write(&self, words: &mut Vec<u64>);
    fn read(words: &mut &[u64]) -> Option<Self>;
}

impl Value for u64 {
    fn write(&self, words: &mut Vec<u64>) {
        words.push(*self);
    }

    fn read(words: &mut &[u64]) -> Option<Self> {
        words.split_off_first().copied()
    }
}

/// Twice the number of its words, plus one if it is negative, and then the words of its size, lowest first.
impl Value for BigInt {
    fn write(&self, words: &mut Vec<u64>) {
        words.push(2 * self.iter_u64_digits().len() as u64 + u64::from(self.sign() == Sign::Minus));
        words.extend(self.iter_u64_digits());
    }

    fn read(words: &mut &[u64]) -> Option<Self> {
        let head = u64::read(words)?;
        let digits = words.split_off(..usize::try_from(head / 2).ok()?)?;
        let size = BigUint::new(digits.iter().flat_map(|&digit| [digit as u32, (digit >> 32) as u32]).collect());
        Some(Self::from_biguint(if head % 2 == 1 { Sign::Minus } else { Sign::Plus }, size))
    }
}

impl<V: Value> State<V> {
    /// The part, the step, and each list after its length.
    pub fn to_words(&self) -> Vec<u64> {
        let mut words = vec![self.position.0 as u64, self.position.1];
        for list in [&self.totals, &self.sums, &self.field] {
            words.push(list.len() as u64);
            list.iter().for_each(|value| value.write(&mut words));
        }
        words
    }

    pub fn from_words(mut words: &[u64]) -> Option<Self> {
        let position = (usize::try_from(u64::read(&mut words)?).ok()?, u64::read(&mut words)?);
        let mut list = || (0..u64::read(&mut words)?).map(|_| V::read(&mut words)).collect::<Option<Vec<V>>>();
        Some(Self { position, totals: list()?, sums: list()?, field: list()? })
    }
}
