//! Building the Python package, and its first use.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::install::WALKS_OF_100_STEPS;
use crate::shell::{self, read, root};
use crate::venv::Environment;

/// Runs without the optional packages. A link in the description would be relative, and so broken on an index.
const FIRST_USE: &str = r#"
import importlib.metadata, importlib.util, turanga
assert not any(map(importlib.util.find_spec, ["numpy", "pandas", "sympy"]))
package = importlib.metadata.distribution("turanga")
assert package.metadata["License-Expression"] == "(MIT OR Apache-2.0) AND BSD-2-Clause AND Bitstream-Vera"
assert {"LICENSE-" + name for name in ["MIT", "APACHE", "CMUDICT", "DEJAVU"]} <= {file.name for file in package.files}
description = package.metadata["Description"]
assert "import turanga" in description and "](" not in description and "<img" not in description
assert "<svg" in turanga.map(board=5, steps=4).svg()
print(turanga.__version__, turanga.table(board=5, steps=range(101))[-1].count)"#;

/// Builds the wheel that is released, into a folder that has none. The environment has maturin.
pub fn build(environment: &Environment, out: &Path) -> Result<PathBuf> {
    let build = ["build", "--release", "--locked", "--out"];
    shell::run(environment.module("maturin", build).arg(out).current_dir(root()))?;
    let wheel = file_in(out, "whl")?;
    ensure!(wheel.to_string_lossy().contains("-cp310-abi3-"), "{} is not for every CPython", wheel.display());
    Ok(wheel)
}

pub fn source_distribution(environment: &Environment, out: &Path) -> Result<PathBuf> {
    shell::run(environment.module("maturin", ["sdist", "--out"]).arg(out).current_dir(root()))?;
    file_in(out, "gz")
}

pub fn requirements() -> PathBuf {
    root().join("python/requirements.txt")
}

/// Installs a wheel, a source distribution or a folder, and uses the module and the command.
pub fn check_install(environment: &Environment, source: &Path) -> Result<()> {
    shell::run(environment.pip_install().args(["--force-reinstall", "--no-cache-dir"]).arg(source))?;
    let printed = read(environment.program("python").args(["-c", FIRST_USE]))?;
    let expected = format!("{} {WALKS_OF_100_STEPS}", env!("CARGO_PKG_VERSION"));
    ensure!(printed.trim() == expected, "the installed package printed {printed}");
    let printed = read(environment.program("turanga").args(["count", "--board", "5", "--steps", "100"]))?;
    ensure!(printed.trim() == WALKS_OF_100_STEPS, "the installed command printed {printed}");
    Ok(())
}

fn file_in(folder: &Path, extension: &str) -> Result<PathBuf> {
    let mut paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    paths
        .find(|path| path.extension() == Some(extension.as_ref()))
        .with_context(|| format!("maturin made no .{extension}"))
}
