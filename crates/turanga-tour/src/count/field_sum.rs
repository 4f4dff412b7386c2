//! A sum with a term for each field of a state, from tables that take several fields at once.

use std::ops::Add;

use super::state::{OFFSETS, State};

/// Larger tables would not stay in the cache.
const GROUP_BITS: u32 = 9;

pub struct FieldSum<T> {
    groups: Vec<Group<T>>,
}

/// Some adjacent fields.
struct Group<T> {
    offset: u32,
    /// The sum for each value of their bits.
    sums: Vec<T>,
}

impl<T: Copy + Default + Add<Output = T>> FieldSum<T> {
    /// For the first so many slots. `term` takes a slot and a value of its field.
    pub fn new(slots: usize, term: impl Fn(u8, usize) -> T) -> Self {
        let mut groups = Vec::new();
        let mut slots = (0..slots).peekable();
        while let Some(&first) = slots.peek() {
            let offset = OFFSETS[first];
            let mut sums = vec![T::default()];
            while let Some(slot) = slots.next_if(|slot| OFFSETS[slot + 1] - offset <= GROUP_BITS) {
                let terms = (0..1 << (OFFSETS[slot + 1] - OFFSETS[slot])).map(|value| term(slot as u8, value));
                sums = terms.flat_map(|term| sums.iter().map(move |&sum| sum + term)).collect();
            }
            groups.push(Group { offset, sums });
        }
        Self { groups }
    }

    #[inline(always)]
    pub fn of(&self, state: impl State) -> T {
        let sums = self.groups.iter().map(|Group { offset, sums }| sums[state.bits_from(*offset) & (sums.len() - 1)]);
        sums.fold(T::default(), T::add)
    }
}
