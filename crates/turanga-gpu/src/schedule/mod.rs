//! From batches to the dispatches that compute them. Nothing here touches a device.
//!
//! A task is one board modulo one number. A [`Round`] is the tasks that are on the device together, and its
//! [`Schedule`] cuts their steps into passes, dispatches and submissions.

mod choice;
mod layout;
mod pass;
mod round;
mod submission;
mod throttle;
mod tiling;
mod work;

use std::collections::BTreeMap;
use std::rc::Rc;

use turanga_core::text::{format_bytes, quantity};
use turanga_core::{Batch, Monitor, Output, Result, Stencil, bail};

use self::choice::Choice;
use self::layout::Layout;
pub use self::pass::{Pages, Pass};
pub use self::round::{Member, Round};
pub use self::submission::{Schedule, Submission};
pub use self::throttle::{Load, Throttle};
use self::tiling::Tiling;
use crate::limits::Limits;
use crate::program::{Arithmetic, Program};
use crate::wire::{PACK_BYTES, bytes_of};

/// Addresses have 32 bits.
const MAX_PLANE_PACKS: u64 = u32::MAX as u64;

/// Packs the tasks of `batches` into rounds, and hands each to `run` as it fills.
/// `wanted` lists, for each batch, the indices of the moduli to run. Tasks whose output is all zeros are left out.
pub fn for_each_round<'a, E: From<turanga_core::Error>>(
    batches: &[Batch<'a>],
    wanted: &[Vec<usize>],
    limits: &Limits,
    monitor: Monitor<'_>,
    mut run: impl FnMut(&Round<'a>) -> Result<(), E>,
) -> Result<(), E> {
    let all_packs = batches.iter().map(|batch| live_packs(batch.stencil) * batch.moduli.len() as f64).sum::<f64>();
    let pass_packs = all_packs.min(packs_of_round(limits));
    let mut open = BTreeMap::new();
    for (index, batch) in batches.iter().enumerate().filter(|(_, batch)| !batch.stencil.is_zero()) {
        monitor(0.0)?;
        for arithmetic in Arithmetic::ALL {
            let tasks = wanted[index].iter().map(|&position| (position, batch.moduli[position]));
            let tasks = Vec::from_iter(tasks.filter(|&(_, modulus)| Arithmetic::for_modulus(modulus) == arithmetic));
            if tasks.is_empty() {
                continue;
            }
            let Some((program, tiling)) = prepare(batch.stencil, arithmetic, limits, pass_packs)? else { continue };
            // Fields end together, so that they end in one plane. A dispatch is as wide as its board with the
            // most moduli, so a board shares only with those that have about as many.
            let field_steps = (batch.stencil.output() == Output::Field).then(|| batch.stencil.steps());
            let key = (program.clone(), field_steps, tasks.len().ilog(8));
            let round = open.entry(key).or_insert_with(|| Round::new(program.clone(), *limits));
            let mut rest = tasks.as_slice();
            loop {
                rest = round.admit(index, &tiling, rest);
                if rest.is_empty() {
                    break;
                }
                run(&std::mem::replace(round, Round::new(program.clone(), *limits)))?;
            }
        }
    }
    open.values().try_for_each(run)
}

/// How many moduli of `stencil` fill the device a few times over, or else fill a round.
pub fn batch_size(stencil: &Stencil, limits: &Limits) -> usize {
    const PACKS_OF_WORKGROUP: f64 = 4096.0;
    let packs = live_packs(stencil).max(1.0);
    let enough = 4.0 * limits.concurrency as f64 / (packs / PACKS_OF_WORKGROUP).max(1.0);
    (enough.ceil().min(packs_of_round(limits) / packs) as usize).max(1)
}

fn live_packs(stencil: &Stencil) -> f64 {
    stencil.region().area(16) * stencil.colouring().density() / Arithmetic::Lazy.cells() as f64
}

/// The live packs that a round holds, if its planes are triangles and so a little over half empty.
fn packs_of_round(limits: &Limits) -> f64 {
    0.45 * (limits.round_bytes / (2 * PACK_BYTES)).min(limits.page_packs()) as f64
}

/// `None` if the region is empty.
fn prepare<'a>(
    stencil: &'a Stencil,
    arithmetic: Arithmetic,
    limits: &Limits,
    pass_packs: f64,
) -> Result<Option<(Program, Rc<Tiling<'a>>)>> {
    // Each check comes before the work that a board so large would make slow. The estimate is halved to be safe.
    check_size(live_packs(stencil) / 2.0, 0, limits)?;
    let Some(layout) = Layout::new(stencil, arithmetic) else { return Ok(None) };
    check_size(layout.packs as f64, 0, limits)?;

    let (read_out, moves) = (stencil.read_out(), stencil.moves().len());
    // A square adds less than 2^32 to a 64-bit counter, once for each page that it reads.
    if read_out.len() as u64 * layout.packs.div_ceil(limits.page_packs()) > u32::MAX.into() {
        bail!(TooLarge, "the GPU cannot sum {} squares at each step; use the CPU", quantity(read_out.len() as f64));
    }
    if bytes_of::<[i32; 2]>(moves) > limits.binding_bytes {
        bail!(TooLarge, "{moves} moves do not fit one of the GPU's bindings; use the CPU");
    }

    let heaviest = read_out.iter().map(|&(_, weight)| weight).max().unwrap_or(0);
    let (program, grid) = Choice { layout: &layout, limits, heaviest, pass_packs }.choose();
    let tiling = Tiling::new(layout, grid, &read_out, limits.binding_bytes);
    check_size(tiling.layout.packs as f64, Round::table_bytes(&tiling), limits)?;
    Ok(Some((program, Rc::new(tiling))))
}

fn check_size(packs: f64, table_bytes: u64, limits: &Limits) -> Result<()> {
    let needed = 2.0 * PACK_BYTES as f64 * packs + table_bytes as f64;
    let allowed = limits.state_bytes.min(2 * PACK_BYTES * MAX_PLANE_PACKS) as f64;
    if needed > allowed {
        let (needed, allowed) = (format_bytes(needed), format_bytes(allowed));
        bail!(TooLarge, "one modulus needs at least {needed} on the GPU, and the limit leaves {allowed} for it");
    }
    Ok(())
}
