//! The GPU engine, on wgpu. Internal to turanga: use the `turanga` crate.
//!
//! `schedule` turns batches into dispatches, and `program` writes their shaders, both without a device. `run` takes
//! them through an open `device`, and checks that all the work was done. `lattice` does all three for lattice stencils.
//! `docs/gpu.md` describes the kernels.

mod adapter;
mod allocation;
mod check;
mod counters;
mod device;
mod engine;
mod lattice;
mod limits;
mod options;
mod price;
mod profile;
mod program;
mod run;
mod schedule;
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
