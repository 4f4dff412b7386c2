//! Which GPUs a job was given. Vulkan lists every card of a node, whatever the job's variables say.

use std::collections::BTreeSet;
use std::fs;

use turanga_core::{Result, bail, error};
use wgpu::{AdapterInfo, DeviceType};

use crate::adapter::Adapter;

const NVIDIA: u32 = 0x10de;

/// What the environment and NVIDIA's kernel driver say about this process's GPUs.
#[derive(Clone, Debug, Default)]
pub struct Allocation {
    /// `CUDA_VISIBLE_DEVICES`: UUIDs, or indices among the cards that the process may open.
    visible_devices: Option<String>,
    is_in_bus_order: bool,
    /// `SLURM_JOB_GPUS`: indices among all the node's cards.
    slurm_gpus: Option<String>,
    is_slurm_job: bool,
    nvidia_cards: Vec<Card>,
}

#[derive(Clone, Debug, Default)]
struct Card {
    bus_id: String,
    model: String,
    uuid: String,
    /// The number of its device file.
    minor: Option<u32>,
    /// Its device file is missing, or a control group withholds it.
    is_withheld: bool,
}

impl Allocation {
    /// Reads the environment, and the list of cards that NVIDIA's driver keeps on Linux.
    pub fn of_this_process() -> Self {
        let variable = |name| std::env::var(name).ok();
        let folders = fs::read_dir("/proc/driver/nvidia/gpus").into_iter().flatten().flatten();
        let cards = folders.filter_map(|folder| fs::read_to_string(folder.path().join("information")).ok());
        let with_access = |card: Card| Card {
            is_withheld: card.minor.is_some_and(|minor| fs::File::open(format!("/dev/nvidia{minor}")).is_err()),
            ..card
        };
        Self {
            visible_devices: variable("CUDA_VISIBLE_DEVICES"),
            is_in_bus_order: variable("CUDA_DEVICE_ORDER").is_some_and(|order| order == "PCI_BUS_ID"),
            slurm_gpus: variable("SLURM_STEP_GPUS").or_else(|| variable("SLURM_JOB_GPUS")),
            is_slurm_job: variable("SLURM_JOB_ID").is_some(),
            nvidia_cards: cards.map(|text| with_access(Card::parse(&text))).collect(),
        }
    }

    /// Whether the job may use each of `adapters`, which are all that were found. A software adapter is always
    /// allowed. It is an error if the job's cards cannot be told from the others.
    pub fn allows(&self, adapters: &[Adapter]) -> Result<Vec<bool>> {
        self.allows_each(&Vec::from_iter(adapters.iter().map(|adapter| &adapter.info)))
    }

    /// What to install, if the machine has an NVIDIA card that is not among `adapters`.
    pub fn driver_advice(&self, adapters: &[Adapter]) -> Option<String> {
        self.advice(adapters.iter().any(|adapter| adapter.info.vendor == NVIDIA))
    }

    fn advice(&self, is_nvidia_listed: bool) -> Option<String> {
        let card = self.nvidia_cards.iter().find(|card| !card.is_withheld && !is_nvidia_listed)?;
        Some(format!(
            "this machine has an {}, but Vulkan cannot see it. Install the Vulkan loader (libvulkan1 or \
             vulkan-loader), libegl1, and the Vulkan part of NVIDIA's driver (nvidia-vulkan-icd on Debian, \
             libnvidia-gl-VERSION on Ubuntu), or set VK_DRIVER_FILES to its nvidia_icd.json. A container needs \
             NVIDIA_DRIVER_CAPABILITIES=all. A card in MIG mode has no Vulkan",
            card.model
        ))
    }

    fn allows_each(&self, adapters: &[&AdapterInfo]) -> Result<Vec<bool>> {
        // CUDA's variable is about NVIDIA's cards alone, but Slurm hands out other makers' too.
        let has_nvidia = !self.nvidia_cards.is_empty() || adapters.iter().any(|info| info.vendor == NVIDIA);
        let is_managed = |info: &AdapterInfo| {
            if has_nvidia {
                info.vendor == NVIDIA
            } else {
                self.is_slurm_job && info.device_type == DeviceType::DiscreteGpu
            }
        };
        let mut cards = self.nvidia_cards.clone();
        if cards.is_empty() {
            cards.extend(adapters.iter().filter(|info| is_managed(info)).map(|info| Card::of(info)));
        }
        cards.sort_by(|a, b| a.bus_id.cmp(&b.bus_id));

        let given = if adapters.iter().any(|info| is_managed(info)) { self.given(&cards)? } else { BTreeSet::new() };
        let has_all = (0..cards.len()).all(|index| given.contains(&index) || cards[index].is_withheld);
        let allows = |info: &&AdapterInfo| match is_managed(info) {
            false => Ok(info.device_type == DeviceType::Cpu || !self.is_slurm_job),
            true if given.is_empty() || has_all => Ok(!given.is_empty()),
            true if info.device_pci_bus_id.is_empty() => Err(ambiguous("the driver gives no PCI bus ids")),
            true => Ok(given.iter().any(|&index| cards[index].bus_id.eq_ignore_ascii_case(&info.device_pci_bus_id))),
        };
        adapters.iter().map(allows).collect()
    }

