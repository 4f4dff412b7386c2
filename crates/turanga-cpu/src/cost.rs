//! What a run costs. The constants, in nanoseconds, were fitted on an AMD EPYC (Zen 5).

use turanga_core::Stencil;

use crate::Lanes;
use crate::layout::Layout;

/// One thread's time for one group of moduli.
pub(crate) fn group_seconds(stencil: &Stencil, lanes: Lanes) -> f64 {
    // Up to about eight moves, a square costs what it takes to bring it from the cache and back.
    let moves = stencil.moves().len() as f64;
    let (per_square, per_row, per_step) = match lanes {
        Lanes::Moduli => (1.5f64.max(0.25 * moves - 0.5), 6.0, 170.0),
        Lanes::Squares => (0.2 + 0.05 * moves, 14.0, 80.0),
    };
    let (steps, rows) = (stencil.steps() as f64, stencil.region().rows());
    let rows = (rows.end - rows.start).max(0) as f64;
    1e-9 * (stencil.updates() * per_square + steps * (rows * per_row + per_step) + 500.0)
}

/// Listing the boundary updates, and the first touch of a thread's `bytes`.
pub(crate) fn set_up_seconds(layout: &Layout, bytes: f64) -> f64 {
    1e-9 * (2000.0 + 300.0 * (layout.rows.end - layout.rows.start) as f64 + 0.15 * bytes)
}
