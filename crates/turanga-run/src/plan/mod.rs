//! A question with the method that will answer it, and its cost. Planning runs no engine and allocates nothing large.

mod ahead;
mod candidates;
mod cost;
mod estimate;
mod limits;
mod planner;

use std::sync::Arc;

pub use ahead::PlannedAhead;
pub(crate) use cost::{Cost, OutputSize};
pub use estimate::Estimate;
pub(crate) use limits::check_memory;
pub use limits::check_total_time;
pub(crate) use planner::plan;
use turanga_core::stencil::Probes;
use turanga_core::{Classes, Problem, Steps};

use crate::Method;
use crate::derive::Derived;
use crate::walks::Walks;

/// What is asked of a problem. `Counter::estimate` takes one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// The counts at these steps.
    Table(Steps),
    /// The count on every square after this number of steps.
    Map(u64),
    /// The shortest linear recurrence of the counts.
    Recurrence,
    /// The count for each of some pairs of a number of steps and a square, in ascending order of steps.
    #[doc(hidden)]
    Probes(Probes),
}

/// A job that has been costed.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) problem: Problem,
    pub(crate) question: Question,
    pub(crate) route: Route,
    pub(crate) cost: Cost,
    pub(crate) size: OutputSize,
    pub(crate) known: Known,
    /// What the run works out first, before it plans again.
    pub(crate) first_stage: Option<Stage>,
    /// Whether the job is past a limit, unless the first stage shows it to be smaller than its bounds.
    pub(crate) is_doubtful: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Route {
    ClosedForm {
        starts: u128,
        moves: u64,
    },
    Stencil(Walks),
    Limbs(Walks),
    /// From the first terms of the plain walks, with a bound on the order.
    Recurrence {
        terms: Walks,
        order: usize,
    },
}

/// Work whose result sharpens a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// There may be far fewer classes than orbits.
    Classes,
    /// The counts may grow far more slowly than their bound.
    Recurrence,
}

/// The results of earlier stages, which are not worked out again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Known {
    pub classes: Option<Arc<Classes>>,
    pub derived: Option<Arc<Derived>>,
    /// That machines which never talk are to share the job's moduli, and so must all take the same route.
    pub is_shared: bool,
}

impl Plan {
    /// What is to be counted.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The method chosen.
    pub fn method(&self) -> Method {
        match self.route {
            Route::ClosedForm { .. } => Method::ClosedForm,
            Route::Stencil(_) => Method::Stencil,
            Route::Limbs(_) => Method::Limbs,
            Route::Recurrence { .. } => Method::Recurrence,
        }
    }

    /// Its time, memory and output.
    pub fn estimate(&self) -> Estimate {
        Estimate::new(self.method(), self.cost, self.size)
    }

    /// The steps of its rows. It must be the plan of a table.
    pub(crate) fn row_steps(&self) -> &Steps {
        self.steps().expect("only a table is made of exact values")
    }

    /// The steps of a table's rows.
    pub(crate) fn steps(&self) -> Option<&Steps> {
        if let Question::Table(steps) = &self.question { Some(steps) } else { None }
    }
}
