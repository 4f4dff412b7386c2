//! The Python package, built and tested as its users get it, outside the checkout.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::install::{WALKS_OF_100_STEPS, unoptimised};
use crate::shell::{self, cargo, read, root, target_directory};
use crate::system;

/// Runs with nothing installed but turanga.
const FIRST_USE: &str = "
import importlib.util, turanga
assert not any(map(importlib.util.find_spec, ['numpy', 'pandas', 'sympy']))
assert '<svg' in turanga.map(board=5, steps=4).svg()
print(turanga.__version__, turanga.table(board=5, steps=range(101))[-1].count)";

pub fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (tools, bare) = (Environment::new(folder.path(), "tools")?, Environment::new(folder.path(), "bare")?);
    shell::run(tools.pip_install().arg("--requirement").arg(root().join("python/requirements.txt")))?;
    shell::run(tools.module("ruff", ["format", "--check", "--no-cache"]).current_dir(root()))?;
    shell::run(tools.module("ruff", ["check", "--no-cache"]).current_dir(root()))?;

    let built = folder.path().join("dist");
    shell::run(tools.module("maturin", ["build", "--release", "--locked", "--out"]).arg(&built).current_dir(root()))?;
    let wheel = file_in(&built, "whl")?;
    ensure!(wheel.to_string_lossy().contains("-cp310-abi3-"), "{} is not for every CPython", wheel.display());
    shell::run(tools.pip_install().arg(&wheel))?;
    test(&tools)?;
    bare.check_install(&wheel)?;

    shell::run(tools.module("maturin", ["sdist", "--out"]).arg(&built).current_dir(root()))?;
    bare.check_install(file_in(&built, "gz")?)?;
    bare.check_install(format!("git+file://{}", root().display()))?;
    println!("the wheel passes its tests, and the source distribution and the git repository install");
    Ok(())
}

/// The tests read the manual and the examples, so copies of those go beside them.
fn test(tools: &Environment) -> Result<()> {
    for name in ["python/tests", "benches/python", "docs", "examples", "README.md", "pyproject.toml"] {
        copy(&root().join(name), &tools.folder.join(name))?;
    }
    shell::run(&mut tools.module("pytest", ["--quiet", "python/tests"]))?;
    shell::run(&mut tools.module("mypy", ["--package", "turanga"]))?;
    shell::run(&mut tools.module("mypy", ["python/tests", "benches/python"]))?;
    shell::run(&mut tools.module("mypy.stubtest", ["--mypy-config-file", "pyproject.toml", "turanga"]))
}

/// A fresh virtual environment.
struct Environment {
    /// Where its programs run.
    folder: PathBuf,
    programs: PathBuf,
    target: PathBuf,
}

impl Environment {
    fn new(folder: &Path, name: &str) -> Result<Self> {
        let python = if cfg!(windows) { "python" } else { "python3" };
        let has_venv =
            || Command::new(python).args(["-c", "import ensurepip"]).output().is_ok_and(|ran| ran.status.success());
        if !has_venv() {
            system::install(
                &["python3-venv"],
                "The Python package needs an interpreter",
                "install Python 3.10 or later",
            )?;
        }
        shell::run(Command::new(python).args(["-m", "venv"]).arg(folder.join(name)))?;
        let programs = folder.join(name).join(if cfg!(windows) { "Scripts" } else { "bin" });
        Ok(Self { folder: folder.into(), programs, target: target_directory()? })
    }

    fn program(&self, name: &str) -> Command {
        let mut command = Command::new(self.programs.join(name));
        for (name, _) in cargo().get_envs() {
            command.env_remove(name);
        }
        // Every build shares the checkout's compiled dependencies, which saves minutes.
        command.current_dir(&self.folder).env_remove("PYTHONPATH").env("CARGO_TARGET_DIR", &self.target);
        command
    }

    fn module<'a>(&self, name: &str, arguments: impl IntoIterator<Item = &'a str>) -> Command {
        let mut command = self.program("python");
        command.args(["-m", name]).args(arguments);
        command
    }

    fn pip_install(&self) -> Command {
        self.module("pip", ["install", "--quiet", "--disable-pip-version-check"])
    }

    fn check_install(&self, source: impl AsRef<OsStr>) -> Result<()> {
        let mut install = self.pip_install();
        install.args(["--force-reinstall", "--no-cache-dir"]).arg(source);
        shell::run(install.env("MATURIN_PEP517_ARGS", unoptimised()?.join(" ")))?;
        let printed = read(self.program("python").args(["-c", FIRST_USE]))?;
        let expected = format!("{} {WALKS_OF_100_STEPS}", env!("CARGO_PKG_VERSION"));
        ensure!(printed.trim() == expected, "the installed package printed {printed}");
        let printed = read(self.program("turanga").args(["count", "--board", "5", "--steps", "100"]))?;
        ensure!(printed.trim() == WALKS_OF_100_STEPS, "the installed command printed {printed}");
        Ok(())
    }
}

fn file_in(folder: &Path, extension: &str) -> Result<PathBuf> {
    let mut paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    paths
        .find(|path| path.extension() == Some(extension.as_ref()))
        .with_context(|| format!("maturin made no .{extension}"))
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    if !from.is_dir() {
        return Ok(fs::copy(from, to).map(drop)?);
    }
    fs::create_dir_all(to)?;
    let mut names = fs::read_dir(from)?.flatten().map(|entry| entry.file_name()).filter(|name| name != "__pycache__");
    names.try_for_each(|name| copy(&from.join(&name), &to.join(&name)))
}
