//! The engine's own shaders, as files.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;

use crate::shell::{cargo, read, run, target_directory};

/// What the `shaders` example of turanga-gpu prints.
#[derive(Deserialize)]
pub struct Listing {
    /// The WGSL, by name.
    pub shaders: BTreeMap<String, String>,
    /// Those that no AMD card runs by default: the deep variants, and those that shuffle.
    pub other_shaders: BTreeMap<String, String>,
    pub jobs: Vec<Job>,
}

#[derive(Deserialize)]
pub struct Job {
    pub name: String,
    pub primes: u64,
    pub updates: f64,
    pub cells: f64,
    pub bytes: f64,
    pub dispatches: u64,
    pub peak_memory: f64,
    pub shaders: Vec<ShaderUse>,
}

#[derive(Deserialize)]
pub struct ShaderUse {
    pub name: String,
    pub source: String,
    pub lanes: u64,
    pub workgroups: f64,
    /// In tiles without marks, and with them.
    pub iterations: [f64; 2],
}

impl Listing {
    pub fn new(with_jobs: bool) -> Result<Self> {
        // With the whole workspace's features, both programs share their dependencies with the tests.
        run(cargo().args(["build", "--quiet", "--workspace", "--example", "shaders", "--bin", "translate"]))?;
        let mut example = Command::new(target_directory()?.join("debug/examples/shaders"));
        let mut listing: Self = serde_json::from_str(&read(example.args(with_jobs.then_some("--jobs")))?)?;
        let used = listing.jobs.iter().flat_map(|job| &job.shaders);
        listing.shaders.extend(used.map(|shader| (shader.name.clone(), shader.source.clone())));
        Ok(listing)
    }

    /// Writes every shader in every language to `target/shaders`, and gives the WGSL file of each name.
    pub fn translate(&self) -> Result<BTreeMap<&str, PathBuf>> {
        let folder = target_directory()?.join("shaders");
        _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder)?;
        let mut files = BTreeMap::new();
        for (name, source) in self.shaders.iter().chain(&self.other_shaders) {
            let stem = Vec::from_iter(name.split([',', ' ']).filter(|word| !word.is_empty())).join("-");
            let path = folder.join(stem.to_lowercase() + ".wgsl");
            fs::write(&path, source)?;
            files.insert(name.as_str(), path);
        }
        run(Command::new(target_directory()?.join("debug/translate")).args(files.values()))?;
        Ok(files)
    }
}
