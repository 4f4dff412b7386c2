//! `turanga asymptotics`.

use std::io::Write;

use serde_json::{Map, Value, json};
use turanga::asymptotics::{Approximation, Asymptotics, Fit};
use turanga::draw::ConvergencePicture;

use super::grid::JsonObject;
use super::terms::TermsArguments;
use crate::console;
use crate::failure::{Failure, Outcome, refuse};
use crate::output::OutputArguments;
use crate::resources::ResourceArguments;

#[derive(clap::Args)]
#[command(mut_arg("modulus", |flag| flag.hide(true)))]
#[command(after_help = "If the terms obey a recurrence, rho and alpha are exact. Otherwise they are estimates. \
The exit status is 1 if the terms grow in another way, or are too few.

Examples:
  turanga asymptotics b135404.txt
  turanga table --board quarter-plane --moves 'NE S W' --steps 0..100 --format data | turanga asymptotics -
  turanga asymptotics terms.b --output convergence.svg")]
pub struct Arguments {
    #[command(flatten)]
    terms: TermsArguments,

    #[command(flatten)]
    resources: ResourceArguments,

    #[command(flatten)]
    output: OutputArguments<Format>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// For reading, with only the digits that the errors allow
    Text,
    /// One object, with a value and an error for each figure
    Json,
    /// Charts of how the estimates of alpha and rho converge
    Svg,
    /// Those charts in pixels
    Png,
}

pub fn run(arguments: &Arguments) -> Outcome {
    if arguments.terms.modulus.is_some() {
        refuse!("residues have no asymptotics; give the exact terms, and drop --mod");
    }
    let format = arguments.output.format()?;
    let mut out = arguments.output.open()?;
    let terms = arguments.terms.read()?;
    let counter = arguments.resources.counter();
    let fit = counter.asymptotics(&terms)?;
    let stages = if matches!(format, Format::Svg | Format::Png) { counter.convergence(&terms)? } else { Vec::new() };
    console::hide_progress();
    match (format, &fit) {
        (Format::Text, Fit::Found(found)) => writeln!(out, "{found}\noffset  the first term is a({})", terms.first())?,
        (Format::Json, Fit::Found(found)) => {
            let mut object = JsonObject::new(&mut out).member("status", "found")?;
            for (name, value) in members(Some(found)) {
                object = object.member(&name, value)?;
            }
            object.member("offset", terms.first())?.end()?;
        }
        (Format::Json, Fit::NotFound(obstacle)) => {
            JsonObject::new(&mut out).member("status", "not found")?.member("reason", obstacle.to_string())?.end()?;
        }
        // Estimates that fail to converge are worth seeing too.
        (_, Fit::NotFound(obstacle)) if stages.is_empty() => return Err(Failure::No(obstacle.to_string())),
        (Format::Png, _) => out.write_all(&ConvergencePicture::new(&stages).png()?)?,
        _ => out.write_all(ConvergencePicture::new(&stages).svg()?.as_bytes())?,
    }
    out.finish()?;
    match fit {
        Fit::Found(_) => Ok(()),
        Fit::NotFound(obstacle) => Err(Failure::No(obstacle.to_string())),
    }
}

/// In JSON. Each is null if there are no asymptotics.
pub fn members(found: Option<&Asymptotics>) -> Map<String, Value> {
    let figure = |number: &Approximation| match &number.exact {
        Some(exact) => json!({"value": number.value, "error": number.error, "exact": exact}),
        None => json!({"value": number.value, "error": number.error}),
    };
    let members = [
        ("rho", found.map(|found| figure(&found.rho))),
        ("alpha", found.map(|found| figure(&found.alpha))),
        ("constants", found.map(|found| found.constants.iter().map(figure).collect())),
        ("period", found.map(|found| found.constants.len().into())),
        ("method", found.map(|found| found.method.name().into())),
    ];
    members.into_iter().map(|(name, value)| (name.into(), value.unwrap_or_default())).collect()
}
