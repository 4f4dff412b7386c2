//! Compiles the engine's shaders for AMD cards that are not there, and counts the instructions of whole jobs.

mod assembly;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use self::assembly::Assembly;
use crate::shaders::{Job, Listing};
use crate::shell::{self, root, target_directory};
use crate::system;

const FAMILIES: [&str; 3] = ["vega10", "navi21", "gfx1100"];

/// Mesa 22 allows a shader only 128 of this family's 256 registers, and shuffles by a loop.
const CAPPED_FAMILY: &str = "gfx1100";

/// What the jobs must keep to on this family.
const TARGET_FAMILY: &str = "navi21";
const TARGETS: [Target; 4] = [
    Target { job: "1001 x 1001", instructions: 25.0, bytes: 3.0, prefetches: true },
    Target { job: "4001 x 4001", instructions: 16.0, bytes: 3.0, prefetches: true },
    Target { job: "4001 x 4001, Newton", instructions: 20.0, bytes: 3.0, prefetches: true },
    Target { job: "A150811", instructions: 25.0, bytes: 11.2, prefetches: false },
];
const MAX_REGISTERS: u64 = 128;
const MIN_LOAD_DISTANCE: u64 = 64;

/// The most that an update of a job may take.
struct Target {
    job: &'static str,
    instructions: f64,
    bytes: f64,
    /// A strip has too many registers for other subgroups to hide its waits, so it must ask for a line well ahead.
    prefetches: bool,
}

/// The code of each shader, by name.
type Compiled<'a> = BTreeMap<&'a str, Assembly>;

pub fn run() -> Result<()> {
    let (compiler, listing) = (Compiler::new()?, Listing::new(true)?);
    let files = listing.translate()?;
    let compile = |family| files.iter().map(|(&name, file)| Ok((name, compiler.compile(file, family)?))).collect();
    let families: Vec<Compiled> = std::thread::scope(|scope| {
        let threads = FAMILIES.map(|family| scope.spawn(move || compile(family)));
        threads.into_iter().map(|thread| thread.join().expect("compiling does not panic")).collect::<Result<_>>()
    })?;

    let mut faults = Vec::new();
    println!("| Registers, and spills | {} |\n|---|---|---|---|", FAMILIES.join(" | "));
    for name in files.keys() {
        let cells = families.iter().map(|compiled| format!("{}, {}", compiled[name].registers, compiled[name].spills));
        println!("| {name} | {} |", Vec::from_iter(cells).join(" | "));
        let may_spill = |family: &str| family == CAPPED_FAMILY && listing.other_shaders.contains_key(*name);
        let spilling = FAMILIES.iter().zip(&families).filter(|(family, of)| of[name].spills > 0 && !may_spill(family));
        faults.extend(spilling.map(|(family, _)| format!("{name}: it spills on {family}")));
    }
    for job in &listing.jobs {
        faults.extend(report(job, &families)?.into_iter().map(|fault| format!("{}: {fault}", job.name)));
    }
    println!("\nThe shaders and their machine code are in {}", target_directory()?.join("shaders").display());
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

/// Prints a job's figures, and gives the targets that it misses.
fn report(job: &Job, families: &[Compiled]) -> Result<Vec<String>> {
    let Job { name, primes, updates, dispatches, .. } = job;
    let (cells, bytes, megabytes) = (job.cells / updates, job.bytes / updates, job.peak_memory / 1e6);
    println!("\n{name}: {primes} primes, {updates:.3e} updates, {dispatches} dispatches, {megabytes:.0} MB");
    println!("For each update: {cells:.2} cells computed, {bytes:.2} bytes moved\n");
    println!("| | Vector instructions an update | Registers | Loop, interior and edge | From load to wait |");
    println!("|---|---|---|---|---|");

    let target = TARGETS.iter().find(|target| target.job == name).context("the job has no target")?;
    let mut missed = Vec::from_iter((bytes >= target.bytes).then(|| format!("{bytes:.2} bytes an update")));
    let main =
        job.shaders.iter().max_by_key(|shader| shader.iterations[0] as u64 * shader.lanes).context("no shader")?;
    for (family, compiled) in FAMILIES.into_iter().zip(families) {
        let instructions = instructions(job, compiled)? / updates;
        let Assembly { registers, loops, .. } = &compiled[main.name.as_str()];
        let lengths = Vec::from_iter(loops.iter().map(|found| found.length.to_string())).join(", ");
        let distance = loops.iter().filter_map(|found| found.load_distance).min().context("no loop loads a pack")?;
        println!("| {family} | {instructions:.1} | {registers} | {lengths} | {distance} |");
        if family == TARGET_FAMILY {
            missed.extend(
                (instructions > target.instructions).then(|| format!("{instructions:.1} instructions an update")),
            );
            missed.extend((*registers > MAX_REGISTERS).then(|| format!("{registers} registers")));
            let is_early = target.prefetches && distance < MIN_LOAD_DISTANCE;
            missed.extend(is_early.then(|| format!("a load is awaited after {distance}")));
        }
    }
    Ok(missed)
}

/// Over every lane of every subgroup, idle or not. The shorter of two loops is for tiles without marks.
fn instructions(job: &Job, compiled: &Compiled) -> Result<f64> {
    job.shaders.iter().try_fold(0.0, |total, shader| {
        let Assembly { straight, loops, subgroup_lanes, .. } = &compiled[shader.name.as_str()];
        ensure!(loops.len() <= 2, "{} has {} loops", shader.name, loops.len());
        let [plain, marked] = [loops.first(), loops.last()].map(|found| found.map_or(0.0, |found| found.length as f64));
        let of_lane =
            *straight as f64 * shader.workgroups + plain * shader.iterations[0] + marked * shader.iterations[1];
        Ok(total + of_lane * shader.lanes.next_multiple_of(*subgroup_lanes) as f64)
    })
}

/// Mesa's AMD driver, and a program that gives it a shader.
struct Compiler {
    driver: PathBuf,
    program: PathBuf,
}

impl Compiler {
    fn new() -> Result<Self> {
        let find_driver = || {
            let files = fs::read_dir("/usr/share/vulkan/icd.d").ok()?.flatten().map(|entry| entry.path());
            files.filter(|path| path.to_string_lossy().contains("radeon_icd")).max()
        };
        if find_driver().is_none() || !Path::new("/usr/include/vulkan/vulkan.h").exists() {
            system::install(
                &["mesa-vulkan-drivers", "libvulkan-dev"],
                "This check needs Mesa's AMD driver and Vulkan's headers",
                "install RADV and the Vulkan headers; it runs only on Linux",
            )?;
        }
        let program = target_directory()?.join("create-pipeline");
        let source = root().join("xtask/src/isa/pipeline.c");
        shell::run(Command::new("cc").arg(source).arg("-o").arg(&program).arg("-lvulkan"))?;
        Ok(Self { driver: find_driver().context("Mesa's AMD driver is not installed")?, program })
    }

    fn compile(&self, shader: &Path, family: &str) -> Result<Assembly> {
        let output = Command::new(&self.program)
            .arg(shader.with_extension("spv"))
            .env("VK_DRIVER_FILES", &self.driver)
            .envs([
                ("RADV_FORCE_FAMILY", family),
                ("RADV_DEBUG", "shaders,shaderstats,nocache"),
                ("NODEVICE_SELECT", "1"),
            ])
            .output()?;
        let printed = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
        let listing = shader.with_extension(format!("{family}.txt"));
        fs::write(&listing, &printed)?;
        ensure!(output.status.success(), "the driver failed; see {}", listing.display());
        Assembly::parse(&printed).with_context(|| listing.display().to_string())
    }
}
