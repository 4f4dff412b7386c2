//! What a device allows and what suits it, as scheduling needs it.

use crate::wire::PACK_BYTES;
use crate::{AdapterKind, Kernel, Options};

const MIB: u64 = 1 << 20;

/// Room for the sums of one task over the deepest pass.
pub const MIN_TRANSFER_BYTES: u64 = 512;
const MAX_TRANSFER_BYTES: u64 = 16 * MIB;

/// lavapipe leaves every loop once an invocation has made 65,535 iterations in all. This leaves a margin for the
/// iteration that ends each loop. It also keeps one workgroup's run short on hardware.
pub const MAX_ITERATIONS: u64 = 60_000;

/// Beyond this the shader grows slow to compile, and a loop over the moves takes their place.
const MAX_LISTED_MOVES: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub kernel: Kernel,
    pub binding_bytes: u64,
    /// Along each dimension of a dispatch.
    pub workgroups: usize,
    pub workgroup_bytes: u32,
    pub subgroup_size: Option<u32>,
    pub tile_lines: i64,
    pub allows_resident: bool,
    /// The most moves to write out in the step and resident kernels.
    pub listed_moves: usize,
    /// The size of each buffer that passes between host and device with a submission.
    pub transfer_bytes: u64,
    /// What is left of the memory cap for planes and tables.
    pub state_bytes: u64,
    /// The planes and tables to run at once, unless one modulus needs more.
    pub round_bytes: u64,
    /// About how many workgroups of the strip kernel run at once.
    pub concurrency: u64,
    /// The registers that a lane can spend on unfinished lines.
    pub registers: i64,
}

impl Limits {
    pub fn new(kind: AdapterKind, granted: &wgpu::Limits, subgroup_size: Option<u32>, options: &Options) -> Self {
        // wgpu tells neither a device's memory nor its number of cores, so these go by its kind. An H100 holds 12 to
        // 16 such workgroups on each of 132 multiprocessors, and integrated GPUs give a lane 128 registers in all.
        let (round_bytes, concurrency, registers) = match kind {
            AdapterKind::Discrete => (2048 * MIB, 2048, 96),
            AdapterKind::Integrated | AdapterKind::Virtual | AdapterKind::Other => (512 * MIB, 512, 64),
            AdapterKind::Software => (32 * MIB, 8, 96),
        };
        let memory = options.memory.unwrap_or(u64::MAX);
        let binding_bytes = granted.max_storage_buffer_binding_size.min(granted.max_buffer_size);
        let transfer_bytes = (memory / 32).clamp(MIN_TRANSFER_BYTES, MAX_TRANSFER_BYTES).min(binding_bytes);
        // The accumulators, the tiles and the dispatches, each with a copy for both submissions in pending.
        let state_bytes = memory.saturating_sub(9 * transfer_bytes);
        Self {
            kernel: options.kernel,
            binding_bytes,
            workgroups: granted.max_compute_workgroups_per_dimension as usize,
            workgroup_bytes: granted.max_compute_workgroup_storage_size,
            subgroup_size,
            tile_lines: options.stress.tile_lines.map_or(i64::MAX, |lines| lines.max(1).into()),
            allows_resident: !options.stress.no_resident,
            listed_moves: if options.stress.no_listed_moves { 0 } else { MAX_LISTED_MOVES },
            transfer_bytes,
            state_bytes,
            round_bytes: round_bytes.min(state_bytes),
            concurrency,
            registers,
        }
    }

    /// What NVIDIA's Vulkan driver is expected to grant on an H100.
    pub fn of_h100(kernel: Kernel) -> Self {
        let granted = wgpu::Limits {
            max_storage_buffer_binding_size: 2048 * MIB - 4,
            max_buffer_size: 4096 * MIB,
            max_compute_workgroup_storage_size: 48 << 10,
            ..wgpu::Limits::default()
        };
        Self::new(AdapterKind::Discrete, &granted, Some(32), &Options { kernel, ..Options::default() })
    }

    /// A plane with more packs than this is cut into pages.
    pub fn page_packs(&self) -> u64 {
        self.binding_bytes / PACK_BYTES
    }
}
