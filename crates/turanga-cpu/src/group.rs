//! The values of one group, from block to block.

use std::sync::Arc;

use turanga_core::Result;
use turanga_core::stencil::{Held, Layer};

use crate::LANES;
use crate::marks::{Found, update_unread};
use crate::memory::grow;
use crate::numbers::Numbers;
use crate::planes::Plane;
use crate::program::{Program, Turn};

/// The planes that the next block begins with, each with its face and its step. Any other is all zeros.
#[derive(Default)]
pub struct Group(Vec<(usize, i64, Plane)>);

/// What each group of limbs leaves for the next, in one block: a word for each cell that is carried.
#[derive(Default)]
pub struct Carries {
    /// For each face, and then each step.
    planes: Vec<Vec<Vec<u16>>>,
    passages: Vec<Vec<Vec<u16>>>,
}

impl Group {
    /// Has `fill` write each value of a state, given its place there.
    pub fn begin(
        program: &Program<'_>,
        state: &[Held],
        width: usize,
        fill: impl Fn(usize, &mut [u32]),
    ) -> Result<Self> {
        let (mut group, mut places) = (Self::default(), 0..);
        for Held { face, step, cells } in state {
            let mut plane = program.spares[*face].take(&Arc::new(Layer::holding(cells.clone())), width, false)?;
            plane.words().chunks_mut(width).zip(&mut places).for_each(|(cell, place)| fill(place, cell));
            group.0.push((*face, *step, plane));
        }
        Ok(group)
    }

    /// Visits the values of a state that may not be zero, with their places there.
    pub fn finish(mut self, program: &Program<'_>, state: &[Held], mut visit: impl FnMut(usize, &[u32])) {
        let mut first = 0;
        for Held { face, step, cells } in state {
            if let Some(mut plane) = self.take(*face, *step) {
                plane.for_each_among(cells, |place, value| visit(first + place, value));
            }
            first += cells.end();
        }
        self.0.into_iter().for_each(|(face, _, plane)| program.spares[face].give_back(plane));
    }

    /// Takes a block's steps, and gives their read-out: the lanes of each value in turn.
    pub fn advance(&mut self, turn: &Turn<'_>, carries: &mut Carries) -> Result<Vec<i128>> {
        let Turn { program, block, numbers, .. } = turn;
        let faces = program.stencil.faces().len();
        let mut planes: Vec<Vec<Plane>> = (0..faces).map(|face| self.planes(turn, face)).collect::<Result<_>>()?;
        carries.ready(turn)?;

        let (mut read_out, mut picks, mut first) = (Vec::new(), &block.picks[..], block.steps.start);
        while first < block.steps.end {
            // A pass ends where probes are due, since it overwrites its steps.
            let end = picks.first().map_or(block.steps.end, |pick| pick.0 + 1);
            let places = (first - block.steps.start) as usize..(end - block.steps.start) as usize;
            let on_board = &mut carries.planes[0][places.clone()];
            let found = if program.stencil.slides() == 0 {
                turn.advance(first..end, &mut planes[0], on_board)?
            } else {
                let slide = |(step, words): (u64, &mut Vec<u16>)| {
                    turn.sum_terms(0, step, &mut planes[0]);
                    Ok(vec![turn.finish_step(0, step, &mut planes[0], words)?])
                };
                (first..).zip(on_board).map(slide).collect::<Result<_>>()?
            };
            for ((step, place), found) in (first..).zip(places).zip(found) {
                let total = step_faces(turn, step, place, found, &mut planes[1..], carries)?;
                read_out.extend(total[..numbers.lanes()].iter().filter(|_| program.stencil.has_sums()));
            }
            let words = planes[0][block.plane(0, end as i64 - 1)].words();
            for (_, cell) in picks.split_off(..picks.partition_point(|pick| pick.0 < end)).unwrap_or_default() {
                let value = cell.map_or(&[0; 2 * LANES][..], |cell| &words[cell as usize * numbers.width()..]);
                read_out.extend(lanes(numbers, value));
            }
            first = end;
        }

        for (face, planes) in planes.into_iter().enumerate() {
            let mut planes = Vec::from_iter(planes.into_iter().map(Some));
            let kept = |step: i64| Some((face, step, planes[block.plane(face, step)].take()?));
            self.0.extend(block.next_history().filter_map(kept));
            planes.into_iter().flatten().for_each(|plane| program.spares[face].give_back(plane));
        }
        turn.report_all().map(|()| read_out)
    }

