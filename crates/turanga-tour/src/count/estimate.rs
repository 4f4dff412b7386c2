//! The time and memory of a count, from narrower boards or from its own first columns.

use std::collections::BTreeSet;

use turanga_core::text::format_bytes;
use turanga_core::{Point, Result, Task};

use super::frontier::StripSteps;
use super::product::{Load, Product};
use super::sectors::Sectors;
use super::state::possible_states;
use super::strip::Strip;
use crate::options::Options;

/// By this column the states have all but stopped multiplying, so they show what the rest will take.
const TELLING_COLUMN: usize = 5;
/// With no more slots than this, the first columns take a moment.
const QUICK_SLOTS: usize = 12;
/// A board with a hole in fewer cells than this is too unlike the rectangles that stand in for it.
const CELLS_PER_HOLE: usize = 8;
/// Narrower boards are counted until a step has this many arrivals, on at most so many columns and bytes.
const TRIAL_ARRIVALS: f64 = 1e5;
const TRIAL_COLUMNS: i64 = 10;
const TRIAL_BYTES: f64 = 50e6;
/// An estimate from narrower boards refuses a job only if it passes the memory by this factor.
const DOUBT: f64 = 1.5;
/// To hash one arrival, and to add one limb along a matrix that was kept.
const SECONDS_PER_ARRIVAL: f64 = 55e-9;
const SECONDS_PER_LIMB: f64 = 1e-9;
/// The states settle, and their matrices are kept, within about so many more columns.
const HASHED_COLUMNS: usize = 12;

/// The estimate of one count.
pub struct Estimate<'a> {
    /// What the count is called in notes and refusals.
    pub work: &'a str,
    pub strip: &'a Strip,
    pub steps: &'a StripSteps,
    pub options: &'a Options<'a>,
}

/// The count of a narrower board.
struct Trial {
    height: i64,
    possible_states: f64,
    load: Load,
}

impl Estimate<'_> {
    /// Checks a wide count before it begins, and says whether it could.
    ///
    /// The work is taken to grow as a power of the number of possible states. The last two trials give the exponent.
    pub fn check_ahead(&self, task: &Task) -> Result<bool> {
        let length = self.steps.columns.len();
        let cells = self.strip.height as usize * length;
        if self.steps.slots() <= QUICK_SLOTS || self.strip.holes.len() * CELLS_PER_HOLE > cells {
            return Ok(false);
        }
        let trials = self.trials(task)?;
        let [.., before, last] = &trials[..] else { return Ok(false) };
        let growth = (last.load.peak_arrivals / before.load.peak_arrivals).ln();
        let exponent = growth / (last.possible_states / before.possible_states).ln();
        if !exponent.is_finite() {
            return Ok(false);
        }
        let scale = (possible_states(self.steps.slots()) / last.possible_states).powf(exponent.clamp(0.0, 1.0));
        let arrivals = scale * last.load.arrivals * self.strip.height as f64 / last.height as f64;
        let later = self.seconds(scale * last.load.peak_arrivals, length.saturating_sub(TRIAL_COLUMNS as usize));
        let seconds = arrivals * SECONDS_PER_ARRIVAL / rayon::current_num_threads() as f64 + later;
        let arrivals_held = self.share_held() * last.load.peak_arrivals / last.load.peak_states.max(1.0);
        let bytes = scale * last.load.peak_state_bytes * (1.0 + arrivals_held);
        let is_doubtful = (1.0..DOUBT).contains(&(bytes / task.memory()));
        task.check(self.work, seconds, if is_doubtful { task.memory() } else { bytes })?;
        if is_doubtful {
            task.note(&format!("{} may need {}, and will stop if it passes the limit", self.work, format_bytes(bytes)));
        }
        Ok(true)
    }

    /// Runs the first columns of a count, and checks the rest.
    pub fn check_under_way(&self, task: &Task, product: &mut Product) -> Result<()> {
        let length = self.steps.columns.len();
        let done = TELLING_COLUMN.min(length.div_ceil(2));
        product.run_to(done)?;
        task.check(self.work, self.seconds(product.load.peak_arrivals, length - done), product.load.peak_bytes)
    }

    /// About the largest share of a step's arrivals that is held at once, in the middle of the board.
    fn share_held(&self) -> f64 {
        let steps = self.steps.column(self.steps.columns.len() / 2);
        Sectors::of_column(steps).map(|sectors| sectors.share_held()).fold(0.0, f64::max)
    }

    fn trials(&self, task: &Task) -> Result<Vec<Trial>> {
        let length = TRIAL_COLUMNS.min(self.steps.columns.len() as i64);
        let limit = Task::new(TRIAL_BYTES, None, None);
        let options = Options { forces_wide_states: self.steps.is_wide(), ..Options::default() };
        let mut trials = Vec::new();
        for height in 2..self.strip.height {
            task.poll()?;
            let Ok(steps) = StripSteps::new(&self.narrowed(height, length), &[length]) else { break };
            let mut product = Product::new(&limit, &steps, &options, None)?;
            if product.run_to(length as usize).is_err() {
                break;
            }
            trials.push(Trial { height, possible_states: possible_states(steps.slots()), load: product.load });
            if product.load.peak_arrivals > TRIAL_ARRIVALS {
                break;
            }
        }
        Ok(trials)
    }

    /// The strip on a smaller rectangle. Each end keeps its colour, on which it depends whether any tour exists.
    fn narrowed(&self, height: i64, length: i64) -> Strip {
        let within = |at: i64, side: i64| if at < side { at } else { side - 1 - (at - side + 1) % 2 };
        let moved = |end: &Point| Point::new(within(end.row, height), within(end.column, length));
        let mut ends = Vec::from_iter(self.strip.ends.iter().map(moved));
        ends.dedup();
        Strip { height, holes: BTreeSet::new(), ends, ..self.strip.clone() }
    }

    /// For so many more columns, each as busy as the busiest so far.
    fn seconds(&self, peak_arrivals: f64, columns: usize) -> f64 {
        let height = self.strip.height as f64;
        // Each square adds about a bit to the counts.
        let exact_bits = columns as f64 * height / 2.0;
        let mean_bits = self.options.modulus.map_or(exact_bits, |modulus| exact_bits.min(modulus.bits() as f64));
        let hashing = columns.min(HASHED_COLUMNS) as f64 * SECONDS_PER_ARRIVAL;
        let adding = columns as f64 * (1.0 + mean_bits / 64.0) * SECONDS_PER_LIMB;
        height * peak_arrivals * (hashing + adding) / rayon::current_num_threads() as f64
    }
}
