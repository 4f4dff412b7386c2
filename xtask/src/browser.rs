//! A real browser uses and prints the pages that `turanga verse` writes.

use std::process::Command;

use anyhow::Result;

use crate::shell::{self, read, release_binary, root};
use crate::system::{self, has_program};

pub fn run() -> Result<()> {
    obtain_tools()?;
    let scripts = root().join("xtask/browser");
    shell::run(Command::new("npm").args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]).current_dir(&scripts))?;
    shell::run(Command::new("node").arg(scripts.join("page.test.mjs")).env("TURANGA", release_binary()?))
}

fn obtain_tools() -> Result<()> {
    let has_devanagari =
        has_program("fc-list") && read(Command::new("fc-list").arg(":lang=sa")).is_ok_and(|fonts| !fonts.is_empty());
    let needs = [
        ("chromium", has_program("chromium") || std::env::var_os("CHROMIUM").is_some()),
        ("nodejs", has_program("node")),
        ("npm", has_program("npm")),
        ("fontconfig", has_program("fc-list")),
        ("fonts-noto-core", has_devanagari),
    ];
    let missing: Vec<&str> = needs.into_iter().filter(|(_, is_met)| !is_met).map(|(package, _)| package).collect();
    if missing.is_empty() {
        return Ok(());
    }
    system::install(
        &missing,
        "This check needs Chromium, Node.js 20 or later, and a Devanagari font",
        "install them, and put chromium on the PATH or its path in CHROMIUM",
    )
}