    /// The planes of a face for a block, with its history in them.
    fn planes(&mut self, turn: &Turn<'_>, face: usize) -> Result<Vec<Plane>> {
        let (block, width, spares) = (turn.block, turn.numbers.width(), &turn.program.spares[face]);
        let plane = |step: i64| {
            let layer = block.layer(face, step);
            if !block.history().contains(&step) {
                return spares.take(layer, width, true);
            }
            let mut before = match self.take(face, step) {
                Some(plane) if Arc::ptr_eq(&plane.layer, layer) => return Ok(plane),
                before => before,
            };
            let mut plane = spares.take(layer, width, false)?;
            plane.copy_from(before.as_mut(), turn.threads);
            update_unread(layer, plane.words(), width);
            before.into_iter().for_each(|before| spares.give_back(before));
            Ok(plane)
        };
        (block.history().start..).take(block.planes(face)).map(plane).collect()
    }

    fn take(&mut self, face: usize, step: i64) -> Option<Plane> {
        let place = self.0.iter().position(|held| (held.0, held.1) == (face, step))?;
        Some(self.0.swap_remove(place).2)
    }
}

/// Takes a step, at this place of its block, on the faces after the board. It gives the read-out of them all.
fn step_faces(
    turn: &Turn<'_>,
    step: u64,
    place: usize,
    on_board: Vec<Found>,
    planes: &mut [Vec<Plane>],
    carries: &mut Carries,
) -> Result<[i128; LANES]> {
    (1..).zip(&mut *planes).for_each(|(face, planes)| turn.sum_terms(face, step, planes));
    let (mut total, mut found) = ([0; LANES], on_board);
    for face in 0..=planes.len() {
        if face > 0 {
            found.push(turn.finish_step(face, step, &mut planes[face - 1], &mut carries.planes[face][place])?);
        }
        for found in found.drain(..) {
            total.iter_mut().zip(found.total).for_each(|(total, more)| *total += more);
            turn.pass_on(face, step, found.passed, planes, &mut carries.passages[face][place]);
        }
    }
    Ok(total)
}

/// The numbers of the cell that some words begin with.
pub fn lanes(numbers: &Numbers, words: &[u32]) -> impl Iterator<Item = i128> {
    let (is_narrow, is_signed) = (numbers.width() == 1, matches!(numbers, Numbers::Limbs { .. }));
    (0..numbers.lanes()).map(move |lane| {
        let value =
            if is_narrow { words[0].into() } else { u64::from(words[2 * lane + 1]) << 32 | u64::from(words[2 * lane]) };
        if is_signed { value.cast_signed().into() } else { value.into() }
    })
}

impl Carries {
    /// Makes a list for each face and step. The lowest group of limbs fills them with carries of zero, since a group may
    /// compute cells that the one below has passed over.
    fn ready(&mut self, turn: &Turn<'_>) -> Result<()> {
        let (block, faces) = (turn.block, turn.program.stencil.faces().len());
        for lists in [&mut self.planes, &mut self.passages] {
            lists.resize_with(faces, Vec::new);
            lists.iter_mut().for_each(|steps| steps.resize_with(block.steps.clone().count(), Vec::new));
        }
        let Numbers::Limbs { radix, is_lowest: true, .. } = turn.numbers else { return Ok(()) };
        for face in 0..faces {
            for ((step, cells), passed) in block.steps.clone().zip(&mut self.planes[face]).zip(&mut self.passages[face])
            {
                let layer = block.layer(face, step as i64);
                let carried = if face > 0 || turn.is_settled_at(step) { layer.cells() } else { 0 };
                for (words, length) in [(cells, carried), (passed, layer.passages.len())] {
                    words.clear();
                    grow(words, length, radix.no_carry())?;
                }
            }
        }
        Ok(())
    }
}
