//! What the operating system says of the machine.

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

const MIB: u64 = 1 << 20;
/// A generous figure for the address space that a GPU's driver takes.
const DRIVER_BYTES: u64 = 1024 * MIB;

/// What `ulimit -v` leaves for a job, its threads and a driver, if it is set.
static ADDRESS_SPACE: LazyLock<Option<u64>> = LazyLock::new(free_address_space);
static AVAILABLE: LazyLock<u64> = LazyLock::new(|| {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = [control_group_limit(&groups, Path::new("/sys/fs/cgroup")), slurm_limit(|name| env::var(name).ok())];
    limits.into_iter().flatten().fold(installed_memory(), u64::min)
});

/// The memory that a job may use: what is `given`, or else four fifths of the machine's, its control group's or its
/// Slurm job's. Either way it leaves a fifth of the address space, since an allocation that fails ends the process.
/// `threads` is the size of the job's own pool, if it has one.
pub fn memory_limit(given: Option<u64>, threads: Option<usize>) -> u64 {
    let driver = if has_room_for_a_driver() { DRIVER_BYTES } else { 0 };
    let most = ADDRESS_SPACE.map_or(u64::MAX, |free| (free - driver).saturating_sub(thread_bytes(threads)) / 5 * 4);
    given.unwrap_or_else(|| *AVAILABLE / 5 * 4).min(most)
}

/// Whether the address space has room to load a GPU's driver, which may abort if it runs out.
pub fn has_room_for_a_driver() -> bool {
    ADDRESS_SPACE.is_none_or(|free| free >= 2 * DRIVER_BYTES)
}

fn installed_memory() -> u64 {
    /// For a system that does not say.
    const ASSUMED: u64 = 4096 * MIB;
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    Some(system.total_memory()).filter(|&total| total > 0).unwrap_or(ASSUMED)
}

/// The least limit from the process's own group up to the root, in version 1 or 2. sysinfo reads only the root's.
fn control_group_limit(groups: &str, root: &Path) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group: &Path| fs::read_to_string(mount.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(limit_of).min()
}

/// Slurm gives MiB, and 0 for the whole node.
fn slurm_limit(variable: impl Fn(&str) -> Option<String>) -> Option<u64> {
    let number = |name| variable(name)?.parse::<u64>().ok();
    let by_cpus = || number("SLURM_MEM_PER_CPU")?.checked_mul(number("SLURM_CPUS_ON_NODE").unwrap_or(1));
    number("SLURM_MEM_PER_NODE").or_else(by_cpus).filter(|&size| size > 0)?.checked_mul(MIB)
}

fn free_address_space() -> Option<u64> {
    let number = |file, name: &str| {
        let text = fs::read_to_string(file).ok()?;
        text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse::<u64>().ok())
    };
    let limit = number("/proc/self/limits", "Max address space")?;
    Some(limit.saturating_sub(number("/proc/self/status", "VmSize:").unwrap_or(0) * 1024 + 16 * MIB))
}

/// Each thread has a stack of 2 MiB, and an arena of malloc's unless the environment limits those.
fn thread_bytes(threads: Option<usize>) -> u64 {
    static ARENA: LazyLock<u64> =
        LazyLock::new(|| if env::var("MALLOC_ARENA_MAX").is_ok_and(|arenas| arenas == "1") { 0 } else { 64 * MIB });
    (threads.unwrap_or_else(rayon::current_num_threads) as u64).saturating_add(2).saturating_mul(2 * MIB + *ARENA)
}

/// The CPU's name, as its maker gives it.
pub fn processor_name() -> String {
    let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let brand = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
    brand.unwrap_or(std::env::consts::ARCH).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_of_a_group_and_its_parents_holds() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("slurm/job/step/memory.max", "max\n"),
            ("slurm/job/memory.max", "4000\n"),
            ("slurm/memory.max", "9000\n"),
            ("slurm/other/memory.max", "10\n"),
            ("memory/job/memory.limit_in_bytes", "3000\n"),
        ] {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), limit).unwrap();
        }
        let limits = ["0::/slurm/job/step", "5:cpu:/slurm/other\n4:memory:/job/step\n0::/", "0::/"];
        assert_eq!(limits.map(|groups| control_group_limit(groups, root.path())), [Some(4000), Some(3000), None]);
    }

    #[test]
    fn slurm_limits_the_node_or_each_cpu() {
        let limit = |set: &[(&str, &str)]| slurm_limit(|name| Some(set.iter().find(|pair| pair.0 == name)?.1.into()));
        assert_eq!(limit(&[("SLURM_MEM_PER_NODE", "100"), ("SLURM_CPUS_ON_NODE", "4")]), Some(104_857_600));
        assert_eq!(limit(&[("SLURM_MEM_PER_CPU", "25"), ("SLURM_CPUS_ON_NODE", "4")]), Some(104_857_600));
        assert_eq!((limit(&[("SLURM_MEM_PER_NODE", "0")]), limit(&[])), (None, None));
    }
}
