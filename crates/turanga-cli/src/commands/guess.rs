//! `turanga guess`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;
use turanga::guess::{Conjecture, Form, Guess, RuledOut, Terms};
use turanga::text::parse_number;
use turanga::{BigInt, BigUint};

use super::grid::JsonObject;
use crate::failure::{Failure, Outcome};
use crate::output::{Output, OutputArguments};
use crate::resources::ResourceArguments;
use crate::{console, input};

#[derive(clap::Args)]
#[command(after_help = "The result is a conjecture. Status 1 if none is found.

Examples:
  turanga guess b135404.txt --format oeis
  turanga table --board infinite --end start --steps 0..200:2 --format data | turanga guess -
  turanga guess residues.b --mod 10^9+7")]
pub struct Arguments {
    /// A b-file, an OEIS record, pairs of index and term, or a list of integers or fractions; - is standard input
    file: PathBuf,

    /// Give the first term the index K [default: as the file numbers it, or 0]
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    offset: Option<i32>,

    /// The terms are known only modulo this prime, such as 10^9+7
    #[arg(long = "mod", value_name = "P", value_parser = parse_number, allow_hyphen_values = true)]
    modulus: Option<BigUint>,

    #[command(flatten)]
    resources: ResourceArguments,

    #[command(flatten)]
    output: OutputArguments<Format>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// For reading
    Text,
    /// One object; coefficients are strings, lowest power first
    Json,
    /// A formula line, as the OEIS writes it
    Oeis,
    /// A program for PARI/GP
    Pari,
    /// A program for Maple
    Maple,
    /// An operator for Sage's ore_algebra
    Sage,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (format, mut out) = (arguments.output.format()?, arguments.output.open()?);
    let name = Some(arguments.file.display().to_string()).filter(|name| name != "-");
    let terms = Terms::read(input::read(&arguments.file)?);
    let mut terms = terms.map_err(|cause| cause.context(name.as_deref().unwrap_or("standard input")))?;
    if let Some(offset) = arguments.offset {
        terms = terms.with_first(offset);
    }
    if let Some(prime) = &arguments.modulus {
        terms = terms.modulo(prime.clone())?;
    }
    let guess = arguments.resources.counter().guess(&terms)?;
    console::hide_progress();
    let conjecture = match guess {
        Guess::Found(conjecture) => conjecture,
        Guess::NotFound(ruled_out) => {
            if format == Format::Json {
                write_ruled_out(&mut out, &ruled_out)?;
                out.finish()?;
            }
            return Err(Failure::No(ruled_out.to_string()));
        }
    };
    // A formula line has no room to say it, and is false for an entry with another offset.
    if format == Format::Oeis && arguments.offset.is_none() {
        console::note(&format!("the first term is a({}); --offset gives it another index", terms.first()));
    }
    let write = |out: &mut Output, form| writeln!(out, "{}", conjecture.format(form));
    match format {
        Format::Text => write_text(&mut out, &conjecture, &terms)?,
        Format::Json => write_json(&mut out, &conjecture)?,
        Format::Oeis => write(&mut out, Form::Oeis)?,
        Format::Pari => write(&mut out, Form::Pari)?,
        Format::Maple => write(&mut out, Form::Maple)?,
        Format::Sage => write(&mut out, Form::Sage)?,
    }
    out.finish()
}

fn write_text(out: &mut Output, conjecture: &Conjecture, terms: &Terms) -> Outcome {
    writeln!(out, "Conjecture, from {} terms\n\n{conjecture}\n", terms.values().len())?;
    writeln!(out, "offset   the first term is a({})", terms.first())?;
    writeln!(out, "order    {}\ndegree   {}", conjecture.order(), conjecture.degree())?;
    Ok(writeln!(out, "checked  {} equations that were not used to find it", conjecture.checked())?)
}

fn write_json(out: &mut Output, conjecture: &Conjecture) -> Outcome {
    let strings = |values: &[BigInt]| Vec::from_iter(values.iter().map(BigInt::to_string));
    let initial = conjecture.initial();
    (JsonObject::new(out).member("status", "conjecture")?)
        .member("order", conjecture.order())?
        .member("degree", conjecture.degree())?
        .member("coefficients", Vec::from_iter(conjecture.coefficients().iter().map(|values| strings(values))))?
        .member("modulus", initial.modulus().map(|prime| prime.to_string()))?
        .member("offset", initial.first())?
        .member("initial", initial.to_strings())?
        .member("checked", conjecture.checked())?
        .end()
}

fn write_ruled_out(out: &mut Output, ruled_out: &RuledOut) -> Outcome {
    let exclusions = ruled_out.exclusions().iter();
    let exclusions =
        exclusions.map(|e| json!({"order": e.order, "degree": e.degree, "terms_for_next": e.terms_for_next}));
    (JsonObject::new(out).member("status", "not found")?)
        .member("ruled_out", Vec::from_iter(exclusions))?
        .member("suspect", ruled_out.suspect())?
        .member("terms_to_settle", ruled_out.terms_to_settle())?
        .end()
}
