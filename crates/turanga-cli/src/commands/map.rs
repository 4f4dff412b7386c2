//! `turanga map`.

mod routes;
mod space;

use std::io::Write;
use std::ops::Range;

use turanga::draw::MapPicture;
use turanga::{Map, StepsRule, to_decimal};

use super::grid::{Grid, JsonArray, JsonObject};
use crate::arguments::{ChanceArguments, ModulusArgument, RunArguments, WalkArguments};
use crate::console;
use crate::failure::{Outcome, refuse};
use crate::output::{Output, OutputArguments};
use crate::picture::{self, PictureArguments};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  turanga map --board 5 --steps 6
  turanga map --board 41 --start 8,12 --steps 60 --output walks.svg
  turanga map --board 8 --start a1 --steps 10 --probability --legal
  turanga map --board 8 --start a1 --steps shortest
  turanga map --board quarter-plane --piece king --steps 80 --cartesian --output cone.png")]
pub struct Arguments {
    #[command(flatten)]
    walks: WalkArguments,

    /// The length of the walks, or shortest: each square's distance and its number of shortest routes
    #[arg(long, short, allow_hyphen_values = true)]
    steps: StepsRule,

    #[command(flatten)]
    modulus: ModulusArgument,

    #[command(flatten)]
    chance: ChanceArguments,

    #[command(flatten)]
    run: RunArguments,

    #[command(flatten)]
    output: OutputArguments<Format>,

    #[command(flatten)]
    picture: PictureArguments,

    /// With --steps shortest, what a picture or a grid shows [default: distances; in text and JSON, both]
    #[arg(long, help_heading = "Output")]
    show: Option<routes::Show>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// An aligned grid, with # for a hole
    Text,
    /// The grid with commas, and nothing in a hole
    Csv,
    /// One object; the counts are a grid of strings
    Json,
    /// A heat map
    Svg,
    /// A heat map in pixels
    Png,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let counter = arguments.run.counter();
    let mut request = arguments.walks.request(|walks| arguments.chance.apply(arguments.modulus.apply(walks)))?;
    request.steps = arguments.steps.clone();
    let job = request.only()?;
    let problem = &job.problem;
    let (format, mut out) = (arguments.output.format()?, arguments.output.open()?);
    let is_in_space = problem.board().dimensions() > 2;
    if is_in_space && !matches!(format, Format::Csv | Format::Json) {
        refuse!("a map of more than two dimensions is a list of squares; give --format csv or --format json");
    }
    match format {
        Format::Svg | Format::Png => picture::check(&out, problem, format == Format::Png)?,
        _ => arguments.picture.check_unused()?,
    }
    let Some(steps) = job.length()? else { return routes::write(arguments, &counter, &job, format, out) };
    if arguments.show.is_some() {
        refuse!("--show is for a map of shortest routes; give --steps shortest, or drop it");
    }

    let (map, has_chances) = (&counter.map(problem, steps)?, problem.has_probability());
    console::hide_progress();
    note_origin(map.ranges(), format);
    let values = grid(map.ranges(), |square| match has_chances {
        true => map.probability(square).map(|chance| chance.to_string()),
        false => map.at(square).map(to_decimal),
    });
    match format {
        Format::Text => values.write_text(&mut out, "", |_| None)?,
        Format::Csv if is_in_space => space::write_csv(&mut out, map, has_chances)?,
        Format::Json if is_in_space => space::write_json(&mut out, map, steps, has_chances)?,
        Format::Csv => write_csv(&mut out, values)?,
        Format::Json => write_json(&mut out, map, steps, has_chances)?,
        Format::Svg | Format::Png => {
            let picture = MapPicture::new(map).title(job.map_title());
            return arguments.picture.write(out, picture, format == Format::Png);
        }
    }
    out.finish()
}

/// The rows and the columns. A line has one column.
fn sides(ranges: &[Range<i64>]) -> [Range<i64>; 2] {
    [0, 1].map(|axis| ranges.get(axis).cloned().unwrap_or(0..1))
}

fn note_origin(ranges: &[Range<i64>], format: Format) {
    let [top, left] = sides(ranges).map(|side| side.start);
    if (top, left) != (0, 0) && ranges.len() <= 2 && matches!(format, Format::Text | Format::Csv) {
        console::note(&format!("the top left of the grid is the square {top},{left}"));
    }
}

fn grid<T>(ranges: &[Range<i64>], show: impl Fn(&[i64]) -> Option<T>) -> Grid<impl Fn(usize, usize) -> Option<T>> {
    let [rows, columns] = sides(ranges);
    let (top, left) = (rows.start, columns.start);
    let cell = move |row, column| show(&[top + row as i64, left + column as i64]);
    Grid { rows: rows.count(), columns: columns.count(), cell }
}

fn write_csv(out: &mut Output, values: Grid<impl Fn(usize, usize) -> Option<String>>) -> Outcome {
    for row in 0..values.rows {
        for (column, value) in values.row(row).enumerate() {
            write!(out, "{}{}", if column == 0 { "" } else { "," }, value.unwrap_or_default())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Adds `origin` and `holes`.
fn with_layout<'a>(
    object: JsonObject<'a>,
    ranges: &[Range<i64>],
    is_hole: impl Fn(&[i64; 2]) -> bool,
) -> Outcome<JsonObject<'a>> {
    let [rows, columns] = &sides(ranges);
    let squares = || rows.clone().flat_map(|row| columns.clone().map(move |column| [row, column]));
    object.member("origin", [rows.start, columns.start])?.member("holes", JsonArray(|| squares().filter(&is_hole)))
}

fn write_json(out: &mut Output, map: &Map, steps: u64, has_chances: bool) -> Outcome {
    let object =
        with_layout(JsonObject::new(out).member("steps", steps)?, map.ranges(), |square| map.at(square).is_none())?;
    let object =
        object.member("counts", grid(map.ranges(), |square| Some(map.at(square).map_or("0".into(), to_decimal))))?;
    let chance = |square: &[i64]| Some(map.probability(square).map_or("0/1".into(), |chance| chance.to_string()));
    if has_chances { object.member("probabilities", grid(map.ranges(), chance))?.end() } else { object.end() }
}
