//! `turanga recurrence`.

use std::io::Write;

use turanga::{BigInt, Form, Recurrence};

use super::grid::{JsonArray, JsonObject};
use crate::arguments::{RunArguments, WalkArguments};
use crate::console;
use crate::failure::Outcome;
use crate::output::{Output, OutputArguments};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  turanga recurrence --board 5
  turanga recurrence --board 8 --start a1 --end h8 --format oeis")]
pub struct Arguments {
    #[command(flatten)]
    walks: WalkArguments,

    /// Take the number of walks of at most t steps, in place of exactly t
    #[arg(long)]
    cumulative: bool,

    #[command(flatten)]
    run: RunArguments,

    #[command(flatten)]
    output: OutputArguments<Format>,

    /// Give the first term the index K, as an entry of the OEIS may
    #[arg(long, value_name = "K", default_value_t = 0, allow_hyphen_values = true, help_heading = "Output")]
    offset: u16,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// For reading
    Text,
    /// One object; coefficients are strings, lowest power first
    Json,
    /// Formula lines and the signature, as the OEIS writes them
    Oeis,
    /// A program for PARI/GP
    Pari,
    /// A program for Mathematica
    Mathematica,
    /// A program for Maple
    Maple,
    /// A program for SymPy
    Sympy,
    /// Formulas for LaTeX
    Latex,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let counter = arguments.run.counter();
    let job = arguments.walks.request(|walks| walks.cumulative(arguments.cumulative))?.only()?;
    let format = arguments.output.format()?;
    let out = arguments.output.open()?;
    let recurrence = counter.recurrence(&job.problem)?.shifted(arguments.offset);
    write(out, format, &job.title(), &recurrence)
}

pub fn write(mut out: Output, format: Format, title: &str, recurrence: &Recurrence) -> Outcome {
    console::hide_progress();
    let write = |out: &mut Output, form| writeln!(out, "{}", recurrence.format(form));
    match format {
        Format::Text => writeln!(out, "{title}\n\n{}", recurrence.format(Form::Text))?,
        Format::Json => write_json(&mut out, recurrence)?,
        Format::Oeis => write(&mut out, Form::Oeis)?,
        Format::Pari => write(&mut out, Form::Pari)?,
        Format::Mathematica => write(&mut out, Form::Mathematica)?,
        Format::Maple => write(&mut out, Form::Maple)?,
        Format::Sympy => write(&mut out, Form::Sympy)?,
        Format::Latex => write(&mut out, Form::Latex)?,
    }
    out.finish()
}

fn strings(coefficients: &[BigInt]) -> impl serde::Serialize {
    JsonArray(|| coefficients.iter().map(BigInt::to_string))
}

fn write_json(out: &mut Output, recurrence: &Recurrence) -> Outcome {
    (JsonObject::new(out).member("order", recurrence.order())?)
        .member("signature", strings(recurrence.signature()))?
        .member("valid_from", recurrence.valid_from())?
        .member("numerator", strings(recurrence.numerator()))?
        .member("denominator", strings(recurrence.denominator()))?
        .member("growth", recurrence.growth())?
        .end()
}
