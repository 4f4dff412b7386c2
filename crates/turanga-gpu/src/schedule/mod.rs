//! From batches of grids to the dispatches that compute them. Nothing here touches a device.
//!
//! A task is one board modulo one number. A [`Round`] is the tasks that are on the device together, and its
//! [`Schedule`] cuts their steps into passes, dispatches and submissions.

mod batch;
mod bounds;
mod choice;
mod layout;
mod margin;
mod pass;
mod preferences;
mod round;
mod submission;
mod tiling;
mod work;

use std::collections::BTreeMap;
use std::rc::Rc;

use turanga_core::grid::{Grid, Output};
use turanga_core::text::{format_bytes, quantity};
use turanga_core::{Monitor, Result, bail};

pub use self::batch::{GridBatch, live_packs};
pub use self::bounds::Bounds;
use self::choice::Choice;
pub use self::layout::Layout;
pub use self::pass::{Pages, Pass};
pub use self::preferences::{JobClass, Preferences, TRIAL_STEPS};
pub use self::round::{Member, Round};
pub use self::submission::{Dispatch, Schedule, Submission};
use self::tiling::Tiling;
pub use self::work::Work;
use crate::limits::Limits;
use crate::program::{Arithmetic, Program};
use crate::wire::{PACK_BYTES, bytes_of};

/// Addresses have 32 bits.
const MAX_PLANE_PACKS: u64 = u32::MAX as u64;

/// Packs the tasks of `batches` into rounds, and hands each to `run` as it fills.
/// `wanted` lists, for each batch, the indices of the moduli to run. Tasks whose output is all zeros are left out.
pub fn for_each_round<'a, E: From<turanga_core::Error>>(
    batches: &[GridBatch<'a>],
    wanted: &[Vec<usize>],
    limits: &Limits,
    preferences: &Preferences,
    monitor: Monitor<'_>,
    mut run: impl FnMut(&Round<'a>) -> Result<(), E>,
) -> Result<(), E> {
    let all_packs = batches.iter().map(|batch| live_packs(batch.grid) * batch.moduli.len() as f64).sum::<f64>();
    let pass_packs = all_packs.min(packs_of_round(limits));
    let mut open = BTreeMap::new();
    for batch in batches.iter().filter(|batch| !batch.grid.is_zero()) {
        monitor(0.0)?;
        for arithmetic in Arithmetic::ALL {
            let tasks = wanted[batch.index].iter().map(|&position| (position, batch.moduli[position]));
            let tasks =
                Vec::from_iter(tasks.filter(|&(_, modulus)| Arithmetic::for_task(batch.grid, modulus) == arithmetic));
            if tasks.is_empty() {
                continue;
            }
            let moduli = Vec::from_iter(tasks.iter().map(|task| task.1));
            let Some((program, tiling)) = prepare(batch.grid, &moduli, limits, preferences, pass_packs)? else {
                continue;
            };
            let output = batch.grid.output();
            // Fields end together, so that they end in one plane. A dispatch is as wide as its board with the
            // most moduli, so a board shares only with those that have about as many.
            let field_steps = (output != Output::Sums).then(|| (batch.grid.steps(), output == Output::Field));
            let key = (program.clone(), field_steps, tasks.len().ilog(8));
            let round = open.entry(key).or_insert_with(|| Round::new(program.clone(), *limits));
            let mut rest = tasks.as_slice();
            loop {
                rest = round.admit(batch, &tiling, rest);
                if rest.is_empty() {
                    break;
                }
                run(&std::mem::replace(round, Round::new(program.clone(), *limits)))?;
            }
        }
    }
    open.values().try_for_each(run)
}

/// The first round of those moduli that share the arithmetic of the first, with no given values.
/// `None` if there is nothing to run.
pub fn first_round<'a>(batch: &GridBatch<'a>, limits: &Limits, preferences: &Preferences) -> Result<Option<Round<'a>>> {
    let (grid, arithmetic) = (batch.grid, |modulus| Arithmetic::for_task(batch.grid, modulus));
    let alike = batch.moduli.iter().copied().filter(|&modulus| arithmetic(modulus) == arithmetic(batch.moduli[0]));
    let moduli = Vec::from_iter(alike);
    if moduli.is_empty() || grid.is_zero() {
        return Ok(None);
    }
    let pass_packs = (live_packs(grid) * moduli.len() as f64).min(packs_of_round(limits));
    Ok(prepare(grid, &moduli, limits, preferences, pass_packs)?.map(|(program, tiling)| {
        let mut round = Round::new(program, *limits);
        round.admit(batch, &tiling, &Vec::from_iter(moduli.into_iter().enumerate()));
        round
    }))
}

