//! Running a stencil modulo some numbers: as many groups of them at a time as the memory holds.

use std::ops::Range;

use turanga_core::stencil::{Block, Held};
use turanga_core::{Batch, Monitor, Residues, Result};

use crate::LANES;
use crate::group::{Group, lanes};
use crate::growth::Growth;
use crate::numbers::{Lazy, Numbers};
use crate::options::Lanes;
use crate::program::Program;
use crate::rounds::{self, Groups};

/// The moduli of one group.
struct Moduli {
    /// Their places in the batch.
    places: Range<usize>,
    numbers: Numbers,
}

impl Groups for &[Moduli] {
    const IS_CHAINED: bool = false;

    fn numbers(&self, group: usize, _: &Block) -> Option<Numbers> {
        Some(self[group].numbers)
    }

    fn cell_work(&self, group: usize) -> f64 {
        self[group].places.len() as f64
    }
}

/// Runs a batch with so many groups in memory at once.
pub fn run(
    program: &Program<'_>,
    batch: &Batch<'_>,
    lanes: Lanes,
    at_once: usize,
    monitor: Monitor<'_>,
) -> Result<Residues> {
    let stencil = batch.stencil;
    let first = stencil.held(stencil.first())?;
    let last = if stencil.gives_state() { stencil.held(stencil.last())? } else { Vec::new() };
    let length = stencil.read_out_len() + last.iter().map(|held| held.cells.end()).sum::<usize>();
    let mut outputs = Vec::from_iter(batch.moduli.iter().map(|_| Vec::with_capacity(length)));
    for round in groups(batch, lanes).chunks(at_once) {
        let mut groups: Vec<Group> =
            round.iter().map(|moduli| begin(program, batch, &first, moduli)).collect::<Result<_>>()?;
        rounds::run(program, &round, &mut groups, monitor, |group, _, read_out| {
            let Moduli { places, numbers } = &round[group];
            for (lane, place) in places.clone().enumerate() {
                let totals = read_out.iter().skip(lane).step_by(numbers.lanes());
                outputs[place].extend(totals.map(|&total| reduced(total, batch.moduli[place])));
            }
        })?;
        for (group, Moduli { places, numbers }) in groups.into_iter().zip(round) {
            outputs[places.clone()].iter_mut().for_each(|output| output.resize(length, 0));
            group.finish(program, &last, |square, words| {
                for (place, value) in places.clone().zip(self::lanes(numbers, words)) {
                    outputs[place][stencil.read_out_len() + square] = reduced(value, batch.moduli[place]);
                }
            });
        }
    }
    Ok(outputs)
}

fn groups(batch: &Batch<'_>, lanes: Lanes) -> Vec<Moduli> {
    let (growth, mut groups) = (Growth::of(batch.stencil), Vec::new());
    for (first, moduli) in (0..).step_by(LANES).zip(batch.moduli.chunks(LANES)) {
        let single =
            |(place, &modulus)| Moduli { places: place..place + 1, numbers: Numbers::of_modulus(modulus, growth) };
        match (lanes == Lanes::Moduli).then(|| Lazy::new(moduli, LANES, growth)).flatten() {
            Some(lazy) => groups.push(Moduli { places: first..first + moduli.len(), numbers: Numbers::Lazy(lazy) }),
            None => groups.extend((first..).zip(moduli).map(single)),
        }
    }
    groups
}

fn begin(program: &Program<'_>, batch: &Batch<'_>, state: &[Held], moduli: &Moduli) -> Result<Group> {
    Group::begin(program, state, moduli.numbers.width(), |square, words| {
        words.fill(0);
        for (lane, place) in words.chunks_mut(2).zip(moduli.places.clone()) {
            let value = batch.state.get(place).map_or(1 % batch.moduli[place], |state| state[square]);
            lane.iter_mut().zip([value as u32, (value >> 32) as u32]).for_each(|(word, half)| *word = half);
        }
    })
}

#[inline]
fn reduced(total: i128, modulus: u64) -> u64 {
    u64::try_from(total).map_or_else(|_| (total.cast_unsigned() % u128::from(modulus)) as u64, |total| total % modulus)
}
