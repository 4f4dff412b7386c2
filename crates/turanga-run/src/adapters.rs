//! Which of the machine's adapters the settings allow.

use turanga_core::{Result, bail};
use turanga_gpu::Adapter;

use crate::{Backend, Settings};

/// The hardware among the adapters that match the settings' device, or else one software adapter.
pub fn chosen_adapters(settings: &Settings) -> Result<Vec<Adapter>> {
    let all = turanga_gpu::adapters();
    let is_named = |(index, adapter): &(usize, &Adapter)| {
        settings.device.as_ref().is_none_or(|name| match name.parse::<usize>() {
            Ok(number) if number < all.len() => number == *index,
            _ => adapter.name().to_lowercase().contains(&name.to_lowercase()),
        })
    };
    let named = all.iter().enumerate().filter(is_named).map(|(_, adapter)| adapter.clone());
    let (software, hardware): (Vec<_>, Vec<_>) = named.partition(Adapter::is_software);
    let chosen = if hardware.is_empty() { software.into_iter().take(1).collect() } else { hardware };

    let Some(device) = &settings.device else { return Ok(chosen) };
    match chosen.first() {
        None => {
            let known =
                if all.is_empty() { "none".into() } else { Vec::from_iter(all.iter().map(Adapter::name)).join("; ") };
            bail!(InvalidInput, "no adapter matches `{device}`; this machine has: {known}")
        }
        Some(_) if settings.backend == Backend::Cpu && !settings.verify => {
            bail!(InvalidInput, "the cpu backend uses no adapter; drop the device, or use the gpu backend")
        }
        Some(adapter) if adapter.is_software() && settings.backend == Backend::Auto && !settings.verify => {
            bail!(
                InvalidInput,
                "{} is a software adapter, which `auto` never takes; use the gpu backend",
                adapter.name()
            )
        }
        Some(_) => Ok(chosen),
    }
}
