//! Running a problem's stencils a segment at a time, and saving the state between segments.

use std::time::Instant;

use turanga_core::checkpoint::{Checkpoint, Kind, SaveClock};
use turanga_core::stencil::Ring;
use turanga_core::{Result, Stencil};

use super::saved::Resumed;
use super::state::{State, Value};
use super::values::Walks;
use super::way::Way;

/// The values of one run.
pub(super) type Values<R> = Vec<<<R as Runs>::Ring as Ring>::Value>;

/// Several runs of one problem that an engine takes together: its moduli, or the one run on limbs.
pub(super) trait Runs {
    type Ring: Ring<Value: Value>;

    /// What each run's state is saved as, and its numbers.
    fn runs(&self) -> Vec<(String, Self::Ring)>;

    /// The engine's price for a segment.
    fn seconds(&self, segment: &Stencil) -> f64;

    /// The segment's output for `some` of the runs, from their fields.
    fn advance(&self, segment: &Stencil, some: &[usize], fields: Vec<Values<Self>>) -> Result<Vec<Values<Self>>>;
}

/// The totals over all the parts, for each run. It goes on from the checkpoint's states if it has any of `ways`, and
/// adds to them. Otherwise it takes the first.
pub(super) fn run<R: Runs>(
    walks: &Walks,
    ways: &[&Way],
    engine: &R,
    checkpoint: Option<&dyn Checkpoint>,
) -> Result<Vec<Values<R>>> {
    let runs = engine.runs();
    let resumed = checkpoint.map(|checkpoint| walks.resume(checkpoint, &runs, ways)).transpose()?.flatten();
    let Resumed { way, mut states } =
        resumed.unwrap_or_else(|| Resumed { way: ways[0].clone(), states: vec![State::default(); runs.len()] });
    let mut clock = Clock::new(checkpoint.map_or(f64::INFINITY, |checkpoint| checkpoint.interval()));
    let is_over = |state: &State<_>| state.position.0 == way.parts.count();

    // A kill between the saves of two runs leaves them at different places, so those behind catch up first.
    while let Some((index, first)) = states.iter().filter(|state| !is_over(state)).map(|state| state.position).min() {
        let part = way.part(index)?;
        let some = Vec::from_iter((0..states.len()).filter(|&run| states[run].position == (index, first)));
        let ahead = states.iter().map(|state| state.position).filter(|&(other, step)| other == index && step > first);
        let limit = ahead.map(|(_, step)| step).min().unwrap_or(part.stencil.last());
        let seconds_to = |last| engine.seconds(&part.stencil.segment(first..last));
        let last = if part.stencil.is_zero() { limit } else { clock.last_step(first..limit, seconds_to) };
        let segment = part.stencil.segment(first..last);

        let fields = some.iter().map(|&run| std::mem::take(&mut states[run].field)).collect();
        let outputs = if segment.is_zero() {
            vec![vec![Default::default(); segment.read_out_len()]; some.len()]
        } else {
            clock.time(|| engine.seconds(&segment), || engine.advance(&segment, &some, fields))?
        };
        for (&run, mut output) in some.iter().zip(outputs) {
            let (state, ring) = (&mut states[run], runs[run].1);
            if first == 0 {
                state.values = segment.first_values(ring);
            }
            if last < part.stencil.last() {
                segment.extend_values(ring, &mut state.values, output.drain(..segment.read_out_len()).collect());
                (state.position, state.field) = ((index, last), output);
            } else {
                segment.extend_values(ring, &mut state.values, output);
                part.add_to(ring, &mut state.totals, std::mem::take(&mut state.values));
                state.position = (index + 1, 0);
            }
        }
        let is_due = last < limit || clock.is_half_due();
        if let Some(checkpoint) = checkpoint.filter(|_| is_due && !states.iter().all(is_over)) {
            let squares = if last < part.stencil.last() { part.stencil.stretches(last)? } else { Vec::new() };
            let key = walks.state_key(&way);
            let began = Instant::now();
            for &run in &some {
                checkpoint.save_words(Kind::State, &key, &runs[run].0, &states[run].to_words(&squares))?;
            }
            clock.saves.saved(began);
        }
    }
    let finish = |(mut state, (_, ring)): (State<_>, (String, R::Ring))| {
        way.parts.finish(ring, &mut state.totals);
        state.totals
    };
    Ok(states.into_iter().zip(runs).map(finish).collect())
}

/// Ends each segment when a save is due.
struct Clock {
    saves: SaveClock,
    /// Measured time over priced time. At first it is cautious.
    pace: f64,
}

impl Clock {
    fn new(interval: f64) -> Self {
        Self { saves: SaveClock::new(interval), pace: 2.0 }
    }

    /// The end of a part is a cheap place to save, so half the pause is enough there.
    fn is_half_due(&self) -> bool {
        self.saves.seconds_left() <= self.saves.pause() / 2.0
    }

    /// The last of `steps`, or the last even one that can be reached before a save is due.
    fn last_step(&self, steps: std::ops::Range<u64>, seconds_to: impl Fn(u64) -> f64) -> u64 {
        let left = self.saves.seconds_left() / self.pace;
        if left.is_infinite() || seconds_to(steps.end) <= left {
            return steps.end;
        }
        let (mut reached, mut beyond) = (steps.start / 2 + 1, steps.end.div_ceil(2));
        while beyond > reached + 1 {
            let middle = reached.midpoint(beyond);
            if seconds_to(2 * middle) <= left { reached = middle } else { beyond = middle }
        }
        steps.end.min(2 * reached)
    }

    fn time<T>(&mut self, priced: impl FnOnce() -> f64, work: impl FnOnce() -> T) -> T {
        let (began, result) = (Instant::now(), work());
        if self.saves.pause().is_finite() {
            self.pace = (began.elapsed().as_secs_f64() / priced()).clamp(self.pace / 4.0, self.pace * 4.0);
        }
        result
    }
}
