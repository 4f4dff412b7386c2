//! The Python package: its import, a small call, and large tables against the command line.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::harness::{self, Bench, Run, heading, verdict};

const MEASURE: &str = include_str!("../python/measure.py");

/// The board, the steps and the modulus. The last table's counts take 700 MB.
const TABLES: [(&str, &str, Option<&str>); 4] = [
    ("1001", "0..1000", None),
    ("1501", "0..1500", None),
    ("2001", "0..10000", Some("10^9+7")),
    ("5", "0..72000", None),
];

pub fn run(bench: &Bench) -> Result<()> {
    let environment = bench.scratch.path().join("python");
    let python = environment.join(if cfg!(windows) { "Scripts/python" } else { "bin/python" });
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    harness::run(
        Command::new(if cfg!(windows) { "python" } else { "python3" }).args(["-m", "venv"]).arg(&environment),
    )?;
    harness::run(Command::new(&python).args(["-m", "pip", "install", "--quiet"]).arg(root))?;
    let measure = |arguments: &[&str]| {
        harness::run(Command::new(&python).args(["-c", MEASURE]).args(arguments).current_dir(bench.scratch.path()))
    };
    let printed = |run: Run| -> Result<f64> { Ok(run.output()?.trim().parse()?) };

    heading("Python", "Job | Time | Memory | Measure | Target");
    let import = 1e3 * printed(bench.median(|| measure(&["time_import"]))?)?;
    println!("| `import turanga` | {import:.0} ms | | | {} |", verdict("50 ms", import < 50.0));
    let small = 1e6 * printed(measure(&["time_small_count"])?)?;
    println!("| 5 x 5, 10 steps | {small:.0} µs | | no GPU driver loaded | {} |", verdict("200 µs", small < 200.0));

    for (board, steps, modulus) in TABLES {
        let flag = modulus.map(|modulus| format!(" --mod {modulus}")).unwrap_or_default();
        let arguments = Vec::from_iter(["iterate", board, steps].into_iter().chain(modulus));
        let mut command = || bench.once(&format!("table --board {board} --steps {steps}{flag} --format bfile"));
        let [iterated, written] = bench.in_turns([&mut || measure(&arguments), &mut command])?;
        let (last, whole) = (iterated.output()?, written.output()?);
        ensure!(last.lines().last() == whole.lines().last(), "Python and the command give different counts");
        let (ratio, held) = (iterated.seconds / written.seconds, iterated.megabytes - written.megabytes);
        println!(
            "| Iterating over {board} x {board}, steps {steps}{} | {:.2} s | {:.0} MB | {ratio:.2} times the command's time | {} |",
            modulus.map(|modulus| format!(", modulo {modulus}")).unwrap_or_default(),
            iterated.seconds,
            iterated.megabytes,
            verdict("1.10, and 50 MB more than it", ratio <= 1.1 && held < 50.0)
        );
    }
    Ok(())
}
