//! The product of the transfer matrices along a strip, within a limit of memory.

use num_bigint::BigUint;
use turanga_core::{Result, Task, bail};

use super::frontier::StripSteps;
use super::state::State;
use super::step::Step;
use super::transfer::{BYTES_PER_ARRIVAL, Counts, Transfer};

/// The colours of the squares, and so the states, repeat after two columns.
const PERIOD: usize = 2;
/// The arrivals of a step are estimated from about this many states.
const SAMPLE: usize = 4096;
/// By this column the states have all but stopped multiplying, so they show what the rest will take.
const TELLING_COLUMN: usize = 5;
/// To hash one arrival, and to add one limb along a matrix that was kept.
const SECONDS_PER_ARRIVAL: f64 = 25e-9;
const SECONDS_PER_LIMB: f64 = 1e-9;
/// The states settle, and their matrices are kept, within about so many more columns.
const HASHED_COLUMNS: usize = 12;

/// The matrices of one column, and where they leave the complete tours.
struct Column {
    transfers: Vec<Transfer>,
    complete: Option<usize>,
}

pub struct Product<'a> {
    steps: &'a StripSteps,
    task: &'a Task,
    states: Vec<State>,
    counts: Counts,
    /// The bytes of the matrices that are being kept.
    kept: usize,
    /// The bytes of the finished counts.
    held: usize,
    /// The most arrivals that a step has had.
    peak_arrivals: usize,
    /// For each column so far, the tours that end with it.
    tours: Vec<BigUint>,
}

impl<'a> Product<'a> {
    pub fn new(task: &'a Task, steps: &'a StripSteps) -> Self {
        Self {
            steps,
            task,
            states: vec![State::BLANK],
            counts: Counts::one(),
            kept: 0,
            held: 0,
            peak_arrivals: 0,
            tours: Vec::new(),
        }
    }

    /// The undirected tours of each length that is asked for, at the index of its last column.
    pub fn run(mut self) -> Result<Vec<BigUint>> {
        while self.tours.len() < TELLING_COLUMN.min(self.steps.columns.len().div_ceil(2)) {
            self.column(false)?;
        }
        self.estimate()?;
        let mut sizes = Vec::new();
        while self.tours.len() < self.steps.columns.len() {
            let is_steady = sizes.iter().nth_back(PERIOD - 1) == Some(&self.states.len());
            sizes.push(self.states.len());
            if is_steady && self.periods_ahead() > 1 && self.has_room_for_a_period() {
                self.repeat()?;
                sizes.clear();
            } else {
                self.column(false)?;
            }
        }
        Ok(self.tours)
    }

    /// Estimates the columns that are left from those that are done.
    fn estimate(&self) -> Result<()> {
        let left = self.steps.columns.len() - self.tours.len();
        let height = self.steps.kinds[self.steps.columns[0]].len();
        // Each square adds about a bit to the counts.
        let mean_limbs = 1.0 + (left * height) as f64 / 128.0;
        let hashing = left.min(HASHED_COLUMNS) as f64 * SECONDS_PER_ARRIVAL;
        let adding = left as f64 * mean_limbs * SECONDS_PER_LIMB;
        let seconds = (height * self.peak_arrivals) as f64 * (hashing + adding) / rayon::current_num_threads() as f64;
        self.task.check("counting the tours", seconds, (self.peak_arrivals * BYTES_PER_ARRIVAL) as f64)
    }

    /// Keeps the matrices of one period. If they lead back to the same states, they serve for as long as the columns
    /// repeat, and nothing is hashed.
    fn repeat(&mut self) -> Result<()> {
        let (periods, first) = (self.periods_ahead(), self.states.clone());
        let columns = (0..PERIOD).map(|_| self.column(true)).collect::<Result<Vec<_>>>()?;
        if let Some(reordering) = Transfer::reordering(&self.states, &first) {
            for _ in 1..periods {
                self.apply(&reordering)?;
                for Column { transfers, complete } in &columns {
                    transfers.iter().try_for_each(|transfer| self.apply(transfer))?;
                    self.end_column(*complete)?;
                }
            }
        }
        self.kept = 0;
        Ok(())
    }

    fn column(&mut self, keeps_transfers: bool) -> Result<Column> {
        let steps = &self.steps.kinds[self.steps.columns[self.tours.len()]];
        let mut transfers = Vec::new();
        for (done, step) in steps.iter().enumerate() {
            self.report(done as f64 / steps.len() as f64)?;
            let transfer = self.step(step)?;
            if keeps_transfers {
                self.kept += transfer.bytes();
                transfers.push(transfer);
            }
        }
        let complete = self.states.iter().position(|&state| state == self.steps.complete);
        self.end_column(complete)?;
        Ok(Column { transfers, complete })
    }

    fn step(&mut self, step: &Step) -> Result<Transfer> {
        let (successors, stride) = (step.prepare(), self.states.len() / SAMPLE + 1);
        let mut arrivals = 0;
        self.states.iter().step_by(stride).for_each(|&state| successors.of(state, |_| arrivals += stride));
        self.reserve(arrivals * BYTES_PER_ARRIVAL)?;
        self.peak_arrivals = self.peak_arrivals.max(arrivals);
        let transfer;
        (transfer, self.states) = Transfer::new(&self.states, &successors, arrivals);
        if u32::try_from(self.states.len()).is_err() {
            bail!(TooLarge, "the count has passed the limit of 2^32 partial tours; choose a smaller board");
        }
        self.apply(&transfer)?;
        Ok(transfer)
    }

    fn apply(&mut self, transfer: &Transfer) -> Result<()> {
        loop {
            self.reserve(transfer.bytes() + transfer.targets() * self.counts.bytes_each())?;
            if let Some(counts) = transfer.apply(&self.counts) {
                self.counts = counts;
                return Ok(());
            }
            self.reserve(transfer.bytes() + 2 * self.counts.bytes())?;
            self.counts.widen();
        }
    }

    fn end_column(&mut self, complete: Option<usize>) -> Result<()> {
        let count = complete.map(|index| self.counts.get(index)).unwrap_or_default();
        // The caller takes a copy.
        self.held += 2 * count.bits() as usize / 8;
        self.tours.push(count);
        self.report(0.0)
    }

    fn periods_ahead(&self) -> usize {
        let ahead = &self.steps.columns[self.tours.len()..];
        ahead.chunks_exact(PERIOD).take_while(|&period| period == &ahead[..PERIOD]).count()
    }

    /// A generous guess, since going without the matrices only costs time.
    fn has_room_for_a_period(&self) -> bool {
        let steps = PERIOD * self.steps.kinds[self.steps.columns[self.tours.len()]].len();
        self.reserve(self.states.len() * (steps + 4) * 48 + 4 * self.counts.bytes()).is_ok()
    }

    fn reserve(&self, bytes: usize) -> Result<()> {
        let bytes = bytes + self.kept + self.held + size_of_val(&self.states[..]) + self.counts.bytes();
        let work = format_args!("column {} of {} of the count", self.tours.len() + 1, self.steps.columns.len());
        self.task.check_memory(work, bytes as f64)
    }

    fn report(&self, share_of_column: f64) -> Result<()> {
        self.task.progress((self.tours.len() as f64 + share_of_column) / self.steps.columns.len() as f64)
    }
}
