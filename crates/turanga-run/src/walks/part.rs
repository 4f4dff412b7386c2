//! The two kinds of stencil, as one.

use std::ops::Range;

use turanga_core::lattice::{LatticeStencil, LatticeStencils};
use turanga_core::{Batch, Engine, Monitor, Output, Price, Residues, Result, Stencil, Stencils, error};

/// The stencils whose weighted counts add up to a problem's.
#[derive(Debug)]
pub(crate) enum Parts {
    Plane(Stencils),
    Lattice(LatticeStencils),
}

impl Parts {
    pub fn count(&self) -> usize {
        match self {
            Self::Plane(stencils) => stencils.count(),
            Self::Lattice(stencils) => stencils.count(),
        }
    }

    pub fn part(&self, index: usize) -> Result<Part> {
        match self {
            Self::Plane(stencils) => {
                stencils.part(index).map(|part| Part { weight: part.weight, stencil: AnyStencil::Plane(part.stencil) })
            }
            Self::Lattice(stencils) => {
                stencils.part(index).map(|(weight, stencil)| Part { weight, stencil: AnyStencil::Lattice(stencil) })
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub weight: i128,
    pub stencil: AnyStencil,
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "the larger is by far the commoner")]
pub(crate) enum AnyStencil {
    Plane(Stencil),
    Lattice(LatticeStencil),
}

macro_rules! either {
    ($any:expr, $stencil:ident => $body:expr) => {
        match $any {
            AnyStencil::Plane($stencil) => $body,
            AnyStencil::Lattice($stencil) => $body,
        }
    };
}

impl AnyStencil {
    pub fn plane(&self) -> Option<&Stencil> {
        if let Self::Plane(stencil) = self { Some(stencil) } else { None }
    }

    fn lattice(&self) -> Option<&LatticeStencil> {
        if let Self::Lattice(stencil) = self { Some(stencil) } else { None }
    }

    pub fn steps(&self) -> u64 {
        either!(self, stencil => stencil.steps())
    }

    pub fn identity(&self) -> String {
        either!(self, stencil => stencil.identity())
    }

    pub fn segment(&self, steps: Range<u64>) -> Self {
        match self {
            Self::Plane(stencil) => Self::Plane(stencil.segment(steps)),
            Self::Lattice(stencil) => Self::Lattice(stencil.segment(steps)),
        }
    }

    /// The length of the output, if it is known to be all zeros, so that no engine need run.
    pub fn zeros(&self) -> Option<usize> {
        self.plane().filter(|stencil| stencil.is_zero()).map(Stencil::output_len)
    }

    /// Takes the read-out from the output of a segment that another follows, which leaves the state.
    pub fn take_read_out<T>(&self, output: &mut Vec<T>) -> Vec<T> {
        match self {
            Self::Plane(stencil) if stencil.output() == Output::Field => Vec::new(),
            // The next segment reads out the last step again.
            Self::Plane(stencil) => output.drain(..=stencil.steps() as usize).take(stencil.steps() as usize).collect(),
            Self::Lattice(stencil) => output.drain(..stencil.read_out_len()).collect(),
        }
    }

    /// From one modulus's output to the values of the source.
    pub fn values(&self, output: Vec<u64>, modulus: u64) -> Vec<u64> {
        match self {
            Self::Plane(stencil) if stencil.output() != Output::Sums => output,
            _ => either!(self, stencil => stencil.counts(output, modulus)),
        }
    }

    pub fn read_out_len(&self) -> usize {
        match self {
            Self::Plane(stencil) => stencil.output_len(),
            Self::Lattice(stencil) => stencil.read_out_len(),
        }
    }

    /// About the same for a stencil that reads out squares, and quick however many they are.
    pub fn squares_read(&self) -> f64 {
        match self {
            Self::Plane(stencil) => stencil.updates_during(stencil.steps()..stencil.steps() + 1) + 1.0,
            Self::Lattice(stencil) => stencil.read_out_estimate(),
        }
    }

    /// The number of symmetries by which it is folded.
    pub fn order(&self) -> f64 {
        match self {
            Self::Plane(stencil) => stencil.fold().order().into(),
            Self::Lattice(stencil) => stencil.order() as f64,
        }
    }

    pub fn updates(&self) -> f64 {
        match self {
            Self::Plane(stencil) => stencil.updates(),
            Self::Lattice(stencil) => stencil.work()[1],
        }
    }

    /// The additions and the cells of memory for one modulus. Unlike a price, it is the same on every machine.
    pub fn effort(&self) -> f64 {
        match self {
            Self::Plane(stencil) if stencil.is_zero() => 0.0,
            Self::Plane(stencil) => {
                let [rows, columns] = [stencil.region().rows(), stencil.region().all_columns()]
                    .map(|range| (range.end - range.start) as f64);
                stencil.updates() * (stencil.moves().len() + 4) as f64
                    + 20.0 * rows * (columns + stencil.steps() as f64)
            }
            Self::Lattice(stencil) => {
                let [rows, cells] = stencil.work();
                cells * (stencil.terms() + 3 * stencil.slides() + 4) as f64
                    + 20.0 * (f64::from(stencil.cells()) + 4.0 * rows)
            }
        }
    }

    pub fn price(&self, engine: &dyn Engine, moduli: usize) -> Price {
        match self {
            Self::Plane(stencil) => engine.price(stencil, moduli),
            Self::Lattice(stencil) => engine.lattices().map(|engine| engine.price(stencil, moduli)).unwrap_or_default(),
        }
    }

    pub fn batch_size(&self, engine: &dyn Engine) -> usize {
        match self {
            Self::Plane(stencil) => engine.batch_size(stencil),
            Self::Lattice(stencil) => engine.lattices().map_or(1, |engine| engine.batch_size(stencil)),
        }
    }

    /// The output of each batch, in order.
    pub fn run(batches: &[Batch<'_, Self>], engine: &dyn Engine, monitor: Monitor<'_>) -> Result<Vec<Residues>> {
        fn of_kind<'a, S>(
            batches: &[Batch<'a, AnyStencil>],
            kind: impl Fn(&AnyStencil) -> Option<&S>,
        ) -> Vec<Batch<'a, S>> {
            batches
                .iter()
                .filter_map(|&Batch { stencil, moduli, state }| Some(Batch { stencil: kind(stencil)?, moduli, state }))
                .collect()
        }
        let (planes, lattices) = (of_kind(batches, Self::plane), of_kind(batches, Self::lattice));
        let mut outputs = [Vec::new(), Vec::new()];
        if !planes.is_empty() {
            outputs[0] = engine.run(&planes, monitor)?;
        }
        if !lattices.is_empty() {
            let unable = || error!(Device, "{} runs only the plane's stencils", engine.provenance());
            outputs[1] = engine.lattices().ok_or_else(unable)?.run(&lattices, monitor)?;
        }
        let mut outputs = outputs.map(Vec::into_iter);
        Ok(batches.iter().filter_map(|batch| outputs[usize::from(batch.stencil.plane().is_none())].next()).collect())
    }
}
