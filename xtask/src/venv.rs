//! Python's virtual environments.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::shell::{self, cargo, target_directory};
use crate::system;

pub struct Environment {
    /// Where its programs run.
    pub folder: PathBuf,
    programs: PathBuf,
    target: PathBuf,
}

impl Environment {
    /// Makes an empty one of this name in the folder.
    pub fn new(folder: &Path, name: &str) -> Result<Self> {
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

    pub fn program(&self, name: &str) -> Command {
        let mut command = Command::new(self.programs.join(name));
        for (name, _) in cargo().get_envs() {
            command.env_remove(name);
        }
        // Every build shares the checkout's compiled dependencies, which saves minutes.
        command.current_dir(&self.folder).env_remove("PYTHONPATH").env("CARGO_TARGET_DIR", &self.target);
        command
    }

    pub fn module<'a>(&self, name: &str, arguments: impl IntoIterator<Item = &'a str>) -> Command {
        let mut command = self.program("python");
        command.args(["-m", name]).args(arguments);
        command
    }

    pub fn pip_install(&self) -> Command {
        self.module("pip", ["install", "--quiet", "--disable-pip-version-check"])
    }
}
