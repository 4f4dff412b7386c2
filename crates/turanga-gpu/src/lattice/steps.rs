//! From a stencil's layers to commands.

use std::collections::VecDeque;

use turanga_core::lattice::{self, Layer};
use turanga_core::{Result, bail};

use super::command::{Command, DOUBLE, Span};
use super::lines::LineSpans;
use super::round::Round;
use super::run::Run;

/// Issues every command of a round.
pub fn issue_all(run: &mut Run<'_>, round: &Round<'_>) -> Result<()> {
    let (stencil, layers) = (round.stencil, round.stencil.layers());
    // What each plane holds.
    let mut recent = VecDeque::from_iter(stencil.state_steps(layers.start).map(|step| held(stencil.layer(step))));
    upload(run, round, &recent)?;

    let mut lines = None;
    for step in layers.clone() {
        let (layer, plane) = (stencil.layer(step), round.plane(step));
        if let Some(earlier) = (recent.len() == stencil.planes()).then(|| recent.pop_front()).flatten() {
            run.issue(Command::Set { value: 0 }, spans(plane, &layer.cleared_after(&earlier)))?;
        }
        compute(run, round, &layer)?;
        if let Some(given) = stencil.lines().filter(|_| step > 0) {
            slide(
                run,
                round,
                step,
                lines.get_or_insert_with(|| LineSpans::new(given, &layer.computed, round.lines())),
            )?;
        }
        let sums = layer.sums.iter().map(|(cells, weight)| Span { first: *weight, ..Span::of(plane, cells) });
        run.issue(Command::Sum { place: (step - layers.start) as usize, clears: stencil.clears_sums() }, sums)?;
        run.issue(Command::Copy, copies(plane, &layer.copies))?;
        run.issue(Command::Fetch, spans(plane, &layer.picks))?;
        run.end_step(layer.computed.iter().map(|cells| cells.len()).sum())?;
        recent.push_back(held(layer));
    }

    let is_kept = |layer: &&Layer| stencil.is_continued() && stencil.state_steps(layers.end).contains(&layer.step);
    let mut kept = recent.iter().filter(is_kept);
    kept.try_for_each(|layer| run.issue(Command::Fetch, spans(round.plane(layer.step), &layer.held)))
}

fn held(layer: Layer) -> Layer {
    Layer { step: layer.step, held: layer.held, ..Layer::default() }
}

fn spans(plane: u32, runs: &[lattice::Run]) -> impl Iterator<Item = Span> {
    runs.iter().map(move |run| Span::of(plane, run))
}

fn upload(run: &mut Run<'_>, round: &Round<'_>, layers: &VecDeque<Layer>) -> Result<()> {
    let mut cells = Vec::from_iter(layers.iter().flat_map(|layer| spans(round.plane(layer.step), &layer.held)));
    let mut total = 0;
    for span in &mut cells {
        (span.first, total) = (total, total + span.length);
    }
    let fits =
        |(state, modulus): (&&[u64], _)| state.len() == total as usize && state.iter().all(|value| value < modulus);
    if !round.states.iter().zip(&round.moduli).all(fits) {
        bail!(InvalidInput, "the state is not {total} reduced values for each modulus");
    }
    run.issue(Command::Upload, cells)
}

/// The sum of the terms. Weights go by Horner's rule, from their highest bit down.
fn compute(run: &mut Run<'_>, round: &Round<'_>, layer: &Layer) -> Result<()> {
    let plane = round.plane(layer.step);
    if layer.terms.is_empty() {
        return run.issue(Command::Set { value: (layer.step == 0).into() }, spans(plane, &layer.computed));
    }
    let mut instructions = Vec::new();
    for bit in (0..u32::BITS).rev() {
        if !instructions.is_empty() {
            instructions.push(DOUBLE);
        }
        // A term reads another plane, so no distance is `DOUBLE`.
        instructions.extend(layer.terms.iter().filter(|term| term.weight >> bit & 1 == 1).map(|term| {
            round.plane(layer.step - term.lag as u64).wrapping_sub(plane).wrapping_add(term.offset as u32)
        }));
    }
    instructions.chunks(round.most_instructions()).enumerate().try_for_each(|(index, instructions)| {
        run.issue(Command::Gather { instructions, is_continued: index > 0 }, spans(plane, &layer.computed))
    })
}

fn slide(run: &mut Run<'_>, round: &Round<'_>, step: u64, lines: &LineSpans) -> Result<()> {
    let (before, plane) = (round.plane(step - 1), round.plane(step));
    let within = |plane: u32| move |span: &Span| Span { start: plane + span.start, ..*span };
    run.issue(Command::SumLine, lines.lines.iter().map(within(before)))?;
    let command = Command::Slide { distance: before.wrapping_sub(plane) };
    lines.directions.iter().try_for_each(|rows| run.issue(command, rows.iter().map(within(plane))))
}

/// Adjacent copies of adjacent cells are one span.
fn copies(plane: u32, copies: &[[u32; 2]]) -> impl Iterator<Item = Span> {
    copies.chunk_by(|a, b| a.map(|cell| cell + 1) == *b).map(move |run| Span {
        start: plane + run[0][0],
        length: run.len() as u32,
        first: plane + run[0][1],
        second: 0,
    })
}
