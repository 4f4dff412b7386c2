//! How a partial tour meets the squares that are still to come.

/// A state holds this many squares. The sixteenth value of a nibble means [`FULL`].
pub const SLOTS: usize = 15;
/// The mate of a square that has both its edges.
pub const FULL: u8 = 15;

/// A nibble for each square of the frontier names its mate: the slot at the other end of its path, itself if it has
/// no edge yet, or [`FULL`]. Equal connections make equal words, with no need to rename paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State(pub u64);

impl State {
    /// No square has an edge.
    pub const BLANK: Self = Self(0xfedc_ba98_7654_3210);

    pub fn mate(self, slot: u8) -> u8 {
        (self.0 >> (4 * slot)) as u8 & 15
    }

    pub fn with(self, slot: u8, mate: u8) -> Self {
        Self(self.0 & !(15 << (4 * slot)) | u64::from(mate) << (4 * slot))
    }

    /// Adds a path between two slots that are not full, and says whether that closes a cycle.
    pub fn join(self, a: u8, b: u8) -> (Self, bool) {
        let (far_a, far_b) = (self.mate(a), self.mate(b));
        let filled = self.with(a, FULL).with(b, FULL);
        if far_a == b { (filled, true) } else { (filled.with(far_a, far_b).with(far_b, far_a), false) }
    }
}

/// `N` sums with a term for each slot of a state, looked up two slots at a time.
pub struct SlotSums<const N: usize>(Box<[[[u64; N]; 256]; 8]>);

impl<const N: usize> SlotSums<N> {
    /// `terms` takes a slot and its mate. The sums wrap, so a term may be negative.
    pub fn new(terms: impl Fn(u8, u8) -> [u64; N]) -> Self {
        let terms: Vec<[u64; N]> = (0..=u8::MAX).map(|index| terms(index / 16, index % 16)).collect();
        let pair = |byte: usize, value: usize| add(terms[32 * byte + value % 16], terms[32 * byte + 16 + value / 16]);
        Self(Box::new(std::array::from_fn(|byte| std::array::from_fn(|value| pair(byte, value)))))
    }

    pub fn of(&self, state: State) -> [u64; N] {
        let entries = self.0.iter().zip(state.0.to_le_bytes());
        entries.fold([0; N], |sums, (table, byte)| add(sums, table[usize::from(byte)]))
    }
}

fn add<const N: usize>(a: [u64; N], b: [u64; N]) -> [u64; N] {
    std::array::from_fn(|index| a[index].wrapping_add(b[index]))
}
