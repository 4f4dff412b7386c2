//! The host's share of a GPU job, against a device that is given every command and runs none.

use std::time::Instant;

use anyhow::{Context, Result};
use turanga_core::{Batch, Board, Engine, Facts, Parts, Piece, Problem, Stencil};
use turanga_gpu::{GpuEngine, Options, Stress, adapters};
use turanga_run::primes_for;

const SWEEP_MODELS: usize = 300;

pub fn run(repeats: u32) -> Result<()> {
    let adapter = adapters().into_iter().next().context("no adapter was found; lavapipe will do")?;
    let stress = Stress { is_idle: true, ..Stress::default() };
    let engine = GpuEngine::new(&adapter, Options { stress, ..Options::default() });
    let jobs = [
        ("A150811, exact, 0..500", vec![in_octant("-1,-1,0 -1,1,1 0,1,-1 1,0,0 1,1,1")?], 500),
        ("4001 x 4001, 0..4000", vec![Problem::builder(Board::square(4001)?).build()?], 4000),
        ("300 octant models, 0..100", random_models()?, 100),
    ];
    println!("\n## The host's time, with commands recorded for {} and not run\n", adapter.name());
    println!("| Job | Seconds | Dispatches | Uploaded, MB | Pipelines |\n|---|---|---|---|---|");
    for (name, problems, steps) in jobs {
        // The first run compiles.
        time(&engine, &problems, steps)?;
        let first = engine.take_counters();
        let mut seconds: Vec<f64> = (0..repeats).map(|_| time(&engine, &problems, steps)).collect::<Result<_>>()?;
        seconds.sort_by(f64::total_cmp);
        engine.take_counters();
        let median = seconds[seconds.len() / 2];
        let megabytes = first.uploaded_bytes as f64 / 1e6;
        println!("| {name} | {median:.2} | {} | {megabytes:.0} | {} |", first.dispatches, first.pipelines);
    }
    Ok(())
}

fn in_octant(moves: &str) -> Result<Problem> {
    Ok(Problem::builder("octant".parse()?).piece(Piece::parse_moves(moves)?).build()?)
}

/// Three to eight of the 26 small steps, one of which leaves the corner.
fn random_models() -> Result<Vec<Problem>> {
    let mut random = fastrand::Rng::with_seed(1);
    let all = (0..27).map(|index| [index / 9 - 1, index / 3 % 3 - 1, index % 3 - 1]).filter(|step| *step != [0; 3]);
    let mut models = Vec::new();
    while models.len() < SWEEP_MODELS {
        let count = random.usize(3..=8);
        let steps = random.choose_multiple(all.clone(), count);
        if steps.iter().any(|step| !step.contains(&-1)) {
            models.push(in_octant(&Vec::from_iter(steps.iter().map(|[x, y, z]| format!("{x},{y},{z}"))).join(" "))?);
        }
    }
    Ok(models)
}

/// From the problems to their residues, with as many primes in each run as the scheduler hands out at the least.
fn time(engine: &GpuEngine, problems: &[Problem], steps: u64) -> Result<f64> {
    let began = Instant::now();
    let mut jobs = Vec::new();
    for problem in problems {
        let primes = primes_for(problem, steps, engine.prime_bits());
        for stencil in cheapest(engine, problem, steps, primes.len())? {
            jobs.push((engine.batch_size(&stencil), stencil, primes.clone()));
        }
    }
    for turn in 0.. {
        let batches = jobs
            .iter()
            .filter_map(|(size, stencil, primes)| Some(Batch::new(stencil, primes.chunks(*size).nth(turn)?)));
        let batches = Vec::from_iter(batches);
        if batches.is_empty() {
            break;
        }
        engine.run(&batches, &|_| Ok(()))?;
    }
    Ok(began.elapsed().as_secs_f64())
}

/// The plain stencils or the projected ones, as the planner chooses.
fn cheapest(engine: &GpuEngine, problem: &Problem, steps: u64, moduli: usize) -> Result<Vec<Stencil>> {
    let model = Facts(problem).model();
    let mut best = (f64::INFINITY, Vec::new());
    for parts in [Some(Parts::plain(model, steps)?), Parts::projected(model, steps)].into_iter().flatten() {
        let mut stencils: Vec<_> =
            (0..parts.count()).map(|index| Ok(parts.part(index)?.stencil)).collect::<Result<_>>()?;
        stencils.retain(|stencil| !stencil.is_zero());
        let seconds = stencils.iter().map(|stencil| engine.price(stencil, moduli, engine.prime_bits()).seconds).sum();
        if seconds < best.0 {
            best = (seconds, stencils);
        }
    }
    Ok(best.1)
}
