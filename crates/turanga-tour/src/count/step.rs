//! Giving one square its edges.

use std::collections::BTreeSet;
use std::hint::select_unpredictable;
use std::ops::Add;

use super::field_sum::FieldSum;
use super::state::{self, CODES, FULL, MAX_SLOTS, PATH_BITS, State, UNUSED, code};

/// A nibble of slack is 8 plus the edges that a square could still get, less those that it lacks.
const NO_SLACK: u64 = 0x8888_8888_8888_8888;
/// With more neighbours than this, a nibble of slack could overflow.
pub const MAX_CHECKED_NEIGHBOURS: usize = 7;
/// The last nibble falls if a reserved slot fills.
pub const MAX_CHECKS: usize = 15;
/// The square stays unused, or takes two of the other slots.
pub const MAX_CHOICES: usize = 1 + MAX_SLOTS * (MAX_SLOTS - 1) / 2;
/// The bits that hold the mate of a touched slot.
const MATE_BITS: u32 = CODES.ilog2();
/// The bit of a state that is set if slot 0 is full.
const OUTSIDE_FULL: u128 = state::full(0);

/// The most slots that a step may touch, if states are held in this type.
pub const fn max_touched<S>() -> usize {
    8 * size_of::<S>() / MATE_BITS as usize
}

/// What happens to the frontier as a square leaves it. It names slots only, so the steps of a long board repeat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The slots of the states that it is given. Later slots are for squares that no earlier one reaches.
    pub occupied: usize,
    /// The square's slot.
    pub own: u8,
    pub may_stay_unused: bool,
    /// Where its edge may go if it lacks one.
    pub singles: Vec<u8>,
    /// Where its edges may go if it lacks two.
    pub pairs: Vec<(u8, u8)>,
    pub closing: Closing,
    /// The state of tours that are complete and already counted.
    pub counted: Option<u128>,
    pub degree_checks: Vec<DegreeCheck>,
    /// Slots that must not fill yet.
    pub reserved: Vec<u8>,
    /// The slot that each slot moves to. The square's own has none.
    pub renumbered: Vec<Option<u8>>,
    /// The renumbering for the state's mirror image, where the two have the same future. Otherwise `renumbered` again.
    pub mirrored: Vec<Option<u8>>,
}

/// When a cycle may close.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Closing {
    /// If that leaves one of these states, in which it covers a board that is asked for.
    Tour(Vec<u128>),
    /// If no other path is under way, and it passes through the outside.
    Path,
    /// If no other path is under way. The outside is then filled, so that no second cycle begins.
    Cycle,
}

/// A square that could run short of neighbours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DegreeCheck {
    /// `None` if no square that is taken reaches it.
    pub slot: Option<u8>,
    pub neighbours: Vec<u8>,
    pub beyond_frontier: i64,
    /// The edges that it needs if it has none yet.
    pub least_edges: i64,
}

/// What a step makes of a state, or one term of that. The sums wrap, so a term may be negative.
#[derive(Clone, Copy, Default)]
struct Sums<S> {
    slack: u64,
    /// Those of the touched slots, before the step.
    mates: S,
    renumbered: S,
    mirrored: S,
}

impl<S: State> Sums<S> {
    fn negated(self) -> Self {
        let negate = |state: S| S::from_bits(state.into().wrapping_neg());
        Self {
            slack: self.slack.wrapping_neg(),
            mates: negate(self.mates),
            renumbered: negate(self.renumbered),
            mirrored: negate(self.mirrored),
        }
    }
}

impl<S: State> Add for Sums<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            slack: self.slack.wrapping_add(other.slack),
            mates: self.mates.plus(other.mates),
            renumbered: self.renumbered.plus(other.renumbered),
            mirrored: self.mirrored.plus(other.mirrored),
        }
    }
}

/// A term for the code of a slot and that of its mate.
type Table<S> = Box<[[Sums<S>; CODES]; CODES]>;

