//! What a device allows and what suits it, as scheduling needs it.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use crate::adapter::{Adapter, AdapterKind};
use crate::options::{Options, Stress};
use crate::wire::{ACCUMULATOR_BYTES, PACK_BYTES};

const MIB: u64 = 1 << 20;

/// Room for the sums of one task over the deepest pass.
pub const MIN_TRANSFER_BYTES: u64 = 512;
const MAX_TRANSFER_BYTES: u64 = 16 * MIB;

/// lavapipe leaves every loop once an invocation has made 65,535 iterations in all. This leaves a margin for the
/// iteration that ends each loop. It also keeps one workgroup's run short on hardware.
pub const MAX_ITERATIONS: u64 = 60_000;

/// Beyond this the shader grows slow to compile, and a loop over the moves takes their place.
const MAX_LISTED_MOVES: usize = 16;

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub kind: AdapterKind,
    pub binding_bytes: u64,
    /// Along each dimension of a dispatch.
    pub workgroups: usize,
    pub workgroup_bytes: u32,
    /// The fewest lanes in a subgroup, if shuffles are worth using.
    pub subgroup_lanes: Option<u32>,
    /// The fewest lanes in a workgroup that leave no part of a subgroup idle.
    pub workgroup_lanes: u32,
    pub tile_lines: i64,
    /// The most moves to write out in the step and resident kernels.
    pub listed_moves: usize,
    /// The size of each buffer that passes between host and device with a submission.
    pub transfer_bytes: u64,
    /// What is left of the memory cap for planes and tables.
    pub state_bytes: u64,
    /// The planes and tables to run at once, unless one modulus needs more.
    pub round_bytes: u64,
    /// About how many lanes of a strip kernel keep the device busy.
    pub busy_lanes: f64,
    pub host_threads: usize,
}

impl Limits {
    pub fn of(adapter: &Adapter, options: &Options) -> Self {
        if options.stress.is_idle {
            return Self::of_card(32..=64);
        }
        Self::new(adapter.kind(), &wanted_limits(adapter, &options.stress), adapter.subgroup_sizes(), options)
    }

    /// What a discrete card's Vulkan driver is expected to grant.
    pub fn of_card(subgroup_sizes: RangeInclusive<u32>) -> Self {
        let granted = wgpu::Limits {
            max_storage_buffer_binding_size: 2048 * MIB - 4,
            max_buffer_size: 4096 * MIB,
            max_compute_workgroup_storage_size: 48 << 10,
            ..wgpu::Limits::default()
        };
        Self::new(AdapterKind::Discrete, &granted, Some(subgroup_sizes), &Options::default())
    }

    fn new(
        kind: AdapterKind,
        granted: &wgpu::Limits,
        subgroups: Option<RangeInclusive<u32>>,
        options: &Options,
    ) -> Self {
        // wgpu tells neither a device's memory nor its number of cores, so these go by its kind. A card's rounds
        // begin as large as any card, and halve until they are within the driver's budget. Two subgroups for
        // each scheduler are 20,480 lanes on a navi21 and 33,792 on an H100.
        let (round_bytes, busy_lanes) = match kind {
            AdapterKind::Discrete => (128 * 1024 * MIB, 24_576.0),
            AdapterKind::Integrated | AdapterKind::Virtual | AdapterKind::Other => (512 * MIB, 8192.0),
            AdapterKind::Software => (32 * MIB, 128.0),
        };
        let widest_subgroup = subgroups.as_ref().map_or(64, |sizes| *sizes.end());
        let memory = options.memory.unwrap_or(u64::MAX);
        // The margin's copies address words with 31 bits.
        let binding_bytes = granted.max_storage_buffer_binding_size.min(granted.max_buffer_size).min(4096 * MIB);
        let transfer_bytes = (memory / 32).clamp(MIN_TRANSFER_BYTES, MAX_TRANSFER_BYTES).min(binding_bytes);
        // The accumulators, the tiles and the dispatches, each with a copy for both submissions in flight.
        let state_bytes = memory.saturating_sub(9 * transfer_bytes);
        Self {
            kind,
            binding_bytes,
            workgroups: granted.max_compute_workgroups_per_dimension as usize,
            workgroup_bytes: granted.max_compute_workgroup_storage_size,
            // AMD's cards take six instructions to shuffle across 64 lanes, and none for a barrier within a subgroup.
            subgroup_lanes: subgroups.map(|sizes| *sizes.start()).filter(|_| widest_subgroup < 64),
            workgroup_lanes: options.stress.workgroup_lanes.unwrap_or(widest_subgroup.min(64)),
            tile_lines: options.stress.tile_lines.map_or(i64::MAX, |lines| lines.max(1).into()),
            listed_moves: if options.stress.no_listed_moves { 0 } else { MAX_LISTED_MOVES },
            transfer_bytes,
            state_bytes,
            round_bytes: round_bytes.min(state_bytes),
            busy_lanes,
            host_threads: options.threads.unwrap_or(*CORES),
        }
    }

    /// The packs that one transfer holds, after the count of work.
    pub fn transfer_packs(&self) -> u64 {
        (self.transfer_bytes - ACCUMULATOR_BYTES) / PACK_BYTES
    }

    /// A plane with more packs than this is cut into pages.
    pub fn page_packs(&self) -> u64 {
        self.binding_bytes / PACK_BYTES
    }
}

/// wgpu's defaults, with the larger bindings and workgroup memory that the adapter has.
pub fn wanted_limits(adapter: &Adapter, stress: &Stress) -> wgpu::Limits {
    let defaults = wgpu::Limits::default().or_worse_values_from(&adapter.handle.limits());
    let best = if stress.default_limits { defaults.clone() } else { adapter.handle.limits() };
    let binding_bytes = stress.binding_bytes.map_or(u64::MAX, |bytes| bytes.max(MIN_TRANSFER_BYTES));
    let workgroups = stress.workgroups.map_or(u32::MAX, |workgroups| workgroups.max(1));
    wgpu::Limits {
        max_buffer_size: best.max_buffer_size,
        max_storage_buffer_binding_size: best.max_storage_buffer_binding_size.min(binding_bytes),
        max_compute_workgroup_storage_size: best.max_compute_workgroup_storage_size,
        max_compute_workgroups_per_dimension: defaults.max_compute_workgroups_per_dimension.min(workgroups),
        ..defaults
    }
}
