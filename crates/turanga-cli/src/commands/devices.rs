//! `turanga devices`.

use std::io::Write;

use serde_json::json;
use turanga::{Adapter, Devices};

use crate::arguments::quieten_mesa;
use crate::failure::Outcome;
use crate::output::OutputArguments;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    output: OutputArguments<Format>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For reading
    Text,
    /// One object
    Json,
}

pub fn run(arguments: &Arguments) -> Outcome {
    quieten_mesa();
    let (format, mut out) = (arguments.output.format()?, arguments.output.open()?);
    let Devices { processor, threads, instructions, adapters, .. } = turanga::devices();
    let hardware: Vec<_> = adapters.iter().filter(|adapter| !adapter.is_software()).map(Adapter::name).collect();
    let auto = match hardware.is_empty() {
        true => format!("the CPU with {}; there is no hardware GPU", instructions[0]),
        false => {
            format!("the CPU with {}, joined by {} on jobs of over a second", instructions[0], hardware.join(" and "))
        }
    };
    match format {
        Format::Text => {
            writeln!(out, "CPU    {processor}: {threads} threads; {}", instructions.join(", "))?;
            for (number, adapter) in adapters.iter().enumerate() {
                let (name, kind, backend, driver) = (adapter.name(), adapter.kind(), adapter.api(), adapter.driver());
                writeln!(out, "GPU {number}  {name}: {kind} adapter; {backend}; {driver}")?;
            }
            if adapters.is_empty() {
                writeln!(out, "GPU    none found; a GPU needs a Vulkan, Metal or DX12 driver")?;
            }
            writeln!(out, "auto   {auto}")?;
        }
        Format::Json => {
            let describe = |adapter: &Adapter| {
                json!({
                    "name": adapter.name(),
                    "kind": adapter.kind(),
                    "software": adapter.is_software(),
                    "backend": adapter.api(),
                    "driver": adapter.driver(),
                })
            };
            let cpu = json!({ "name": processor, "threads": threads, "instructions": instructions });
            writeln!(
                out,
                "{:#}",
                json!({ "cpu": cpu, "adapters": Vec::from_iter(adapters.iter().map(describe)), "auto": auto })
            )?;
        }
    }
    out.finish()
}
