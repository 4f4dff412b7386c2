//! How to set up an engine.

use std::sync::Arc;

use crate::variant::Variant;

/// The settings of a [`GpuEngine`](crate::GpuEngine).
#[derive(Clone, Default)]
pub struct Options {
    /// The most bytes of buffers to hold at once.
    pub memory: Option<u64>,
    /// The most threads that lower stencils for the device. By default there is one for each core.
    pub threads: Option<usize>,
    /// Shares one open device, with its pipelines and its tuning, among all such engines of the process.
    pub shares_device: bool,
    /// Hears what the engine finds out about its device.
    pub on_note: Option<Arc<dyn Fn(Note) + Send + Sync>>,
    /// For tests and checks only.
    pub stress: Stress,
}

/// A sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// A kernel failed its checks, and a simpler one takes its place.
    Fallback(String),
    /// The engine has timed its variants, and chosen one.
    Tuned(String),
}

/// Small limits and faults, which let tests reach on small boards what users meet on large ones or on bad days.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stress {
    /// The most bytes in a binding, from 512 up. The device enforces it.
    pub binding_bytes: Option<u64>,
    /// The most workgroups along each dimension of a dispatch. The device enforces it.
    pub workgroups: Option<u32>,
    /// The most lines in a tile.
    pub tile_lines: Option<u32>,
    /// Asks for wgpu's default limits, whatever more the adapter has.
    pub default_limits: bool,
    /// The variant to run wherever it can.
    pub variant: Option<Variant>,
    /// The lanes in a workgroup of the strip kernels, a power of 2 up to 256.
    pub workgroup_lanes: Option<u32>,
    /// Times the variants however short the job is.
    pub always_tune: bool,
    /// Reads even a few moves from a table, so that one pipeline serves every piece. A strip is not affected.
    pub no_listed_moves: bool,
    /// Schedules as for a discrete card, records every command and runs none, so that the host can be timed alone.
    /// The outputs mean nothing.
    pub is_idle: bool,
    /// What goes wrong.
    pub fault: Option<Fault>,
}

/// A failure to inject. Dispatches, submissions and allocations count from 0, over the life of the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// This dispatch does not run, and nothing says so.
    DropOneDispatch(u64),
    /// Nor does any later one.
    DropDispatch(u64),
    /// This submission does not run, and nothing says so.
    DropSubmission(u64),
    /// The device is destroyed before this submission.
    LoseDevice(u64),
    /// Waiting panics once this submission is made, as wgpu does when the driver reports a loss.
    PanicInPoll(u64),
    /// This allocation and every later one fails.
    FailAllocation(u64),
    /// Every allocation of more than so many bytes fails.
    FailAllocationOver(u64),
}
