use super::*;

const BUSES: [&str; 3] = ["0000:17:00.0", "0000:65:00.0", "0000:ca:00.0"];

fn node() -> Allocation {
    let card = |(minor, bus)| {
        Card::parse(&format!(
            "Model: \t\t NVIDIA H100\nIRQ:   \t\t 35\nGPU UUID: \t GPU-a{minor}f-77\nBus Location: \t {bus}\n\
             Device Minor: \t {minor}\n"
        ))
    };
    Allocation { nvidia_cards: BUSES.iter().enumerate().map(card).collect(), ..Allocation::default() }
}

fn cuda(list: &str) -> Allocation {
    Allocation { visible_devices: Some(list.into()), ..node() }
}

fn slurm(list: Option<&str>) -> Allocation {
    Allocation { slurm_gpus: list.map(Into::into), is_slurm_job: true, ..node() }
}

fn adapter(name: &str, vendor: u32, device_type: DeviceType, bus: &str) -> AdapterInfo {
    let blank = AdapterInfo::new(device_type, wgpu::Backend::Vulkan);
    AdapterInfo { name: name.into(), vendor, device_pci_bus_id: bus.into(), ..blank }
}

/// The cards that are allowed, when Vulkan lists these in this order.
fn allowed(allocation: &Allocation, vendor: u32, listed: &[usize]) -> Result<Vec<usize>> {
    let infos =
        Vec::from_iter(listed.iter().map(|&card| adapter("card", vendor, DeviceType::DiscreteGpu, BUSES[card])));
    let verdicts = allocation.allows_each(&Vec::from_iter(&infos))?;
    Ok(listed.iter().zip(verdicts).filter_map(|(&card, is_allowed)| is_allowed.then_some(card)).collect())
}

fn assert_refused(allocation: &Allocation, reason: &str) {
    let error = allowed(allocation, NVIDIA, &[0, 1, 2]).unwrap_err().to_string();
    assert!(error.contains(reason), "{error}");
}

#[test]
fn a_job_gets_the_cards_that_it_names_whatever_order_vulkan_has() {
    let cases: [(_, &[usize]); 10] = [
        (node(), &[2, 0, 1]),
        (cuda("1"), &[1]),
        (cuda("0,2"), &[2, 0]),
        (cuda("GPU-a2f-77, GPU-a1"), &[2, 1]),
        (cuda("0,-1,1"), &[0]),
        (cuda(""), &[]),
        (cuda("NoDevFiles"), &[]),
        (slurm(Some("1,2")), &[2, 1]),
        (slurm(None), &[]),
        (Allocation { nvidia_cards: Vec::new(), ..cuda("2") }, &[2]),
    ];
    for (allocation, expected) in cases {
        assert_eq!(allowed(&allocation, NVIDIA, &[2, 0, 1]).unwrap(), expected, "{allocation:?}");
    }
}

#[test]
fn without_the_drivers_list_uuids_serve_if_they_must_name_every_card() {
    let unlisted = |list| Allocation { nvidia_cards: Vec::new(), ..cuda(list) };
    assert_eq!(allowed(&unlisted("GPU-a1f-77"), NVIDIA, &[1]).unwrap(), [1]);
    assert_eq!(allowed(&unlisted("GPU-a1f, GPU-a0f"), NVIDIA, &[0, 1]).unwrap(), [0, 1]);
    assert_refused(&unlisted("GPU-a1f,GPU-a1f,GPU-a0f"), "no one card is known as GPU-a1f");
}

#[test]
fn a_neighbours_card_does_not_stand_in_for_one_that_vulkan_misses() {
    for allocation in [cuda("0"), slurm(Some("0"))] {
        assert_eq!(allowed(&allocation, NVIDIA, &[1]).unwrap(), [0; 0]);
    }
}

#[test]
fn cuda_counts_only_the_cards_that_a_control_group_leaves() {
    for mut allocation in [cuda("0"), slurm(Some("2"))] {
        allocation.nvidia_cards[..2].iter_mut().for_each(|card| card.is_withheld = true);
        assert_eq!(allowed(&allocation, NVIDIA, &[2]).unwrap(), [2]);
    }
}

#[test]
fn cards_that_cannot_be_told_apart_are_an_error() {
    assert_refused(&cuda("GPU-a"), "no one card is known as GPU-a");
    assert_refused(&cuda("MIG-0b1e"), "MIG slice");
    assert_refused(&slurm(Some("3")), "Slurm names the GPUs 3, and 3 were found");

    let mut mixed = cuda("1");
    mixed.nvidia_cards[2].model = "NVIDIA T4".into();
    assert_refused(&mixed, "the cards differ");
    assert_eq!(allowed(&Allocation { is_in_bus_order: true, ..mixed }, NVIDIA, &[0, 1, 2]).unwrap(), [1]);

    let mut shuffled = slurm(Some("0"));
    (shuffled.nvidia_cards[0].minor, shuffled.nvidia_cards[1].minor) = (Some(1), Some(0));
    assert_refused(&shuffled, "not in bus order");

    let nameless = adapter("card", NVIDIA, DeviceType::DiscreteGpu, "");
    assert!(cuda("1").allows_each(&[&nameless; 3]).unwrap_err().to_string().contains("no PCI bus ids"));
    assert_eq!(cuda("0,1,2").allows_each(&[&nameless; 3]).unwrap(), [true; 3]);
}

#[test]
fn other_makers_cards_heed_slurm_and_not_cuda() {
    const AMD: u32 = 0x1002;
    let without_nvidia = |allocation| Allocation { nvidia_cards: Vec::new(), ..allocation };
    assert_eq!(allowed(&without_nvidia(cuda("")), AMD, &[0, 1]).unwrap(), [0, 1]);
    assert_eq!(allowed(&without_nvidia(slurm(Some("1"))), AMD, &[1, 0]).unwrap(), [1]);

    let chip = adapter("chip", AMD, DeviceType::IntegratedGpu, "");
    let software = adapter("llvmpipe", 0, DeviceType::Cpu, "");
    assert_eq!(slurm(Some("0")).allows_each(&[&chip, &software]).unwrap(), [false, true]);
}

#[test]
fn there_is_advice_only_for_a_card_that_vulkan_misses() {
    assert!(
        node().advice(false).is_some_and(|advice| advice.contains("an NVIDIA H100") && advice.contains("libvulkan1"))
    );
    assert_eq!([node().advice(true), Allocation::default().advice(false)], [None, None]);
}
