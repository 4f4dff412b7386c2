//! Far terms and recurrences, and the planner that chooses between methods.

use std::process::Command;

use anyhow::Result;
use turanga::{Board, Counter, Method, Problem, Question, Steps};

use crate::harness::{Bench, Run, heading, run, verdict};

pub fn terms(bench: &Bench) -> Result<()> {
    heading("Far terms", "Job | turanga | Memory | FLINT yardstick | Ratio | Target");
    for (side, steps, target) in [(5, 10_000_000, 4.0), (15, 100_000, 100.0)] {
        let ours = bench.turanga(&format!("count --board {side} --steps {steps}"))?;
        let mut beside = "not given | |".to_owned();
        if let Some(script) = bench.yardstick("flint_power.py") {
            let theirs = run(Command::new("python3").arg(script).args([side, steps].map(|number| number.to_string())))?;
            ours.must_agree_with(&theirs)?;
            let ratio = theirs.seconds / ours.seconds;
            beside =
                format!("{:.1} s | {ratio:.1} | {}", theirs.seconds, verdict(&target.to_string(), ratio >= target));
        }
        println!("| {side} x {side} at {steps} steps | {:.3} s | {:.0} MB | {beside} |", ours.seconds, ours.megabytes);
    }

    heading("Recurrences and classes", "Command | Time | Memory | Target");
    for arguments in ["recurrence --board 101", "classes --board 1001", "count --board 101 --steps 10^18 --mod 10^9+7"]
    {
        let Run { seconds, megabytes, .. } = bench.turanga(arguments)?;
        println!(
            "| `{arguments}` | {seconds:.2} s | {megabytes:.0} MB | {} |",
            verdict("8 s, 500 MB", seconds < 8.0 && megabytes < 500.0)
        );
    }
    Ok(())
}

/// A method that the cost model puts this far beyond the chosen one is not waited for.
const HOPELESS: f64 = 20.0;

pub fn planner(bench: &Bench) -> Result<()> {
    let lengths = [30, 100, 300, 1000, 3000, 10_000];
    heading(
        "The planner: auto's time over the best method's (target 1.5)",
        &format!("Job | {}", lengths.map(|steps| steps.to_string()).join(" | ")),
    );
    for (kind, is_table, modulus) in
        [("count", false, None), ("table", true, None), ("table modulo 10^9+7", true, Some(1_000_000_007u32))]
    {
        for side in [5, 8, 15, 31, 61, 101] {
            let builder = modulus
                .into_iter()
                .fold(Problem::builder(Board::square(side)?), |builder, modulus| builder.modulus(modulus));
            let (problem, mut cells) = (builder.build()?, Vec::new());
            for last in lengths {
                let steps: Steps = if is_table { (0..=last).into() } else { last.into() };
                let modulo = modulus.map(|modulus| format!(" --mod {modulus}")).unwrap_or_default();
                let time = |method| {
                    bench.turanga(&format!(
                        "table --board {side} --steps {steps}{modulo} --format bfile --method {method}"
                    ))
                };
                let auto = time(Method::Auto)?;
                let mut best = f64::INFINITY;
                for method in [Method::Stencil, Method::Limbs, Method::Recurrence] {
                    let estimate = Counter::new().method(method).estimate(&problem, &Question::Table(steps.clone()));
                    if estimate.is_ok_and(|estimate| estimate.seconds() < HOPELESS * auto.seconds) {
                        let forced = time(method)?;
                        auto.must_agree_with(&forced)?;
                        best = best.min(forced.seconds);
                    }
                }
                let ratio = auto.seconds / best.min(auto.seconds);
                cells.push(verdict(&format!("{ratio:.2}"), ratio <= 1.5));
            }
            println!("| {side} x {side}, {kind} | {} |", cells.join(" | "));
        }
    }
    Ok(())
}
