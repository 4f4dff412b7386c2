//! What is kept of planning many jobs before the first is run.

use std::collections::BTreeMap;

use super::{Estimate, Plan};

/// Beyond this much memory, a plan is made again when its turn comes.
const KEPT_BYTES: usize = 4 << 20;
/// About what a plan holds, with its models and stencils.
const PLAN_BYTES: usize = 4000;

/// The sum of some plans' estimates, and as many of the plans as are worth keeping.
#[derive(Debug, Default)]
pub struct PlannedAhead {
    total: Estimate,
    kept: BTreeMap<usize, Plan>,
    bytes: usize,
}

impl PlannedAhead {
    /// Counts in the plan of job number `job`.
    pub fn add(&mut self, job: usize, plan: Plan) {
        self.total += plan.estimate();
        let entries = plan.known.classes.as_ref().map_or(0, |classes| classes.transitions().len());
        self.bytes += PLAN_BYTES + 64 * entries;
        if self.bytes < KEPT_BYTES || plan.known.derived.is_some() {
            self.kept.insert(job, plan);
        }
    }

    /// The jobs, one after the other.
    pub fn total(&self) -> Estimate {
        self.total
    }

    /// A job's plan, if it was kept.
    pub fn take(&mut self, job: usize) -> Option<Plan> {
        self.kept.remove(&job)
    }
}
