//! Taking the steps along a strip, within a limit of memory.

use std::mem::take;

use num_bigint::BigUint;
use turanga_core::text::format_bytes;
use turanga_core::{Remedy, Result, Task, error};

use super::frontier::StripSteps;
use super::packed::Packed;
use super::period::{self, PERIOD};
use super::saved::{Saves, Snapshot};
use super::sectors::Sectors;
use super::state::State;
use crate::options::Options;

/// The work of the steps that were hashed.
#[derive(Clone, Copy, Default)]
pub struct Load {
    pub arrivals: f64,
    /// Those of the busiest step.
    pub peak_arrivals: f64,
    pub peak_bytes: f64,
    /// The most states between two steps, and their bytes.
    pub peak_states: f64,
    pub peak_state_bytes: f64,
}

pub struct Product<'a> {
    steps: &'a StripSteps,
    task: &'a Task,
    modulus: Option<&'a BigUint>,
    saves: Option<Saves<'a>>,
    now: Snapshot,
    /// The bytes of the finished counts.
    held: usize,
    pub load: Load,
}

impl<'a> Product<'a> {
    /// At the first step, or where the saved work ends.
    pub fn new(
        task: &'a Task,
        steps: &'a StripSteps,
        options: &Options<'a>,
        mut saves: Option<Saves<'a>>,
    ) -> Result<Self> {
        let is_wide = options.forces_wide_states || steps.is_wide();
        let packed = Packed::blank(if is_wide { u128::WORDS } else { u64::WORDS });
        let mut now = Snapshot { column: 0, square: 0, totals: Vec::new(), packed };
        if let Some(saved) = saves.as_mut().map(Saves::load).transpose()?.flatten() {
            task.note(&format!("going on from column {} of {}", saved.column + 1, steps.columns.len()));
            now = saved;
        }
        let held = now.totals.iter().map(held_bytes).sum();
        Ok(Self { steps, task, modulus: options.modulus, saves, now, held, load: Load::default() })
    }

    /// Goes on until at least so many columns are done.
    pub fn run_to(&mut self, columns: usize) -> Result<()> {
        let is_wide = self.now.packed.state_words == u128::WORDS;
        if is_wide { self.run_with::<u128>(columns) } else { self.run_with::<u64>(columns) }
    }

    /// The undirected count of each length that is asked for.
    pub fn finish(mut self) -> Result<Vec<BigUint>> {
        self.run_to(self.steps.columns.len())?;
        if let Some(saves) = &self.saves {
            saves.finish(&self.now.totals)?;
        }
        Ok(self.now.totals)
    }

    fn run_with<S: State>(&mut self, columns: usize) -> Result<()> {
        let mut sizes = Vec::new();
        while self.now.column < columns {
            let size = self.now.packed.distinct_states();
            let is_steady = sizes.iter().nth_back(PERIOD - 1) == Some(&size);
            sizes.push(size);
            if is_steady && self.has_room_for_a_period() && self.periods_before(columns) > 1 {
                self.repeat::<S>(self.periods_before(columns))?;
                sizes.clear();
            } else {
                self.column::<S>()?;
            }
        }
        Ok(())
    }

    fn column<S: State>(&mut self) -> Result<()> {
        let steps = self.steps.column(self.now.column);
        for sectors in Sectors::of_column(&steps[self.now.square..]) {
            self.report(self.now.square as f64 / steps.len() as f64)?;
            self.advance::<S>(&sectors)?;
            if let Some(saves) = self.saves.as_mut().filter(|saves| saves.is_due()) {
                saves.save(&self.now)?;
            }
        }
        let total = self.ends_a_board().then(|| self.now.packed.count_of(S::from_bits(self.steps.complete)));
        self.end_column(total)
    }

