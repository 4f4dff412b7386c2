//! Which squares a walk can be on after an even or an odd number of steps.

use crate::Point;

/// The parities of row and column that can hold walks at each parity of the step.
///
/// After t steps a walk is at `start + t * m + d`, where m is any one move and d is a sum of differences of moves.
/// Taken modulo 2, that leaves the knight on alternate squares, Gessel's steps on alternate rows, the camel on a
/// quarter of the squares, and the king on all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colouring {
    /// For even and odd steps, a bit for each of the four parities that is live.
    live: [u8; 2],
}

fn parity(point: Point) -> u8 {
    ((point.row & 1) << 1 | point.column & 1) as u8
}

/// The set of parities that results from adding `shift` to each in `set`.
fn shifted(set: u8, shift: u8) -> u8 {
    (0..4).filter(|parity| set >> parity & 1 == 1).fold(0, |moved, parity| moved | 1 << (parity ^ shift))
}

impl Colouring {
    pub(crate) const NONE: Self = Self { live: [0b1111; 2] };

    /// `periods` are the offsets that lead a wrapped board back to the same square.
    pub(crate) fn detect(start: Point, moves: &[Point], periods: [Point; 2]) -> Self {
        let first = moves.first().copied().unwrap_or_default();
        let differences = moves.iter().map(|&step| step - first).chain(periods);
        let even = differences.fold(1 << parity(start), |set, difference| set | shifted(set, parity(difference)));
        Self { live: [even, shifted(even, parity(first))] }
    }

    /// Whether `point` can hold walks at `step`.
    #[inline]
    pub fn is_live(self, step: u64, point: Point) -> bool {
        self.live[step as usize & 1] >> parity(point) & 1 == 1
    }

    /// The distance between live squares in a row: 1 or 2.
    #[inline]
    pub fn column_stride(self) -> i64 {
        if self.live[0] == 0b1111 || self.live[0] == 0b0011 || self.live[0] == 0b1100 { 1 } else { 2 }
    }

    /// The first column from 0 that is live in `row` at `step`, or `None` if the whole row is empty then.
    #[inline]
    pub fn first_column(self, step: u64, row: i64) -> Option<i64> {
        (0..2).find(|&column| self.is_live(step, Point::new(row, column)))
    }

    /// The share of the squares that is live at each step: 1, 1/2 or 1/4.
    pub fn density(self) -> f64 {
        f64::from(self.live[0].count_ones()) / 4.0
    }
}
