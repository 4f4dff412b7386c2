//! What a run should take, before any device is open.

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

pub fn price(kind: AdapterKind, limits: &Limits, stencil: &Stencil, moduli: usize) -> Price {
    // Instructions a second. Those for hardware are cautious guesses, and the scheduler goes on to measure.
    let rate = match kind {
        AdapterKind::Discrete => 1500e9,
        AdapterKind::Integrated | AdapterKind::Virtual | AdapterKind::Other => 400e9,
        AdapterKind::Software => 0.4e9,
    };
    let shifts = if stencil.shifts().is_empty() { 0.0 } else { SHIFT_INSTRUCTIONS };
    let instructions = MOVE_INSTRUCTIONS * stencil.moves().len() as f64 + REDUCTION_INSTRUCTIONS + shifts;
    let seconds = stencil.updates() * moduli as f64 * instructions / rate + STEP_SECONDS * stencil.steps() as f64;

    // Any but a discrete card keeps its planes in the host's memory.
    let task_bytes = if kind == AdapterKind::Discrete { 0.0 } else { 2.0 * PACK_BYTES as f64 * live_packs(stencil) };
    let bytes = (task_bytes * moduli as f64).min(limits.round_bytes as f64).max(task_bytes);
    Price { seconds, bytes, least_bytes: task_bytes }
}
