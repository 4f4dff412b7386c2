//! The planner's estimates against the clock and the memory, and the time that planning takes.

use anyhow::{Context, Result};
use turanga::text::parse_bytes;

use crate::harness::{Bench, heading, verdict};

const JOBS: [&str; 16] = [
    "table -b 1001 -s 0..1000",
    "table -b 1001 -s 0..1000 --method stencil",
    "table -b 501 -s 0..2000",
    "table -b 201 -s 0..2000",
    "count -b 2001 -s 2000 --mod 10^9+7",
    "count -b 701 -s 700 -p king",
    "count -b 701 -s 700 -p 2,7",
    "count -b 2001 -s 300 -p 3,50",
    "count -b 3001 -s 40 -p 1,200 --start corner",
    "count -b 101 -s 100 -p queen --start 3,9 --end centre",
    "count -b 301 -s 60 -p bishop --end corner",
    "table -b infinite --end start -s 0..1100:2",
    "count -b 5 -s 10^7",
    "count -b 101 -s 10^18 --mod 10^9+7",
    "recurrence -b 101",
    "map -b 501 -s 500 -f csv",
];
/// What a process takes that does nothing.
const IDLE_BYTES: f64 = 10e6;

pub fn run(bench: &Bench) -> Result<()> {
    heading(
        "Estimates over what is measured (target: within 3)",
        "Command | Time | Estimate over it | Memory | Estimate over it",
    );
    for arguments in JOBS {
        // With a backend named, no adapter is looked for. The two jobs of a recurrence are too short for that.
        let backend = if arguments.contains("10^7") || arguments.contains("10^18") { "" } else { " --backend cpu" };
        let run = bench.turanga(&format!("{arguments}{backend} --verbose"))?;
        let estimate = run.notes.lines().find_map(|line| line.split_once("estimated at ")?.1.split_once(" and "));
        let (time, memory) = estimate.context("a job says its estimate")?;
        let (number, unit) = time.split_once(' ').context("a time has a unit")?;
        let seconds = number.parse::<f64>()? * if unit == "ms" { 1e-3 } else { 1.0 };
        let ratios = [seconds / run.seconds, (parse_bytes(memory)? as f64 + IDLE_BYTES) / (1e6 * run.megabytes)];
        let [time, memory] = ratios.map(|ratio| verdict(&format!("{ratio:.2}"), (1.0 / 3.0..=3.0).contains(&ratio)));
        println!("| `{arguments}` | {:.2} s | {time} | {:.0} MB | {memory} |", run.seconds, run.megabytes);
    }

    std::fs::write(bench.scratch.path().join("many.toml"), "boards = '5..1001:2'\nstarts = 'corner'\nsteps = 20000")?;
    let seconds = bench.turanga("sweep run many.toml --dry-run")?.seconds;
    println!("\nPlanning 499 boards for 20,000 steps: {seconds:.2} s (target: {})", verdict("1 s", seconds < 1.0));
    Ok(())
}
