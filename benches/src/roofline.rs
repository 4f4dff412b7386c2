//! What one core can do at best, and the share of it that the knight's kernel reaches.

use std::hint::black_box;

use anyhow::Result;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};
use turanga_cpu::{CpuEngine, Instructions, Options};

use crate::engine::Job;
use crate::harness::{heading, seconds_once};

/// Five additions, and a shift, a mask and a multiply-add at every fourth step.
const OPERATIONS_PER_UPDATE: f64 = 5.75;
/// Four loads and a store.
const VECTORS_MOVED_PER_UPDATE: f64 = 5.0;

const ROUNDS: usize = 1 << 24;

/// Additions of vectors that are already in registers, in chains that do not wait for each other.
#[inline(always)]
fn additions<S: Simd>(simd: S) -> f64 {
    let mut values = black_box([S::u64s::splat(simd, 1); 14]);
    for _ in 0..ROUNDS {
        for index in 0..7 {
            values[index] += values[index + 7];
        }
        for index in 0..7 {
            values[index + 7] += values[index];
        }
    }
    black_box(values);
    (14 * ROUNDS * S::u64s::LEN) as f64 / 8.0
}

/// Sums two arrays into a third, which together take `bytes`.
#[inline(always)]
fn streams<S: Simd>(simd: S, bytes: usize) -> f64 {
    let length = bytes / (3 * 64);
    let [a, b, mut sums] = [0; 3].map(|_| vec![u64x8::splat(simd, 1); length]);
    for _ in 0..4 * ROUNDS / length {
        for ((sum, a), b) in sums.iter_mut().zip(&a).zip(&b) {
            *sum = *a + *b;
        }
        black_box(&mut sums);
    }
    (3 * length * (4 * ROUNDS / length)) as f64
}

/// A peak is the best of many runs, since a busy host only ever takes away.
fn least_seconds<T>(work: impl Fn() -> T) -> f64 {
    (0..40).map(|_| seconds_once(&work)).fold(f64::INFINITY, f64::min)
}

fn rate(work: impl Fn() -> f64) -> f64 {
    work() / least_seconds(&work)
}

pub fn run() -> Result<()> {
    heading(
        "Roofline, for one core and vectors of 64 bytes",
        "Limit | Peak | Vector updates a second that it allows | Share reached",
    );
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let job = one_thread.install(|| Job::knight(1001, 1000).map(Job::one_round))?;
    let kernel = |instructions| {
        let engine = CpuEngine(Options { instructions, ..Options::default() });
        job.updates() / 8.0 / one_thread.install(|| least_seconds(|| job.run(&engine)))
    };
    let kernels = Vec::from_iter(Instructions::available().into_iter().map(|kind| (kind, kernel(kind))));
    let (level, reached) = (Level::new(), kernels[0].1);
    let row = |limit: &str, peak: String, allowed: f64| {
        println!("| {limit} | {peak} | {allowed:.2e} | {:.0}% |", 100.0 * reached / allowed)
    };

    let adding = rate(|| dispatch!(level, simd => additions(simd)));
    row("Vector additions", format!("{adding:.2e} a second"), adding / OPERATIONS_PER_UPDATE);
    for (limit, bytes) in
        [("Streaming over 24 kB", 24 << 10), ("Streaming over 384 kB", 384 << 10), ("Streaming over 192 MB", 192 << 20)]
    {
        let moving = rate(|| dispatch!(level, simd => streams(simd, bytes)));
        // From beyond the first cache, a row is read once and not four times: a load, and a store.
        let needed = if bytes < 32 << 10 { VECTORS_MOVED_PER_UPDATE } else { 2.0 };
        row(limit, format!("{:.0} GB/s", moving * 64e-9), moving / needed);
    }

    heading("The knight's kernel on 1001 x 1001, one thread", "Instructions | Vector updates a second");
    for (instructions, rate) in kernels {
        println!("| {instructions} | {rate:.2e} |");
    }
    Ok(())
}
