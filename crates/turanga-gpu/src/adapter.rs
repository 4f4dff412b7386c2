//! Finding the machine's GPUs.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use crate::driver::{creation_lock, quietly};

/// A device that an engine can run on.
#[derive(Clone, Debug)]
pub struct Adapter {
    pub(crate) handle: wgpu::Adapter,
    pub(crate) info: wgpu::AdapterInfo,
}

/// The sorts of adapter, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AdapterKind {
    /// A GPU with memory of its own.
    Discrete,
    /// A GPU that shares the CPU's memory.
    Integrated,
    /// A virtual machine's share of a GPU.
    Virtual,
    /// The driver does not say.
    Other,
    /// The CPU, playing a GPU.
    Software,
}

/// Every device once, best first. `WGPU_BACKEND` names the backends to search.
///
/// A fork of a process that has looked for them finds none: the drivers' threads and locks do not survive it.
pub fn adapters() -> Vec<Adapter> {
    static PROCESS: OnceLock<u32> = OnceLock::new();
    if *PROCESS.get_or_init(std::process::id) != std::process::id() {
        return Vec::new();
    }
    static ADAPTERS: OnceLock<Vec<Adapter>> = OnceLock::new();
    ADAPTERS.get_or_init(search).clone()
}

fn search() -> Vec<Adapter> {
    let _lock = creation_lock();
    let handles = quietly(|| {
        // The default flags would compile a shader that only indirect dispatches need.
        let descriptor = wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty(),
            // Past its budget a driver would page to the host's memory, and not fail.
            memory_budget_thresholds: wgpu::MemoryBudgetThresholds {
                for_resource_creation: Some(95),
                for_device_loss: None,
            },
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let instance = wgpu::Instance::new(descriptor.with_env());
        pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()))
    });
    let found = handles.unwrap_or_default().into_iter().map(|handle| Adapter { info: handle.get_info(), handle });
    distinct(found.collect(), |adapter| &adapter.info)
}

/// Sorts by kind, and keeps each model only as its best backend and driver list it. Those list twin cards twice.
fn distinct<T>(mut found: Vec<T>, info: impl Fn(&T) -> &wgpu::AdapterInfo) -> Vec<T> {
    // DX12 comes last, since it has no subgroups unless it finds a shader compiler.
    found.sort_by_key(|adapter| (kind_of(info(adapter)), info(adapter).backend == wgpu::Backend::Dx12));
    let mut kept: Vec<T> = Vec::new();
    for adapter in found {
        if !kept.iter().any(|better| is_another_view(info(better), info(&adapter))) {
            kept.push(adapter);
        }
    }
    kept
}

fn is_another_view(a: &wgpu::AdapterInfo, b: &wgpu::AdapterInfo) -> bool {
    // Metal gives no numbers for the vendor and the device.
    let same_model = a.name == b.name || a.device != 0 && (a.vendor, a.device) == (b.vendor, b.device);
    same_model && (a.backend, &a.driver) != (b.backend, &b.driver)
}

fn kind_of(info: &wgpu::AdapterInfo) -> AdapterKind {
    match info.device_type {
        wgpu::DeviceType::DiscreteGpu => AdapterKind::Discrete,
        wgpu::DeviceType::IntegratedGpu => AdapterKind::Integrated,
        wgpu::DeviceType::VirtualGpu => AdapterKind::Virtual,
        wgpu::DeviceType::Other => AdapterKind::Other,
        wgpu::DeviceType::Cpu => AdapterKind::Software,
    }
}

impl Adapter {
    /// The device's name.
    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// `vulkan`, `metal` or `dx12`.
    pub fn backend(&self) -> &'static str {
        self.info.backend.to_str()
    }

    /// The driver's name and version, as far as it gives them.
    pub fn driver(&self) -> String {
        format!("{} {}", self.info.driver, self.info.driver_info).trim().into()
    }

    /// Such as `0000:01:00.0`, if the driver gives it.
    pub fn pci_bus_id(&self) -> Option<&str> {
        Some(self.info.device_pci_bus_id.as_str()).filter(|id| !id.is_empty())
    }

    /// What sort of device it is.
    pub fn kind(&self) -> AdapterKind {
        kind_of(&self.info)
    }

    /// Whether it is the CPU, playing a GPU.
    pub fn is_software(&self) -> bool {
        self.kind() == AdapterKind::Software
    }

    /// The most bytes in one storage binding.
    pub fn binding_bytes(&self) -> u64 {
        self.handle.limits().max_storage_buffer_binding_size
    }

    /// The bytes of memory that a workgroup can share.
    pub fn workgroup_bytes(&self) -> u32 {
        self.handle.limits().max_compute_workgroup_storage_size
    }

    /// The lanes that a subgroup may have, if it has subgroups.
    pub fn subgroup_sizes(&self) -> Option<RangeInclusive<u32>> {
        // Metal says 4 to 64 of every Mac. Apple's own GPUs have 32, and each pipeline is checked once it is compiled.
        let reported = self.info.subgroup_min_size..=self.info.subgroup_max_size;
        let sizes = if self.info.backend == wgpu::Backend::Metal { 32..=32 } else { reported };
        self.handle.features().contains(wgpu::Features::SUBGROUP).then_some(sizes)
    }
}

impl fmt::Display for AdapterKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Discrete => "discrete",
            Self::Integrated => "integrated",
            Self::Virtual => "virtual",
            Self::Other => "other",
            Self::Software => "software",
        })
    }
}

#[cfg(test)]
mod tests {
    use wgpu::{AdapterInfo, Backend, DeviceType};

    use super::*;

    #[test]
    fn a_card_is_listed_once_and_twins_twice() {
        let seen = |name: &str, device, device_type, backend| AdapterInfo {
            name: name.into(),
            device,
            ..AdapterInfo::new(device_type, backend)
        };
        let found = vec![
            seen("software", 0, DeviceType::Cpu, Backend::Dx12),
            seen("card (DX12)", 7, DeviceType::DiscreteGpu, Backend::Dx12),
            seen("card (DX12)", 7, DeviceType::DiscreteGpu, Backend::Dx12),
            seen("chip", 3, DeviceType::IntegratedGpu, Backend::Dx12),
            seen("card", 7, DeviceType::DiscreteGpu, Backend::Vulkan),
            seen("card", 7, DeviceType::DiscreteGpu, Backend::Vulkan),
        ];
        let names = Vec::from_iter(distinct(found, |info| info).into_iter().map(|info| info.name));
        assert_eq!(names, ["card", "card", "chip", "software"]);
    }
}
