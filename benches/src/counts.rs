//! The main job: tables of knight walks from the centre.

use anyhow::{Result, ensure};
use turanga::BigUint;

use crate::engine::Job;
use crate::harness::{Bench, Run, heading, run, verdict};

fn table(bench: &Bench, side: u64, steps: u64, more: &str) -> Result<Run> {
    bench.once(&format!("table --board {side} --steps 0..{steps} --backend cpu --format bfile{more}"))
}

pub fn against_the_yardstick(bench: &Bench) -> Result<()> {
    heading("Knight tables", &format!("Job | turanga | Memory | {} | Ratio | Target", bench.reference(1, 1)?.1));
    let row = |job: &str, ours: &Run, theirs: &Run, target: f64| {
        let (Run { seconds, megabytes, .. }, ratio) = (ours, theirs.seconds / ours.seconds);
        let target = verdict(&target.to_string(), ratio >= target);
        println!("| {job} | {seconds:.3} s | {megabytes:.0} MB | {:.2} s | {ratio:.1} | {target} |", theirs.seconds);
    };
    for (side, steps, target) in [(1001, 1000, 25.0), (501, 2000, 20.0), (201, 2000, 8.0)] {
        let [ours, theirs] = bench
            .in_turns([&mut || table(bench, side, steps, ""), &mut || run(&mut bench.reference(side, steps)?.0)])?;
        ours.must_agree_with(&theirs)?;
        row(&format!("{side} x {side}, steps 0..{steps}"), &ours, &theirs, target);
        if side == 1001 {
            let modular = bench.turanga("count --board 1001 --steps 1000 --mod 10^9+7 --backend cpu")?;
            let exact: BigUint = theirs.output()?.split_whitespace().last().unwrap_or_default().parse()?;
            ensure!(modular.output()?.trim() == (exact % 1_000_000_007u32).to_string(), "the residue is wrong");
            row("The same board, step 1000 modulo 10^9+7", &modular, &theirs, 250.0);
        }
    }
    Ok(())
}

pub fn scaling(bench: &Bench) -> Result<()> {
    heading("Scaling", "Job | Time | Memory | Ratio | Target");
    let row = |job: &str, run: &Run, ratio: f64, target: String| {
        println!("| {job} | {:.3} s | {:.0} MB | {ratio:.2} | {target} |", run.seconds, run.megabytes);
    };
    // Two processes share nothing but the machine, so they show what its second core is worth.
    let mut two_processes = || {
        let alone = || table(bench, 1001, 1000, " --threads 1");
        let (first, second) = rayon::join(alone, alone);
        Ok(std::cmp::max_by(first?, second?, |a, b| a.seconds.total_cmp(&b.seconds)))
    };
    let [one, usual, pair] = bench.in_turns([
        &mut || table(bench, 1001, 1000, " --threads 1"),
        &mut || table(bench, 1001, 1000, " --threads 2"),
        &mut two_processes,
    ])?;
    row("1001 x 1001, steps 0..1000, one thread", &one, 1.0, String::new());
    let gain = one.seconds / usual.seconds;
    row("The same on two threads", &usual, gain, verdict("1.8", gain >= 1.8));
    row("Two one-thread processes at once, as a control", &pair, 2.0 * one.seconds / pair.seconds, String::new());

    let rate = |run: &Run, side, steps| Job::knight(side, steps).map(|job| job.updates() / run.seconds);
    for (memory, target) in [("", 2000.0), (" --memory 350MB", 310.0)] {
        let large = table(bench, 4001, 2000, &format!(" --threads 2{memory}"))?;
        let kept = rate(&large, 4001, 2000)? / rate(&usual, 1001, 1000)?;
        let target = verdict(&format!("under {target} MB"), large.megabytes < target);
        row(&format!("4001 x 4001, steps 0..2000{memory}, its rate against two threads"), &large, kept, target);
    }
    Ok(())
}

pub fn growth(bench: &Bench) -> Result<()> {
    heading("Growth with n and T", "n | T | Time | Memory | Picoseconds for each n^2 T^2");
    for (side, steps) in
        [(501, 500), (1001, 1000), (2001, 2000), (4001, 4000), (1001, 3000), (1001, 10_000), (10_001, 3500)]
    {
        let Run { seconds, megabytes, .. } = bench.median(|| table(bench, side, steps, ""))?;
        let unit = 1e12 * seconds / ((side * steps) as f64).powi(2);
        println!("| {side} | {steps} | {seconds:.2} s | {megabytes:.0} MB | {unit:.3} |");
    }
    Ok(())
}
