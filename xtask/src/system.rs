//! Obtaining system packages.

use std::fs::File;
use std::process::{Command, Stdio};

use anyhow::{Result, bail};

use crate::shell::{read, run, target_directory};

pub fn has_program(name: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX)).is_file())
}

pub fn is_root() -> bool {
    has_program("id") && read(Command::new("id").arg("-u")).is_ok_and(|id| id.trim() == "0")
}

/// Installs Debian packages if that needs no password, and otherwise says what to install and why.
pub fn install(packages: &[&str], purpose: &str, elsewhere: &str) -> Result<()> {
    let may_sudo = || {
        Command::new("sudo").args(["-n", "true"]).stderr(Stdio::null()).status().is_ok_and(|status| status.success())
    };
    let prefix: &[&str] = match has_program("apt-get") {
        true if is_root() => &["env"],
        true if may_sudo() => &["sudo", "-n", "env"],
        _ => bail!(
            "{purpose}.\nOn Debian or Ubuntu: sudo apt-get install {}\nElsewhere: {elsewhere}",
            packages.join(" ")
        ),
    };
    eprintln!("{purpose}: installing {}", packages.join(", "));
    // Two chores may run at once, and apt would fail rather than wait.
    let turn = File::create(target_directory()?.join("apt.lock"))?;
    turn.lock()?;
    let apt = |arguments: &[&str]| {
        run(Command::new(prefix[0])
            .args(&prefix[1..])
            .args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"])
            .args(arguments))
    };
    apt(&["update"])?;
    apt(&[&["install", "--yes", "--no-install-recommends"], packages].concat())
}
