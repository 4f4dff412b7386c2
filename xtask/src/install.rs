//! Both ways of installing give a working binary, outside the checkout. Neither compiles anything: see `sources.rs`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::shell::{self, cargo, read, release_binary, root, target_directory};
use crate::sources::copy_tracked;

/// From the published table for the 5 x 5 board.
pub const WALKS_OF_100_STEPS: &str = "363672284021636688954470859598443930455076334186446217386393600";

#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    manifest_path: PathBuf,
    /// The registries that it is limited to. An empty list keeps it from them all.
    publish: Option<Vec<String>>,
}

pub fn run() -> Result<()> {
    release_binary()?;
    let clone = tempfile::tempdir()?;
    copy_tracked(clone.path())?;
    install(clone.path())?;

    let packages = tempfile::tempdir()?;
    unpack(packages.path())?;
    install(packages.path())?;
    println!("the files in git and the packaged crates install, and both binaries count rightly");
    Ok(())
}

fn install(workspace: &Path) -> Result<()> {
    let prefix = tempfile::tempdir()?;
    let mut install = cargo();
    install.current_dir(workspace).args(["install", "--locked", "--path", "crates/turanga-cli"]);
    shell::run(install.arg("--root").arg(prefix.path()).arg("--target-dir").arg(target_directory()?))?;
    check(&prefix.path().join("bin").join("turanga"))
}

/// Packages the published crates, and lays them out as in the checkout, in a workspace where they find only each other.
fn unpack(workspace: &Path) -> Result<()> {
    let metadata = read(cargo().args(["metadata", "--no-deps", "--format-version=1"]))?;
    let Workspace { mut packages } = serde_json::from_str(&metadata)?;
    packages.retain(|package| package.publish.is_none());
    let selection = packages.iter().map(|package| format!("--package={}", package.name));
    shell::run(cargo().args(["package", "--no-verify", "--allow-dirty"]).args(selection))?;

    let archives = target_directory()?.join("package");
    let mut manifest =
        String::from("[workspace]\nresolver = \"3\"\nmembers = [\"crates/*\", \"shaders\"]\n\n[patch.crates-io]\n");
    for Package { name, version, manifest_path, .. } in packages {
        let path = manifest_path.parent().context("a manifest has a folder")?.strip_prefix(root())?;
        let folder = workspace.join(path);
        fs::create_dir_all(&folder)?;
        let archive = archives.join(format!("{name}-{version}.crate"));
        shell::run(Command::new("tar").args(["--strip-components=1", "-xzf"]).arg(archive).current_dir(&folder))?;
        check_documents(&name, &folder)?;
        drop_library_name(&name, &folder.join("Cargo.toml"))?;
        manifest += &format!("{name} = {{ path = '{}' }}\n", path.display());
    }
    fs::write(workspace.join("Cargo.toml"), manifest)?;
    fs::copy(root().join("Cargo.lock"), workspace.join("Cargo.lock"))?;
    // Drops the unpublished crates from the lock file, and keeps every version.
    shell::run(cargo().args(["update", "--workspace", "--quiet"]).current_dir(workspace))
}

/// Packaging spells out a library's default name, and for that alone cargo would compile it again.
fn drop_library_name(name: &str, manifest: &Path) -> Result<()> {
    let spelled_out = format!("[lib]\nname = \"{}\"\n", name.replace('-', "_"));
    Ok(fs::write(manifest, fs::read_to_string(manifest)?.replace(&spelled_out, "[lib]\n"))?)
}

/// A crate's licences are links to the workspace's, which a checkout on Windows may turn into stubs.
fn check_documents(name: &str, folder: &Path) -> Result<()> {
    for licence in ["LICENSE-MIT", "LICENSE-APACHE"] {
        let text = fs::read(root().join(licence))?;
        ensure!(fs::read(folder.join(licence)).is_ok_and(|own| own == text), "{name} lacks the text of {licence}");
    }
    ensure!(folder.join("README.md").is_file(), "{name} has no README.md");
    Ok(())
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
