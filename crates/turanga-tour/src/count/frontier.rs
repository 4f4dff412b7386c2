//! Following the frontier along a strip, to write down each square's step.

use std::collections::BTreeSet;

use turanga_core::{Error, FiniteBoard, Point, Result, bail, error};

use super::state::{self, MAX_FRONTIER, MAX_SLOTS, NARROW_SLOTS};
use super::step::{Closing, DegreeCheck, MAX_CHECKED_NEIGHBOURS, MAX_CHECKS, Step, max_touched};
use super::strip::Strip;
use crate::options::Counted;
use crate::tour::point;

/// A square, numbered in the order in which squares are taken.
type Vertex = i64;

/// A path is a cycle through one more vertex, which is next to every square that may end it. It keeps slot 0. Where
/// cycles need not cover the board, it has no edges, and is full once the cycle has closed.
const OUTSIDE: Vertex = -1;

/// A taller strip is refused before its rows are put in order.
pub const MAX_HEIGHT: i64 = 2 * MAX_SLOTS as i64;

/// The steps of each column of a strip.
pub struct StripSteps {
    /// Each kind of column once.
    kinds: Vec<Vec<Step>>,
    /// The kind of each column.
    pub columns: Vec<usize>,
    /// Those of the boards, ascending.
    pub lengths: Vec<i64>,
    /// Where the count of a board is found once its last column is done.
    pub complete: u128,
}

impl StripSteps {
    /// For boards of these ascending lengths. It fails if the frontier outgrows a state.
    pub fn new(strip: &Strip, lengths: &[i64]) -> Result<Self> {
        let mut frontier = Frontier::new(strip, lengths).ok_or_else(|| too_wide(strip.height))?;
        let mut kinds = Vec::new();
        let mut columns = Vec::new();
        for column in 0..frontier.length {
            let squares: Vec<_> = frontier.squares(column * strip.height, column + 1).collect();
            let steps: Option<Vec<_>> = squares.into_iter().map(|square| frontier.take(square)).collect();
            let steps = steps.ok_or_else(|| too_wide(strip.height))?;
            let known = kinds.iter().rposition(|kind| *kind == steps);
            columns.push(known.unwrap_or(kinds.len()));
            kinds.extend(known.is_none().then_some(steps));
        }
        let steps = Self { kinds, columns, lengths: lengths.to_vec(), complete: frontier.complete() };
        if steps.touched() > max_touched::<u128>() {
            let limit = max_touched::<u128>() - 2;
            bail!(
                TooLarge,
                "a square has over {limit} moves to later squares, too many to count on; choose a smaller board"
            );
        }
        Ok(steps)
    }

    pub fn column(&self, column: usize) -> &[Step] {
        &self.kinds[self.columns[column]]
    }

    /// The most slots that a state has.
    pub fn slots(&self) -> usize {
        self.kinds.iter().flatten().map(|step| step.occupied).max().unwrap_or(0)
    }

    /// Whether its states need 128 bits.
    pub fn is_wide(&self) -> bool {
        self.slots() > NARROW_SLOTS || self.touched() > max_touched::<u64>()
    }

    /// The most slots that a step touches.
    fn touched(&self) -> usize {
        self.kinds.iter().flatten().map(|step| step.touched().len()).max().unwrap_or(0)
    }
}

pub fn too_wide(height: i64) -> Error {
    error!(
        TooLarge,
        "a board {height} squares across is too wide to count on with this piece: its frontier passes the limit of \
         {MAX_FRONTIER} squares; choose a narrower board"
    )
}

struct Frontier<'a> {
    strip: &'a Strip,
    lengths: &'a [i64],
    length: i64,
    /// The longest of the boards.
    board: FiniteBoard,
    row_order: Vec<i64>,
    can_fold: bool,
    has_begun: bool,
    /// The vertices not yet taken that are next to one that is, in ascending order, which is that of their slots.
    vertices: Vec<Vertex>,
}

