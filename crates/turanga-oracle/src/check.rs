//! Putting a case to the product, and comparing an engine's answer with the textbook's.

use std::collections::HashMap;

use num_bigint::{BigInt, BigUint};
use turanga_core::{
    Batch, Board, End, Engine, Piece, Point, Problem, Residues, Square, Start, Stencil, Stencils, Wrap,
};

use crate::{Case, Ground, Place, Stop};

impl Case {
    /// The same problem in the product's terms.
    pub fn problem(&self) -> Problem {
        let (board, wrap) = match &self.ground {
            Ground::Bounded { rows, columns, holes, wrap_rows, wrap_columns } => {
                let line =
                    |row| (0..*columns).map(move |column| if holes.contains(&(row, column)) { '#' } else { '.' });
                let drawing: String = (0..*rows).flat_map(|row| line(row).chain(['\n'])).collect();
                let wraps = [Wrap::None, Wrap::Cylinder, Wrap::Torus];
                (Board::mask(drawing).unwrap(), wraps[usize::from(*wrap_rows) + usize::from(*wrap_columns)])
            }
            Ground::Infinite => (Board::INFINITE, Wrap::None),
            Ground::HalfPlane => (Board::HALF_PLANE, Wrap::None),
            Ground::QuarterPlane => (Board::QUARTER_PLANE, Wrap::None),
        };
        let square = |(row, column): Place| Square::At(row, column);
        let end = match self.stop {
            Stop::Anywhere => End::Any,
            Stop::AtStart => End::Start,
            Stop::At(end) => square(end).into(),
        };
        let start = self.start.map_or(Start::All, |start| square(start).into());
        let piece = Piece::from_moves(self.moves.iter().copied()).unwrap();
        Problem::builder(board).wrap(wrap).piece(piece).start(start).end(end).build().unwrap()
    }
}

fn run(engine: &dyn Engine, stencils: &[&Stencil], moduli: &[u64]) -> Vec<Residues> {
    let batches: Vec<_> = stencils.iter().map(|&stencil| Batch::new(stencil, moduli)).collect();
    let results = engine.run(&batches, &|_| Ok(())).unwrap();
    assert_eq!(results.len(), stencils.len());
    assert!(results.iter().all(|residues| residues.len() == moduli.len()));
    results
}

/// Panics unless `engine` counts the case's walks of 0 to `steps` steps rightly modulo each of `moduli`.
pub fn assert_counts(engine: &dyn Engine, case: &Case, steps: u64, moduli: &[u64]) {
    let stencils = Stencils::new(&case.problem(), steps).unwrap();
    let parts: Vec<_> = (0..stencils.count()).map(|index| stencils.part(index).unwrap()).collect();
    let results = run(engine, &Vec::from_iter(parts.iter().map(|part| &part.stencil)), moduli);
    let expected = case.counts(steps);
    for (index, &modulus) in moduli.iter().enumerate() {
        let mut counts = vec![BigUint::ZERO; expected.len()];
        for (part, residues) in parts.iter().zip(&results) {
            let sums = residues[index].clone();
            assert_eq!(sums.len(), part.stencil.output_len());
            assert!(sums.iter().all(|&sum| sum < modulus && (sum == 0 || !part.stencil.is_zero())), "{case:?}");
            for (total, count) in counts.iter_mut().zip(part.stencil.counts(sums, modulus)) {
                *total += BigUint::from(count) * part.weight.rem_euclid(modulus.into()) as u64;
            }
        }
        for (step, (count, expected)) in counts.iter().zip(&expected).enumerate() {
            assert_eq!(count % modulus, expected % modulus, "step {step} of {steps} modulo {modulus}: {case:?}");
        }
    }
}

/// Panics unless `engine` gives the walks on every square after `steps` rightly. The case's end is ignored.
pub fn assert_map(engine: &dyn Engine, case: &Case, steps: u64, moduli: &[u64]) {
    let case = Case { stop: Stop::Anywhere, ..case.clone() };
    let stencil = Stencil::for_map(&case.problem(), steps).unwrap();
    let field = case.fields().nth(steps as usize).unwrap();
    let squares = match case.ground {
        Ground::Bounded { .. } => case.ground.squares(),
        _ => field.keys().flat_map(|&(row, column)| [(row, column), (row + 1, column), (row, column + 1)]).collect(),
    };
    for (values, &modulus) in run(engine, &[&stencil], moduli).remove(0).into_iter().zip(moduli) {
        assert_eq!(values.len(), stencil.output_len());
        let values: HashMap<Point, u64> = stencil.field_squares().zip(values).collect();
        for &(row, column) in &squares {
            let value = stencil.locate(Point::new(row, column)).and_then(|square| values.get(&square));
            let expected = field.get(&(row, column)).cloned().unwrap_or_default() % modulus;
            let context = format_args!("{row},{column} after {steps} modulo {modulus}");
            assert_eq!(BigUint::from(value.copied().unwrap_or(0)), expected, "{context}: {case:?}");
        }
    }
}

/// Panics unless `engine` is right when the case's steps are run in random segments, each from the field of the one
/// before, and with random shifts if its moves allow them.
pub fn assert_segments(engine: &dyn Engine, case: &Case, steps: u64, moduli: &[u64], rng: &mut fastrand::Rng) {
    let shifts = case.random_shifts(rng);
    let stencils = Stencils::new(&case.problem(), steps).unwrap();
    let mut totals = vec![vec![BigInt::ZERO; steps as usize + 1]; moduli.len()];
    for part in (0..stencils.count()).map(|index| stencils.part(index).unwrap()) {
        let stencil = part.stencil.with_shifts(&shifts);
        let (mut first, mut state, mut sums) = (0, Vec::new(), vec![Vec::new(); moduli.len()]);
        while sums[0].len() <= stencil.steps() as usize {
            let last = stencil.steps().min(first + 2 * rng.u64(1..=steps / 2 + 1));
            let segment = stencil.segment(first..last);
            let outputs = engine.run(&[Batch { stencil: &segment, moduli, state: &state }], &|_| Ok(())).unwrap();
            state.clear();
            for (sums, mut output) in sums.iter_mut().zip(outputs.concat()) {
                assert_eq!(output.len(), segment.output_len());
                state.push(output.split_off((last - first) as usize + 1));
                assert!(sums.pop().is_none_or(|sum| sum == output[0]), "segments meet at step {first}: {case:?}");
                sums.extend(output);
            }
            first = last;
        }
        for ((totals, sums), &modulus) in totals.iter_mut().zip(sums).zip(moduli) {
            totals
                .iter_mut()
                .zip(stencil.counts(sums, modulus))
                .for_each(|(total, count)| *total += BigInt::from(count) * part.weight);
        }
    }
    for (totals, &modulus) in totals.iter().zip(moduli) {
        for (step, (total, expected)) in totals.iter().zip(case.moments(steps, &shifts)).enumerate() {
            assert_eq!(
                (total - expected) % modulus,
                BigInt::ZERO,
                "step {step} of {steps} modulo {modulus}, {shifts:?}: {case:?}"
            );
        }
    }
}
