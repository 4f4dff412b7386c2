//! The values from which a run goes on, and the squares that they belong to.

use super::Stencil;
use super::cells::{Cells, Run};
use super::zone::Segment;
use crate::Result;
use crate::lattice::{Bounds, Vector, hull, moved};

/// The squares of one face at one step whose values are part of a state. A hole may be among them.
#[derive(Clone, Debug)]
pub struct Held {
    /// Its place among the stencil's faces.
    pub face: usize,
    /// The step.
    pub step: i64,
    /// The squares, numbered from 0.
    pub cells: Cells,
}

/// Squares of the board in a line, as a saved state names them. Along an axis that their face has passed they have the
/// coordinate of the window's origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Stretch {
    pub step: i64,
    /// A bit for each axis that their face has passed, x the lowest.
    pub passed: i64,
    pub first: Vector,
    pub along: Vector,
    pub len: i64,
}

impl Stretch {
    /// Its squares, in order. Those across a join may lie off the board.
    pub fn squares(self) -> impl Iterator<Item = Vector> {
        (0..self.len).map(move |index| moved(self.first, index, self.along))
    }
}

impl Stencil {
    /// The parts of the state at a step, in the order of their values. At step 0 every value is 1.
    pub fn held(&self, step: u64) -> Result<Vec<Held>> {
        let (geometry, mut held) = (&self.geometry, Vec::new());
        for (index, face) in geometry.faces.iter().enumerate().take(if step == 0 { 1 } else { usize::MAX }) {
            for step in (step as i64 + 1 - face.longest_lag() as i64).max(0)..=step as i64 {
                let segments = match geometry.start() {
                    Some(start) if step == 0 => vec![Segment { first: start, key: face.cosets.key(start), len: 1 }],
                    _ => face.live(step).map_or_else(Vec::new, |zone| zone.segments(&face.cosets, step)),
                };
                held.push(Held { face: index, step, cells: Cells::number(&segments)? });
            }
        }
        Ok(held)
    }

    /// The least box around the squares of some state of the board and their images, if it has any.
    pub fn bounds_of(&self, held: &Held) -> Option<Bounds> {
        let face = &self.faces()[0];
        let ends = |run: &Run| {
            [0, run.len - 1].map(|cell| moved(face.cosets.point(held.step, run.key), cell.into(), face.along()))
        };
        let images = held.cells.0.iter().flat_map(ends).flat_map(|end| face.symmetries.orbit(end));
        hull(images.map(|image| moved(self.geometry.window.origin, 1, image)))
    }

    /// The squares of the state at a step, in the order of their values.
    pub fn stretches(&self, step: u64) -> Result<Vec<Stretch>> {
        let mut stretches = Vec::new();
        for Held { face, step, cells } in self.held(step)? {
            let face = &self.faces()[face];
            let passed = (0..4).map(|axis| i64::from(face.passed[axis]) << axis).sum();
            stretches.extend(cells.0.iter().map(|run| Stretch {
                step,
                passed,
                first: moved(self.geometry.window.origin, 1, face.cosets.point(step, run.key)),
                along: face.along(),
                len: run.len.into(),
            }));
        }
        Ok(stretches)
    }

    /// The state at a step, from the values of the same walks on other squares: any that have, of every square that
    /// matters, an image under the stencil's symmetries. It is `None` if they are on a face that the stencil lacks.
    pub fn state_from<V: Clone + Default>(
        &self,
        step: u64,
        stretches: &[Stretch],
        values: Vec<V>,
    ) -> Result<Option<Vec<V>>> {
        if stretches.iter().map(|stretch| stretch.len).sum::<i64>() != values.len() as i64 {
            return Ok(None);
        }
        if self.stretches(step)? == stretches {
            return Ok(Some(values));
        }
        let (held, mut values) = (self.held(step)?, values.into_iter());
        let mut states = Vec::from_iter(held.iter().map(|held| vec![V::default(); held.cells.end()]));
        for stretch in stretches {
            let passed = std::array::from_fn(|axis| stretch.passed >> axis & 1 == 1);
            let is_its = |held: &Held| held.step == stretch.step && self.faces()[held.face].passed == passed;
            let Some(place) = held.iter().position(is_its) else { return Ok(None) };
            let (face, mut hint) = (&self.faces()[held[place].face], 0);
            for (square, value) in stretch.squares().zip(&mut values) {
                let point = self.geometry.window.locate(self.model(), square);
                for image in point.into_iter().flat_map(|point| face.symmetries.orbit(point)) {
                    let key = face.cosets.key(image);
                    let is_held = face.domain.iter().all(|side| side.value(image) >= 0)
                        && face.cosets.point(stretch.step, key) == image;
                    if let Some(cell) = is_held.then(|| held[place].cells.cell(key, &mut hint)).flatten() {
                        states[place][cell as usize] = value.clone();
                    }
                }
            }
        }
        Ok(Some(states.into_iter().flatten().collect()))
    }

    /// One line that, for one map, is equal only for stencils whose last states have the same squares in the same order.
    pub fn squares_name(&self) -> String {
        let stretches = self.stretches(self.last()).unwrap_or_default();
        let numbers =
            stretches.iter().flat_map(|stretch| stretch.first.into_iter().chain(stretch.along).chain([stretch.len]));
        // Their polynomial at 3^38, modulo the prime 2^61 - 1.
        let digest =
            numbers.fold(0, |digest, number| (digest * 3_i128.pow(38) + i128::from(number)).rem_euclid((1 << 61) - 1));
        format!("stretches={} digest={digest}", stretches.len())
    }

    /// How many squares each value of the state at a step stands for.
    pub(crate) fn weights(&self, step: u64) -> Result<Vec<u32>> {
        let weight = |square| self.faces()[0].symmetries.weight(moved(square, -1, self.geometry.window.origin));
        Ok(self.stretches(step)?.into_iter().flat_map(Stretch::squares).map(weight).collect())
    }

    /// The place among a part of a state of the value that stands for a square of the board, if it has one.
    pub fn locate(&self, held: &Held, square: Vector) -> Option<usize> {
        let point = self.geometry.window.locate(self.model(), square)?;
        self.faces()[held.face].cell(&held.cells, held.step, point).map(|cell| cell as usize)
    }
}
