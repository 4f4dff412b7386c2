//! Sizing submissions so that each takes about 50 ms, well within any desktop's watchdog.

use std::time::Duration;

const TARGET: Duration = Duration::from_millis(50);
const MAX_GROWTH: f64 = 4.0;

/// The size of a submission. Its time goes with its cost when the device is full, and with its steps when the
/// device is nearly empty, so a limit on both holds in either case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Load {
    pub cost: u64,
    pub steps: u64,
}

/// The most that the next submission may hold.
#[derive(Clone, Copy, Debug)]
pub struct Throttle(pub Load);

impl Throttle {
    /// Short on the slowest device. A fast one outgrows it within a few milliseconds.
    pub const INITIAL: Self = Self(Load { cost: 1 << 21, steps: 128 });
    pub const UNLIMITED: Self = Self(Load { cost: u64::MAX, steps: u64::MAX });
    /// Below this the time is overhead, which smaller submissions would only multiply.
    const LEAST: Load = Load { cost: 1 << 18, steps: 16 };

    /// Learns from a submission that took `elapsed`. Unless the host had to wait for it, that may be the host's
    /// own time, and is no reason to slow down.
    pub fn observe(&mut self, done: Load, elapsed: Duration, was_awaited: bool) {
        let factor = TARGET.div_duration_f64(elapsed).min(MAX_GROWTH);
        let floor = if factor < 1.0 && was_awaited { Self::LEAST } else { self.0 };
        let scaled = |amount: u64| (amount as f64 * factor) as u64;
        self.0 = Load { cost: scaled(done.cost).max(floor.cost), steps: scaled(done.steps).max(floor.steps) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn submissions_settle_on_the_target_without_passing_it() {
        for cost_per_second in [1e8, 1e10, 1e13] {
            let mut throttle = Throttle::INITIAL;
            let mut elapsed = Duration::ZERO;
            for _ in 0..12 {
                elapsed = Duration::from_secs_f64(throttle.0.cost as f64 / cost_per_second);
                assert!(elapsed <= TARGET.mul_f64(1.01));
                throttle.observe(throttle.0, elapsed, true);
            }
            assert!(elapsed >= TARGET.mul_f64(0.99));
        }
    }

    #[test]
    fn a_slow_device_shrinks_them_and_a_slow_host_does_not() {
        let load = Load { cost: 1 << 30, steps: 1024 };
        let after = |was_awaited| {
            let mut throttle = Throttle(load);
            throttle.observe(load, 4 * TARGET, was_awaited);
            throttle.0
        };
        assert_eq!([after(true), after(false)], [Load { cost: 1 << 28, steps: 256 }, load]);
    }
}
