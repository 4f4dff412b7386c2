//! Running a problem's stencils a segment at a time, and saving the state between segments.

use std::time::Instant;

use turanga_core::Result;

use super::part::Part;
use super::state::{State, Value};
use super::{AnyStencil, Walks};
use crate::source::Source;
use crate::{Checkpoint, Kind};

/// A segment runs at least this many times as long as a save takes.
const RUN_OVER_SAVE: f64 = 20.0;

/// Several runs of one problem that an engine takes together: its moduli, or the one run on limbs.
pub(crate) trait Runs {
    type Value: Value;

    /// What each run's state is saved as.
    fn names(&self) -> Vec<String>;

    /// The engine's price for a segment that begins at step `first`.
    fn seconds(&self, segment: &AnyStencil, first: u64) -> f64;

    /// The segment's output for `some` of the runs, from their fields.
    fn advance(
        &self,
        segment: &AnyStencil,
        first: u64,
        some: &[usize],
        fields: Vec<Vec<Self::Value>>,
    ) -> Result<Vec<Vec<Self::Value>>>;

    /// Adds a finished part's output to the totals of one run.
    fn add_part(&self, run: usize, totals: &mut Vec<Self::Value>, part: &Part, output: Vec<Self::Value>);
}

/// The totals over all the parts, for each run. It goes on from the checkpoint's states, and adds to them.
pub(crate) fn run<R: Runs>(walks: &Walks, runs: &R, checkpoint: Option<&dyn Checkpoint>) -> Result<Vec<Vec<R::Value>>> {
    let (job, names) = (checkpoint.map(|_| walks.state_key()).unwrap_or_default(), runs.names());
    let load = |name: &String| {
        let words = checkpoint.map(|checkpoint| checkpoint.load_words(Kind::State, &job, name)).transpose()?;
        Ok(words.flatten().and_then(|words| State::from_words(&words)).unwrap_or_default())
    };
    let mut states: Vec<State<R::Value>> = names.iter().map(load).collect::<Result<_>>()?;
    let mut clock = Clock::new(checkpoint.map_or(f64::INFINITY, |checkpoint| checkpoint.interval()));

    // A kill between the saves of two runs leaves them at different places, so those behind catch up first.
    while let Some((index, first)) =
        states.iter().map(|state| state.position).min().filter(|&(part, _)| part < walks.parts())
    {
        let (part, some) = (
            walks.part(index)?,
            Vec::from_iter((0..states.len()).filter(|&run| states[run].position == (index, first))),
        );
        let ahead = states
            .iter()
            .filter_map(|state| (state.position.0 == index && state.position.1 > first).then_some(state.position.1));
        let (stencil, limit) = (&part.stencil, ahead.min().unwrap_or(part.stencil.steps()));
        let last = if stencil.zeros().is_some() {
            limit
        } else {
            clock.last_step(first..limit, |last| runs.seconds(&stencil.segment(first..last), first))
        };
        let segment = stencil.segment(first..last);

        let fields = some.iter().map(|&run| std::mem::take(&mut states[run].field)).collect();
        let outputs = match segment.zeros() {
            Some(zeros) => vec![vec![R::Value::default(); zeros]; some.len()],
            None => clock.time(|| runs.seconds(&segment, first), || runs.advance(&segment, first, &some, fields))?,
        };
        for (&run, mut output) in some.iter().zip(outputs) {
            let state = &mut states[run];
            if last < stencil.steps() {
                state.sums.extend(segment.take_read_out(&mut output));
                (state.position, state.field) = ((index, last), output);
            } else {
                state.sums.append(&mut output);
                runs.add_part(run, &mut state.totals, &part, std::mem::take(&mut state.sums));
                state.position = (index + 1, 0);
            }
        }
        let is_over = states.iter().all(|state| state.position.0 == walks.parts());
        if let Some(checkpoint) = checkpoint.filter(|_| !is_over && (last < limit || clock.is_due())) {
            let save = |&run: &usize| checkpoint.save_words(Kind::State, &job, &names[run], &states[run].to_words());
            clock.saving(|| some.iter().try_for_each(save))?;
        }
    }
    Ok(states.into_iter().map(|state| state.totals).collect())
}

/// When the next save is due.
struct Clock {
    interval: f64,
    saved_at: Instant,
    save_seconds: f64,
    /// Measured time over priced time. At first it is cautious.
    pace: f64,
}

impl Clock {
    fn new(interval: f64) -> Self {
        Self { interval, saved_at: Instant::now(), save_seconds: 0.0, pace: 2.0 }
    }

    fn allowed(&self) -> f64 {
        if self.interval == 0.0 { 0.0 } else { self.interval.max(RUN_OVER_SAVE * self.save_seconds) }
    }

    fn is_due(&self) -> bool {
        self.saved_at.elapsed().as_secs_f64() >= self.allowed() / 2.0
    }

    /// The last of `steps`, or the last even one that can be reached before a save is due.
    fn last_step(&self, steps: std::ops::Range<u64>, seconds_to: impl Fn(u64) -> f64) -> u64 {
        let left = (self.allowed() - self.saved_at.elapsed().as_secs_f64()) / self.pace;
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
        if self.interval.is_finite() {
            self.pace = (began.elapsed().as_secs_f64() / priced()).clamp(self.pace / 4.0, self.pace * 4.0);
        }
        result
    }

    fn saving<T>(&mut self, save: impl FnOnce() -> T) -> T {
        let (began, result) = (Instant::now(), save());
        (self.save_seconds, self.saved_at) = (began.elapsed().as_secs_f64(), Instant::now());
        result
    }
}
