//! Following the frontier along a strip, to write down each square's step.

use turanga_core::{FiniteBoard, Point};

use super::state::{FULL, SLOTS, State};
use super::step::{DegreeCheck, MAX_CHECKED_NEIGHBOURS, Step};
use super::strip::Strip;
use crate::tour::point;

/// A square, numbered in the order in which squares are taken.
type Vertex = i64;

/// An open tour is a cycle through one more vertex, which is next to every square that may end it. It keeps slot 0.
const OUTSIDE: Vertex = -1;

/// The steps of each column of a strip.
pub struct StripSteps {
    /// Each kind of column once.
    pub kinds: Vec<Vec<Step>>,
    /// The kind of each column.
    pub columns: Vec<usize>,
    /// Where the tours of a board are found once its last column is done.
    pub complete: State,
}

impl StripSteps {
    /// For boards of these ascending lengths, or `None` if the frontier outgrows a state.
    pub fn new(strip: &Strip, lengths: &[i64]) -> Option<Self> {
        let mut frontier = Frontier::new(strip, lengths)?;
        let mut strip_steps = Self { kinds: Vec::new(), columns: Vec::new(), complete: frontier.complete() };
        for column in 0..frontier.length {
            let squares: Vec<_> = frontier.squares(column * strip.height, column + 1).collect();
            let steps: Vec<_> = squares.into_iter().map(|square| frontier.take(square)).collect::<Option<_>>()?;
            let known = strip_steps.kinds.iter().rposition(|kind| *kind == steps);
            strip_steps.columns.push(known.unwrap_or(strip_steps.kinds.len()));
            strip_steps.kinds.extend(known.is_none().then_some(steps));
        }
        Some(strip_steps)
    }
}

struct Frontier<'a> {
    strip: &'a Strip,
    lengths: &'a [i64],
    length: i64,
    /// The longest of the boards.
    board: FiniteBoard,
    row_order: Vec<i64>,
    is_symmetric: bool,
    has_begun: bool,
    /// The vertices not yet taken that are next to one that is, in ascending order, which is that of their slots.
    vertices: Vec<Vertex>,
}

impl<'a> Frontier<'a> {
    fn new(strip: &'a Strip, lengths: &'a [i64]) -> Option<Self> {
        let row_order = (strip.height <= 2 * SLOTS as i64).then(|| strip.row_order())?;
        let (length, is_symmetric) = (*lengths.last()?, strip.is_symmetric());
        let vertices = if strip.is_closed { vec![] } else { vec![OUTSIDE] };
        let board =
            FiniteBoard::with_holes((strip.height as usize, length as usize), |at| strip.holes.contains(&point(at)));
        Some(Self { strip, lengths, length, board, row_order, is_symmetric, has_begun: false, vertices })
    }

    fn take(&mut self, square: Vertex) -> Option<Step> {
        let onward = self.neighbours(square, square);
        let mut slots = self.vertices.clone();
        let own = slot_of(&slots, square);
        let mut newcomers = onward.iter().filter(|vertex| !self.vertices.contains(vertex));
        if let Some(own) = own {
            slots[usize::from(own)] = newcomers.next().copied().unwrap_or(square);
        }
        slots.extend(newcomers);
        if slots.len() > SLOTS {
            return None;
        }
        self.vertices = slots.iter().copied().filter(|&vertex| vertex != square).collect();
        self.vertices.sort_unstable();

        let mut singles = slots_of(&slots, onward);
        let mut pairs: Vec<_> = singles.iter().flat_map(|&a| singles.iter().map(move |&b| (a, b))).collect();
        pairs.retain(|(a, b)| a < b);
        if self.is_end(square) {
            singles.retain(|&slot| slot == 0);
            pairs.retain(|&(slot, _)| slot == 0);
        }
        // Until a given end is taken, room is kept for its edge to the outside.
        let pending =
            Vec::from_iter(self.strip.ends.iter().filter_map(|&end| self.vertex(end)).filter(|&end| end > square));
        let folds = self.is_symmetric && self.is_balanced(square) && pending.iter().all(|&at| self.mirror(at) == at);
        Some(Step {
            own,
            singles,
            pairs,
            endings: if pending.is_empty() { self.endings(square, &slots) } else { Vec::new() },
            counted: std::mem::replace(&mut self.has_begun, true).then(|| self.complete()),
            degree_checks: self
                .vertices
                .iter()
                .filter_map(|&vertex| self.degree_check(vertex, square, &slots))
                .collect(),
            reserved: slots_of(&slots, pending.iter().copied().chain(pending.first().map(|_| OUTSIDE))),
            renumbered: self.renumbering(&slots, |vertex| vertex),
            mirrored: self.renumbering(&slots, |vertex| if folds { self.mirror(vertex) } else { vertex }),
        })
    }

    /// A cycle that closes now is a tour if it has filled every square of a board, and touched no other.
    fn endings(&self, taken: Vertex, slots: &[Vertex]) -> Vec<State> {
        let ending = |&length: &i64| {
            let fill = |state: State, square| Some(state.with(slot_of(slots, square)?, FULL));
            self.squares(taken + 1, length).try_fold(self.complete(), fill)
        };
        self.lengths_left(taken).iter().map_while(ending).collect()
    }

    /// Only a square that is on every board still to come is sure to need its edges.
    fn degree_check(&self, vertex: Vertex, taken: Vertex, slots: &[Vertex]) -> Option<DegreeCheck> {
        let is_sure = (0..self.lengths_left(taken)[0] * self.strip.height).contains(&vertex);
        let all = is_sure.then(|| self.neighbours(vertex, taken)).filter(|all| all.len() <= MAX_CHECKED_NEIGHBOURS)?;
        let neighbours = slots_of(slots, all.iter().copied());
        let beyond_frontier = Some((all.len() - neighbours.len()) as u64).filter(|&beyond| beyond < 2)?;
        Some(DegreeCheck { slot: slot_of(slots, vertex)?, neighbours, beyond_frontier })
    }

    /// Sends each vertex to the place of its image in the frontier, and the empty slots to the places after those.
    fn renumbering(&self, slots: &[Vertex], image: impl Fn(Vertex) -> Vertex) -> [u8; 16] {
        let mut empty = self.vertices.len() as u8..;
        std::array::from_fn(|slot| {
            let place = match slots.get(slot).filter(|vertex| self.vertices.contains(vertex)) {
                Some(&vertex) => slot_of(&self.vertices, image(vertex)),
                None => empty.next(),
            };
            place.expect("a symmetric board has a symmetric frontier")
        })
    }

    fn complete(&self) -> State {
        if self.strip.is_closed { State::BLANK } else { State::BLANK.with(0, FULL) }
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
