//! Finding and counting tours.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::harness::{self, Bench, Run, heading, verdict};

pub fn run(bench: &Bench) -> Result<()> {
    finding(bench)?;
    against_the_yardstick(bench)?;
    counting(bench)
}

fn finding(bench: &Bench) -> Result<()> {
    heading("Finding tours, printing included", "Arguments | Time | Memory | Target");
    let find = |arguments: &str, target: &dyn Fn(f64) -> String| -> Result<f64> {
        let Run { seconds, megabytes, .. } = bench.turanga(&format!("tour find {arguments}"))?;
        println!("| `{arguments}` | {seconds:.3} s | {megabytes:.0} MB | {} |", target(seconds));
        Ok(seconds)
    };
    let million = find("--board 1000 --closed", &|seconds| verdict("1 s", seconds < 1.0))?;
    find("--board 3162 --closed", &|seconds| {
        verdict(&format!("about 10 times the first; it is {:.1}", seconds / million), seconds < 15.0 * million)
    })?;
    for arguments in [
        "--board 1001 --start centre",
        "--board 3x333333 --start 1,1001",
        "--board 4x250000",
        "--board 9x10 --piece giraffe --closed",
        "--board 18 --piece 4,5 --closed",
    ] {
        find(arguments, &|_| String::new())?;
    }
    Ok(())
}

fn against_the_yardstick(bench: &Bench) -> Result<()> {
    heading("Counting closed tours of 6 x 12", "turanga | Memory | Frontier yardstick | Memory | Ratio | Target");
    let ours = bench.turanga("tour count --board 6x12 --closed")?;
    let mut beside = "not given | | |".to_owned();
    if let Some(source) = bench.yardstick("frontier_tours.cpp") {
        let theirs =
            harness::run(Command::new(bench.compile("c++", &source, &["-std=c++17"])?).args(["6", "12", "closed"]))?;
        ensure!(theirs.output()?.ends_with(&format!("\n72 {}", ours.output()?)), "the counts of 6 x 12 differ");
        let (Run { seconds, megabytes, .. }, ratio) = (&theirs, theirs.seconds / ours.seconds);
        beside = format!("{seconds:.1} s | {megabytes:.0} MB | {ratio:.0} | {}", verdict("10", ratio >= 10.0));
    }
    println!("| {:.2} s | {:.0} MB | {beside} |", ours.seconds, ours.megabytes);
    Ok(())
}

fn counting(bench: &Bench) -> Result<()> {
    heading("Counting tours", "Arguments | Time | Memory | Target");
    for arguments in ["--board 4x3..1000", "--board 5x5..100", "--board 6x6..100 --closed", "--board 6x8"] {
        let Run { seconds, megabytes, .. } = bench.turanga(&format!("tour count {arguments}"))?;
        println!("| `{arguments}` | {seconds:.2} s | {megabytes:.0} MB | |");
    }
    Ok(())
}

/// Each job, what its output must hold, and the seconds and megabytes that it may take. docs/tours.md has the source of
/// each value. That of the paths is our own, so it shows only that nothing has changed.
const WIDE: [(&str, &str, f64, f64); 7] = [
    ("tour count -b 7x8 --closed", "34524432316\n", 180.0, 4e3),
    ("tour count -b 8 --closed", "13267364410532\n", 600.0, 12e3),
    ("paths -b 7 --start corner --end bottom-right", "89387421791650\n", 600.0, 12e3),
    ("tour recurrence --rows 3 --closed -f json", "\"order\": 42,", 10.0, 12e3),
    ("tour recurrence --rows 3 -f json", "\"order\": 172,", 10.0, 12e3),
    ("tour recurrence --rows 4 -f json", "\"order\": 240,", 10.0, 12e3),
    ("tour recurrence --rows 5 --closed -f json", "\"order\": 8212,", 600.0, 12e3),
];

pub fn wide(bench: &Bench) -> Result<()> {
    heading("Wide frontiers, each run once", "Command | Time | Memory | Target");
    for (arguments, expected, most_seconds, most_megabytes) in WIDE {
        let run = bench.once(arguments)?;
        ensure!(run.output()?.contains(expected), "`{arguments}` does not give {expected}");
        let Run { seconds, megabytes, .. } = run;
        let is_met = seconds <= most_seconds && megabytes <= most_megabytes;
        let target = verdict(&format!("{most_seconds} s, {most_megabytes} MB"), is_met);
        println!("| `{arguments}` | {seconds:.2} s | {megabytes:.0} MB | {target} |");
    }
    Ok(())
}
