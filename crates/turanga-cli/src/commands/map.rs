//! `turanga map`.

mod plane;
mod routes;
mod space;

use turanga::draw::MapPicture;
use turanga::{Map, StepsRule, to_decimal};

use self::plane::{Format, grid, note_origin, with_layout, write_csv};
use super::grid::JsonObject;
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

pub fn run(arguments: &Arguments) -> Outcome {
    let counter = arguments.run.counter();
    let mut request = arguments.walks.request(|walks| arguments.chance.apply(arguments.modulus.apply(walks)))?;
    request.steps = arguments.steps.clone();
    let job = request.only()?;
    let problem = &job.problem;
    let format = arguments.output.format()?;
    let mut out = arguments.output.open()?;
    let is_in_space = problem.board().dimensions() > 2;
    if is_in_space && !matches!(format, Format::Csv | Format::Json) {
        refuse!("a map of more than two dimensions is a list of squares; give --format csv or --format json");
    }
    match format {
        Format::Svg | Format::Png => picture::check(problem)?,
        _ => arguments.picture.check_unused()?,
    }
    let Some(steps) = job.length()? else {
        return routes::write(&counter, &job, arguments.show, &arguments.picture, format, out);
    };
    if arguments.show.is_some() {
        refuse!("--show is for a map of shortest routes; give --steps shortest, or drop it");
    }

    let map = &counter.map(problem, steps)?;
    let has_chances = problem.has_probability();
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

fn write_json(out: &mut Output, map: &Map, steps: u64, has_chances: bool) -> Outcome {
    let object =
        with_layout(JsonObject::new(out).member("steps", steps)?, map.ranges(), |square| map.at(square).is_none())?;
    let object =
        object.member("counts", grid(map.ranges(), |square| Some(map.at(square).map_or("0".into(), to_decimal))))?;
    let chance = |square: &[i64]| Some(map.probability(square).map_or("0/1".into(), |chance| chance.to_string()));
    if has_chances { object.member("probabilities", grid(map.ranges(), chance))?.end() } else { object.end() }
}
