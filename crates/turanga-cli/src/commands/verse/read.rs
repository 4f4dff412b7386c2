//! `turanga verse read`.

use std::io::Write;
use std::path::PathBuf;

use turanga::verse::Script;

use super::given;
use super::sheet::{Format, Sheet};
use crate::commands::grid::{JsonObject, table};
use crate::console;
use crate::failure::Outcome;
use crate::output::OutputArguments;

#[derive(clap::Args)]
pub struct Arguments {
    /// The verse that is written on the board; - for standard input; or the name desika, rudrata or ratnakara
    file: PathBuf,

    /// rudrata, ratnakara, or a file of visit numbers. The board is the tour's
    #[arg(long, value_name = "NAME_OR_FILE")]
    tour: PathBuf,

    #[arg(long, value_name = "NAME", help = given::SCRIPT_HELP)]
    script: Option<Script>,

    /// The script to write in [default: the verse's own]
    #[arg(long, value_name = "SCRIPT")]
    to: Option<Script>,

    #[command(flatten)]
    output: OutputArguments<Format>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (format, tour) = (arguments.output.format()?, given::tour(&arguments.tour)?);
    let written = given::verse(&arguments.file, &tour.board(), arguments.script, given::first_text)?;
    let verse = written.in_script(arguments.to.unwrap_or(written.script()))?;
    if written.script() == Script::LOOSE && verse.script() != Script::LOOSE {
        console::note("loose ASCII does not mark retroflex letters or every nasal, so check the spelling");
    }
    let (reading, mut out) = (verse.along(&tour)?, arguments.output.open()?);
    match format {
        Format::Text => writeln!(out, "{reading}")?,
        Format::Json => JsonObject::new(&mut out)
            .member("verse", reading.to_string())?
            .member("syllables", reading.syllables().collect::<Vec<_>>())?
            .member("script", reading.script().to_string())?
            .member("table", table(&tour))?
            .end()?,
        Format::Svg | Format::Html => {
            Sheet { verse: &verse, reading: &reading, tour: &tour, mismatches: &[] }.draw(
                &mut out,
                format,
                Vec::new(),
            )?;
        }
    }
    out.finish()
}
