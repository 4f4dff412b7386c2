//! Prints the engine's shaders as JSON, with how much of each some whole jobs run. It needs no device.
//!
//! `cargo xtask isa` and `cargo xtask portable` read this. `shaders --jobs` adds the jobs, which takes some seconds.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use turanga_core::{Batch, Board, Facts, Parts, Piece, Problem, Result, Stencil, Wrap};
use turanga_gpu::{Kernel, Variant, lattice_shaders, profile};

/// The subgroups of AMD's cards since the first navi. Those before had 64 lanes, and get the same shaders.
const SUBGROUP_SIZES: std::ops::RangeInclusive<u32> = 32..=64;

/// Their values do not change the code.
const SHIFTS: [u32; 2] = [9, 55];

fn main() -> Result<()> {
    let mut jobs = Vec::new();
    if std::env::args().any(|argument| argument == "--jobs") {
        jobs = vec![knight(1001, false)?, knight(4001, false)?, knight(4001, true)?, octant()?];
    }
    let mut usual = every_shader(&[Kernel::Step, Kernel::Resident, Kernel::Strip], false)?;
    usual.extend(lattice_shaders());
    let mut others = every_shader(&[Kernel::Strip, Kernel::SubgroupStrip], true)?;
    others.extend(every_shader(&[Kernel::SubgroupStrip], false)?);
    others.retain(|name, _| !usual.contains_key(name));
    println!("{}", json!({ "shaders": usual, "other_shaders": others, "jobs": jobs }));
    Ok(())
}

fn counts(problem: &Problem, steps: u64) -> Result<Stencil> {
    Ok(Parts::plain(Facts(problem).model(), steps)?.part(0)?.stencil)
}

/// A knight from the centre, for one step fewer than the side.
fn knight(side: u64, is_newton: bool) -> Result<Value> {
    let stencil = counts(&Problem::builder(Board::square(side)?).build()?, side - 1)?;
    // A count has up to 3 bits for each step, or 2.06 in a Newton basis, and one more prime checks the rest.
    let (stencil, bits) = if is_newton { (stencil.with_shifts(&SHIFTS), 2.06) } else { (stencil, 3.0) };
    let name = format!("{side} x {side}{}", if is_newton { ", Newton" } else { "" });
    job(&name, &stencil, bits * (side - 1) as f64)
}

/// By projection, for 500 steps.
fn octant() -> Result<Value> {
    let moves = Piece::parse_moves("-1,-1,0 -1,1,1 0,1,-1 1,0,0 1,1,1")?;
    let problem = Problem::builder("octant".parse()?).piece(moves).build()?;
    let parts = Parts::projected(Facts(&problem).model(), 500).expect("an octant has a projection");
    let stencils = (0..parts.count()).map(|index| Ok(parts.part(index)?.stencil)).collect::<Result<Vec<_>>>()?;
    let largest = stencils.iter().max_by(|a, b| a.work().cells.total_cmp(&b.work().cells));
    job("A150811", largest.expect("a projection has parts"), 500.0 * 5f64.log2())
}

/// For counts of so many bits.
fn job(name: &str, stencil: &Stencil, bits: f64) -> Result<Value> {
    let moduli = Vec::from_iter(turanga_crt::primes_below(28).take((bits / 28.0).ceil() as usize + 1));
    let profile = profile(&Batch::new(stencil, &moduli), SUBGROUP_SIZES, None)?;
    let shaders = profile.shaders.iter().map(|(name, shader)| {
        let turanga_gpu::ShaderUse { source, lanes, workgroups, iterations } = shader;
        json!({ "name": name, "source": source, "lanes": lanes, "workgroups": workgroups, "iterations": iterations })
    });
    Ok(json!({
        "name": name,
        "primes": moduli.len(),
        "updates": profile.updates,
        "cells": profile.cells,
        "bytes": profile.bytes,
        "dispatches": profile.dispatches,
        "peak_memory": profile.peak_memory,
        "shaders": Vec::from_iter(shaders),
    }))
}

/// The source of these kernels in every arithmetic, by name.
fn every_shader(kernels: &[Kernel], is_deep: bool) -> Result<BTreeMap<String, String>> {
    let on_board =
        |piece: &str, wrap| Problem::builder(Board::square(61)?).piece(piece.parse::<Piece>()?).wrap(wrap).build();
    let stencils = [
        counts(&on_board("knight", Wrap::None)?, 60)?,
        counts(&on_board("knight", Wrap::None)?, 60)?.with_shifts(&SHIFTS),
        Stencil::for_map(Facts(&on_board("king", Wrap::Torus)?).model().clone(), 61)?,
        counts(&on_board("zebra", Wrap::None)?, 60)?,
        counts(&on_board("knight+king+zebra", Wrap::None)?, 10)?,
    ];
    let moduli = [(1 << 28) - 57, (1 << 31) - 1, (1 << 61) - 1].map(|modulus| [modulus; 4]).concat();
    let mut sources = BTreeMap::new();
    for (index, stencil) in stencils.iter().enumerate() {
        // The knight alone takes every arithmetic.
        let moduli = if index < 2 { &moduli[..] } else { &moduli[..4] };
        for &kernel in kernels {
            let sizes = if kernel == Kernel::SubgroupStrip { 32..=32 } else { SUBGROUP_SIZES };
            let shaders =
                profile(&Batch::new(stencil, moduli), sizes, Some(Variant { is_deep, ..kernel.into() }))?.shaders;
            sources.extend(shaders.into_iter().map(|(name, shader)| (name, shader.source)));
        }
    }
    Ok(sources)
}
