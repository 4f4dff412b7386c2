//! Running programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The top of the workspace.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the workspace")
}

/// Cargo, to be run at the top of the workspace.
pub fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root());
    // What `cargo run` tells xtask about itself would make some build scripts run again.
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            command.env_remove(name);
        }
    }
    command
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("could not start {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

/// Runs a program and returns its standard output.
pub fn read(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("could not start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

pub fn target_directory() -> Result<PathBuf> {
    let metadata: serde_json::Value =
        serde_json::from_str(&read(cargo().args(["metadata", "--no-deps", "--format-version=1"]))?)?;
    Ok(metadata["target_directory"].as_str().context("cargo did not name its target directory")?.into())
}

/// The target that this machine compiles for, such as `x86_64-unknown-linux-gnu`.
pub fn host() -> Result<String> {
    let about = read(cargo().args(["--version", "--verbose"]))?;
    Ok(about.lines().find_map(|line| line.strip_prefix("host: ")).context("cargo did not name its host")?.into())
}

/// Builds the `turanga` command and returns its path.
pub fn release_binary() -> Result<PathBuf> {
    run(cargo().args(["build", "--release", "--package", "turanga-cli"]))?;
    Ok(target_directory()?.join("release").join(format!("turanga{}", std::env::consts::EXE_SUFFIX)))
}
