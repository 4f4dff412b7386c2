//! `turanga guess`.

use std::io::Write;

use serde_json::json;
use turanga::BigInt;
use turanga::guess::{self, Conjecture, Form, Guess, RuledOut};

use super::grid::JsonObject;
use super::terms::TermsArguments;
use crate::console;
use crate::failure::{Failure, Outcome};
use crate::output::{Output, OutputArguments};
use crate::resources::ResourceArguments;

#[derive(clap::Args)]
#[command(after_help = "The result is a conjecture. The exit status is 1 if no equation is found.

Examples:
  turanga guess b135404.txt --format oeis
  turanga table --board infinite --end start --steps 0..200:2 --format data | turanga guess -
  turanga guess b135404.txt --kind algebraic --format latex
  turanga guess residues.b --mod 10^9+7")]
pub struct Arguments {
    #[command(flatten)]
    terms: TermsArguments,

    /// The kind of equation, with polynomial coefficients p_i; F is the sum of a(n) x^n
    #[arg(long, value_enum, default_value_t = Kind::Recurrence)]
    kind: Kind,

    #[command(flatten)]
    resources: ResourceArguments,

    #[command(flatten)]
    output: OutputArguments<Format>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Kind {
    /// The sum of p_i(n) a(n+i) is 0
    Recurrence,
    /// The sum of p_i(x) times the i-th derivative of F is 0
    Differential,
    /// The sum of p_i(x) F^i is 0
    Algebraic,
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
    /// An operator of ore_algebra, or a polynomial, for Sage
    Sage,
    /// A program for Mathematica
    Mathematica,
    /// A displayed equation
    Latex,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (format, mut out) = (arguments.output.format()?, arguments.output.open()?);
    let terms = arguments.terms.read()?;
    let kind = match arguments.kind {
        Kind::Recurrence => guess::Kind::Recurrence,
        Kind::Differential => guess::Kind::Differential,
        Kind::Algebraic => guess::Kind::Algebraic,
    };
    let guess = arguments.resources.counter().guess_equation(&terms, kind)?;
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
    if format == Format::Oeis && arguments.terms.offset.is_none() {
        console::note(&format!("the first term is a({}); --offset gives it another index", terms.first()));
    }
    let write = |out: &mut Output, form| writeln!(out, "{}", conjecture.format(form));
    match format {
        Format::Text => write(&mut out, Form::Text)?,
        Format::Json => write_json(&mut out, &conjecture)?,
        Format::Oeis => write(&mut out, Form::Oeis)?,
        Format::Pari => write(&mut out, Form::Pari)?,
        Format::Maple => write(&mut out, Form::Maple)?,
        Format::Sage => write(&mut out, Form::Sage)?,
        Format::Mathematica => write(&mut out, Form::Mathematica)?,
        Format::Latex => write(&mut out, Form::Latex)?,
    }
    out.finish()
}

fn write_json(out: &mut Output, conjecture: &Conjecture) -> Outcome {
    let strings = |values: &[BigInt]| Vec::from_iter(values.iter().map(BigInt::to_string));
    let initial = conjecture.initial();
    let mut object = (JsonObject::new(out).member("status", "conjecture")?)
        .member("kind", conjecture.kind().name())?
        .member("order", conjecture.order())?
        .member("degree", conjecture.degree())?
        .member("coefficients", Vec::from_iter(conjecture.coefficients().iter().map(|values| strings(values))))?
        .member("modulus", initial.modulus().map(|prime| prime.to_string()))?
        .member("offset", initial.first())?
        .member("initial", initial.to_strings())?
        .member("checked", conjecture.checked())?;
    if conjecture.kind() == guess::Kind::Recurrence {
        object = object.member("valid_from", conjecture.valid_from())?;
    }
    if let Some(signature) = conjecture.signature() {
        object = object.member("signature", signature.to_strings())?;
    }
    if let Some([above, below]) = conjecture.generating_function() {
        object = object.member("numerator", strings(&above))?.member("denominator", strings(&below))?;
    }
    object.end()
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
