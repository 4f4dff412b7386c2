//! What a run should take, and so which kernels run it, before any device is open.

use turanga_core::grid::{Grid, Lowered};
use turanga_core::{Price, Stencil};

use crate::adapter::AdapterKind;
use crate::lattice::Room;
use crate::limits::Limits;
use crate::program::Arithmetic;
use crate::schedule::{self, live_packs};
use crate::variant::Kernel;
use crate::wire::PACK_BYTES;

/// Vector instructions for an update of a grid, halos included. `cargo xtask isa` counts them for the knight.
const MOVE_INSTRUCTIONS: f64 = 1.0;
const REDUCTION_INSTRUCTIONS: f64 = 7.0;
const SHIFT_INSTRUCTIONS: f64 = 4.0;
/// Those for an update by the lattice kernels. They take one step in a pass, so the first stands for memory too.
const CELL_INSTRUCTIONS: f64 = 20.0;
const TERM_INSTRUCTIONS: f64 = 2.0;
const DISPATCH_SECONDS: f64 = 10e-6;
/// The host's time to lower and list a row, and a layer that has none.
const ROW_SECONDS: f64 = 400e-9;
const LAYER_SECONDS: f64 = 5e-6;
/// The host has a block's layers, their lists, and those on their way to the device.
const LIST_COPIES: f64 = 4.0;
/// Enough moduli to amortise the lowering of the blocks.
const LATTICE_BATCH_SIZE: usize = 64;

/// How a stencil is to run.
pub struct Route<'a> {
    /// `None` for the lattice kernels.
    pub lowered: Option<Lowered<'a>>,
    pub price: Price,
}

impl<'a> Route<'a> {
    /// The cheaper way, unless a kernel is forced.
    pub fn new(stencil: &'a Stencil, moduli: usize, bits: u32, limits: &Limits, forced: Option<Kernel>) -> Self {
        let arithmetic = Arithmetic::of((1 << bits.clamp(1, 63)) - 1);
        let lattice = Self { lowered: None, price: lattice_price(stencil, moduli, arithmetic, limits) };
        let Some(lowered) = Lowered::new(stencil).filter(|_| !forced.is_some_and(Kernel::is_lattice)) else {
            return lattice;
        };
        let price = grid_price(&lowered.grid, moduli, arithmetic, limits);
        let room = Room::of(stencil);
        let is_cheaper = lattice.price.seconds < price.seconds
            && forced.is_none()
            && room.check(room.program(arithmetic, moduli, limits), limits).is_ok();
        if is_cheaper { lattice } else { Self { lowered: Some(lowered), price } }
    }

    /// How many moduli of 28 bits keep the device busy.
    pub fn batch_size(stencil: &Stencil, limits: &Limits, forced: Option<Kernel>) -> usize {
        if let Some(lowered) = Route::new(stencil, LATTICE_BATCH_SIZE, 28, limits, forced).lowered {
            return schedule::batch_size(&lowered.grid, limits);
        }
        let room = Room::of(stencil);
        let program = room.program(Arithmetic::Lazy, LATTICE_BATCH_SIZE, limits);
        LATTICE_BATCH_SIZE.min(room.groups(program, limits) * program.group_len())
    }
}

/// The time of an instruction. Those for hardware are cautious guesses, and the scheduler goes on to measure.
fn instruction_seconds(limits: &Limits) -> f64 {
    match limits.kind {
        AdapterKind::Discrete => 1.0 / 1500e9,
        AdapterKind::Integrated | AdapterKind::Virtual | AdapterKind::Other => 1.0 / 400e9,
        AdapterKind::Software => 1.0 / 0.4e9,
    }
}

/// How much longer a sum takes than in the lazy arithmetic.
fn slowness(arithmetic: Arithmetic) -> f64 {
    match arithmetic {
        Arithmetic::Lazy => 1.0,
        Arithmetic::Narrow => 1.5,
        Arithmetic::Wide => 5.0,
    }
}

/// Any but a discrete card keeps its planes in the host's memory.
fn on_host(bytes: f64, limits: &Limits) -> f64 {
    if limits.kind == AdapterKind::Discrete { 0.0 } else { bytes }
}

fn grid_price(grid: &Grid, moduli: usize, arithmetic: Arithmetic, limits: &Limits) -> Price {
    let shifts = if grid.shifts().is_empty() { 0.0 } else { SHIFT_INSTRUCTIONS };
    let of_update = MOVE_INSTRUCTIONS * grid.moves().len() as f64 + REDUCTION_INSTRUCTIONS + shifts;
    let instructions = grid.updates() * moduli as f64 * of_update * slowness(arithmetic);
    let seconds = instructions * instruction_seconds(limits) + DISPATCH_SECONDS * grid.steps() as f64;

    let task_bytes = on_host(2.0 * PACK_BYTES as f64 * live_packs(grid) * arithmetic.words() as f64, limits);
    let bytes = (task_bytes * moduli as f64).min(limits.round_bytes as f64).max(task_bytes);
    Price { seconds, bytes, least_bytes: task_bytes }
}

fn lattice_price(stencil: &Stencil, moduli: usize, arithmetic: Arithmetic, limits: &Limits) -> Price {
    let (room, work, steps) = (Room::of(stencil), stencil.work(), stencil.steps() as f64);
    let program = room.program(arithmetic, moduli, limits);
    let groups = moduli.div_ceil(program.group_len());
    let at_once = room.groups(program, limits).min(groups.max(1));

    let addends = stencil.faces()[0].terms.iter().map(|term| if term.weight == 1 { 1.0 } else { 3.0 }).sum::<f64>();
    let shifts = if stencil.shifts().is_empty() { 0.0 } else { SHIFT_INSTRUCTIONS };
    let of_update = CELL_INSTRUCTIONS * (1 + 2 * stencil.slides()) as f64 + TERM_INSTRUCTIONS * addends + shifts;
    // A lone value has no others to share its addresses with.
    let values = if program.is_single { 2 * groups } else { groups * program.group_len() };
    let stepping = work.cells * values as f64 * of_update * slowness(arithmetic) * instruction_seconds(limits);

    let dispatches = 2 + stencil.slides() + 4 * usize::from(stencil.faces().len() > 1);
    let layers = stencil.layers() as f64 / stencil.block_steps().min(stencil.steps()).max(1) as f64;
    let lowering = layers * (work.runs * ROW_SECONDS + steps * stencil.faces().len() as f64 * LAYER_SECONDS);
    let of_round = lowering + steps * dispatches as f64 * DISPATCH_SECONDS;

    let bytes = |group_bytes: f64| on_host(group_bytes + room.list_bytes, limits) + LIST_COPIES * room.list_bytes;
    Price {
        seconds: stepping + groups.div_ceil(at_once) as f64 * of_round,
        bytes: bytes(at_once as f64 * room.group_bytes(program)),
        least_bytes: bytes(room.group_bytes(room.program(arithmetic, 1, limits))),
    }
}
