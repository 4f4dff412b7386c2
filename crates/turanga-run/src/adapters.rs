//! Which of the machine's adapters the job and the settings allow.

use turanga_core::{Result, bail};
use turanga_gpu::{Adapter, Allocation};

use crate::system::has_room_for_a_driver;
use crate::{Backend, Level, Settings};

/// The hardware among the adapters that the job was given and that match the settings' device, or else one software
/// adapter.
pub fn chosen_adapters(settings: &Settings) -> Result<Vec<Adapter>> {
    if settings.backend == Backend::Cpu && !settings.verify && settings.require_gpu {
        bail!(InvalidInput(Backend), "the cpu backend uses no GPU, so none can be required");
    }
    if !has_room_for_a_driver() {
        if settings.backend == Backend::Gpu || settings.require_gpu || settings.device.is_some() {
            bail!(TooLarge, "`ulimit -v` or `-d` leaves too little memory for a GPU's driver; raise it to 3 GB");
        }
        return Ok(Vec::new());
    }
    let (all, allocation) = (turanga_gpu::adapters(), Allocation::of_this_process());
    let is_named = |&index: &usize| {
        settings.device.as_ref().is_none_or(|name| match name.parse::<usize>() {
            Ok(number) if number < all.len() => number == index,
            _ => all[index].name().to_lowercase().contains(&name.to_lowercase()),
        })
    };
    let is_given = allocation.allows(&all)?;
    let (given, withheld): (Vec<_>, Vec<_>) = (0..all.len()).filter(is_named).partition(|&index| is_given[index]);
    let (software, hardware): (Vec<_>, Vec<_>) =
        given.into_iter().map(|index| all[index].clone()).partition(Adapter::is_software);

    if hardware.is_empty() {
        let not_given = withheld.first().map(|&index| format!("{} was not given to this job", all[index].name()));
        match not_given.or_else(|| allocation.driver_advice(&all)) {
            Some(reason) if settings.require_gpu => bail!(Device, "a GPU is required, but {reason}"),
            Some(reason) if settings.device.is_some() && software.is_empty() => bail!(Device, "{reason}"),
            Some(reason) => settings.note(Level::Notice, || reason.clone()),
            None if settings.require_gpu => bail!(Device, "a GPU is required, but no hardware adapter was found"),
            None => {}
        }
    }
    let chosen = if hardware.is_empty() { software.into_iter().take(1).collect() } else { hardware };

    let Some(device) = &settings.device else { return Ok(chosen) };
    match chosen.first() {
        None => {
            let known =
                if all.is_empty() { "none".into() } else { Vec::from_iter(all.iter().map(Adapter::name)).join("; ") };
            bail!(InvalidInput(Device), "no adapter matches `{device}`; this machine has: {known}")
        }
        Some(_) if settings.backend == Backend::Cpu && !settings.verify => {
            bail!(InvalidInput(Device), "the cpu backend uses no adapter; drop the device, or use the gpu backend")
        }
        Some(adapter) if adapter.is_software() && settings.backend == Backend::Auto && !settings.verify => {
            bail!(
                InvalidInput(Device),
                "{} is a software adapter, which `auto` never takes; use the gpu backend",
                adapter.name()
            )
        }
        Some(_) => Ok(chosen),
    }
}
