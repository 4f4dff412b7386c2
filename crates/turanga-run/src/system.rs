//! What the operating system says of the machine.

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

const MIB: u64 = 1 << 20;
/// A generous figure for the address space that a GPU's driver takes.
const DRIVER_BYTES: u64 = 1024 * MIB;
const STACK_BYTES: u64 = 2 * MIB;

/// The address space that malloc takes for each thread, unless the environment limits its arenas.
static ARENA_BYTES: LazyLock<u64> =
    LazyLock::new(|| if env::var("MALLOC_ARENA_MAX").is_ok_and(|arenas| arenas == "1") { 0 } else { 64 * MIB });
/// What `ulimit -v` leaves for a job, its threads and a driver, if it is set.
static ADDRESS_SPACE: LazyLock<Option<u64>> = LazyLock::new(|| free_under("Max address space", "VmSize:"));
/// What `ulimit -d` leaves, if it is set. It counts all private memory that can be written, stacks included.
static DATA_SPACE: LazyLock<Option<u64>> = LazyLock::new(|| free_under("Max data size", "VmData:"));
static AVAILABLE: LazyLock<u64> = LazyLock::new(|| {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = [control_group_limit(&groups, Path::new("/sys/fs/cgroup")), slurm_limit(|name| env::var(name).ok())];
    limits.into_iter().flatten().fold(installed_memory(), u64::min)
});

/// The memory that a job may use: what is `given`, or else four fifths of the machine's, its control group's or its
/// Slurm job's. Either way it leaves a fifth of what `ulimit` allows, since an allocation that fails ends the process.
/// `threads` is the size of the job's own pool, if it has one.
pub fn memory_limit(given: Option<u64>, threads: Option<usize>) -> u64 {
    let driver = if has_room_for_a_driver() { DRIVER_BYTES } else { 0 };
    let threads = (threads.unwrap_or_else(rayon::current_num_threads) as u64).saturating_add(2);
    let most = |free: Option<u64>, of_thread: u64| {
        free.map_or(u64::MAX, |free| (free - driver).saturating_sub(threads.saturating_mul(of_thread)) / 5 * 4)
    };
    let wanted = given.unwrap_or_else(|| *AVAILABLE / 5 * 4);
    wanted.min(most(*ADDRESS_SPACE, STACK_BYTES + *ARENA_BYTES)).min(most(*DATA_SPACE, STACK_BYTES))
}

/// Whether `ulimit` leaves room to load a GPU's driver, which may abort if it runs out.
pub fn has_room_for_a_driver() -> bool {
    [*ADDRESS_SPACE, *DATA_SPACE].into_iter().flatten().all(|free| free >= 2 * DRIVER_BYTES)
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
        let (mount, files): (_, &[&str]) = match controllers {
            // Past the second the kernel all but stops the process.
            "" => (root.to_owned(), &["memory.max", "memory.high"]),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join("memory"), &["memory.limit_in_bytes"])
            }
            _ => return None,
        };
        let read = |file| fs::read_to_string(mount.join(file)).ok()?.trim().parse().ok();
        Path::new(group.trim_start_matches('/'))
            .ancestors()
            .flat_map(|group| files.iter().map(|file| group.join(file)))
            .filter_map(read)
            .min()
    };
    groups.lines().filter_map(limit_of).min()
}

/// Slurm gives MiB, and 0 for the whole node.
fn slurm_limit(variable: impl Fn(&str) -> Option<String>) -> Option<u64> {
    let number = |name| variable(name)?.parse::<u64>().ok();
    let for_each = |size, count| number(size)?.checked_mul(number(count).unwrap_or(1));
    number("SLURM_MEM_PER_NODE")
        .or_else(|| for_each("SLURM_MEM_PER_CPU", "SLURM_CPUS_ON_NODE"))
        .or_else(|| for_each("SLURM_MEM_PER_GPU", "SLURM_GPUS_ON_NODE"))
        .filter(|&size| size > 0)?
        .checked_mul(MIB)
}

/// What is left of one of the process's limits, by its name and that of the figure that counts against it.
fn free_under(limit: &str, used: &str) -> Option<u64> {
    let number = |file, name: &str| {
        let text = fs::read_to_string(file).ok()?;
        text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse::<u64>().ok())
    };
    let limit = number("/proc/self/limits", limit)?;
    Some(limit.saturating_sub(number("/proc/self/status", used).unwrap_or(0) * 1024 + 16 * MIB))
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
            ("desktop/memory.max", "9000\n"),
            ("desktop/memory.high", "7000\n"),
            ("memory/job/memory.limit_in_bytes", "3000\n"),
        ] {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), limit).unwrap();
        }
        let limits = ["0::/slurm/job/step", "5:cpu:/slurm/other\n4:memory:/job/step\n0::/", "0::/", "0::/desktop"];
        assert_eq!(
            limits.map(|groups| control_group_limit(groups, root.path())),
            [Some(4000), Some(3000), None, Some(7000)]
        );
    }

    #[test]
    fn slurm_limits_the_node_or_each_cpu_or_gpu() {
        let limit = |set: &[(&str, &str)]| slurm_limit(|name| Some(set.iter().find(|pair| pair.0 == name)?.1.into()));
        assert_eq!(limit(&[("SLURM_MEM_PER_NODE", "100"), ("SLURM_CPUS_ON_NODE", "4")]), Some(104_857_600));
        assert_eq!(limit(&[("SLURM_MEM_PER_CPU", "25"), ("SLURM_CPUS_ON_NODE", "4")]), Some(104_857_600));
        assert_eq!(limit(&[("SLURM_MEM_PER_GPU", "50"), ("SLURM_GPUS_ON_NODE", "2")]), Some(104_857_600));
        assert_eq!((limit(&[("SLURM_MEM_PER_NODE", "0")]), limit(&[])), (None, None));
    }
}