/// How many moduli of `grid` fill the device a few times over, or else fill a round.
pub fn batch_size(grid: &Grid, limits: &Limits) -> usize {
    const PACKS_OF_LANE: f64 = 1024.0;
    const LEAST_TASK_PACKS: f64 = 4096.0;
    let packs = live_packs(grid).max(1.0);
    let enough = PACKS_OF_LANE * limits.busy_lanes / packs.max(LEAST_TASK_PACKS);
    let size = (enough.ceil().min(packs_of_round(limits) / packs) as usize).max(1);
    // Up to four moduli share a workgroup.
    if size < 4 { size } else { size - size % 4 }
}

/// The live packs that a round holds, if its planes are triangles and so a little over half empty.
fn packs_of_round(limits: &Limits) -> f64 {
    0.45 * (limits.round_bytes / (2 * PACK_BYTES)).min(limits.page_packs()) as f64
}

/// Lays out a board for the best variant that can run it, modulo some numbers of one arithmetic.
/// `None` if the region is empty.
fn prepare<'a>(
    grid: &'a Grid,
    moduli: &[u64],
    limits: &Limits,
    preferences: &Preferences,
    pass_packs: f64,
) -> Result<Option<(Program, Rc<Tiling<'a>>)>> {
    let arithmetic = Arithmetic::for_task(grid, moduli[0]);
    // Each check comes before the work that a board so large would make slow. The estimate is halved to be safe.
    check_size(live_packs(grid) / 2.0, 0, limits)?;
    let Some(layout) = Layout::new(grid, arithmetic) else { return Ok(None) };
    check_size(layout.packs as f64, 0, limits)?;

    let (read_out, moves) = (grid.read_out(), grid.moves().len());
    // A square adds less than 2^32 to a 64-bit counter, once for each page that it reads.
    if read_out.len() as u64 * layout.packs.div_ceil(limits.page_packs()) > u32::MAX.into() {
        bail!(TooLarge, "the GPU cannot sum {} squares at each step; use the CPU", quantity(read_out.len() as f64));
    }
    if bytes_of::<[i32; 2]>(moves + grid.shifts().len()) > limits.binding_bytes {
        bail!(TooLarge, "{moves} moves do not fit one of the GPU's bindings; use the CPU");
    }

    let heaviest = read_out.iter().map(|&(_, weight)| weight).max().unwrap_or(0);
    let choice = Choice { layout: &layout, limits, heaviest, tasks: moduli.len(), pass_packs };
    let mut refusal = None;
    for variant in preferences.variants(&GridBatch::new(grid, moduli), choice.kernels()) {
        let Some((program, layout, shape)) = choice.arrange(variant) else { continue };
        let tiling = Tiling::new(layout, shape, &read_out, limits.binding_bytes);
        match check_size(tiling.layout.packs as f64, Round::table_bytes(&tiling), limits) {
            Ok(()) if bytes_of::<[i32; 2]>(tiling.list_len()) > limits.binding_bytes => {}
            Ok(()) => return Ok(Some((program, Rc::new(tiling)))),
            Err(error) => refusal = Some(error),
        }
    }
    Err(refusal.expect("the step kernel lacks nothing but memory"))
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
