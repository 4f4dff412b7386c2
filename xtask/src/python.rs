//! The Python package, built and tested as its users get it, outside the checkout.

use anyhow::Result;

use crate::shell::{self, root};
use crate::sources::{copy, copy_tracked};
use crate::venv::Environment;
use crate::wheel;

pub fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let tools = Environment::new(folder, "tools")?;
    shell::run(tools.pip_install().arg("--requirement").arg(wheel::requirements()))?;
    shell::run(tools.module("ruff", ["format", "--check", "--no-cache"]).current_dir(root()))?;
    shell::run(tools.module("ruff", ["check", "--no-cache"]).current_dir(root()))?;

    let built = wheel::build(&tools, &folder.join("dist"))?;
    shell::run(tools.pip_install().arg(&built))?;
    test(&tools)?;

    // None of these compiles anything: see `sources.rs`.
    let bare = Environment::new(folder, "bare")?;
    wheel::check_install(&bare, &built)?;
    wheel::check_install(&bare, &wheel::source_distribution(&tools, &folder.join("dist"))?)?;
    copy_tracked(&folder.join("clone"))?;
    wheel::check_install(&bare, &folder.join("clone"))?;
    println!("the wheel passes its tests, and the source distribution and the files in git install");
    Ok(())
}

/// The tests read the manual and the examples, so copies of those go beside them.
fn test(tools: &Environment) -> Result<()> {
    for name in
        ["python/tests", "python/README.md", "benches/python", "docs", "examples", "README.md", "pyproject.toml"]
    {
        copy(&root().join(name), &tools.folder.join(name))?;
    }
    shell::run(&mut tools.module("pytest", ["--quiet", "python/tests"]))?;
    shell::run(&mut tools.module("mypy", ["--package", "turanga"]))?;
    shell::run(&mut tools.module("mypy", ["python/tests", "benches/python"]))?;
    shell::run(&mut tools.module("mypy.stubtest", ["--mypy-config-file", "pyproject.toml", "turanga"]))
}