impl Step {
    pub fn prepare<S: State>(&self) -> Successors<'_, S> {
        let slots = 0..self.renumbered.len() as u8;
        let end_slack = Vec::from_iter(slots.clone().map(|slot| self.end_slack(slot)));
        let touched = self.touched();
        let shift = |slot: u8| touched.iter().position(|&own| own == slot).map(|rank| rank as u32 * MATE_BITS);
        let mate = |slot: u8, mate: usize| shift(slot).map_or(0, |shift| (mate as u128) << shift);
        let mut terms: Table<S> = Box::default();
        let mut extended: Table<S> = Box::default();
        for a in slots.clone() {
            let full = self.sums(self.full_slack(a), mate(a, FULL), |to| to[usize::from(a)].map(state::full));
            terms[code(a)][FULL] = full;
            for b in slots.clone().filter(|&b| b != a) {
                let slack = end_slack[usize::from(a)].wrapping_add(end_slack[usize::from(b)]);
                let mates = mate(a, code(b)) + mate(b, code(a));
                let path = self.sums(slack, mates, |to| Some(state::path(to[usize::from(a)]?, to[usize::from(b)]?)));
                terms[code(a)][code(b)] = path;
                extended[code(a)][code(b)] = full + path.negated();
            }
        }
        let unused = |check: &DegreeCheck| check.neighbours.len() as i64 + check.beyond_frontier - check.least_edges;
        let place = |slot: u8| Touched { code: code(slot) as u8, shift: shift(slot).unwrap_or(0) as u8 };
        Successors {
            step: self,
            singles: self.singles.iter().copied().map(place).collect(),
            pairs: self.pairs.iter().map(|&(a, b)| (place(a), place(b))).collect(),
            blank: Sums { slack: NO_SLACK.wrapping_add(self.slack(unused)), ..Sums::default() },
            fields: FieldSum::new(self.occupied, |slot, value| terms[code(slot)][value]),
            terms,
            extended,
        }
    }

    /// The slots whose degrees can change. The square's own is the first.
    pub fn touched(&self) -> Vec<u8> {
        let neighbours = self.pairs.iter().flat_map(|&(a, b)| [a, b]).chain(self.singles.iter().copied());
        [self.own].into_iter().chain(BTreeSet::from_iter(neighbours)).collect()
    }

    /// `term` takes a renumbering, and has no value where the square's own slot takes part.
    fn sums<S: State>(&self, slack: u64, mates: u128, term: impl Fn(&[Option<u8>]) -> Option<u128>) -> Sums<S> {
        let moved = |to| S::from_bits(term(to).unwrap_or(0));
        Sums { slack, mates: S::from_bits(mates), renumbered: moved(&self.renumbered), mirrored: moved(&self.mirrored) }
    }

    /// How the slack changes as an unused slot becomes the end of a path.
    fn end_slack(&self, slot: u8) -> u64 {
        self.slack(|check| if check.slot == Some(slot) { check.least_edges - 1 } else { 0 })
    }

    /// How the slack changes as an unused slot fills.
    fn full_slack(&self, slot: u8) -> u64 {
        let change = |check: &DegreeCheck| {
            if check.slot == Some(slot) { check.least_edges } else { -i64::from(check.neighbours.contains(&slot)) }
        };
        self.slack(change).wrapping_sub(u64::from(self.reserved.contains(&slot)) << (4 * MAX_CHECKS))
    }

    fn slack(&self, nibble: impl Fn(&DegreeCheck) -> i64) -> u64 {
        self.degree_checks.iter().rfold(0, |slack, check| (slack << 4).wrapping_add_signed(nibble(check)))
    }
}

/// A touched slot, and where its mate lies in [`Sums::mates`].
#[derive(Clone, Copy)]
struct Touched {
    code: u8,
    shift: u8,
}

