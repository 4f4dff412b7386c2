//! Both ways of installing give a working binary, outside the checkout.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{self, cargo, read, release_binary, root, target_directory};

/// From the published table for the 5 x 5 board.
pub const WALKS_OF_100_STEPS: &str = "363672284021636688954470859598443930455076334186446217386393600";

pub fn run() -> Result<()> {
    let (folder, target) = (tempfile::tempdir()?, target_directory()?);
    let install = |name: &str, source: &mut dyn FnMut(&mut Command)| {
        let (prefix, mut command) = (folder.path().join(name), cargo());
        command.current_dir(folder.path()).args(["install", "--root"]).arg(&prefix).arg("--target-dir").arg(&target);
        source(command.args(unoptimised()?));
        shell::run(&mut command)?;
        check(&prefix.join("bin").join("turanga"))
    };
    let url = format!("file://{}", root().display());
    install("from-git", &mut |command| _ = command.args(["--locked", "--git", &url, "turanga-cli"]))?;

    let crates = unpack(&target, &folder.path().join("crates"))?;
    install("from-crates", &mut |command| _ = command.arg("--locked").arg("--path").arg(&crates))?;
    // The installs have left their unoptimised binary in its place.
    release_binary()?;
    println!("both installed binaries count rightly");
    Ok(())
}

/// Options for a build in which only the packaging is in question. It takes its dependencies from the checkout's release
/// build, and leaves turanga's own crates unoptimised.
pub fn unoptimised() -> Result<Vec<String>> {
    let option = |name| format!("--config=profile.release.package.{name}.opt-level=0");
    let mut names = vec!["turanga-shaders".to_owned()];
    for entry in fs::read_dir(root().join("crates"))? {
        names.push(entry?.file_name().to_string_lossy().into());
    }
    Ok(names.into_iter().filter(|name| name != "turanga-oracle").map(option).collect())
}

/// Packages the crates and lays them out as a workspace in which they find only each other. Returns the CLI's folder.
fn unpack(target: &Path, folder: &Path) -> Result<std::path::PathBuf> {
    let unpublished = ["xtask", "turanga-benches", "turanga-oracle", "turanga-python"].map(|name| ["--exclude", name]);
    shell::run(
        cargo().args(["package", "--workspace", "--no-verify", "--allow-dirty"]).args(unpublished.as_flattened()),
    )?;
    fs::create_dir(folder)?;
    let suffix = format!("-{}.crate", env!("CARGO_PKG_VERSION"));
    let mut manifest = String::from("[workspace]\nresolver = \"3\"\nmembers = [\"turanga*\"]\n\n[patch.crates-io]\n");
    for entry in fs::read_dir(target.join("package"))? {
        let archive = entry?.path();
        let Some(name) = archive.file_name().and_then(|name| name.to_str()?.strip_suffix(&suffix)) else { continue };
        fs::create_dir(folder.join(name))?;
        shell::run(
            Command::new("tar").args(["--strip-components=1", "-xmzf"]).arg(&archive).current_dir(folder.join(name)),
        )?;
        manifest += &format!("{name} = {{ path = \"{name}\" }}\n");
    }
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::copy(root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
    // Drops the unpublished crates from the lock file, and keeps every version.
    shell::run(cargo().args(["update", "--workspace", "--quiet"]).current_dir(folder))?;
    Ok(folder.join("turanga-cli"))
}

fn check(binary: &Path) -> Result<()> {
    for backend in ["cpu", "gpu"] {
        let mut count = Command::new(binary);
        count.args(["count", "--board", "5", "--steps", "100", "--backend", backend]);
        let printed = read(count.current_dir(binary.parent().context("a binary has a folder")?))?;
        ensure!(printed.trim() == WALKS_OF_100_STEPS, "{} printed {printed}", binary.display());
    }
    Ok(())
}
