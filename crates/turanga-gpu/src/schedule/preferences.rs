//! Which variants work on a device, and which are fastest there.

use std::collections::HashMap;
use std::time::Duration;

use turanga_core::Point;
use turanga_core::grid::Grid;

use super::batch::{GridBatch, live_packs};
use crate::program::Arithmetic;
use crate::variant::{Kernel, Variant};

/// A job that takes this long repays the trials, most of whose time goes in compiling.
const LONG_JOB_SECONDS: f64 = 5.0;
/// The fastest cards may be so many times as fast as the price says.
const MAX_SPEED_UP: f64 = 10.0;
/// A whole number of passes at every depth.
pub const TRIAL_STEPS: u64 = 24;

/// Jobs that are alike enough for one variant to suit them all.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct JobClass {
    moves: Vec<Point>,
    has_shifts: bool,
    arithmetic: Arithmetic,
    size_log: u32,
    fills_a_workgroup: bool,
}

impl JobClass {
    /// The batch must have a modulus.
    pub fn of(&GridBatch { grid, moduli, .. }: &GridBatch<'_>) -> Self {
        Self {
            moves: grid.moves().to_vec(),
            has_shifts: !grid.shifts().is_empty(),
            arithmetic: Arithmetic::for_task(grid, moduli[0]),
            size_log: (live_packs(grid) as u64).max(1).ilog(4),
            fills_a_workgroup: moduli.len() >= 4,
        }
    }
}

/// What an engine has learned about its device.
#[derive(Clone, Default)]
pub struct Preferences {
    forced: Option<Variant>,
    rejected: Vec<Kernel>,
    tuned: HashMap<JobClass, Variant>,
    spent: HashMap<JobClass, Duration>,
}

impl Preferences {
    pub fn forcing(forced: Option<Variant>) -> Self {
        Self { forced, ..Self::default() }
    }

    pub fn with_forced(&self, variant: Variant) -> Self {
        Self { forced: Some(variant), ..self.clone() }
    }

    /// The variants to try for `batch`, best first, if the kernels would otherwise come in this order.
    pub fn variants(&self, batch: &GridBatch<'_>, kernels: Vec<Kernel>) -> impl Iterator<Item = Variant> {
        let tuned = if self.tuned.is_empty() { None } else { self.tuned.get(&JobClass::of(batch)).copied() };
        let variants = self.forced.into_iter().chain(tuned).chain(kernels.into_iter().map(Variant::from));
        variants.filter(|variant| !self.rejected.contains(&variant.kernel))
    }

    /// Whether the unrolled lattice kernel may run.
    pub fn unrolls(&self) -> bool {
        self.forced != Some(Kernel::Lattice.into()) && !self.rejected.contains(&Kernel::UnrolledLattice)
    }

    pub fn reject(&mut self, kernel: Kernel) {
        self.rejected.push(kernel);
    }

    pub fn is_tuned(&self, class: &JobClass) -> bool {
        self.tuned.contains_key(class)
    }

    pub fn set_tuned(&mut self, class: JobClass, variant: Variant) {
        self.tuned.insert(class, variant);
    }

    pub fn add_time(&mut self, class: JobClass, time: Duration) {
        *self.spent.entry(class).or_default() += time;
    }

    /// An engine is given a job in parts, so it goes by the time that such parts have taken, and this one's price.
    pub fn is_long(&self, class: &JobClass, grid: &Grid, priced_seconds: f64) -> bool {
        let spent = self.spent.get(class).map_or(0.0, Duration::as_secs_f64);
        grid.steps() >= 10 * TRIAL_STEPS && spent + priced_seconds / MAX_SPEED_UP >= LONG_JOB_SECONDS
    }
}

#[cfg(test)]
mod tests {
    use turanga_core::grid::Lowered;
    use turanga_core::{Board, Facts, Problem, Stencil};

    use super::*;

    #[test]
    fn a_job_is_long_by_its_price_or_once_its_parts_add_up() {
        let problem = Problem::builder(Board::square(501).unwrap()).build().unwrap();
        let stencil = Stencil::for_map(Facts(&problem).model().clone(), 500).unwrap();
        let grid = Lowered::new(&stencil).unwrap().grid;
        let class = JobClass::of(&GridBatch::new(&grid, &[7]));
        let mut preferences = Preferences::default();
        assert_eq!([1.0, 100.0].map(|seconds| preferences.is_long(&class, &grid, seconds)), [false, true]);
        (0..5).for_each(|_| preferences.add_time(class.clone(), Duration::from_secs(1)));
        assert!(preferences.is_long(&class, &grid, 1.0));
    }
}
