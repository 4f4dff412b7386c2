//! `turanga map`.

mod space;

use std::io::Write;

use turanga::draw::MapPicture;
use turanga::{BigUint, Map, StepsRule, to_decimal};

use super::grid::{Grid, JsonArray, JsonObject};
use crate::arguments::{ModulusArgument, RunArguments, WalkArguments, title};
use crate::console;
use crate::failure::{Outcome, refuse};
use crate::output::{Output, OutputArguments};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  turanga map --board 5 --steps 6
  turanga map --board 41 --start 8,12 --steps 60 --output walks.svg
  turanga map --board quarter-plane --piece king --steps 80 --cartesian --output cone.png")]
pub struct Arguments {
    #[command(flatten)]
    walks: WalkArguments,

    /// The length of the walks
    #[arg(long, short, allow_hyphen_values = true)]
    steps: StepsRule,

    #[command(flatten)]
    modulus: ModulusArgument,

    #[command(flatten)]
    run: RunArguments,

    #[command(flatten)]
    output: OutputArguments<Format>,

    /// Colour a picture by the logarithm of the count, which shows the far tails
    #[arg(long)]
    log: bool,

    /// Draw x to the right and y up, cropped to where the walks are
    #[arg(long)]
    cartesian: bool,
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
    let (label, problem) = arguments.walks.problem(|builder| arguments.modulus.apply(builder))?;
    let steps = arguments.steps.for_board(problem.board())?.filter(|steps| steps.iter().nth(1).is_none());
    let Some(steps) = steps.and_then(|steps| steps.last()) else { refuse!("a map takes one number of steps") };
    let (format, mut out) = (arguments.output.format()?, arguments.output.open()?);
    if format == Format::Png && out.is_terminal() {
        refuse!("a PNG would garble the terminal; give --output FILE.png");
    }
    if arguments.log && !matches!(format, Format::Svg | Format::Png) {
        refuse!("--log sets the colours of a picture; add --format svg, or drop it");
    }
    if arguments.cartesian && !matches!(format, Format::Svg | Format::Png) {
        refuse!("--cartesian sets the axes of a picture; add --format svg, or drop it");
    }
    let is_in_space = problem.board().dimensions() > 2;
    if is_in_space && !matches!(format, Format::Csv | Format::Json) {
        refuse!("a map of more than two dimensions is a list of squares; give --format csv or --format json");
    }

    let map = &counter.map(&problem, steps)?;
    console::hide_progress();
    let origin = (map.rows().start, map.columns().start);
    if origin != (0, 0) && !is_in_space && matches!(format, Format::Text | Format::Csv) {
        console::note(&format!("the top left of the grid is the square {},{}", origin.0, origin.1));
    }
    match format {
        Format::Text => grid(map, |count| count.map(to_decimal)).write_text(&mut out, "", |_| None)?,
        Format::Csv if is_in_space => space::write_csv(&mut out, map)?,
        Format::Json if is_in_space => space::write_json(&mut out, map, steps)?,
        Format::Csv => write_csv(&mut out, map)?,
        Format::Json => write_json(&mut out, map, steps)?,
        Format::Svg | Format::Png => {
            let modulo = problem.modulus().map(|modulus| format!(", modulo {modulus}")).unwrap_or_default();
            let picture = MapPicture::new(map).title(format!("{}: {steps} steps{modulo}", title(&label, &problem)));
            let picture = picture.log(arguments.log).cartesian(arguments.cartesian);
            out.write_all(&if format == Format::Svg { picture.svg()?.into_bytes() } else { picture.png()? })?;
        }
    }
    out.finish()
}

fn grid<'a, T>(
    map: &'a Map,
    show: impl Fn(Option<&'a BigUint>) -> Option<T>,
) -> Grid<impl Fn(usize, usize) -> Option<T>> {
    let (top, left) = (map.rows().start, map.columns().start);
    let cell = move |row, column| show(map.get(top + row as i64, left + column as i64));
    Grid { rows: map.rows().count(), columns: map.columns().count(), cell }
}

fn write_csv(out: &mut Output, map: &Map) -> Outcome {
    let counts = grid(map, |count| count.map(to_decimal));
    for row in 0..counts.rows {
        for (column, count) in counts.row(row).enumerate() {
            write!(out, "{}{}", if column == 0 { "" } else { "," }, count.unwrap_or_default())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_json(out: &mut Output, map: &Map, steps: u64) -> Outcome {
    let squares = || map.rows().flat_map(|row| map.columns().map(move |column| (row, column)));
    let holes = JsonArray(|| squares().filter(|&(row, column)| map.get(row, column).is_none()));
    (JsonObject::new(out).member("steps", steps)?)
        .member("origin", [map.rows().start, map.columns().start])?
        .member("holes", holes)?
        .member("counts", grid(map, |count| Some(count.map_or("0".into(), to_decimal))))?
        .end()
}
