//! `turanga verse figures`, and `pattern`, which shows how to compose one.

use std::io::Write;
use std::path::PathBuf;

use turanga::Board;
use turanga::draw::class_colour;
use turanga::verse::{Figure, Matching, Pattern, Script};

use super::given;
use super::sheet::counted;
use crate::commands::grid::{Grid, JsonObject};
use crate::failure::{Failure, Outcome, refuse};
use crate::output::OutputArguments;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For reading
    Text,
    /// One object
    Json,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// The verse; - for standard input; or the name desika, rudrata or ratnakara
    file: PathBuf,

    #[arg(long, value_name = "NAME", help = given::SCRIPT_HELP)]
    script: Option<Script>,

    /// Compare by sound, or by exact spelling
    #[arg(long = "match", value_name = "sound|exact", default_value = "sound")]
    matching: Matching,

    #[command(flatten)]
    output: OutputArguments<Format>,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("order").required(true))]
pub struct PatternArguments {
    /// rudrata, ratnakara, or a file of visit numbers
    #[arg(long, value_name = "NAME_OR_FILE", group = "order")]
    tour: Option<PathBuf>,

    /// ardhabhrama, sarvatobhadra, gomutrika, muraja, rathapada or gajapada
    #[arg(long, value_name = "NAME", group = "order")]
    figure: Option<Figure>,

    #[command(flatten)]
    output: OutputArguments<Format>,
}

pub fn run(Arguments { file, script, matching, output }: &Arguments) -> Outcome {
    let format = output.format()?;
    let figures = given::verse(file, &Board::rectangle(4, 8)?, *script, given::first_text)?.figures(*matching)?;
    let mut out = output.open()?;
    match format {
        Format::Text => {
            figures
                .iter()
                .try_for_each(|figure| writeln!(out, "{figure}: it reads as itself {}", figure.description()))?;
        }
        Format::Json => {
            let names: Vec<String> = figures.iter().map(Figure::to_string).collect();
            JsonObject::new(&mut out).member("figures", names)?.end()?;
        }
    }
    out.finish()?;
    if figures.is_empty() {
        let names: Vec<String> = Figure::all().map(|figure| figure.to_string()).collect();
        return Err(Failure::No(format!("the verse forms none of these figures: {}", names.join(", "))));
    }
    Ok(())
}

pub fn pattern(PatternArguments { tour, figure, output }: &PatternArguments) -> Outcome {
    let patterns = match tour {
        Some(path) => vec![Pattern::of(&given::tour(path)?)],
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
