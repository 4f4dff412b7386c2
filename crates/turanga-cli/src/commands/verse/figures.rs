//! `turanga verse figures`, and `pattern`, which shows how to compose one.

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;
use turanga::draw::class_colour;
use turanga::verse::{Figure, Matching, NearMiss, Pattern, Script};

use super::given;
use crate::commands::grid::{Grid, JsonObject};
use crate::console::{self, counted};
use crate::failure::{Failure, Outcome, refuse};
use crate::output::OutputArguments;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Plain text
    Text,
    /// One JSON object
    Json,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// A file with the verse, - for standard input, or a built-in name: desika, rudrata or ratnakara
    file: PathBuf,

    #[command(flatten)]
    board: given::BoardArguments,

    #[arg(long, value_name = "NAME", help = given::SCRIPT_HELP)]
    script: Option<Script>,

    #[arg(long = "match", value_name = "sound|exact", default_value = "sound", help = given::MATCH_HELP)]
    matching: Matching,

    #[command(flatten)]
    output: OutputArguments<Format>,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("order").required(true))]
pub struct PatternArguments {
    /// The tour along which the verse is to spell itself: rudrata, ratnakara, or a file with a tour
    #[arg(long, value_name = "NAME_OR_FILE", group = "order")]
    tour: Option<PathBuf>,

    /// The figure that the verse is to form: ardhabhrama, sarvatobhadra, gomutrika, muraja, rathapada or gajapada
    #[arg(long, value_name = "NAME", group = "order")]
    figure: Option<Figure>,

    #[command(flatten)]
    output: OutputArguments<Format>,
}

pub fn run(Arguments { file, board, script, matching, output }: &Arguments) -> Outcome {
    let (format, board) = (output.format()?, board.board()?);
    let verse = given::verse(file, &board, *script, given::first_text)?;
    let (figures, near_misses) = (verse.figures(*matching)?, verse.near_misses(*matching)?);
    let mut out = output.open()?;
    match format {
        Format::Text => {
            figures
                .iter()
                .try_for_each(|figure| writeln!(out, "{figure}: it reads as itself {}", figure.description()))?;
        }
        Format::Json => {
            let names: Vec<String> = figures.iter().map(Figure::to_string).collect();
            let entry = |near: &NearMiss| json!({ "figure": near.figure().to_string(), "pairs": near.pairs() });
            let mut object = JsonObject::new(&mut out).member("figures", names)?;
            if figures.is_empty() && !near_misses.is_empty() {
                object = object.member("near_misses", Vec::from_iter(near_misses.iter().map(entry)))?;
            }
            object.end()?;
        }
    }
    out.finish()?;
    let syllables: Vec<String> = verse.syllables().collect();
    for near in &near_misses {
        let pair = |&(a, b): &(usize, usize)| format!("{a} ({}) and {b} ({})", syllables[a - 1], syllables[b - 1]);
        let pairs = Vec::from_iter(near.pairs().iter().map(pair)).join("; ");
        console::note(&format!("a near miss of {}, in which these syllables differ: {pairs}", near.figure()));
    }
    if figures.is_empty() {
        let names: Vec<String> =
            Figure::all().filter(|figure| figure.is_defined_on(&board)).map(|figure| figure.to_string()).collect();
        return Err(Failure::No(format!("the verse forms none of these figures: {}", names.join(", "))));
    }
    Ok(())
}

pub fn pattern(PatternArguments { tour, figure, output }: &PatternArguments) -> Outcome {
    let patterns = match tour {
        Some(path) => vec![Pattern::of(&given::tour(path, None)?.map_err(|fault| given::not_a_tour(path, &fault))?)],
        None => figure.map(Figure::patterns).unwrap_or_default(),
    };
    if patterns.is_empty() {
        refuse!("each tour has a pattern of its own; name one with --tour");
    }
    let (format, mut out) = (output.format()?, output.open()?);
    match format {
        Format::Text => {
            for (index, pattern) in patterns.iter().enumerate() {
                let (or, syllables) = (if index == 0 { "" } else { "\nOr " }, pattern.groups());
                let syllables = counted(syllables, "syllable", "syllables");
                writeln!(out, "{or}{syllables} to choose, the same on squares with the same number:")?;
                groups(pattern).write_text(&mut out, "", |&number| Some(class_colour(number - 1)))?;
            }
        }
        Format::Json => {
            JsonObject::new(&mut out).member("patterns", patterns.iter().map(groups).collect::<Vec<_>>())?.end()?;
        }
    }
    out.finish()
}

/// Numbered from 1.
fn groups(pattern: &Pattern) -> Grid<impl Fn(usize, usize) -> Option<usize>> {
    let (rows, columns) = pattern.size();
    Grid { rows, columns, cell: |row, column| pattern.group(row, column).map(|group| group + 1) }
}
