//! The release: an archive with the binary, and the wheel. Each is tried outside the checkout.

mod notices;

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::shell::{self, host, read, release_binary, root, target_directory};
use crate::sources::{LICENCES, copy, tracked_files};
use crate::venv::Environment;
use crate::{main_job, wheel};

/// The name under which each shell looks for its script.
const COMPLETIONS: [(&str, &str); 5] = [
    ("bash", "turanga.bash"),
    ("zsh", "_turanga"),
    ("fish", "turanga.fish"),
    ("elvish", "turanga.elv"),
    ("powershell", "_turanga.ps1"),
];

const HAS_NOTICES: &str = r#"
import importlib.metadata
notices = importlib.metadata.distribution("turanga").read_text("licenses/THIRD-PARTY-NOTICES")
assert "\npyo3 " in notices and "\nwgpu " in notices"#;

pub fn run() -> Result<()> {
    let dist = target_directory()?.join("dist");
    _ = fs::remove_dir_all(&dist);
    fs::create_dir_all(&dist)?;
    let name = format!("turanga-{}-{}", env!("CARGO_PKG_VERSION"), host()?);
    let archive = pack(&name, &dist)?;

    let outside = tempfile::tempdir()?;
    shell::run(Command::new("tar").arg("-xzf").arg(&archive).current_dir(&outside))?;
    check_unpacked(&outside.path().join(&name))?;

    let environment = Environment::new(outside.path(), "venv")?;
    shell::run(environment.pip_install().args(["maturin", "wheel", "--constraint"]).arg(wheel::requirements()))?;
    let wheel = wheel::build(&environment, &dist)?;
    add_notices(&environment, &wheel, &dist)?;
    wheel::check_install(&environment, &wheel)?;
    shell::run(environment.program("python").args(["-c", HAS_NOTICES]))?;
    main_job::check(environment.program("turanga"))?;
    println!("These run the main job outside the checkout:\n{}\n{}", archive.display(), wheel.display());
    Ok(())
}

/// Makes the archive of a folder with this name.
fn pack(name: &str, dist: &Path) -> Result<PathBuf> {
    let staging = tempfile::tempdir()?;
    let folder = staging.path().join(name);
    let binary = folder.join(format!("turanga{EXE_SUFFIX}"));
    copy(&release_binary()?, &binary)?;

    shell::run(Command::new(&binary).arg("man-pages").arg(folder.join("man/man1")))?;
    fs::create_dir(folder.join("completions"))?;
    for (shell, file) in COMPLETIONS {
        fs::write(folder.join("completions").join(file), read(Command::new(&binary).args(["completions", shell]))?)?;
    }

    for licence in LICENCES.map(Path::new) {
        copy(&root().join(licence), &folder.join(licence.file_name().unwrap_or_default()))?;
    }
    fs::write(folder.join(notices::FILE), notices::of("turanga-cli")?)?;
    copy(&root().join("crates/turanga-cli/README.md"), &folder.join("README.md"))?;
    for file in tracked_files(&["CHANGELOG.md", "docs", "examples"])? {
        copy(&root().join(&file), &folder.join(&file))?;
    }

    let archive = dist.join(format!("{name}.tar.gz"));
    shell::run(Command::new("tar").arg("-czf").arg(&archive).arg(name).current_dir(&staging))?;
    Ok(archive)
}

/// Replaces the wheel in `dist` with one that has the notices beside its licences. maturin takes those only from the
/// checkout.
fn add_notices(environment: &Environment, wheel: &Path, dist: &Path) -> Result<()> {
    let staging = tempfile::tempdir()?;
    shell::run(environment.module("wheel", ["unpack", "--dest"]).arg(staging.path()).arg(wheel))?;
    let name = format!("turanga-{}", env!("CARGO_PKG_VERSION"));
    let folder = staging.path().join(&name);
    fs::write(folder.join(format!("{name}.dist-info/licenses")).join(notices::FILE), notices::of("turanga-python")?)?;
    fs::remove_file(wheel)?;
    shell::run(environment.module("wheel", ["pack", "--dest-dir"]).arg(dist).arg(folder))
}

fn check_unpacked(folder: &Path) -> Result<()> {
    for (file, text) in [
        ("man/man1/turanga-table.1", r"\-\-steps"),
        ("completions/_turanga", "#compdef turanga"),
        ("LICENSE-CMUDICT", "Carnegie Mellon"),
        ("LICENSE-DEJAVU", "Bitstream"),
        (notices::FILE, "\nwgpu "),
        ("docs/commands.md", "--steps"),
    ] {
        let has_text = fs::read_to_string(folder.join(file)).is_ok_and(|contents| contents.contains(text));
        ensure!(has_text, "the archive has no {file} with {text:?} in it");
    }
    check_links(folder)?;
    main_job::check(Command::new(folder.join("turanga")))
}

/// The manual must not link to a file that only the checkout has.
fn check_links(folder: &Path) -> Result<()> {
    for page in tracked_files(&["README.md", "CHANGELOG.md", "docs/*.md"])? {
        let text = fs::read_to_string(folder.join(&page))?;
        let files = text.split("](").skip(1).filter_map(|link| link.split([')', '#']).next());
        for file in files.filter(|file| !file.is_empty() && !file.contains("://")) {
            let is_there = folder.join(&page).with_file_name(file).exists();
            ensure!(is_there, "{} links to {file}, which the archive lacks", page.display());
        }
    }
    Ok(())
}