    /// The indices of the job's own among `cards`, which are in bus order.
    fn given(&self, cards: &[Card]) -> Result<BTreeSet<usize>> {
        match (&self.visible_devices, &self.slurm_gpus) {
            (Some(list), _) => self.visible_to_cuda(list, cards),
            (None, Some(list)) => given_by_slurm(list, cards),
            (None, None) if self.is_slurm_job => Ok(BTreeSet::new()),
            (None, None) => Ok((0..cards.len()).collect()),
        }
    }

    fn visible_to_cuda(&self, list: &str, cards: &[Card]) -> Result<BTreeSet<usize>> {
        let open = Vec::from_iter((0..cards.len()).filter(|&index| !cards[index].is_withheld));
        // Without the driver's list no card has a known UUID. As many UUIDs as there are cards must name them all.
        let uuids = BTreeSet::from_iter(list.split(',').map(str::trim).take_while(|name| name.starts_with("GPU-")));
        if self.nvidia_cards.is_empty() && uuids.len() >= cards.len() {
            return Ok(open.into_iter().collect());
        }
        let (mut by_uuid, mut by_index) = (BTreeSet::new(), BTreeSet::new());
        for name in list.split(',').map(str::trim) {
            if name.starts_with("MIG-") {
                bail!(Device, "the job was given a MIG slice, which has no Vulkan; ask for a whole GPU");
            } else if name.starts_with("GPU-") {
                let matches = Vec::from_iter(open.iter().filter(|&&index| cards[index].uuid.starts_with(name)));
                let [&index] = matches[..] else { return Err(ambiguous(&format!("no one card is known as {name}"))) };
                by_uuid.insert(index);
            } else if let Some(&index) = name.parse().ok().and_then(|position: usize| open.get(position)) {
                by_index.insert(index);
            } else {
                // CUDA too ends the list at the first entry that names no card, such as -1.
                break;
            }
        }
        // Left to itself CUDA counts the fastest card first, and only like cards in bus order.
        let are_alike = open.iter().all(|&index| cards[index].model == cards[open[0]].model);
        if !(self.is_in_bus_order || are_alike || by_index.is_empty() || by_index.len() == open.len()) {
            return Err(ambiguous("the cards differ, and CUDA_DEVICE_ORDER is not PCI_BUS_ID"));
        }
        Ok(&by_uuid | &by_index)
    }
}

/// Slurm numbers a node's cards by bus or by device file, as the site chooses, so the two have to agree.
fn given_by_slurm(list: &str, cards: &[Card]) -> Result<BTreeSet<usize>> {
    let unknown = || ambiguous(&format!("Slurm names the GPUs {list}, and {} were found", cards.len()));
    let numbers = list.split(',').filter(|name| !name.is_empty()).map(|name| name.parse().map_err(|_| unknown()));
    let given: BTreeSet<usize> = numbers.collect::<Result<_>>()?;
    if cards.iter().any(|card| card.is_withheld) {
        let open = BTreeSet::from_iter((0..cards.len()).filter(|&index| !cards[index].is_withheld));
        return if open.len() == given.len() { Ok(open) } else { Err(unknown()) };
    }
    for &index in &given {
        if cards.get(index).ok_or_else(unknown)?.minor.is_some_and(|minor| !given.contains(&(minor as usize))) {
            return Err(ambiguous("their device files are not in bus order"));
        }
    }
    Ok(given)
}

fn ambiguous(reason: &str) -> turanga_core::Error {
    error!(
        Device,
        "the job's GPUs cannot be told from the node's others: {reason}. Set CUDA_VISIBLE_DEVICES to their UUIDs, or \
         to their numbers along with CUDA_DEVICE_ORDER=PCI_BUS_ID"
    )
}

impl Card {
    fn parse(information: &str) -> Self {
        let field = |name: &str| {
            let value = information.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
            value.unwrap_or_default().trim().to_string()
        };
        let minor = field("Device Minor").parse().ok();
        Self {
            bus_id: field("Bus Location"),
            model: field("Model"),
            uuid: field("GPU UUID"),
            minor,
            is_withheld: false,
        }
    }

    fn of(info: &AdapterInfo) -> Self {
        Self { bus_id: info.device_pci_bus_id.clone(), model: info.name.clone(), ..Self::default() }
    }
}

#[cfg(test)]
mod tests;
