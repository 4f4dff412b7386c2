//! How far a run has come, as words that no engine's layout shows in.

use num_bigint::{BigInt, BigUint, Sign};
use turanga_core::stencil::Stretch;

/// One modulus, or the exact numbers, between two segments.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct State<V> {
    /// The part of the problem, and its step.
    pub position: (usize, u64),
    /// The weighted values of the parts before.
    pub totals: Vec<V>,
    /// This part's values up to that step.
    pub values: Vec<V>,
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
    /// The part, the step, and each list after its length: the state's own, and then the squares of its field.
    pub fn to_words(&self, squares: &[Stretch]) -> Vec<u64> {
        let mut words = vec![self.position.0 as u64, self.position.1];
        for list in [&self.totals, &self.values, &self.field] {
            words.push(list.len() as u64);
            list.iter().for_each(|value| value.write(&mut words));
        }
        words.push(squares.len() as u64);
        for &Stretch { step, passed, first, along, len } in squares {
            words.extend([step, passed].into_iter().chain(first).chain(along).chain([len]).map(i64::cast_unsigned));
        }
        words
    }

    /// The state and the squares of its field, which are none if it lists none.
    pub fn from_words(mut words: &[u64]) -> Option<(Self, Vec<Stretch>)> {
        let position = (usize::try_from(u64::read(&mut words)?).ok()?, u64::read(&mut words)?);
        let mut list = || (0..u64::read(&mut words)?).map(|_| V::read(&mut words)).collect::<Option<Vec<V>>>();
        let state = Self { position, totals: list()?, values: list()?, field: list()? };
        let stretch = |words: &[u64; 11]| {
            let [step, passed, x, y, z, w, dx, dy, dz, dw, len] = words.map(u64::cast_signed);
            Stretch { step, passed, first: [x, y, z, w], along: [dx, dy, dz, dw], len }
        };
        Some((state, words.get(1..).unwrap_or_default().as_chunks().0.iter().map(stretch).collect()))
    }
}
