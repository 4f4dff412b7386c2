//! Prints the cost of an update with each kernel, for a knight from the centre of a square board.
//!
//! `counted [SIDE [STEPS]]` schedules the job for an H100, and needs no device.

use std::error::Error;

use turanga_core::{Batch, Board, Problem, Stencils};
use turanga_gpu::{Counters, Kernel, dry_run};

fn main() -> Result<(), Box<dyn Error>> {
    let mut numbers = std::env::args().skip(1).map(|argument| argument.parse::<u64>());
    let side = numbers.next().unwrap_or(Ok(4001))?;
    let steps = numbers.next().unwrap_or(Ok(side.saturating_sub(1)))?;
    let stencil = Stencils::new(&Problem::builder(Board::square(side)?).build()?, steps)?.part(0)?.stencil;
    // A count has up to 3 bits for each step, and one more prime checks the rest.
    let moduli = Vec::from_iter(turanga_crt::primes_below(28).take((3 * steps).div_ceil(28) as usize + 1));
    let updates = stencil.exact_updates() as f64 * moduli.len() as f64;
    println!("{side} x {side}, steps 0..{steps}: {} primes, {updates:.3e} updates\n", moduli.len());

    let batches = [Batch { stencil: &stencil, moduli: &moduli }];
    let kernels = [dry_run(&batches, Kernel::Reference)?, dry_run(&batches, Kernel::Tuned)?];
    let row = |name: &str, figure: &dyn Fn(&Counters) -> String| {
        println!("| {name} | {} | {} |", figure(&kernels[0]), figure(&kernels[1]));
    };
    println!("| | Reference | Tuned |\n|---|---|---|");
    row("Cells computed for each update", &|counters| format!("{:.2}", counters.cells as f64 / updates));
    row("Bytes moved for each update", &|counters| format!("{:.2}", counters.bytes_moved as f64 / updates));
    row("Additions for each update", &|counters| format!("{:.2}", counters.additions as f64 / updates));
    row("Barriers for a million updates", &|counters| format!("{:.1}", 1e6 * counters.barriers as f64 / updates));
    row("Dispatches for a billion updates", &|counters| format!("{:.2}", 1e9 * counters.dispatches as f64 / updates));
    row("Dispatches in all", &|counters| counters.dispatches.to_string());
    row("Planes and tables held at once", &|counters| turanga_core::text::format_bytes(counters.peak_memory as f64));
    Ok(())
}
