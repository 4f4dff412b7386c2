//! `turanga devices`.

use std::env::consts::{ARCH, OS};
use std::io::Write;

use serde_json::{Value, json};
use turanga::{Adapter, Devices, Error, ErrorKind, KernelCheck, Verdict};

use crate::environment::quieten_mesa;
use crate::failure::Outcome;
use crate::output::OutputArguments;

#[derive(clap::Args)]
pub struct Arguments {
    /// Test every GPU kernel on each device against the CPU, and print a report
    #[arg(long)]
    check: bool,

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

/// The checks of each adapter, which may be none.
type Checks = Vec<Vec<KernelCheck>>;

pub fn run(arguments: &Arguments) -> Outcome {
    quieten_mesa();
    let (format, mut out) = (arguments.output.format()?, arguments.output.open()?);
    let devices = turanga::devices();
    let check =
        |adapter: &Adapter| if arguments.check && adapter.is_given() { adapter.check() } else { Ok(Vec::new()) };
    let checks: Checks = devices.adapters.iter().map(check).collect::<Result<_, _>>()?;
    match format {
        Format::Text => {
            if arguments.check {
                writeln!(out, "turanga {} on {OS}, {ARCH}", env!("CARGO_PKG_VERSION"))?;
            }
            write_text(&mut out, &devices, &checks)?;
        }
        Format::Json => writeln!(out, "{:#}", to_json(&devices, &checks))?,
    }
    out.finish()?;
    match checks.iter().flatten().filter(|check| matches!(check.verdict, Verdict::Wrong(_))).count() {
        0 => Ok(()),
        wrong => Err(Error::new(ErrorKind::Device, format!("{wrong} of the checks failed; please report this")).into()),
    }
}

fn auto(devices: &Devices) -> String {
    let used = devices.adapters.iter().filter(|adapter| adapter.is_given() && !adapter.is_software());
    let (names, instructions) = (Vec::from_iter(used.map(Adapter::name)).join(" and "), &devices.instructions[0]);
    match names.is_empty() {
        true => format!("the CPU with {instructions}; there is no hardware GPU"),
        false => format!("the CPU with {instructions}, joined by {names} on jobs of over a second"),
    }
}

fn verdict(check: &KernelCheck) -> String {
    match &check.verdict {
        Verdict::Right => "right".into(),
        Verdict::Unused => "not used".into(),
        Verdict::Wrong(reason) => format!("WRONG: {reason}"),
    }
}

fn write_text(out: &mut impl Write, devices: &Devices, checks: &Checks) -> Outcome {
    let Devices { processor, threads, instructions, adapters, advice, .. } = devices;
    writeln!(out, "CPU    {processor}: {threads} threads; {}", instructions.join(", "))?;
    for (number, (adapter, checks)) in adapters.iter().zip(checks).enumerate() {
        let (name, kind, backend, driver) = (adapter.name(), adapter.kind(), adapter.api(), adapter.driver());
        let withheld = if adapter.is_given() { "" } else { "; not given to this job" };
        writeln!(out, "GPU {number}  {name}: {kind} adapter; {backend}; {driver}{withheld}")?;
        if !checks.is_empty() {
            writeln!(out, "       {}", adapter.details())?;
        }
        for check @ KernelCheck { kernel, arithmetic, seconds, .. } in checks {
            writeln!(out, "       {kernel:16}  {arithmetic}  {seconds:4.1} s  {}", verdict(check))?;
        }
    }
    if adapters.is_empty() {
        writeln!(out, "GPU    none found; a GPU needs a Vulkan, Metal or DX12 driver")?;
    }
    if let Some(advice) = advice {
        writeln!(out, "note   {advice}")?;
    }
    Ok(writeln!(out, "auto   {}", auto(devices))?)
}

fn to_json(devices: &Devices, checks: &Checks) -> Value {
    let of_check = |check @ KernelCheck { kernel, arithmetic, seconds, .. }: &KernelCheck| json!({ "kernel": kernel, "arithmetic": arithmetic, "seconds": seconds, "verdict": verdict(check) });
    let of_adapter = |(adapter, checks): (&Adapter, &Vec<KernelCheck>)| {
        let mut object = json!({
            "name": adapter.name(),
            "kind": adapter.kind(),
            "software": adapter.is_software(),
            "backend": adapter.api(),
            "driver": adapter.driver(),
            "given": adapter.is_given(),
        });
        if !checks.is_empty() {
            object["details"] = adapter.details().into();
            object["checks"] = checks.iter().map(of_check).collect();
        }
        object
    };
    let cpu = json!({ "name": devices.processor, "threads": devices.threads, "instructions": devices.instructions });
    let adapters = Value::from_iter(devices.adapters.iter().zip(checks).map(of_adapter));
    let mut object = json!({ "cpu": cpu, "adapters": adapters, "auto": auto(devices) });
    if let Some(advice) = &devices.advice {
        object["advice"] = advice.as_str().into();
    }
    object
}
