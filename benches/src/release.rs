//! This build against the first release, in turns, on jobs from every section.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::harness::{Bench, heading, run, verdict};

const COMMIT: &str = "40b80a1";
/// What counts as no slower, on a machine whose timings scatter.
const SAME: f64 = 0.95;

/// Each command, and how many times as fast it is to be.
const JOBS: [(&str, f64); 31] = [
    ("table -b 1001 -s 0..1000 --backend cpu -f bfile", 2.5),
    ("table -b 2001 -s 0..2000 --backend cpu -f bfile", 2.2),
    ("table -b 501 -s 0..2000 --backend cpu -f bfile", 1.9),
    ("table -b 4001 -s 0..4000 --mod 10^9+7 --backend cpu -f bfile", 1.7),
    ("table -b 201 -s 0..2000 --backend cpu -f bfile", SAME),
    ("count -b 1001 -s 1000 --mod 10^9+7", SAME),
    ("count -b 1001 -s 1000 --method stencil --memory 50MB", SAME),
    ("count -b 701 -s 700 -p king", SAME),
    ("count -b 701 -s 700 -p camel", SAME),
    ("count -b 701 -s 700 -p 2,7", SAME),
    ("count -b 701 -s 700 --moves 1,0_0,1_-1,-1", SAME),
    ("count -b @holes.txt -s 700", SAME),
    ("table -b infinite --end start -s 0..1100:2 --backend cpu", SAME),
    ("table -b quarter-plane --moves 1,0_-1,0_1,1_-1,-1 --end start -s 0..4000:2 --mod 10^9+7 --backend cpu", SAME),
    ("count -b 5 -s 10", SAME),
    ("count -b 5 -s 10^7", SAME),
    ("count -b 15 -s 10^5", SAME),
    ("count -b 101 -s 10^18 --mod 10^9+7", SAME),
    ("recurrence -b 101", SAME),
    ("classes -b 1001", SAME),
    ("map -b 301 -s 300 -f csv", SAME),
    ("sweep run odd.toml --dir results", SAME),
    ("sweep run tiny.toml --dir results", SAME),
    ("sweep run uneven.toml --dir results --shard 3/8", SAME),
    ("tour find -b 1000 --closed", SAME),
    ("tour count -b 6x12 --closed", SAME),
    ("tour count -b 7x8 --closed", SAME),
    ("tour count -b 6x8", SAME),
    ("tour count -b 5x5..100", SAME),
    ("verse solve desika desika -f json", SAME),
    ("verse solve one.txt one.txt -b 8 -f json", SAME),
];

pub fn compare(bench: &Bench, first_release: Option<PathBuf>) -> Result<()> {
    let (theirs, scratch) =
        (first_release.map_or_else(build, |path| Ok(fs::canonicalize(path)?))?, bench.scratch.path());
    let holes = crate::boards::with_holes(10)?.to_string().replace('/', "\n");
    let specs =
        [("odd.toml", crate::sweeps::ODD), ("tiny.toml", crate::sweeps::TINY), ("uneven.toml", crate::sweeps::UNEVEN)];
    for (name, text) in specs.into_iter().chain([("holes.txt", &*holes), ("one.txt", &"kā ".repeat(64))]) {
        fs::write(scratch.join(name), text)?;
    }

    heading(
        &format!("Against the release of {COMMIT}"),
        "Command | Time | Memory | Release | Its memory | Ratio | Target",
    );
    for (arguments, target) in JOBS {
        let by = |program: &Path| {
            _ = fs::remove_dir_all(scratch.join("results"));
            run(Command::new(program).args(bench.command(arguments).get_args()).current_dir(scratch))
        };
        let ours = PathBuf::from(bench.command("").get_program());
        let [new, old] = bench.in_turns([&mut || by(&ours), &mut || by(&theirs)])?;
        new.must_agree_with(&old)?;
        let ratio = old.seconds / new.seconds;
        let cells = [new, old].map(|run| format!("{:.3} s | {:.0} MB", run.seconds, run.megabytes)).join(" | ");
        println!("| `{arguments}` | {cells} | {ratio:.2} | {} |", verdict(&target.to_string(), ratio >= target));
    }
    Ok(())
}

/// Builds the first release from this repository's history, once.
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
