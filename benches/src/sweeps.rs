//! Sweeps: many boards, many tiny jobs, and shards.

use std::fs;

use anyhow::{Result, ensure};

use crate::harness::{self, Bench, Run, heading, verdict};

pub const ODD: &str = "boards = '5..301:2'\nsteps = '0..500'";
pub const TINY: &str = "boards = '1..100x1..100'\npieces = ['knight', 'king', 'wazir', 'ferz', 'camel']\nstarts = ['centre', 'corner']\nsteps = '0..10'";
pub const UNEVEN: &str =
    "boards = ['5..301:4', '4x8..200:8', '601', '1401']\npieces = ['knight', 'camel', 'king']\nsteps = '0..1400'";

pub fn run(bench: &Bench) -> Result<()> {
    let sweep = |spec: &str, more: &str| -> Result<Run> {
        let folder = bench.scratch.path().join("results");
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        fs::write(bench.scratch.path().join("spec.toml"), spec)?;
        bench.once(&format!("sweep run spec.toml --dir results{more}"))
    };
    heading("Sweeps", "Job | Time | Memory | Measure | Target");
    let row = |job: &str, run: &Run, measure: String, target: String| {
        println!("| {job} | {:.2} s | {:.0} MB | {measure} | {target} |", run.seconds, run.megabytes);
    };

    let mut as_a_table = || bench.once("table --board 5..301:2 --steps 0..500 --format csv");
    let [odd, unsaved] = bench.in_turns([&mut || sweep(ODD, ""), &mut as_a_table])?;
    let (mut loop_seconds, mut expected) = (0.0, String::new());
    for side in (5..=301).step_by(2) {
        let run = harness::run(&mut bench.reference(side, 500)?.0)?;
        (loop_seconds, expected) = (loop_seconds + run.seconds, expected + &run.output()?);
    }
    let exported = bench.once("sweep export results --format text")?.output()?;
    let counts = |text: &str| -> Vec<String> {
        text.lines().filter_map(|line| line.rsplit(' ').next()).map(String::from).collect()
    };
    ensure!(counts(&exported)[1..] == counts(&expected), "the sweep and the loop give different counts");
    let ratio = loop_seconds / odd.seconds;
    let measure = format!("{ratio:.1} times a loop over the {}", bench.reference(1, 1)?.1);
    row("Odd boards 5 to 301, steps 0..500", &odd, measure, verdict("8", ratio >= 8.0));
    let saving = 100.0 * (odd.seconds / unsaved.seconds - 1.0);
    row("The same as one unsaved table", &unsaved, format!("saving costs {saving:.0}%"), verdict("10%", saving < 10.0));

    let first = sweep(TINY, "")?;
    row(
        "100,000 tiny jobs",
        &first,
        String::new(),
        verdict("60 s, 200 MB", first.seconds < 60.0 && first.megabytes < 200.0),
    );
    let again = bench.once("sweep run spec.toml --dir results")?;
    row("Resuming them when done", &again, String::new(), verdict("10 s", again.seconds < 10.0));
    row("Exporting them", &bench.once("sweep export results --format csv")?, String::new(), String::new());

    let mut shards = [1, 2, 3, 4, 5, 6, 7, 8].map(|shard| move || sweep(UNEVEN, &format!(" --shard {shard}/8")));
    let mut shards = bench.in_turns(shards.each_mut().map(|shard| shard as _))?;
    shards.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let spread = 100.0 * (shards[7].seconds / shards[0].seconds - 1.0);
    let measure = format!("{spread:.0}% longer than the quickest");
    row("The slowest of eight shards of an uneven sweep", &shards[7], measure, verdict("25%", spread <= 25.0));
    Ok(())
}