/// A step with its tables built.
pub struct Successors<'a, S> {
    step: &'a Step,
    singles: Vec<Touched>,
    pairs: Vec<(Touched, Touched)>,
    /// The sums of the blank state.
    blank: Sums<S>,
    /// What the fields of a state add to those.
    fields: FieldSum<Sums<S>>,
    terms: Table<S>,
    /// How the sums change as a slot takes one more edge, apart from the path that this makes.
    extended: Table<S>,
}

impl<S: State> Successors<'_, S> {
    /// Calls `visit` once for each choice of edges that could still lead to what is counted.
    #[inline(always)]
    pub fn of(&self, state: S, mut visit: impl FnMut(S)) {
        self.choices(state, |next, is_live| {
            if is_live {
                visit(next);
            }
        });
    }

    /// Calls `visit` for every choice of edges, at most [`MAX_CHOICES`] times, with whether it is a successor.
    ///
    /// That is as likely as not, so a caller gains by not branching on it.
    #[inline(always)]
    pub fn choices(&self, state: S, mut visit: impl FnMut(S, bool)) {
        let step = self.step;
        if Some(state.into()) == step.counted {
            return;
        }
        let sums = self.blank + self.fields.of(state);
        let mates = sums.mates;
        let with_mate = |slot: Touched| (usize::from(slot.code) % CODES, mates.bits_from(slot.shift.into()) % CODES);
        let far_end = |slot: usize, mate: usize| select_unpredictable(mate == UNUSED, slot, mate);
        let own = code(step.own);
        let far = mates.bits_from(0) % CODES;
        if far == FULL || far == UNUSED && step.may_stay_unused {
            let (next, is_live) = self.outcome(sums, false);
            visit(next, is_live);
        }
        if far > FULL {
            // The square fills, and its path goes on to a neighbour.
            let sums = sums + self.extended[own][far];
            for (to, mate) in self.singles.iter().copied().map(with_mate) {
                let sums = sums + self.extended[to][mate] + self.terms[far][far_end(to, mate)];
                let (next, is_live) = self.outcome(sums, to == far);
                visit(next, is_live & (mate != FULL));
            }
        } else if far == UNUSED && !has_closed(state) {
            for &(a, b) in &self.pairs {
                let (a, mate_of_a) = with_mate(a);
                let (b, mate_of_b) = with_mate(b);
                let ends = self.extended[a][mate_of_a] + self.extended[b][mate_of_b];
                let path = self.terms[far_end(a, mate_of_a)][far_end(b, mate_of_b)];
                let (next, is_live) = self.outcome(sums + ends + path, mate_of_a == b);
                visit(next, is_live & (mate_of_a != FULL) & (mate_of_b != FULL));
            }
        }
    }

    /// The state that these sums make, and whether it could still lead to what is counted.
    #[inline(always)]
    fn outcome(&self, sums: Sums<S>, closes: bool) -> (S, bool) {
        let next = sums.renumbered.min(sums.mirrored);
        let has_slack = sums.slack & NO_SLACK == NO_SLACK;
        // A cycle may close only if no path is left, which is rare.
        if (next.into() & PATH_BITS) | u128::from(!closes) == 0 {
            return self.closed(next).map_or((next, false), |closed| (closed, has_slack));
        }
        (next, has_slack & !closes)
    }

    #[cold]
    fn closed(&self, next: S) -> Option<S> {
        match &self.step.closing {
            Closing::Tour(endings) => endings.contains(&next.into()).then_some(next),
            Closing::Path => has_closed(next).then_some(next),
            Closing::Cycle => Some(S::from_bits(next.into() | OUTSIDE_FULL)).filter(|&next| has_closed(next)),
        }
    }
}

/// Whether slot 0 is full and no path is under way, which only a cycle that has closed can bring about.
#[inline(always)]
fn has_closed(state: impl State) -> bool {
    state.into() & (PATH_BITS | OUTSIDE_FULL) == OUTSIDE_FULL
}