    fn advance<S: State>(&mut self, sectors: &Sectors) -> Result<()> {
        let mut packed = take(&mut self.now.packed);
        packed.make_room(&self.task.beside(self.held as f64), self.modulus)?;
        let usage = sectors.advance::<S>(self.task, &mut packed, |bytes| self.reserve(bytes))?;
        let load = &mut self.load;
        for arrivals in usage.arrivals {
            load.arrivals += arrivals as f64;
            load.peak_arrivals = load.peak_arrivals.max(arrivals as f64);
        }
        load.peak_bytes = load.peak_bytes.max(usage.peak_bytes as f64);
        load.peak_states = load.peak_states.max(packed.distinct_states() as f64);
        load.peak_state_bytes = load.peak_state_bytes.max(packed.resting_bytes() as f64);
        self.now.packed = packed;
        self.now.square += sectors.steps.len();
        Ok(())
    }

    /// Takes so many periods by kept matrices, or none if the states do not repeat after all.
    fn repeat<S: State>(&mut self, periods: usize) -> Result<()> {
        let states = self.now.packed.states::<S>();
        let state_bytes = size_of_val(&states[..]);
        let task = self.task.beside((self.held + state_bytes + self.now.packed.bytes()) as f64);
        let Some(columns) = period::columns(&task, self.steps, self.now.column, &states)? else { return Ok(()) };
        let kept = state_bytes + columns.iter().map(period::Column::bytes).sum::<usize>();
        let mut counts = take(&mut self.now.packed).into_counts();
        for _ in 0..periods {
            for column in &columns {
                column.apply(&mut counts, self.modulus, |bytes| self.reserve(kept + bytes))?;
                let total = || column.complete.map(|index| counts.get(index)).unwrap_or_default();
                self.end_column(self.ends_a_board().then(total))?;
            }
            if let Some(saves) = self.saves.as_mut().filter(|saves| saves.is_due()) {
                self.now.packed = Packed::new(&states, &counts);
                saves.save(&self.now)?;
                self.now.packed = Packed::default();
            }
        }
        self.now.packed = Packed::new(&states, &counts);
        Ok(())
    }

    fn ends_a_board(&self) -> bool {
        self.steps.lengths[self.now.totals.len()] as usize == self.now.column + 1
    }

    fn end_column(&mut self, total: Option<BigUint>) -> Result<()> {
        if let Some(mut total) = total {
            if let Some(modulus) = self.modulus {
                total %= modulus;
            }
            self.held += held_bytes(&total);
            self.now.totals.push(total);
        }
        self.now.column += 1;
        self.now.square = 0;
        self.report(0.0)
    }

    fn periods_before(&self, end: usize) -> usize {
        let ahead = &self.steps.columns[self.now.column..end];
        ahead.chunks_exact(PERIOD).take_while(|&period| period == &ahead[..PERIOD]).count()
    }

    /// A generous guess, since going without the matrices only costs time.
    fn has_room_for_a_period(&self) -> bool {
        let steps = PERIOD * self.steps.column(self.now.column).len();
        self.reserve(self.now.packed.distinct_states() * (steps + 4) * 48 + 5 * self.now.packed.bytes()).is_ok()
    }

    /// The refusal does not say how much is needed: a limit of these bytes would be passed a moment later.
    fn reserve(&self, bytes: usize) -> Result<()> {
        if (bytes + self.held) as f64 > self.task.memory() {
            let work = format!("column {} of {} of the count", self.now.column + 1, self.steps.columns.len());
            let cause =
                error!(TooLarge, "{work} needs more memory (the limit is {})", format_bytes(self.task.memory()));
            return Err(cause.with_remedies([Remedy::Memory]));
        }
        Ok(())
    }

    fn report(&self, share_of_column: f64) -> Result<()> {
        self.task.progress((self.now.column as f64 + share_of_column) / self.steps.columns.len() as f64)
    }
}

/// The caller takes a copy of each count.
fn held_bytes(total: &BigUint) -> usize {
    2 * total.bits() as usize / 8
}
