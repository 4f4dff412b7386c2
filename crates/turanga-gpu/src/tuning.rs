//! Finding out which variants work on a device, and which is fastest.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use turanga_core::{Batch, Monitor, Point, Result, Stencil};

use crate::program::Arithmetic;
use crate::run::Run;
use crate::schedule::live_packs;
use crate::{Kernel, Variant};

/// A job that takes this long repays the trials, most of whose time goes in compiling.
const LONG_JOB_SECONDS: f64 = 5.0;
/// The fastest cards may be so many times as fast as the price says.
const MAX_SPEED_UP: f64 = 10.0;
/// No trial begins after this.
const TUNING_TIME: Duration = Duration::from_secs(2);
/// A whole number of passes at every depth.
const TRIAL_STEPS: u64 = 24;
/// The first run compiles and warms up.
const TRIAL_RUNS: usize = 3;
/// A smaller gain may be noise.
const LEAST_GAIN: f64 = 0.03;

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
    pub fn of(&Batch { stencil, moduli, .. }: &Batch<'_>) -> Self {
        Self {
            moves: stencil.moves().to_vec(),
            has_shifts: !stencil.shifts().is_empty(),
            arithmetic: Arithmetic::for_task(stencil, moduli[0]),
            size_log: (live_packs(stencil) as u64).max(1).ilog(4),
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
    pub fn variants(&self, batch: &Batch<'_>, kernels: Vec<Kernel>) -> impl Iterator<Item = Variant> {
        let tuned = if self.tuned.is_empty() { None } else { self.tuned.get(&JobClass::of(batch)).copied() };
        let variants = self.forced.into_iter().chain(tuned).chain(kernels.into_iter().map(Variant::from));
        variants.filter(|variant| !self.rejected.contains(&variant.kernel))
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
    pub fn is_long(&self, class: &JobClass, stencil: &Stencil, priced_seconds: f64) -> bool {
        let spent = self.spent.get(class).map_or(0.0, Duration::as_secs_f64);
        stencil.steps() >= 10 * TRIAL_STEPS && spent + priced_seconds / MAX_SPEED_UP >= LONG_JOB_SECONDS
    }
}

/// The least time of a few steps from the middle of a run.
pub fn trial(mut run: Run, stencil: &Stencil, monitor: Monitor<'_>) -> Result<Duration> {
    let first = (stencil.steps() / 2) & !1;
    let steps = first..=stencil.steps().min(first + TRIAL_STEPS);
    (0..TRIAL_RUNS).try_fold(Duration::MAX, |least, _| Ok(least.min(run.time(steps.clone(), monitor)?)))
}

/// Changes one thing at a time, and keeps each change that helps. `time` gives `None` for a variant that cannot run.
pub fn fastest(usual: Variant, mut time: impl FnMut(Variant) -> Result<Option<f64>>) -> Result<Variant> {
    // Tiles need no new pipeline, so they come first.
    let changes: [fn(Variant) -> Variant; 9] = [
        |best| Variant { height_log: -1, ..best },
        |best| Variant { height_log: 1, ..best },
        |best| Variant {
            kernel: if best.kernel == Kernel::Strip { Kernel::SubgroupStrip } else { Kernel::Strip },
            ..best
        },
        |best| Variant { is_deep: true, ..best },
        |best| Variant { lanes: Some(32), ..best },
        |best| Variant { lanes: Some(64), ..best },
        |best| Variant { lanes: Some(16), ..best },
        |_| Kernel::Resident.into(),
        |_| Kernel::Step.into(),
    ];
    let (mut best, mut least) = (usual, time(usual)?.unwrap_or(f64::INFINITY));
    let start = Instant::now();
    for change in changes.into_iter().take_while(|_| start.elapsed() < TUNING_TIME) {
        let variant = change(best);
        let has_shape = matches!(variant.kernel, Kernel::Strip | Kernel::SubgroupStrip);
        if variant != best
            && (has_shape || variant.kernel != best.kernel)
            && let Some(seconds) = time(variant)?
            && seconds < (1.0 - LEAST_GAIN) * least
        {
            (best, least) = (variant, seconds);
        }
    }
    Ok(best)
}

#[cfg(test)]
mod tests {
    use turanga_core::{Board, Problem};

    use super::*;

    #[test]
    fn the_changes_that_help_are_kept_together() {
        let usual = Variant::from(Kernel::SubgroupStrip);
        let time = |variant: Variant| {
            let gains = [(variant.is_deep, 0.8), (variant.height_log == 1, 0.9), (variant.lanes == Some(32), 0.99)];
            let seconds = gains.iter().filter(|gain| gain.0).map(|gain| gain.1).product();
            Ok((variant.kernel == usual.kernel).then_some(seconds))
        };
        assert_eq!(fastest(usual, time), Ok(Variant { is_deep: true, height_log: 1, ..usual }));
        let only_step = |variant: Variant| Ok((variant.kernel == Kernel::Step).then_some(9.0));
        assert_eq!(fastest(usual, only_step), Ok(Kernel::Step.into()));
    }

    #[test]
    fn a_job_is_long_by_its_price_or_once_its_parts_add_up() {
        let stencil = Stencil::for_map(&Problem::builder(Board::square(501).unwrap()).build().unwrap(), 500).unwrap();
        let class = JobClass::of(&Batch::new(&stencil, &[7]));
        let mut preferences = Preferences::default();
        assert_eq!([1.0, 100.0].map(|seconds| preferences.is_long(&class, &stencil, seconds)), [false, true]);
        (0..5).for_each(|_| preferences.add_time(class.clone(), Duration::from_secs(1)));
        assert!(preferences.is_long(&class, &stencil, 1.0));
    }
}
