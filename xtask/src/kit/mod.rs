//! Packs what a Linux machine with a GPU and no Rust needs to check turanga and time it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{self, cargo, read, release_binary, root, target_directory};
use crate::system;

const NAME: &str = "turanga-gpu-kit";
/// The Vulkan loader, and what NVIDIA's driver loads beside it. Compute nodes often lack them.
const LIBRARIES: [&str; 3] = ["libvulkan.so.1", "libEGL.so.1", "libGLdispatch.so.0"];

pub fn run() -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the kit is for Linux, and is made there");
    if LIBRARIES.iter().any(|name| library(name).is_err()) {
        system::install(&["libvulkan1", "libegl1"], "The kit carries the Vulkan loader", "install it, and libglvnd")?;
    }
    let target = target_directory()?;
    let folder = target.join(NAME);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(folder.join("lib"))?;
    fs::copy(release_binary()?, folder.join("turanga"))?;
    fs::copy(gpu_tests()?, folder.join("gpu-tests"))?;
    fs::copy(root().join("xtask/src/kit/run"), folder.join("run"))?;
    for name in LIBRARIES {
        fs::copy(library(name)?, folder.join("lib").join(name))?;
    }
    shell::run(Command::new("strip").args(["turanga", "gpu-tests"]).current_dir(&folder))?;

    let archive = folder.with_extension("tar.gz");
    shell::run(Command::new("tar").arg("-czf").arg(&archive).arg("-C").arg(&target).arg(NAME))?;
    println!("Copy {} to the machine, and there:\n\n    tar -xzf {NAME}.tar.gz && {NAME}/run", archive.display());
    Ok(())
}

/// Builds the engine's tests as `cargo xtask test` does, with overflow checks.
fn gpu_tests() -> Result<PathBuf> {
    let build = ["test", "--workspace", "--test", "engine", "--no-run", "--message-format=json"];
    let messages = read(cargo().args(build))?;
    let executable = |line: &str| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        let is_ours = message["target"]["name"] == "engine" && message["package_id"].as_str()?.contains("turanga-gpu");
        message["executable"].as_str().filter(|_| is_ours).map(PathBuf::from)
    };
    messages.lines().find_map(executable).context("cargo built no tests of the GPU engine")
}

fn library(name: &str) -> Result<PathBuf> {
    let path = read(Command::new("cc").arg(format!("-print-file-name={name}")))?;
    Some(Path::new(path.trim())).filter(|path| path.is_absolute()).map(Into::into).context(format!("no {name}"))
}
