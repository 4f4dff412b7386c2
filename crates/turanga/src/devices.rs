//! What the machine has to count with.

use std::fmt;

use turanga_cpu::{CpuEngine, Instructions};
use turanga_gpu::{Allocation, Outcome};

use crate::Result;

/// The machine's CPU and adapters.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Devices {
    /// The CPU's name, as its maker gives it.
    pub processor: String,
    /// The threads of the current rayon pool.
    pub threads: usize,
    /// The sets of vector instructions that the CPU has, beginning with the one that is used.
    pub instructions: Vec<String>,
    /// Best first. An adapter's place here is its number for [`Counter::device`](crate::Counter::device).
    pub adapters: Vec<Adapter>,
    /// Why a GPU that is there cannot be used, and what to do about it.
    pub advice: Option<String>,
}

/// A GPU, or software that stands in for one.
#[derive(Clone, Debug)]
pub struct Adapter {
    inner: turanga_gpu::Adapter,
    is_given: bool,
}

/// How one of the GPU's kernels fared with one arithmetic, in [`Adapter::check`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KernelCheck {
    /// The kernel's name.
    pub kernel: String,
    /// The size of the moduli.
    pub arithmetic: String,
    /// With compiling.
    pub seconds: f64,
    /// Whether it is right.
    pub verdict: Verdict,
}

/// The result of a [`KernelCheck`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every value agrees with the CPU's.
    Right,
    /// This kernel never runs on this adapter.
    Unused,
    /// What went wrong.
    Wrong(String),
}

/// Lists the devices, and opens none.
pub fn devices() -> Devices {
    let (adapters, allocation) = (turanga_gpu::adapters(), Allocation::of_this_process());
    let (is_given, advice) = match allocation.allows(&adapters) {
        Ok(is_given) => (is_given, allocation.driver_advice(&adapters)),
        Err(error) => (adapters.iter().map(turanga_gpu::Adapter::is_software).collect(), Some(error.to_string())),
    };
    Devices::with(adapters.into_iter().zip(is_given), advice)
}

impl Devices {
    /// Each adapter comes with whether the job was given it.
    pub(crate) fn with(adapters: impl Iterator<Item = (turanga_gpu::Adapter, bool)>, advice: Option<String>) -> Self {
        Self {
            processor: turanga_run::processor_name(),
            threads: rayon::current_num_threads(),
            instructions: Instructions::available().iter().map(ToString::to_string).collect(),
            adapters: adapters.map(|(inner, is_given)| Adapter { inner, is_given }).collect(),
            advice,
        }
    }
}

impl Adapter {
    /// The device's name.
    pub fn name(&self) -> &str {
        self.inner.name()
    }

    /// `discrete`, `integrated`, `virtual`, `software` or `other`.
    pub fn kind(&self) -> String {
        self.inner.kind().to_string()
    }

    /// Whether it runs on the CPU. [`Backend::Auto`](crate::Backend::Auto) never takes such an adapter.
    pub fn is_software(&self) -> bool {
        self.inner.is_software()
    }

    /// `vulkan`, `metal` or `dx12`.
    pub fn api(&self) -> &str {
        self.inner.backend()
    }

    /// The driver's name and version, as far as it gives them.
    pub fn driver(&self) -> String {
        self.inner.driver()
    }

    /// Whether this process may use it, going by `CUDA_VISIBLE_DEVICES` and Slurm's variables.
    pub fn is_given(&self) -> bool {
        self.is_given
    }

    /// Its bus id and the limits that decide which kernels it runs, in words.
    pub fn details(&self) -> String {
        let inner = &self.inner;
        let bus = inner.pci_bus_id().map(|id| format!("bus {id}; ")).unwrap_or_default();
        let subgroups = inner
            .subgroup_sizes()
            .map_or("no subgroups".into(), |sizes| format!("subgroups of {} to {}", sizes.start(), sizes.end()));
        let (binding, workgroup) = (inner.binding_bytes() >> 20, inner.workgroup_bytes() >> 10);
        format!("{bus}bindings of {binding} MiB; {workgroup} KiB a workgroup; {subgroups}")
    }

    /// Runs every kernel with every arithmetic, and compares with the CPU. It takes less than a minute.
    pub fn check(&self) -> Result<Vec<KernelCheck>> {
        let public = |check: turanga_gpu::Check| KernelCheck {
            kernel: check.kernel,
            arithmetic: check.arithmetic.into(),
            seconds: check.seconds,
            verdict: match check.outcome {
                Outcome::Passed => Verdict::Right,
                Outcome::Unsupported => Verdict::Unused,
                Outcome::Failed(reason) => Verdict::Wrong(reason),
            },
        };
        Ok(turanga_gpu::check(&self.inner, &CpuEngine::default(), &|_| Ok(()))?.into_iter().map(public).collect())
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_software() {
            true => write!(f, "{}: a software adapter on the CPU, not a GPU", self.name()),
            false => write!(f, "{}, {}, {}", self.name(), self.api(), self.driver()),
        }
    }
}
