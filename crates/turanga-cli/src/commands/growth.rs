//! `turanga growth`.

use std::io::Write;

use turanga::draw::MapPicture;
use turanga::{Counter, Growth};

use super::boards::BoardTable;
use crate::arguments::WalkArguments;
use crate::bfile::OFFSET_WITHOUT_BFILE;
use crate::console;
use crate::failure::{Outcome, refuse};
use crate::output::OutputArguments;
use crate::picture::{self, PictureArguments};
use crate::resources::ResourceArguments;
use crate::table_writer::{Kind, TableFormat};

#[derive(clap::Args)]
#[command(
    after_help = "The growth rate is the factor by which the number of walks grows with each step, in the limit. The \
board must be bounded. The proven lower and upper bounds both round to the digits that are printed.

Examples:
  turanga growth --board 1001
  turanga growth --board 5..101:2 --piece zebra --output growth.csv
  turanga growth --board 41 --output limit.svg"
)]
pub struct Arguments {
    #[command(flatten)]
    walks: WalkArguments,

    #[command(flatten)]
    resources: ResourceArguments,

    #[command(flatten)]
    output: OutputArguments<Format>,

    /// Number the rows of a b-file (the OEIS's list of terms) K, K+1, ...
    #[arg(long, value_name = "K", allow_hyphen_values = true, help_heading = "Output")]
    offset: Option<i64>,

    #[command(flatten)]
    picture: PictureArguments,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// The bare number for one board, and aligned columns for more
    Text,
    /// Comma-separated values, with a header
    Csv,
    /// An array of objects
    Json,
    /// `index value` on each line
    Bfile,
    /// The values on one line
    Data,
    /// A heat map of where long walks end, for one board
    Svg,
    /// That heat map in pixels
    Png,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let counter = arguments.resources.counter();
    let format = match arguments.output.format()? {
        Format::Text => TableFormat::Text,
        Format::Csv => TableFormat::Csv,
        Format::Json => TableFormat::Json,
        Format::Bfile => TableFormat::Bfile,
        Format::Data => TableFormat::Data,
        picture @ (Format::Svg | Format::Png) => return draw(arguments, &counter, picture == Format::Png),
    };
    arguments.picture.check_unused()?;
    let request = arguments.walks.request(|walks| walks)?;
    let table = BoardTable::new(&request.boards, format, arguments.offset)?;
    let mut out = arguments.output.open()?;
    let rates = request.answer_each(|job| counter.growth(&job.problem))?;
    console::hide_progress();
    if let ([only], TableFormat::Text) = (&rates[..], format) {
        writeln!(out, "{only}")?;
        return out.finish();
    }
    let cells = |growth: Growth| {
        let [lower, upper] = growth.decimal_bounds();
        [growth.to_string(), lower, upper]
    };
    let kinds = [("growth", Kind::Real), ("lower", Kind::Number), ("upper", Kind::Number)];
    table.write(out, kinds, rates.into_iter().map(cells))
}

fn draw(arguments: &Arguments, counter: &Counter, is_png: bool) -> Outcome {
    if arguments.offset.is_some() {
        refuse!("{OFFSET_WITHOUT_BFILE}");
    }
    let job = arguments.walks.request(|walks| walks)?.only()?;
    let out = arguments.output.open()?;
    picture::check(&job.problem)?;
    let distribution = counter.distribution(&job.problem)?;
    console::hide_progress();
    let title = format!("{}: where long walks end; growth {}", job.title(), distribution.growth());
    arguments.picture.write(out, MapPicture::of_distribution(&distribution).title(title), is_png)
}
