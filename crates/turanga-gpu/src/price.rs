//! What a run should take, before any device is open.

use turanga_core::lattice::LatticeStencil;
use turanga_core::{Price, Stencil};

use crate::AdapterKind;
use crate::limits::Limits;
use crate::schedule::live_packs;
use crate::wire::PACK_BYTES;

/// Vector instructions for an update, halos included. `cargo xtask isa` counts them for the knight.
const MOVE_INSTRUCTIONS: f64 = 1.0;
const REDUCTION_INSTRUCTIONS: f64 = 7.0;
const SHIFT_INSTRUCTIONS: f64 = 4.0;
const STEP_SECONDS: f64 = 10e-6;
/// The same for a lattice: for each cell, for each of its terms or slides, and the host's time to lower a row.
const CELL_INSTRUCTIONS: f64 = 40.0;
const TERM_INSTRUCTIONS: f64 = 10.0;
const ROW_SECONDS: f64 = 200e-9;
const DISPATCHES_PER_STEP: usize = 3;

/// Instructions a second. Those for hardware are cautious guesses, and the scheduler goes on to measure.
fn rate(kind: AdapterKind) -> f64 {
    match kind {
        AdapterKind::Discrete => 1500e9,
        AdapterKind::Integrated | AdapterKind::Virtual | AdapterKind::Other => 400e9,
        AdapterKind::Software => 0.4e9,
    }
}

pub fn price(kind: AdapterKind, limits: &Limits, stencil: &Stencil, moduli: usize) -> Price {
    let shifts = if stencil.shifts().is_empty() { 0.0 } else { SHIFT_INSTRUCTIONS };
    let instructions = MOVE_INSTRUCTIONS * stencil.moves().len() as f64 + REDUCTION_INSTRUCTIONS + shifts;
    let seconds = stencil.updates() * moduli as f64 * instructions / rate(kind) + STEP_SECONDS * stencil.steps() as f64;

    // Any but a discrete card keeps its planes in the host's memory.
    let task_bytes = if kind == AdapterKind::Discrete { 0.0 } else { 2.0 * PACK_BYTES as f64 * live_packs(stencil) };
    let bytes = (task_bytes * moduli as f64).min(limits.round_bytes as f64).max(task_bytes);
    Price { seconds, bytes, least_bytes: task_bytes }
}

/// With `at_once` moduli in a round, each of `task_bytes`.
pub fn lattice_price(
    kind: AdapterKind,
    stencil: &LatticeStencil,
    moduli: usize,
    (at_once, task_bytes): (usize, f64),
) -> Price {
    let ([rows, cells], slides) = (stencil.work(), stencil.slides());
    let instructions = CELL_INSTRUCTIONS * (1 + slides) as f64 + TERM_INSTRUCTIONS * stencil.terms() as f64;
    let lowering = rows * ROW_SECONDS + stencil.steps() as f64 * (DISPATCHES_PER_STEP + slides) as f64 * STEP_SECONDS;
    let seconds = cells * moduli as f64 * instructions / rate(kind) + moduli.div_ceil(at_once) as f64 * lowering;
    let task_bytes = if kind == AdapterKind::Discrete { 0.0 } else { task_bytes };
    Price { seconds, bytes: at_once as f64 * task_bytes, least_bytes: task_bytes }
}
