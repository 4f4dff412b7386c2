//! How to set up an engine.

/// The settings of a [`GpuEngine`](crate::GpuEngine).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The most bytes of buffers to hold at once.
    pub memory: Option<u64>,
    /// Which kernels to run.
    pub kernel: Kernel,
    /// For tests only.
    pub stress: Stress,
}

/// The two ways to run a stencil. They give the same residues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kernel {
    /// One step for each pass over memory.
    Reference,
    /// Several steps for each pass, wherever the board and the moves allow.
    #[default]
    Tuned,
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
    /// Does without subgroup operations.
    pub no_subgroups: bool,
    /// Treats a board that fits workgroup memory as a large one.
    pub no_resident: bool,
    /// Reads even a few moves from a table, so that one pipeline serves every piece. A strip is not affected.
    pub no_listed_moves: bool,
    /// What goes wrong.
    pub fault: Option<Fault>,
}

/// A failure to inject. Dispatches, submissions and allocations count from 0, over the life of the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// This dispatch does not run, and nothing says so.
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
