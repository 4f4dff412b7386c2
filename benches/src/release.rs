//! This build against the last release, in turns, on jobs from every section.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::harness::{Bench, heading, run, verdict};

const COMMIT: &str = "1060dfd";
/// What counts as no slower, on a machine whose timings scatter.
const SAME: f64 = 0.95;

/// Each table that the projection speeds up, how many times as fast it is to be, and in how many megabytes.
const PROJECTED: [(&str, f64, f64); 12] = [
    ("-b 1001 -s 0..1000", 1.3, 100.0),
    ("-b 3001 -s 0..1000", 20.0, 60.0),
    ("-b 4001 -s 0..1400", 8.0, 400.0),
    ("-b 101..4001:100 -s 0..1000", 2.5, 500.0),
    ("-b octant --moves -1,-1,0_-1,1,1_0,1,-1_1,0,0_1,1,1 -s 0..300", 6.0, 300.0),
    ("-b octant --moves -1,-1,1_-1,1,0_0,1,-1_1,0,1 -s 0..400", 4.0, 300.0),
    ("-b octant -p wazir -s 0..400", 4.0, 300.0),
    ("-b octant --moves -1,-1,0_-1,1,1_0,1,-1_1,0,0_1,1,1 -s 0..500 --mod 10^9+7", 12.0, 150.0),
    ("-b quarter-plane --moves 1,0_-1,0_1,1_-1,-1 -s 0..2000", 3.0, 800.0),
    ("-b 2001 -p camel -s 0..700", SAME, 400.0),
    ("-b 3001 --start 1000,1300 -s 0..800", SAME, 400.0),
    ("-b 1501x4001 -s 0..1000", SAME, 400.0),
];

/// Jobs that are to be no slower.
const OTHERS: [&str; 39] = [
    "table -b 2001 -s 0..2000 --backend cpu -f bfile",
    "table -b 501 -s 0..2000 --backend cpu -f bfile",
    "table -b 4001 -s 0..4000 --mod 10^9+7 --backend cpu -f bfile",
    "table -b 201 -s 0..2000 --backend cpu -f bfile",
    "count -b 1001 -s 1000 --mod 10^9+7",
    "count -b 1001 -s 1000 --method stencil --memory 50MB",
    "count -b 701 -s 700 -p king",
    "count -b 701 -s 700 -p camel",
    "count -b 701 -s 700 -p 2,7",
    "count -b 701 -s 700 --moves 1,0_0,1_-1,-1",
    "count -b @holes.txt -s 700",
    "table -b infinite --end start -s 0..1100:2 --backend cpu",
    "table -b quarter-plane --moves 1,0_-1,0_1,1_-1,-1 --end start -s 0..4000:2 --mod 10^9+7 --backend cpu",
    "count -b 5 -s 10",
    "count -b 5 -s 10^7",
    "count -b 15 -s 10^5",
    "count -b 101 -s 10^18 --mod 10^9+7",
    "recurrence -b 101",
    "classes -b 1001",
    "map -b 301 -s 300 -f csv",
    "sweep run odd.toml --dir results",
    "sweep run tiny.toml --dir results",
    "sweep run uneven.toml --dir results --shard 3/8",
    "tour find -b 1000 --closed",
    "tour count -b 6x12 --closed",
    "tour count -b 7x8 --closed",
    "tour count -b 6x8",
    "tour count -b 5x5..100",
    "tour count -b 4x3..1000",
    "verse solve desika desika -f json",
    "verse solve one.txt one.txt -b 8 -f json",
    "table -b 3x3001 -s 0..3000 --method stencil -f bfile",
    "count -b infinite -p 0,1000 --end start -s 1000",
    "count -b infinite --moves 1,1_-1,-1 --end start -s 10000",
    "count -b 1000 -p queen -s 1000 --mod 10^9+7",
    "count -b infinite --moves 1,0_0,1_1,1 --end 3000,3000 -s any",
    "sweep run octant.toml --dir results",
    "growth -b 1001",
    "reach -b infinite -s 0..2000",
];

pub fn projection(bench: &Bench, release: Option<PathBuf>) -> Result<()> {
    let theirs = begin(release)?;
    for (table, times, megabytes) in PROJECTED {
        compare(bench, &theirs, &format!("table {table} --backend cpu -f csv"), times, megabytes)?;
    }
    Ok(())
}

pub fn other_jobs(bench: &Bench, release: Option<PathBuf>) -> Result<()> {
    let holes = crate::boards::with_holes(10)?.to_string().replace('/', "\n");
    let specs =
        [("odd.toml", crate::sweeps::ODD), ("tiny.toml", crate::sweeps::TINY), ("uneven.toml", crate::sweeps::UNEVEN)];
    for (name, text) in specs.into_iter().chain([("holes.txt", &*holes), ("one.txt", &"kā ".repeat(64))]) {
        fs::write(bench.scratch.path().join(name), text)?;
    }
    crate::lattices::write_sweep(bench)?;
    let theirs = begin(release)?;
    OTHERS.into_iter().try_for_each(|arguments| compare(bench, &theirs, arguments, SAME, f64::INFINITY))
}

/// Prints the heading, and gives the release's binary.
fn begin(release: Option<PathBuf>) -> Result<PathBuf> {
    let theirs = release.map_or_else(build, |path| Ok(fs::canonicalize(path)?))?;
    heading(
        &format!("Against the release of {COMMIT}"),
        "Command | Time | Memory | Release | Its memory | Ratio | Target",
    );
    Ok(theirs)
}

fn compare(bench: &Bench, theirs: &Path, arguments: &str, times: f64, megabytes: f64) -> Result<()> {
    let (ours, scratch) = (PathBuf::from(bench.command("").get_program()), bench.scratch.path());
    let by = |program: &Path| {
        _ = fs::remove_dir_all(scratch.join("results"));
        run(Command::new(program).args(bench.command(arguments).get_args()).current_dir(scratch))
    };
    let [new, old] = bench.in_turns([&mut || by(&ours), &mut || by(theirs)])?;
    new.must_agree_with(&old)?;
    let ratio = old.seconds / new.seconds;
    let target = if megabytes.is_finite() { format!("{times}, in {megabytes} MB") } else { times.to_string() };
    let target = verdict(&target, ratio >= times && new.megabytes <= megabytes);
    let cells = [new, old].map(|run| format!("{:.3} s | {:.0} MB", run.seconds, run.megabytes)).join(" | ");
    println!("| `{arguments}` | {cells} | {ratio:.2} | {target} |");
    Ok(())
}

/// Builds the last release from this repository's history, once.
fn build() -> Result<PathBuf> {
    let repository = fs::canonicalize(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))?;
    let root = repository.join("target").join(COMMIT);
    let program = root.join("bin").join("turanga");
    if !program.exists() {
        let mut install = Command::new(env!("CARGO"));
        install.args(["install", "--locked", "--rev", COMMIT, "--git", &format!("file://{}", repository.display())]);
        ensure!(install.arg("--root").arg(&root).arg("turanga-cli").status()?.success(), "could not build {COMMIT}");
    }
    Ok(program)
}
