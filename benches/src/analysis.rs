//! Growth rates, mean times, reach and guessing, beside SciPy and FriCAS where those are installed.

use std::fs;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use crate::harness::{self, Bench, Run, heading, verdict};

pub fn run(bench: &Bench) -> Result<()> {
    growth(bench)?;
    means_and_reach(bench)?;
    guessing(bench)
}

fn succeeds(program: &str, arguments: &[&str]) -> bool {
    Command::new(program).args(arguments).stdin(Stdio::null()).output().is_ok_and(|ended| ended.status.success())
}

fn growth(bench: &Bench) -> Result<()> {
    heading("The knight's growth rate", "Side | turanga | Memory | SciPy's eigsh | Ratio | Target");
    // A system's packages may be hidden from the first Python on the path.
    let python = ["python3", "/usr/bin/python3"].into_iter().find(|python| succeeds(python, &["-c", "import scipy"]));
    let ours = bench.turanga("growth --board 1001")?;
    let mut beside = "not installed |".to_owned();
    if let Some(python) = python {
        let theirs = harness::run(Command::new(python).args(["-c", include_str!("eigsh.py"), "1001"]))?;
        let [our_rate, their_rate] = [ours.output()?, theirs.output()?].map(|rate| rate.trim().parse::<f64>());
        ensure!((our_rate? - their_rate?).abs() < 1e-10, "turanga and SciPy find different rates");
        beside = format!("{:.1} s | {:.0}", theirs.seconds, theirs.seconds / ours.seconds);
    }
    let target = verdict("2 s, 200 MB", ours.seconds < 2.0 && ours.megabytes < 200.0);
    println!("| 1001 | {:.2} s | {:.0} MB | {beside} | {target} |", ours.seconds, ours.megabytes);

    let Run { seconds, megabytes, .. } = bench.turanga("growth --board 2001")?;
    let power = (seconds / ours.seconds).log2();
    let target = verdict(&format!("about n^3; it is n^{power:.1}"), power < 3.5);
    println!("| 2001 | {seconds:.1} s | {megabytes:.0} MB | | | {target} |");
    Ok(())
}

fn means_and_reach(bench: &Bench) -> Result<()> {
    heading("Mean times and reach", "Command | Time | Memory | Target");
    let jobs = [("expect --board 3..50 --start corner", 10.0), ("reach --board infinite --steps 0..2000", 2.0)];
    for (arguments, limit) in jobs {
        let Run { seconds, megabytes, .. } = bench.turanga(arguments)?;
        println!(
            "| `{arguments}` | {seconds:.2} s | {megabytes:.0} MB | {} |",
            verdict(&format!("{limit} s"), seconds < limit)
        );
    }
    Ok(())
}

fn guessing(bench: &Bench) -> Result<()> {
    heading("Guessing", "Terms | turanga | Memory | FriCAS's guessPRec | Ratio | Target");
    let closed_walks = |piece: &str, terms: u32, modulo: &str| {
        let steps = 2 * (terms - 1);
        let table =
            format!("table --board infinite --piece {piece} --end start --steps 0..{steps}:2{modulo} --format data");
        let line = bench.once(&table)?.output()?;
        fs::write(bench.scratch.path().join(piece), &line).map(|()| line).map_err(anyhow::Error::from)
    };
    let guess = |arguments: &str, shape: &str| {
        let run = bench.turanga(&format!("guess {arguments}"))?;
        ensure!(run.output()?.contains(shape), "`guess {arguments}` finds another order or degree");
        Ok(run)
    };

    let terms = closed_walks("zebra", 401, "")?;
    let ours = guess("zebra", "order    6\ndegree   43\n")?;
    let mut beside = "not installed | |".to_owned();
    if succeeds("fricas", &["-h"]) {
        let (script, terms) = (bench.scratch.path().join("zebra.input"), terms.trim().replace(", ", ",_\n"));
        let quiet = ")set output algebra off\n)set message type off";
        fs::write(&script, format!("{quiet}\noutput(concat(\"found \", string(#guessPRec([{terms}]))))\n)quit\n"))?;
        let read = format!(")read {} )quiet", script.display());
        let theirs = bench.median(|| harness::run(Command::new("fricas").args(["-nosman", "-eval", &read])))?;
        ensure!(theirs.output()?.contains("found 1"), "FriCAS finds no recurrence");
        let ratio = theirs.seconds / ours.seconds;
        beside = format!("{:.2} s | {ratio:.0} | {}", theirs.seconds, verdict("2", ratio >= 2.0));
    }
    println!("| The zebra's 401 | {:.3} s | {:.0} MB | {beside} |", ours.seconds, ours.megabytes);

    closed_walks("antelope", 2201, " --mod 10^9+7")?;
    let Run { seconds, megabytes, .. } = guess("antelope --mod 10^9+7", "order    10\ndegree   116\n")?;
    println!(
        "| The antelope's 2201 residues | {seconds:.2} s | {megabytes:.0} MB | | | {} |",
        verdict("5 s", seconds < 5.0)
    );
    Ok(())
}
