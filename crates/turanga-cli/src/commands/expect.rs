//! `turanga expect`.

use std::io::Write;

use turanga::{Mean, to_decimal};

use super::boards::BoardTable;
use crate::arguments::WalkArguments;
use crate::console;
use crate::failure::{Failure, Outcome, refuse};
use crate::output::OutputArguments;
use crate::resources::ResourceArguments;
use crate::table_writer::{Kind, TableFormat};

#[derive(clap::Args)]
#[command(
    after_help = "By default each move is drawn from all the piece's moves, and the mean is the number of moves \
until the walk leaves the board, the last move included. With --legal the walk cannot leave, and the mean is the \
number of moves, at least one, until it stands on --end. The exit status is 1 if that may never happen.

Examples:
  turanga expect --board 8 --start corner
  turanga expect --board 8 --start a1 --end start --legal
  turanga expect --board 3..50 --start corner --format bfile --part numerator"
)]
pub struct Arguments {
    #[command(flatten)]
    walks: WalkArguments,

    /// Draw each move only from those that stay on the board, and wait for the walk to reach --end
    #[arg(long)]
    legal: bool,

    #[command(flatten)]
    resources: ResourceArguments,

    #[command(flatten)]
    output: OutputArguments<TableFormat>,

    /// Number the rows of a b-file (the OEIS's list of terms) K, K+1, ...
    #[arg(long, value_name = "K", allow_hyphen_values = true, help_heading = "Output")]
    offset: Option<i64>,

    /// In a b-file or a data line, write only this part of each fraction
    #[arg(long, help_heading = "Output")]
    part: Option<Part>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    Numerator,
    Denominator,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let counter = arguments.resources.counter();
    let format = arguments.output.format()?;
    let request = arguments.walks.request(|walks| walks.legal(arguments.legal))?;
    if arguments.part.is_some() && !format.is_sequence() {
        refuse!("--part picks the terms of a sequence; add --format bfile or --format data");
    }
    let table = BoardTable::new(&request.boards, format, arguments.offset)?;
    let mut out = arguments.output.open()?;
    let means = request.answer_each(|job| counter.expect(&job.problem))?;
    console::hide_progress();

    let goal = if arguments.legal { "stand on the end" } else { "leave" };
    let endless = means.iter().position(Option::is_none).map(|place| request.boards.at(place));
    let no = endless.map(|(label, _)| Failure::No(format!("on {label} the walk may never {goal}, so it has no mean")));
    match (no, &means[..]) {
        (Some(no), all) if all.len() == 1 || format.is_sequence() => Err(no),
        (_, [Some(mean)]) if format == TableFormat::Text => {
            writeln!(out, "{mean} {}", mean.decimal())?;
            out.finish()
        }
        (no, _) => {
            if format.is_sequence() && arguments.part.is_none() {
                console::note("the OEIS takes whole numbers; add --part numerator or --part denominator");
            }
            let cells = |mean: Mean| match arguments.part {
                None => [mean.to_string(), mean.decimal()],
                Some(Part::Numerator) => [to_decimal(mean.numerator()), String::new()],
                Some(Part::Denominator) => [to_decimal(mean.denominator()), String::new()],
            };
            let rows = means.into_iter().map(|mean| mean.map(cells).unwrap_or_default());
            table.write(out, [("mean", Kind::Count), ("decimal", Kind::Figure)], rows)?;
            no.map_or(Ok(()), Err)
        }
    }
}
