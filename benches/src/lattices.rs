//! Walks in the octant, sparse step sets and slides.

use std::fs;
use std::process::Command;

use anyhow::Result;

use crate::harness::{Bench, Run, heading, run, verdict};

/// Step sets of the OEIS, and two with every symmetry.
const MODELS: [(&str, &str); 5] = [
    ("A148778", "-1,-1,1 -1,1,0 0,1,-1 1,0,1"),
    ("A149090", "-1,-1,-1 -1,-1,1 -1,0,1 -1,1,1 1,1,0"),
    ("A150811", "-1,-1,0 -1,1,1 0,1,-1 1,0,0 1,1,1"),
    ("A064036, the wazir", "1,0,0 -1,0,0 0,1,0 0,-1,0 0,0,1 0,0,-1"),
    ("Kreweras's steps in space", "-1,0,0 0,-1,0 0,0,-1 1,1,1"),
];

pub fn measure(bench: &Bench) -> Result<()> {
    let table = |moves: &str, steps: u64, more: &str| {
        bench.once(&format!(
            "table -b octant --moves {} -s 0..{steps} --backend cpu -f bfile{more}",
            moves.replace(' ', "_")
        ))
    };
    if let Some(source) = bench.yardstick("gmp_octant.c") {
        let yardstick = bench.compile("cc", &source, &["-lgmp", "-lm"])?;
        heading("The octant to 200 steps", "Steps | Time | Memory | GMP yardstick | Ratio | Target");
        for (name, moves) in MODELS {
            let [ours, theirs] = bench.in_turns([&mut || table(moves, 200, ""), &mut || {
                run(Command::new(&yardstick).arg("200").args(moves.split(' ')))
            }])?;
            ours.must_agree_with(&theirs)?;
            let (Run { seconds, megabytes, .. }, ratio) = (&ours, theirs.seconds / ours.seconds);
            let target = verdict("100, in 1 GB", ratio >= 100.0 && *megabytes < 1000.0);
            println!(
                "| {name} | {seconds:.3} s | {megabytes:.0} MB | {:.1} s | {ratio:.1} | {target} |",
                theirs.seconds
            );
        }
    }

    heading("Lattices", "Job | Time | Memory | Measure | Target");
    let row = |job: &str, run: &Run, measure: String, target: String| {
        println!("| {job} | {:.2} s | {:.0} MB | {measure} | {target} |", run.seconds, run.megabytes);
    };
    for (name, moves) in &MODELS[..3] {
        for (steps, more, power) in [(500, " --mod 10^9+7", 4.0), (300, "", 5.0)] {
            let [whole, half] =
                bench.in_turns([&mut || table(moves, steps, more), &mut || table(moves, steps / 2, more)])?;
            let growth = (whole.seconds / half.seconds).log2();
            let is_met = growth < power + 0.3 && (more.is_empty() || whole.seconds < 30.0 && whole.megabytes < 2500.0);
            let target = format!("T^{power}{}", if more.is_empty() { "" } else { ", 30 s, 2.5 GB" });
            row(
                &format!("{name} to {steps} steps{more}"),
                &whole,
                format!("T^{growth:.1} from half the steps"),
                verdict(&target, is_met),
            );
        }
    }

    write_sweep(bench)?;
    let sweep = bench.once("sweep run octant.toml --dir octant")?;
    row(
        "A sweep of 300 sets of five steps, to 100 steps",
        &sweep,
        String::new(),
        verdict("30 s", sweep.seconds < 30.0),
    );

    let returning = |piece: &str| bench.once(&format!("count -b infinite -p {piece} --end start -s 1000"));
    let [long, wazir] = bench.in_turns([&mut || returning("0,1000"), &mut || returning("wazir")])?;
    long.must_agree_with(&wazir)?;
    row(
        "The leaper 0,1000, back to its start in 1000 steps",
        &long,
        format!("{:.1} times the wazir", long.seconds / wazir.seconds),
        String::new(),
    );
    for job in [
        "count -b infinite --moves 1,1_-1,-1 --end start -s 10000",
        "count -b 1000 -p queen -s 1000 --mod 10^9+7",
        "count -b infinite --moves 1,0_0,1_1,1 --end 3000,3000 -s any",
    ] {
        row(&format!("`{job}`"), &bench.turanga(job)?, String::new(), String::new());
    }
    Ok(())
}

/// Writes octant.toml, a sweep of 300 step sets.
pub fn write_sweep(bench: &Bench) -> Result<()> {
    fs::write(bench.scratch.path().join("models.txt"), models(300))?;
    Ok(fs::write(
        bench.scratch.path().join("octant.toml"),
        "boards = 'octant'\nmoves = '@models.txt'\nsteps = '0..100'",
    )?)
}

/// Seeded sets of five small steps, of which one leads from the corner into the octant.
fn models(count: usize) -> String {
    let (mut random, mut models) = (fastrand::Rng::with_seed(147_999), std::collections::BTreeSet::new());
    while models.len() < count {
        let mut steps = random.choose_multiple(
            (0..27).filter(|&step| step != 13).map(|step| [step / 9 - 1, step / 3 % 3 - 1, step % 3 - 1]),
            5,
        );
        steps.sort_unstable();
        if steps.iter().any(|step| !step.contains(&-1)) {
            models.insert(String::from_iter(steps.iter().map(|[x, y, z]| format!("{x},{y},{z} "))));
        }
    }
    Vec::from_iter(models).join("\n")
}