impl<'a> Frontier<'a> {
    fn new(strip: &'a Strip, lengths: &'a [i64]) -> Option<Self> {
        let row_order = (strip.height <= MAX_HEIGHT).then(|| strip.row_order())?;
        let length = *lengths.last()?;
        let can_fold = strip.can_fold();
        let vertices = if strip.is_closed && strip.counted == Counted::Tours { vec![] } else { vec![OUTSIDE] };
        let board =
            FiniteBoard::with_holes((strip.height as usize, length as usize), |at| strip.holes.contains(&point(at)));
        Some(Self { strip, lengths, length, board, row_order, can_fold, has_begun: false, vertices })
    }

    fn take(&mut self, square: Vertex) -> Option<Step> {
        let onward = self.neighbours(square, square);
        let occupied = self.vertices.len();
        let mut slots = self.vertices.clone();
        slots.extend(onward.iter().chain([&square]).filter(|vertex| !self.vertices.contains(vertex)));
        if slots.len() > MAX_SLOTS {
            return None;
        }
        self.vertices = slots.iter().copied().filter(|&vertex| vertex != square).collect();
        self.vertices.sort_unstable();

        let mut singles = slots_of(&slots, onward);
        let mut pairs: Vec<_> = singles.iter().flat_map(|&a| singles.iter().map(move |&b| (a, b))).collect();
        pairs.retain(|(a, b)| a < b);
        if self.is_end(square) && !self.strip.is_closed {
            singles.retain(|&slot| slot == 0);
            pairs.retain(|&(slot, _)| slot == 0);
        }
        let pending =
            Vec::from_iter(self.strip.ends.iter().filter_map(|&end| self.vertex(end)).filter(|&end| end > square));
        // Until a given end is taken, room is kept for its edge to the outside.
        let reserved = pending.iter().copied().chain(pending.first().map(|_| OUTSIDE));
        let folds = self.can_fold && self.is_balanced(square) && pending.iter().all(|&at| self.mirror(at) == at);
        let is_tour = self.strip.counted == Counted::Tours;
        let has_begun = std::mem::replace(&mut self.has_begun, true);
        Some(Step {
            occupied,
            own: slot_of(&slots, square)?,
            may_stay_unused: !is_tour && !self.is_end(square),
            singles,
            pairs,
            closing: match self.strip.counted {
                Counted::Tours if pending.is_empty() => Closing::Tour(self.endings(square)),
                Counted::Tours => Closing::Tour(Vec::new()),
                Counted::Paths if self.strip.is_closed => Closing::Cycle,
                Counted::Paths => Closing::Path,
            },
            counted: (is_tour && has_begun).then(|| self.complete()),
            degree_checks: self.degree_checks(square, &slots),
            reserved: if self.strip.is_closed { Vec::new() } else { slots_of(&slots, reserved) },
            renumbered: self.renumbering(&slots, |vertex| vertex),
            mirrored: self.renumbering(&slots, |vertex| if folds { self.mirror(vertex) } else { vertex }),
        })
    }

    /// A cycle that closes now is a tour if it has filled every square of a board, and touched no other.
    fn endings(&self, taken: Vertex) -> Vec<u128> {
        let ending = |&length: &i64| {
            let fill = |state: u128, square| Some(state | state::full(slot_of(&self.vertices, square)?));
            self.squares(taken + 1, length).try_fold(self.complete(), fill)
        };
        self.lengths_left(taken).iter().map_while(ending).collect()
    }

    /// For the squares of the frontier and those next to it. The ones with the fewest neighbours left go first.
    fn degree_checks(&self, taken: Vertex, slots: &[Vertex]) -> Vec<DegreeCheck> {
        let mut vertices = BTreeSet::from_iter(self.vertices.iter().copied());
        if self.strip.counted == Counted::Tours {
            let squares = self.vertices.iter().filter(|&&vertex| vertex != OUTSIDE);
            vertices.extend(squares.flat_map(|&square| self.neighbours(square, taken)));
        }
        let checks = vertices.into_iter().filter_map(|vertex| self.degree_check(vertex, taken, slots));
        let mut checks = Vec::from_iter(checks);
        checks.sort_by_key(|check| check.neighbours.len() as i64 + 2 * check.beyond_frontier);
        checks.truncate(MAX_CHECKS);
        checks
    }

