//! Counting and listing the squares of a model.

use super::{Model, Target};
use crate::lattice::slab::{Section, Slab};
use crate::lattice::{Bounds, FAR, Region, Symmetries, Symmetry, Vector, moved, points, unit, volume};
use crate::text::quantity;
use crate::{Result, bail};

/// The most rows of a region that are gone through.
const MAX_ROWS: f64 = (1 << 22) as f64;
const MAX_ENDS: usize = 1 << 20;

impl Model {
    /// Has walks start on every square, and counts those.
    pub(crate) fn start_everywhere(&mut self) -> Result<()> {
        let Some([low, mut high]) = self.bounds() else {
            bail!(InvalidInput(Start), "the region is unbounded, so it has infinitely many starts; start on one square")
        };
        if !self.condition.is_everywhere() {
            // Along an axis that the condition leaves alone, every cross-section is the same.
            let mut alike = 1u128;
            for axis in (0..self.dimensions).filter(|&axis| self.mask.is_none() && !self.condition.depends_on(axis)) {
                alike = alike.saturating_mul(self.side(axis) as u128);
                high[axis] = low[axis];
            }
            let mut squares = 0;
            self.for_each_run(&self.condition, [low, high], |_, length| {
                squares += length as u128;
                Ok(())
            })?;
            self.squares = alike.saturating_mul(squares);
        } else if self.mask.is_some() {
            self.squares = points([low, high]).filter(|&point| !self.is_hole(point)).count() as u128;
        }
        match self.squares {
            0 => bail!(InvalidInput(Condition), "no square of the board meets the condition; widen it"),
            u128::MAX => bail!(TooLarge, "the board has over 2^128 starts; start on one square"),
            _ => self.start = None,
        }
        Ok(())
    }

    /// The squares on which walks may end, by x first. An error if they are endless.
    pub fn ends(&self) -> Result<Vec<Vector>> {
        let region = match &self.target {
            Target::Squares(ends) => return Ok(ends.clone()),
            Target::Within(region) => region.intersection(&self.region()),
            Target::Anywhere => self.region(),
            _ => bail!(InvalidInput(End), "a row for each end needs squares to end on; give a condition or a list"),
        };
        let Some(bounds) = region.bounds(self.dimensions) else { return Ok(Vec::new()) };
        if bounds.as_flattened().iter().any(|side| side.abs() == FAR) {
            bail!(InvalidInput(End), "the ends are infinitely many; bound each coordinate, as in `y=0 and 0<=x<=20`")
        }
        let (mut ends, along) = (Vec::new(), unit(self.dimensions - 1, 1));
        self.for_each_run(&region, bounds, |first, length| {
            if ends.len() as i64 + length > MAX_ENDS as i64 {
                bail!(TooLarge, "there are more than {MAX_ENDS} ends; narrow the condition");
            }
            ends.extend((0..length).map(|k| moved(first, k, along)));
            Ok(())
        })?;
        Ok(ends)
    }

    /// The symmetries of a bounded board and its moves, of those that `keeps` accepts.
    pub(crate) fn symmetries(&self, keeps: impl Fn(&Symmetry) -> bool) -> Symmetries {
        let [low, high] = self.walls;
        let sides = moved(high, -1, low);
        let keeps_holes = |symmetry: &Symmetry| {
            let mut holes = points(self.walls).filter(|&point| self.is_hole(point));
            self.mask.is_none() || holes.all(|hole| self.is_hole(symmetry.apply(hole)))
        };
        Symmetries::new(self.dimensions, moved(low, 1, high), |symmetry| {
            [sides, self.periods].iter().all(|&lengths| symmetry.turn(lengths).map(i64::abs) == lengths)
                && self.keeps_moves(symmetry)
                && symmetry.fixes(&self.condition)
                && keeps(symmetry)
                && keeps_holes(symmetry)
        })
    }

    /// Visits the first square and the length of each run of a region along the last axis.
    fn for_each_run(
        &self,
        region: &Region,
        [low, high]: Bounds,
        mut visit: impl FnMut(Vector, i64) -> Result<()>,
    ) -> Result<()> {
        let (last, mut size) = (self.dimensions - 1, moved(high, -1, low));
        let columns = 0..std::mem::take(&mut size[last]) + 1;
        if volume([[0; 4], size]) > MAX_ROWS || columns.end > 1 << 38 {
            let squares = quantity(volume([low, high]));
            bail!(TooLarge, "the condition spans {squares} squares, too many to go through; narrow it");
        }
        let region = region.map(|half_space| Some(half_space.seen_from(low)));
        let along = unit(last, 1);
        let mut section = Section::default();
        for base in points([[0; 4], size]) {
            section.cut(&Slab { base, across: [0; 4], along, rows: 0..1, columns: columns.clone() }, region.pieces());
            for span in section.spans(0, &columns).drain(..) {
                let square = |k| moved(moved(low, 1, base), k, along);
                if self.mask.is_none() {
                    visit(square(span.start), span.end - span.start)?;
                } else {
                    span.map(square).filter(|&square| !self.is_hole(square)).try_for_each(|square| visit(square, 1))?;
                }
            }
        }
        Ok(())
    }
}
