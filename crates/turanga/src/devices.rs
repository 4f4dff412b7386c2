//! What the machine has to count with.

use std::fmt;

use turanga_cpu::Instructions;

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
}

/// A GPU, or software that stands in for one.
#[derive(Clone, Debug)]
pub struct Adapter(pub(crate) turanga_gpu::Adapter);

/// Lists the devices, and opens none.
pub fn devices() -> Devices {
    Devices::with(turanga_gpu::adapters())
}

impl Devices {
    pub(crate) fn with(adapters: Vec<turanga_gpu::Adapter>) -> Self {
        Self {
            processor: turanga_run::processor_name(),
            threads: rayon::current_num_threads(),
            instructions: Instructions::available().iter().map(ToString::to_string).collect(),
            adapters: adapters.into_iter().map(Adapter).collect(),
        }
    }
}

impl Adapter {
    /// The device's name.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// `discrete`, `integrated`, `virtual`, `software` or `other`.
    pub fn kind(&self) -> String {
        self.0.kind().to_string()
    }

    /// Whether it runs on the CPU. [`Backend::Auto`](crate::Backend::Auto) never takes such an adapter.
    pub fn is_software(&self) -> bool {
        self.0.is_software()
    }

    /// `vulkan`, `metal` or `dx12`.
    pub fn api(&self) -> &str {
        self.0.backend()
    }

    /// The driver's name and version, as far as it gives them.
    pub fn driver(&self) -> String {
        self.0.driver()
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
