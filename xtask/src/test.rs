//! The whole set-up for the tests.

use std::ffi::OsString;

use anyhow::{Result, ensure};

use crate::shell::{self, cargo, read};
use crate::system;

pub fn run(arguments: &[OsString]) -> Result<()> {
    // This builds the binary too, with the same features as the tests use.
    shell::run(cargo().args(["test", "--workspace", "--no-run"]))?;
    if !has_adapter()? {
        system::install(
            &["mesa-vulkan-drivers", "libvulkan1"],
            "The tests run the GPU kernels, and this machine has no adapter",
            "install your GPU's Vulkan driver, or Mesa's lavapipe (Fedora: mesa-vulkan-drivers; Arch: vulkan-swrast)",
        )?;
        ensure!(has_adapter()?, "lavapipe is installed but not found; check VK_DRIVER_FILES and WGPU_BACKEND");
    }
    shell::run(cargo().args(["test", "--workspace"]).args(arguments).env("NODEVICE_SELECT", "1"))
}

fn has_adapter() -> Result<bool> {
    let turanga = shell::target_directory()?.join("debug").join("turanga");
    let devices = read(std::process::Command::new(turanga).args(["devices", "--format", "json"]))?;
    Ok(serde_json::from_str::<serde_json::Value>(&devices)?["adapters"]
        .as_array()
        .is_some_and(|found| !found.is_empty()))
}
