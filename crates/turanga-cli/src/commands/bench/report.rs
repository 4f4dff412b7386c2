//! A benchmark's results as text and JSON.

use std::io::Write;

use serde_json::{Value, json};
use turanga::bench::{Benchmark, Case, Timing};
use turanga::{Adapter, Devices};

use crate::failure::Outcome;
use crate::output::Output;

pub fn write_text(out: &mut Output, results: &Benchmark) -> Outcome {
    let Devices { processor, threads, instructions, adapters, .. } = results.devices();
    let (adapter, start_up) = (adapters.first(), results.start_up_seconds());
    let gpu = if adapter.is_some_and(Adapter::is_software) { "software" } else { "GPU" };
    writeln!(out, "CPU      {processor}, {threads} threads, {}", instructions[0])?;
    writeln!(out, "Adapter  {}\n", adapter.map_or("none found".into(), Adapter::to_string))?;
    let header = |engine| format!("{:>13} {:>7} {:>10}", format!("{engine} s"), "spread", "updates/s");
    writeln!(
        out,
        "{:<11} {:>6} {} {} {:>14}",
        "board",
        "steps",
        header("CPU"),
        header(gpu),
        format!("{gpu} speed-up")
    )?;
    let cells = |timing: Option<Timing>| match timing {
        Some(Timing { median_seconds, least_seconds, most_seconds, updates_per_second, .. }) => {
            let spread = 100.0 * (most_seconds - least_seconds) / median_seconds;
            format!("{median_seconds:>13.5} {spread:>6.0}% {updates_per_second:>10.2e}")
        }
        None => format!("{:>13} {:>7} {:>10}", "-", "-", "-"),
    };
    for Case { board, steps, cpu, gpu, .. } in results.cases().iter().chain(results.lattice_cases()) {
        let ratio = gpu.map_or("-".into(), |gpu| format!("{:.3}", cpu.median_seconds / gpu.median_seconds));
        writeln!(out, "{board:<11} {steps:>6} {} {} {ratio:>14}", cells(Some(*cpu)), cells(*gpu))?;
    }
    writeln!(
        out,
        "\nTimes are medians for the engine alone. An update is one square, one step and one prime: 51 bits on"
    )?;
    writeln!(out, "the CPU and 28 on the adapter. Every count was computed twice, and agreed, before it was timed.")?;
    if adapter.is_some() {
        let from = |handicap| results.crossover(handicap).map_or("none on this ladder", |case| &case.board);
        writeln!(out, "Start-up of the adapter: {start_up:.3} s.")?;
        writeln!(
            out,
            "Crossover, the board from which the adapter is faster: {}; with start-up: {}.",
            from(0.0),
            from(start_up)
        )?;
    }
    Ok(())
}

pub fn json(results: &Benchmark) -> Value {
    let Devices { processor, threads, instructions, adapters, .. } = results.devices();
    let adapter = |adapter: &Adapter| {
        json!({
            "name": adapter.name(),
            "software": adapter.is_software(),
            "backend": adapter.api(),
            "driver": adapter.driver(),
            "start_up_seconds": results.start_up_seconds(),
        })
    };
    let timing = |timing: Timing| {
        json!({
            "median_seconds": timing.median_seconds,
            "least_seconds": timing.least_seconds,
            "most_seconds": timing.most_seconds,
            "moduli": timing.moduli,
            "updates_per_second": timing.updates_per_second,
        })
    };
    let case = |case: &Case| json!({ "board": case.board, "steps": case.steps, "cpu": timing(case.cpu), "gpu": case.gpu.map(timing) });
    json!({
        "cpu": { "name": processor, "threads": threads, "instructions": instructions[0] },
        "adapter": adapters.first().map(adapter),
        "ladder": Vec::from_iter(results.cases().iter().map(case)),
        "lattices": Vec::from_iter(results.lattice_cases().iter().map(case)),
        "crossover": results.crossover(0.0).map(|case| &case.board),
        "crossover_with_start_up": results.crossover(results.start_up_seconds()).map(|case| &case.board),
    })
}
