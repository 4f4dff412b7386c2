//! Lower bounds on a tour's mismatches, each from dropping one rule of a tour.

use turanga_tour::Graph;

use crate::matching::Agreement;
use crate::squares::Squares;

/// More mismatches than any tour has.
pub const IMPOSSIBLE: usize = u16::MAX as usize;

/// By step and square, the fewest mismatches from that visit to the end if the knight might revisit squares.
pub fn by_walking(squares: &Squares, graph: &Graph, agreement: &Agreement) -> Vec<Vec<usize>> {
    let mut table: Vec<Vec<usize>> = Vec::new();
    for step in (0..squares.len()).rev() {
        let bound = |square: usize| {
            let onward = table.last().map_or(Some(0), |later| graph.neighbours(square).map(|to| later[to]).min());
            let onward = onward.filter(|_| may_visit(squares, step, square)).unwrap_or(IMPOSSIBLE);
            onward + usize::from(!agreement.agrees(step, square))
        };
        table.push((0..squares.len()).map(bound).collect());
    }
    table.reverse();
    table
}

/// On a board of four rows, the step decides whether a tour is in an outer row or an inner one.
///
/// The outer rows hold half of the squares, and no move joins two of those. A tour that alternated throughout would
/// meet outer squares of one colour only. So it starts and ends outside, and makes one move from inner to inner, when
/// the outer squares of one colour are used up: half way.
fn may_visit(squares: &Squares, step: usize, square: usize) -> bool {
    let (row, column) = squares.places[square];
    let line = match squares.size() {
        _ if squares.board.has_holes() => return true,
        (4, _) => row,
        (_, 4) => column,
        _ => return true,
    };
    let from_nearer_end = step.min(squares.len() - 1 - step);
    matches!(line, 0 | 3) == from_nearer_end.is_multiple_of(2)
}

/// The fewest mismatches from a square of `first_colour` if the knight might move to any square of the other colour:
/// the steps that a maximum matching leaves over.
pub fn by_matching(colours: &[usize], first_colour: usize, agreement: &Agreement) -> usize {
    let count = colours.len();
    if colours.iter().filter(|&&colour| colour == first_colour).count() != count.div_ceil(2) {
        return IMPOSSIBLE;
    }
    let suits = |step, square: usize| colours[square] == (first_colour + step) % 2 && agreement.agrees(step, square);
    let mut pairing = Pairing { suits: &suits, step_of: vec![None; count], is_tried: vec![false; count] };
    let mut unpaired = 0;
    for step in 0..count {
        // What failed once fails again until the pairing changes.
        if pairing.place(step) {
            pairing.is_tried.fill(false);
        } else {
            unpaired += 1;
        }
    }
    unpaired
}

struct Pairing<'a> {
    suits: &'a dyn Fn(usize, usize) -> bool,
    step_of: Vec<Option<usize>>,
    is_tried: Vec<bool>,
}

impl Pairing<'_> {
    /// Finds a square for a step, moving other steps aside if it must.
    fn place(&mut self, step: usize) -> bool {
        let suits = self.suits;
        let mut suitable = (0..self.step_of.len()).filter(|&square| suits(step, square));
        let free = suitable.clone().find(|&square| self.step_of[square].is_none());
        let square = free.or_else(|| {
            suitable.find(|&square| {
                let is_new = !std::mem::replace(&mut self.is_tried[square], true);
                is_new && self.step_of[square].is_some_and(|other| self.place(other))
            })
        });
        square.inspect(|&square| self.step_of[square] = Some(step)).is_some()
    }
}
