//! What the operating system says of the machine.

use std::sync::OnceLock;

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

/// The memory that a job may use unless told otherwise: four fifths of the machine's, or of its control group's.
pub fn default_memory() -> u64 {
    static INSTALLED: OnceLock<u64> = OnceLock::new();
    *INSTALLED.get_or_init(installed_memory) / 5 * 4
}

fn installed_memory() -> u64 {
    /// For a system that does not say.
    const ASSUMED: u64 = 4 << 30;
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    match system.total_memory() {
        0 => ASSUMED,
        total => system.cgroup_limits().map_or(total, |limits| limits.total_memory.min(total)),
    }
}

/// The CPU's name, as its maker gives it.
pub fn processor_name() -> String {
    let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let brand = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
    brand.unwrap_or(std::env::consts::ARCH).to_owned()
}
