//! The facts of a problem that tours are made from.

use super::problem::Ends;
use crate::{Facts, Point};

impl<'a> Facts<'a> {
    /// The piece's moves, sorted.
    pub fn offsets(self) -> &'a [Point] {
        &self.0.moves
    }

    /// Where the start lies, if it is one square.
    pub fn start(self) -> Option<Point> {
        match self.0.ends {
            Ends::Between(start, _) => start,
            Ends::EachToItself => None,
        }
    }
}
