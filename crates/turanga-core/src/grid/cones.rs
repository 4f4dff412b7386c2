//! Which squares matter at each step: those that a walk can have reached, and from which it can still be read out.

use std::ops::Range;

use super::fold::Fold;
use super::moves::advance;
use super::octagon::{DIRECTIONS, Octagon, UNBOUNDED};
use super::window::{Cut, Window};
use super::zone::Zone;
use crate::Point;

/// An octagon whose sides move at constant rates.
#[derive(Clone, Copy, Debug)]
struct Cone {
    base: Octagon,
    rates: [i64; 8],
}

impl Cone {
    const EVERYWHERE: Self = Self { base: Octagon([UNBOUNDED; 8]), rates: [0; 8] };

    /// The cone that begins as the hull of the orbit of `apex`. It sets no bound across a joined edge.
    fn new(fold: &Fold, apex: Point, rate: impl Fn(Point) -> i64) -> Self {
        let open =
            |direction: Point| fold.rows.wraps && direction.row != 0 || fold.columns.wraps && direction.column != 0;
        let orbit = fold.images(apex);
        Self {
            base: Octagon(
                DIRECTIONS.map(|direction| if open(direction) { UNBOUNDED } else { advance(&orbit, direction) }),
            ),
            rates: DIRECTIONS.map(|direction| if open(direction) { 0 } else { rate(direction) }),
        }
    }

    #[inline]
    fn bound(&self, side: usize, steps: i64) -> i64 {
        self.base.0[side] + steps * self.rates[side]
    }
}

/// A window's axis as the rim read-out sees it: the distance that one move covers toward each end that is a wall.
#[derive(Clone, Copy, Debug)]
struct Approach {
    length: i64,
    toward_walls: [i64; 2],
}

impl Approach {
    fn new(cut: Cut, moves: &[Point], up: Point) -> Self {
        let toward = |wall: bool, direction| if wall { advance(moves, direction).max(0) } else { 0 };
        Self { length: cut.length, toward_walls: [toward(cut.walls[0], -up), toward(cut.walls[1], up)] }
    }

    /// The coordinates from which so many moves cannot cross a wall.
    #[inline]
    fn interior(self, moves: i64) -> Range<i64> {
        moves * self.toward_walls[0]..self.length - moves * self.toward_walls[1]
    }
}

#[derive(Clone, Debug)]
pub struct Cones {
    /// The step that is called 0.
    first: i64,
    steps: i64,
    domain: Octagon,
    forward: Cone,
    backward: Cone,
    /// Set where the read-out is the walls' rim alone.
    rim: Option<[Approach; 2]>,
}

impl Cones {
    /// For `steps` of `moves` from `start`, which the fold must fix, read out at `end`. `None` is every square.
    pub fn new(fold: &Fold, moves: &[Point], start: Option<Point>, end: Option<Point>, steps: u64) -> Self {
        let forward = start.map(|start| Cone::new(fold, start, |direction| advance(moves, direction)));
        // The end is read at every step, so this cone never loses its apex.
        let backward = end.map(|end| Cone::new(fold, end, |direction| advance(moves, -direction).max(0)));
        Self {
            first: 0,
            steps: steps as i64,
            domain: fold.domain(),
            forward: forward.unwrap_or(Cone::EVERYWHERE),
            backward: backward.unwrap_or(Cone::EVERYWHERE),
            rim: None,
        }
    }

    /// Drops the squares from which no walk can try to leave by a wall, at the latest on the move after the last step.
    pub fn toward_walls(self, window: &Window, moves: &[Point]) -> Self {
        let rim = [
            Approach::new(window.rows, moves, Point::new(1, 0)),
            Approach::new(window.columns, moves, Point::new(0, 1)),
        ];
        Self { rim: Some(rim), ..self }
    }

    pub fn starting_at(&self, step: u64) -> Self {
        Self { first: self.first + step as i64, ..self.clone() }
    }

    #[inline]
    pub fn live(&self, step: u64, lag: u64) -> Zone {
        let (now, then) = (self.first + step as i64, self.first + step.saturating_sub(lag) as i64);
        let left = self.steps - now;
        let cones = Octagon::from_fn(|side| {
            self.forward.bound(side, now).max(self.forward.bound(side, then)).min(self.backward.bound(side, left))
        });
        let interior = self.rim.map(|[rows, columns]| (rows.interior(left + 1), columns.interior(left + 1)));
        let interior = interior.filter(|(rows, columns)| !rows.is_empty() && !columns.is_empty()).unwrap_or_default();
        Zone { outline: cones.intersection(self.domain), interior }
    }

    /// How a state that lists no squares names these cones.
    pub fn stored_name(&self) -> String {
        let cone = |cone: Cone| format!("Cone {{ base: Octagon({:?}), rates: {:?} }}", cone.base.0, cone.rates);
        let approach =
            |axis: Approach| format!("Approach {{ length: {}, toward_walls: {:?} }}", axis.length, axis.toward_walls);
        let rim = self.rim.map_or("None".into(), |rim| format!("Some([{}])", rim.map(approach).join(", ")));
        let (steps, domain, forward, backward) = (self.steps, self.domain.0, cone(self.forward), cone(self.backward));
        format!(
            "Cones {{ first: 0, steps: {steps}, domain: Octagon({domain:?}), forward: {forward}, backward: {backward}, rim: {rim} }}"
        )
    }

    /// An octagon around every square that is ever live.
    pub fn envelope(&self) -> Octagon {
        let cones = Octagon::from_fn(|side| {
            // With any lag the forward side never draws back, and the backward side never advances,
            // so the nearer of the two is farthest out where they cross.
            let (ahead, behind) = (self.forward.rates[side].max(0), self.backward.rates[side]);
            let nearer = |step: i64| {
                (self.forward.base.0[side] + step * ahead).min(self.backward.bound(side, self.steps - step))
            };
            let gap = self.backward.bound(side, self.steps) - self.forward.base.0[side];
            let crossing = (gap / (ahead + behind).max(1)).clamp(0, self.steps);
            nearer(crossing).max(nearer((crossing + 1).min(self.steps)))
        });
        cones.intersection(self.domain)
    }
}
