//! The licences of the other crates that are linked into the binary or the wheel, as their packages carry them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::shell::{cargo, host, read};

/// What the notices are saved as.
pub const FILE: &str = "THIRD-PARTY-NOTICES";
/// How the names of files with a licence or a notice begin.
const PREFIXES: [&str; 5] = ["license", "licence", "copying", "copyright", "notice"];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    /// `None` in the workspace.
    source: Option<String>,
    license: Option<String>,
    authors: Vec<String>,
    manifest_path: PathBuf,
}

/// A list of the crates that a package links, and then each text once, under the crates that carry it.
pub fn of(package: &str) -> Result<String> {
    let mut list = BTreeSet::new();
    let mut carriers = BTreeMap::<String, BTreeSet<String>>::new();
    for Package { name, version, license, authors, manifest_path, .. } in linked_packages(package)? {
        let license = license.with_context(|| format!("{name} states no licence"))?;
        let texts = texts(manifest_path.parent().context("a manifest has a folder")?)?;
        let mut line = format!("{name} {version}: {license}");
        if texts.is_empty() {
            let credit = if authors.is_empty() { "its authors".into() } else { authors.join(", ") };
            line += &format!(". By {credit}. Its package has no licence file, so the standard text applies.");
        }
        list.insert(line);
        for text in texts {
            carriers.entry(text).or_default().insert(name.clone());
        }
    }
    let mut notices = String::from("These crates are compiled into turanga. Their licences follow the list.\n\n");
    notices += &Vec::from_iter(list).join("\n");
    for (text, names) in carriers {
        notices += &format!("\n\n{}\n{}\n\n{text}", "=".repeat(80), Vec::from_iter(names).join(", "));
    }
    Ok(notices + "\n")
}

/// Build scripts, macros and tests leave none of their own code in the binary.
fn linked_packages(package: &str) -> Result<Vec<Package>> {
    let tree = ["tree", "--locked", "--package", package, "--edges=normal,no-proc-macro", "--prefix=none"];
    let tree = read(cargo().args(tree))?;
    let linked = BTreeSet::from_iter(tree.lines().map(|line| line.trim_end_matches(" (*)")));
    let metadata = read(cargo().args(["metadata", "--locked", "--format-version=1", "--filter-platform", &host()?]))?;
    let Metadata { mut packages } = serde_json::from_str(&metadata)?;
    packages.retain(|Package { name, version, source, .. }| {
        source.is_some() && linked.contains(&*format!("{name} v{version}"))
    });
    Ok(packages)
}

/// Those at the top of a package, or in a folder such as `LICENSES`.
fn texts(package: &Path) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(package)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if !PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            continue;
        }
        if entry.path().is_dir() {
            files.extend(fs::read_dir(entry.path())?.flatten().map(|inner| inner.path()));
        } else {
            files.push(entry.path());
        }
    }
    files
        .iter()
        .map(|file| Ok(String::from_utf8_lossy(&fs::read(file)?).replace('\r', "").trim_matches('\n').into()))
        .collect()
}
