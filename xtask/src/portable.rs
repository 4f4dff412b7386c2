//! What can be checked here of other systems: types, shaders and the NEON kernels.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shaders::Listing;
use crate::shell::{self, cargo, host, read, root, target_directory};
use crate::system;

const CHECKED_TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "x86_64-apple-darwin"];
const NEON_TARGET: &str = "aarch64-unknown-linux-gnu";
const LINKER: &str = "aarch64-linux-gnu-gcc";

pub fn run() -> Result<()> {
    let shaders = Listing::new(false)?.translate()?.len();
    println!("{shaders} shaders translate to SPIR-V, HLSL and Metal");

    // One run does it all, so that the targets share their macros and build scripts.
    let toolchain = Toolchain::oldest()?;
    let host = host()?;
    let targets = Vec::from_iter(CHECKED_TARGETS.into_iter().chain([&*host]));
    let mut check = toolchain.cargo();
    check.args(["check", "--quiet", "--locked", "--workspace", "--all-targets"]);
    shell::run(check.args(targets.iter().map(|target| format!("--target={target}"))))?;
    println!("The workspace type-checks with Rust {} for {}", toolchain.version, targets.join(", "));
    test_neon(&toolchain)
}

fn test_neon(toolchain: &Toolchain) -> Result<()> {
    if !(system::has_program(LINKER) && system::has_program("qemu-aarch64")) {
        system::install(
            &["qemu-user", "gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross"],
            "The NEON kernels' tests need an emulator and a linker for Arm",
            "on an Arm machine, `cargo test -p turanga-cpu` runs them",
        )?;
    }
    let variable = |name| format!("CARGO_TARGET_{}_{name}", NEON_TARGET.to_uppercase().replace('-', "_"));
    let mut test = toolchain.cargo();
    test.args(["test", "--quiet", "--locked", "--package", "turanga-cpu", "--tests", "--target", NEON_TARGET]);
    shell::run(test.env(variable("LINKER"), LINKER).env(variable("RUNNER"), "qemu-aarch64 -L /usr/aarch64-linux-gnu"))?;
    println!("The CPU engine's tests pass on NEON, under QEMU");
    Ok(())
}

/// The oldest Rust that the workspace allows, with the standard libraries of the other targets.
struct Toolchain {
    version: &'static str,
    /// Where its `cargo` and `rustc` are.
    programs: PathBuf,
    target_directory: PathBuf,
}

impl Toolchain {
    fn oldest() -> Result<Self> {
        let (version, folder) = (env!("CARGO_PKG_RUST_VERSION"), target_directory()?.join("portable"));
        let targets = Vec::from_iter(CHECKED_TARGETS.into_iter().chain([NEON_TARGET]));
        let programs = if system::has_program("micromamba") {
            from_conda_forge(version, &targets, &folder.join(format!("rust-{version}")))?
        } else {
            from_rustup(version, &targets)?
        };
        Ok(Self { version, programs, target_directory: folder })
    }

    fn cargo(&self) -> Command {
        let mut command = Command::new(self.programs.join("cargo"));
        // It takes over the usual cargo's folder and environment.
        for (name, _) in cargo().get_envs() {
            command.env_remove(name);
        }
        command.current_dir(root()).env("RUSTC", self.programs.join("rustc"));
        command.env("CARGO_TARGET_DIR", &self.target_directory).env("CARGO_INCREMENTAL", "0");
        command
    }
}

fn from_conda_forge(version: &str, targets: &[&str], prefix: &Path) -> Result<PathBuf> {
    if !targets.iter().all(|target| prefix.join("lib/rustlib").join(target).exists()) {
        let libraries = targets.iter().map(|target| format!("rust-std-{target}={version}"));
        let mut create = Command::new("micromamba");
        create.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]).arg(prefix);
        shell::run(create.arg(format!("rust={version}")).args(libraries))?;
    }
    Ok(prefix.join("bin"))
}

fn from_rustup(version: &str, targets: &[&str]) -> Result<PathBuf> {
    ensure!(system::has_program("rustup"), "this check needs rustup or micromamba, to obtain Rust {version}");
    let install = ["toolchain", "install", version, "--profile", "minimal", "--target", &targets.join(",")];
    shell::run(Command::new("rustup").args(install))?;
    let rustc = read(Command::new("rustup").args(["which", "--toolchain", version, "rustc"]))?;
    Ok(Path::new(rustc.trim()).parent().context("rustup named no compiler")?.into())
}
