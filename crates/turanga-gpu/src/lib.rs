//! The GPU engine, on wgpu. Internal to turanga: use the `turanga` crate.
//!
//! A stencil runs in one of two ways, whichever has the lower `price`. `lattice` runs any. If it is a plane grid,
//! `schedule` can turn it into dispatches of the kernels that `program` writes, and `run` takes those to the device.
//! Both ways go through one `queue`, which checks that all the work was done. `docs/gpu.md` describes the kernels.

mod adapter;
mod allocation;
mod check;
mod counters;
mod device;
mod driver;
mod engine;
mod lattice;
mod limits;
mod options;
mod price;
mod profile;
mod program;
mod queue;
mod retry;
mod run;
mod schedule;
mod throttle;
mod tuning;
mod variant;
mod wire;

pub use adapter::{Adapter, AdapterKind, adapters};
pub use allocation::Allocation;
pub use check::{Check, Outcome, check};
pub use counters::Counters;
pub use engine::GpuEngine;
pub use lattice::lattice_shaders;
pub use options::{Fault, Note, Options, Stress};
pub use profile::{Profile, ShaderUse, profile};
pub use variant::{Kernel, Variant};
