//! A benchmark's results as text, JSON and a chart.

use std::io::Write;

use serde_json::{Value, json};
use turanga_draw::{Axis, Chart, Marker, Sample, Scale, Series};

use super::measure::{Results, Rung, Timing};
use crate::failure::Outcome;
use crate::output::Output;

fn cpu_name(results: &Results) -> String {
    format!("{}, {} threads, {}", results.processor, results.threads, results.instructions)
}

fn gpu_name(results: &Results) -> String {
    match &results.adapter {
        Some(adapter) if adapter.is_software() => {
            format!("{}: a software adapter on the CPU, not a GPU", adapter.name())
        }
        Some(adapter) => format!("{}, {}, {}", adapter.name(), adapter.backend(), adapter.driver()),
        None => "none found".into(),
    }
}

/// What the second engine's figures may be called.
fn gpu_label(results: &Results) -> &'static str {
    if results.adapter.as_ref().is_some_and(|adapter| adapter.is_software()) { "software" } else { "GPU" }
}

pub fn write_text(out: &mut Output, results: &Results) -> Outcome {
    let gpu = gpu_label(results);
    writeln!(out, "CPU      {}\nAdapter  {}\n", cpu_name(results), gpu_name(results))?;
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
    for Rung { board, steps, cpu, gpu, .. } in &results.rungs {
        let ratio = gpu.map_or("-".into(), |gpu| format!("{:.3}", cpu.median_seconds / gpu.median_seconds));
        writeln!(out, "{board:<11} {steps:>6} {} {} {ratio:>14}", cells(Some(*cpu)), cells(*gpu))?;
    }
    writeln!(
        out,
        "\nTimes are medians for the engine alone. An update is one square, one step and one prime: 51 bits on"
    )?;
    writeln!(out, "the CPU and 28 on the adapter. Every count was computed twice, and agreed, before it was timed.")?;
    if results.adapter.is_some() {
        let from = |handicap| results.crossover(handicap).map_or("none on this ladder", |rung| &rung.board);
        writeln!(out, "Start-up of the adapter: {:.3} s.", results.gpu_start_up)?;
        writeln!(
            out,
            "Crossover, the board from which the adapter is faster: {}; with start-up: {}.",
            from(0.0),
            from(results.gpu_start_up)
        )?;
    }
    Ok(())
}

pub fn json(results: &Results) -> Value {
    let adapter = results.adapter.as_ref().map(|adapter| {
        json!({
            "name": adapter.name(),
            "software": adapter.is_software(),
            "backend": adapter.backend(),
            "driver": adapter.driver(),
            "start_up_seconds": results.gpu_start_up,
        })
    });
    let rung = |rung: &Rung| json!({ "board": rung.board, "steps": rung.steps, "cpu": rung.cpu, "gpu": rung.gpu });
    json!({
        "cpu": { "name": results.processor, "threads": results.threads, "instructions": results.instructions },
        "adapter": adapter,
        "ladder": Vec::from_iter(results.rungs.iter().map(rung)),
        "crossover": results.crossover(0.0).map(|rung| &rung.board),
        "crossover_with_start_up": results.crossover(results.gpu_start_up).map(|rung| &rung.board),
    })
}

pub fn chart(results: &Results) -> Chart {
    let series = |name: &str, timing: fn(&Rung) -> Option<Timing>| {
        let sample = |rung: &Rung| {
            let Timing { median_seconds, least_seconds, most_seconds, .. } = timing(rung)?;
            Some(Sample { x: rung.side as f64, y: median_seconds, spread: Some((least_seconds, most_seconds)) })
        };
        Series { name: name.into(), samples: results.rungs.iter().filter_map(sample).collect() }
    };
    let both = [series("CPU", |rung| Some(rung.cpu)), series(gpu_label(results), |rung| rung.gpu)];
    Chart {
        title: format!("Knight walks on {}", cpu_name(results)),
        subtitle: format!("Adapter: {}", gpu_name(results)),
        x: Axis { label: "side of the board".into(), scale: Scale::Log },
        y: Axis { label: "seconds, without start-up".into(), scale: Scale::Log },
        series: both.into_iter().filter(|series| !series.samples.is_empty()).collect(),
        marker: results.crossover(0.0).map(|rung| Marker { x: rung.side as f64, label: "crossover".into() }),
    }
}