    /// Only a square that is on every board still to come is sure to need its edges.
    fn degree_check(&self, vertex: Vertex, taken: Vertex, slots: &[Vertex]) -> Option<DegreeCheck> {
        let is_sure = (0..self.lengths_left(taken)[0] * self.strip.height).contains(&vertex);
        let all = is_sure.then(|| self.neighbours(vertex, taken)).filter(|all| all.len() <= MAX_CHECKED_NEIGHBOURS)?;
        let neighbours = slots_of(slots, all.iter().copied());
        let beyond_frontier = Some((all.len() - neighbours.len()) as i64).filter(|&beyond| beyond < 2)?;
        let least_edges = if self.strip.counted == Counted::Tours { 2 } else { 0 };
        Some(DegreeCheck { slot: slot_of(slots, vertex), neighbours, beyond_frontier, least_edges })
    }

    /// Sends each vertex that stays to the place of its image in the frontier.
    fn renumbering(&self, slots: &[Vertex], image: impl Fn(Vertex) -> Vertex) -> Vec<Option<u8>> {
        let place =
            |vertex| slot_of(&self.vertices, image(vertex)).expect("a symmetric board has a symmetric frontier");
        slots.iter().map(|&vertex| self.vertices.contains(&vertex).then(|| place(vertex))).collect()
    }

    fn complete(&self) -> u128 {
        if self.vertices.first() == Some(&OUTSIDE) { state::full(0) } else { state::BLANK }
    }

    fn lengths_left(&self, taken: Vertex) -> &[i64] {
        &self.lengths[self.lengths.partition_point(|&length| length <= taken / self.strip.height)..]
    }

    /// Whether the squares taken so far include their mirror images.
    fn is_balanced(&self, taken: Vertex) -> bool {
        self.mirror(taken) <= taken
    }

    fn neighbours(&self, square: Vertex, taken: Vertex) -> Vec<Vertex> {
        let Point { row, column } = self.point(square);
        let places = self.board.neighbours((row as usize, column as usize), &self.strip.moves);
        let squares = places.filter_map(|place| self.vertex(point(place)));
        let may_end = !self.strip.is_closed && (self.strip.ends.len() < 2 || self.is_end(square));
        squares.filter(|&vertex| vertex > taken).chain(may_end.then_some(OUTSIDE)).collect()
    }

    fn is_end(&self, square: Vertex) -> bool {
        self.strip.ends.contains(&self.point(square))
    }

    fn squares(&self, first: Vertex, length: i64) -> impl Iterator<Item = Vertex> {
        (first..length * self.strip.height).filter(|&vertex| !self.strip.holes.contains(&self.point(vertex)))
    }

    fn mirror(&self, vertex: Vertex) -> Vertex {
        if vertex == OUTSIDE { vertex } else { self.vertex(self.strip.mirror(self.point(vertex))).unwrap_or(vertex) }
    }

    fn point(&self, square: Vertex) -> Point {
        Point::new(self.row_order[(square % self.strip.height) as usize], square / self.strip.height)
    }

    fn vertex(&self, point: Point) -> Option<Vertex> {
        let rank = self.row_order.iter().position(|&row| row == point.row)?;
        self.board
            .contains((point.row as usize, point.column as usize))
            .then_some(point.column * self.strip.height + rank as i64)
    }
}

fn slot_of(slots: &[Vertex], vertex: Vertex) -> Option<u8> {
    slots.iter().position(|&held| held == vertex).map(|slot| slot as u8)
}

fn slots_of(slots: &[Vertex], vertices: impl IntoIterator<Item = Vertex>) -> Vec<u8> {
    vertices.into_iter().filter_map(|vertex| slot_of(slots, vertex)).collect()
}
