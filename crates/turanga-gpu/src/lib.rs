//! The GPU engine, on wgpu. Internal to turanga: use the `turanga` crate.
//!
//! `schedule` turns batches into dispatches, and `program` writes their shaders, both without a device. `run` takes them
//! through an open `device`, and checks that all the work was done. `docs/gpu.md` describes the kernels.

mod adapter;
mod counters;
mod device;
mod engine;
mod limits;
mod options;
mod program;
mod run;
mod schedule;
mod wire;

pub use adapter::{Adapter, AdapterKind, adapters};
pub use counters::Counters;
pub use engine::{GpuEngine, dry_run};
pub use options::{Fault, Kernel, Options, Stress};
