//! Giving one square its edges.

use super::state::{FULL, SLOTS, SlotSums, State};

/// A nibble of slack is 8 plus the edges that a square could still get, less those that it lacks.
const NO_SLACK: u64 = 0x8888_8888_8888_8888;
/// With more neighbours than this, a nibble of slack could overflow.
pub const MAX_CHECKED_NEIGHBOURS: usize = 7;

/// What happens to the frontier as a square leaves it. It names slots only, so the steps of a long board repeat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The square's slot, unless no earlier square reaches it. A new neighbour may take the slot over.
    pub own: Option<u8>,
    /// Where its edge may go if it lacks one.
    pub singles: Vec<u8>,
    /// Where its edges may go if it lacks two.
    pub pairs: Vec<(u8, u8)>,
    /// The states in which a cycle may close, because it then covers a board that is asked for.
    pub endings: Vec<State>,
    /// The state of tours that are complete and already counted.
    pub counted: Option<State>,
    pub degree_checks: Vec<DegreeCheck>,
    /// Slots that must not fill yet.
    pub reserved: Vec<u8>,
    /// The slot that each slot moves to.
    pub renumbered: [u8; 16],
    /// The same for the state's mirror image, where the two have the same future. Otherwise it equals `renumbered`.
    pub mirrored: [u8; 16],
}

/// A square that could run short of neighbours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DegreeCheck {
    pub slot: u8,
    pub neighbours: Vec<u8>,
    pub beyond_frontier: u64,
}

impl Step {
    pub fn prepare(&self) -> Successors<'_> {
        let moved = |to: &[u8; 16], slot: u8, mate: u8| u64::from(to[usize::from(mate)]) << (4 * to[usize::from(slot)]);
        let sums = SlotSums::new(|slot, mate| {
            [self.slack(slot, mate), moved(&self.renumbered, slot, mate), moved(&self.mirrored, slot, mate)]
        });
        Successors { step: self, sums }
    }

    /// One slot's share in the slack of every square. The nibble that is no slot falls if a reserved one fills.
    fn slack(&self, slot: u8, mate: u8) -> u64 {
        let lacking = i64::from(mate != FULL) + i64::from(mate == slot);
        let share = |degree_check: &DegreeCheck| {
            let offered = i64::from(mate != FULL && degree_check.neighbours.contains(&slot));
            let own = if degree_check.slot == slot { degree_check.beyond_frontier as i64 - lacking } else { 0 };
            (offered + own) << (4 * degree_check.slot)
        };
        let broken = i64::from(mate == FULL && self.reserved.contains(&slot)) << (4 * SLOTS);
        (8u64 << (4 * slot)).wrapping_add_signed(self.degree_checks.iter().map(share).sum::<i64>() - broken)
    }
}

/// A step with its tables built.
pub struct Successors<'a> {
    step: &'a Step,
    sums: SlotSums<3>,
}

impl Successors<'_> {
    /// Calls `visit` once for each choice of edges that could still lead to a tour.
    #[inline]
    pub fn of(&self, state: State, mut visit: impl FnMut(State)) {
        let Step { own, singles, pairs, endings, counted, .. } = self.step;
        if Some(state) == *counted {
            return;
        }
        let mut offer = |(state, closes): (State, bool)| {
            let [slack, renumbered, mirrored] = self.sums.of(state);
            if slack & NO_SLACK == NO_SLACK && (!closes || endings.contains(&state)) {
                visit(State(renumbered.min(mirrored)));
            }
        };
        let is_free = |state: State, slot| state.mate(slot) != FULL;
        match own.map(|own| (own, state.mate(own))).filter(|(own, mate)| own != mate) {
            Some((own, FULL)) => offer((state.with(own, own), false)),
            // The path that ends here is taken up, and laid again from its far end to the neighbour.
            Some((own, far)) => {
                let state = state.with(own, own).with(far, far);
                singles.iter().filter(|&&to| is_free(state, to)).for_each(|&to| offer(state.join(far, to)));
            }
            None => {
                let free = pairs.iter().filter(|&&(a, b)| is_free(state, a) && is_free(state, b));
                free.for_each(|&(a, b)| offer(state.join(a, b)));
            }
        }
    }
}
