//! What an engine has done.

use std::ops::AddAssign;
use std::time::Duration;

/// Totals of an engine's work. Divide by `updates` for the cost of one update.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Counters {
    /// Live squares advanced by one step modulo one number, as the monitor heard of them.
    pub updates: f64,
    /// Cells that the kernels computed: the updates, and the halos and idle lanes around them.
    pub cells: u64,
    /// Modelled traffic with device memory: each pass reads a tile and its halo once, and writes the tile once.
    pub bytes_moved: u64,
    /// Additions of two values in the stencil's sums, without the reductions and the read-out.
    pub additions: u64,
    /// Barriers, counted once for each workgroup that passes one.
    pub barriers: u64,
    /// Dispatches.
    pub dispatches: u64,
    /// Submissions to the queue.
    pub submissions: u64,
    /// The most bytes of buffers held at once.
    pub peak_memory: u64,
    /// Pipelines compiled.
    pub pipelines: u64,
    /// Time spent creating the device and the pipelines.
    pub start_up: Duration,
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.updates += other.updates;
        self.cells += other.cells;
        self.bytes_moved += other.bytes_moved;
        self.additions += other.additions;
        self.barriers += other.barriers;
        self.dispatches += other.dispatches;
        self.submissions += other.submissions;
        self.peak_memory = self.peak_memory.max(other.peak_memory);
        self.pipelines += other.pipelines;
        self.start_up += other.start_up;
    }
}
