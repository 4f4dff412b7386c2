//! Timing the variants of the grid kernels.

use std::time::{Duration, Instant};

use turanga_core::Result;
use turanga_core::grid::Grid;

use crate::run::Run;
use crate::schedule::TRIAL_STEPS;
use crate::variant::{Kernel, Variant};

/// No trial begins after this.
const TUNING_TIME: Duration = Duration::from_secs(2);
/// The first run compiles and warms up.
const TRIAL_RUNS: usize = 3;
/// A smaller gain may be noise.
const LEAST_GAIN: f64 = 0.03;

/// The least time of a few steps from the middle of a run.
pub fn trial(mut run: Run, grid: &Grid) -> Result<Duration> {
    let first = (grid.steps() / 2) & !1;
    let steps = first..=grid.steps().min(first + TRIAL_STEPS);
    (0..TRIAL_RUNS).try_fold(Duration::MAX, |least, _| Ok(least.min(run.time(steps.clone())?)))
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
}
