//! The machine's CPU and GPUs.

use std::fmt;

use turanga_cpu::{CpuEngine, Instructions};
use turanga_gpu::{Allocation, Outcome};

use crate::Result;

/// The machine's CPU and graphics adapters, as [`devices`] lists them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Devices {
    /// The CPU's name, as its maker gives it.
    pub processor: String,
    /// The number of threads in the current rayon pool.
    pub threads: usize,
    /// The sets of vector instructions that the CPU has, beginning with the one that is used.
    pub instructions: Vec<String>,
    /// The adapters, best first. An adapter's index is its number for [`Counter::device`](crate::Counter::device).
    pub adapters: Vec<Adapter>,
    /// If a GPU is present but cannot be used, the reason and the remedy.
    pub advice: Option<String>,
}

/// A GPU, or software that emulates one on the CPU.
#[derive(Clone, Debug)]
pub struct Adapter {
    inner: turanga_gpu::Adapter,
    is_given: bool,
}

/// The result of testing one GPU kernel with one size of modulus, from [`Adapter::check`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KernelCheck {
    /// The kernel's name.
    pub kernel: String,
    /// The size of the moduli.
    pub arithmetic: String,
    /// The time that the test took, including compilation.
    pub seconds: f64,
    /// Whether the kernel's values were right.
    pub verdict: Verdict,
}

/// The result of a [`KernelCheck`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every value agrees with the CPU's.
    Right,
    /// This kernel never runs on this adapter.
    Unused,
    /// The kernel failed, for the reason given.
    Wrong(String),
}

/// Lists the machine's CPU and adapters, without opening any adapter.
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

    /// The kind of adapter: `discrete`, `integrated`, `virtual`, `software` or `other`.
    pub fn kind(&self) -> String {
        self.inner.kind().to_string()
    }

    /// Whether the adapter is emulated on the CPU. [`Backend::Auto`](crate::Backend::Auto) never takes such an adapter.
    pub fn is_software(&self) -> bool {
        self.inner.is_software()
    }

    /// The graphics API: `vulkan`, `metal` or `dx12`.
    pub fn api(&self) -> &str {
        self.inner.backend()
    }

    /// The driver's name and version, as far as the driver reports them.
    pub fn driver(&self) -> String {
        self.inner.driver()
    }

    /// Whether this process may use the adapter, according to `CUDA_VISIBLE_DEVICES` and Slurm's variables.
    pub fn is_given(&self) -> bool {
        self.is_given
    }

    /// A line of text with the adapter's PCI bus id and the limits that decide which kernels it runs.
    pub fn details(&self) -> String {
        let inner = &self.inner;
        let bus = inner.pci_bus_id().map(|id| format!("bus {id}; ")).unwrap_or_default();
        let subgroups = inner
            .subgroup_sizes()
            .map_or("no subgroups".into(), |sizes| format!("subgroups of {} to {}", sizes.start(), sizes.end()));
        let (binding, workgroup) = (inner.binding_bytes() >> 20, inner.workgroup_bytes() >> 10);
        format!("{bus}bindings of {binding} MiB; {workgroup} KiB a workgroup; {subgroups}")
    }

    /// Tests every kernel with every size of modulus against the CPU, in less than a minute. A wrong value is reported
    /// as a [`Verdict`], not as an error.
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
