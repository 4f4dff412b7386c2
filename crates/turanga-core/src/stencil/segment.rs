//! Some of a stencil's steps as a stencil of their own, so that a run can stop and go on from a saved state.

use std::ops::Range;

use super::{Initial, Stencil};
use crate::Point;

impl Stencil {
    /// The steps from `steps.start`, which is even and becomes step 0, to `steps.end`. Unless it is the first segment,
    /// it begins with the field that the one before gave back.
    #[must_use]
    pub fn segment(&self, steps: Range<u64>) -> Self {
        assert!(steps.start.is_multiple_of(2) && steps.start <= steps.end && steps.end <= self.steps);
        let mut shifts = self.shifts.clone();
        shifts.rotate_left((steps.start / 2) as usize % self.shifts.len().max(1));
        Self {
            cones: self.cones.starting_at(steps.start),
            initial: if steps.start == 0 { self.initial } else { Initial::Given },
            steps: steps.end - steps.start,
            shifts,
            is_continued: steps.end < self.steps,
            ..self.clone()
        }
    }

    /// The squares of [`Initial::Given`], in reading order. A hole may be among them, with the value 0.
    pub fn initial_squares(&self) -> impl Iterator<Item = Point> {
        self.live(0, 0).squares().filter(|&square| self.colouring.is_live(0, square))
    }

    /// One line that, for one problem, is equal only for stencils whose states mean the same. It names the last step,
    /// on which the backward cone depends.
    pub fn identity(&self) -> String {
        let corners = [Point::new(0, 0), Point::new(0, 1), Point::new(1, 0)].map(|square| self.window.to_board(square));
        format!("{corners:?} {:?} {:?} {:?} {:?} {:?}", self.fold, self.initial, self.goal, self.cones, self.shifts)
    }
}
