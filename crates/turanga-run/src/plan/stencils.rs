//! Choosing between the plane's stencils and the lattice's.

use turanga_core::lattice::LatticeStencil;
use turanga_core::{Facts, Problem, Result, Stencil, Stencils};

use super::Question;
use super::limits::check_memory;
use super::planner::Planner;
use crate::walks::{AnyStencil, Walks};
use crate::{Map, Method};

/// A smaller job does not repay working out its lattice.
const LEAST_EFFORT: f64 = 1e8;
/// For the same effort the plane is this much faster: it has tuned kernels, limbs and the Newton basis.
const PLANE_ADVANTAGE: f64 = 3.0;

impl Planner<'_> {
    /// The walks that the stencil and the limbs both run.
    pub fn walks(&self) -> Result<Walks> {
        let (problem, model) = (self.problem, || Facts(self.problem).model());
        let by_square = |stencil| Walks::by_square(problem, stencil);
        match self.question {
            &Question::Map(steps) => {
                let checked = |walks: Walks| Map::check(problem, walks.stencil()).map(|()| walks);
                let in_plane = || checked(by_square(AnyStencil::Plane(Stencil::for_map(problem, steps)?)));
                let on_lattice = || {
                    let model = model();
                    checked(by_square(AnyStencil::Lattice(LatticeStencil::for_map(&model, model.steps_to_run(steps))?)))
                };
                // The two crop a vast board differently.
                if Facts(problem).is_plane() && !Map::shows_whole(problem) {
                    in_plane()
                } else {
                    self.cheaper(in_plane, on_lattice)
                }
            }
            Question::Probes(probes) => {
                Ok(by_square(AnyStencil::Lattice(LatticeStencil::for_probes(&model(), probes.to_vec())?)))
            }
            _ => self.by_step(problem, self.size.last_step, true),
        }
    }

    /// The counts from step 0 to `last`, or given `may_stop`, until they no longer change.
    pub fn by_step(&self, problem: &Problem, last: u64, may_stop: bool) -> Result<Walks> {
        let in_plane = || {
            check_memory(&self.machine.settings, "listing the starts", Stencils::bytes(problem, last))?;
            Walks::in_plane(problem, last)
        };
        self.cheaper(in_plane, || Walks::on_lattice(problem, last, may_stop))
    }

    /// The choice goes by no price, so that all the shards of a sweep make the same one.
    fn cheaper(
        &self,
        in_plane: impl FnOnce() -> Result<Walks>,
        on_lattice: impl FnOnce() -> Result<Walks>,
    ) -> Result<Walks> {
        if !Facts(self.problem).is_plane() {
            return on_lattice();
        }
        let plane = in_plane();
        let effort = plane.as_ref().map_or(f64::INFINITY, Walks::effort);
        if effort < LEAST_EFFORT
            || self.machine.settings.method == Method::Limbs
            || !Facts(self.problem).may_gain_on_lattice()
        {
            return plane;
        }
        on_lattice().ok().filter(|lattice| PLANE_ADVANTAGE * lattice.effort() < effort).map_or(plane, Ok)
    }
}
