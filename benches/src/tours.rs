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
    for arguments in ["--board 1001 --start centre", "--board 3x333333 --start 1,1001", "--board 4x250000"] {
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
    let widest = bench.once("tour count --board 7x8 --closed")?;
    ensure!(widest.output()? == "34524432316\n", "the count of 7 x 8 is not that of OEIS A193054");
    let Run { seconds, megabytes, .. } = widest;
    let target = verdict("180 s, 4 GB", seconds < 180.0 && megabytes < 4000.0);
    println!("| `--board 7x8 --closed` | {seconds:.1} s | {megabytes:.0} MB | {target} |");
    Ok(())
}
