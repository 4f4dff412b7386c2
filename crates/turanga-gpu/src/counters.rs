//! What an engine has done.

use std::time::Duration;

/// Totals of an engine's work.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Counters {
    /// Dispatches.
    pub dispatches: u64,
    /// Bytes sent to the device.
    pub uploaded_bytes: u64,
    /// The most bytes of buffers held at once.
    pub peak_memory: u64,
    /// Pipelines compiled.
    pub pipelines: u64,
    /// Time spent creating the device and the pipelines.
    pub start_up: Duration,
}

impl Counters {
    pub(crate) fn add(&mut self, other: Self) {
        self.dispatches += other.dispatches;
        self.uploaded_bytes += other.uploaded_bytes;
        self.peak_memory = self.peak_memory.max(other.peak_memory);
        self.pipelines += other.pipelines;
        self.start_up += other.start_up;
    }
}
