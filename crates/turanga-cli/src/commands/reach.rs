//! `turanga reach`.

use turanga::{Listing, StepsRule};

use crate::arguments::WalkArguments;
use crate::failure::Outcome;
use crate::output::OutputArguments;
use crate::resources::ResourceArguments;
use crate::rows;
use crate::table_writer::TableFormat;

#[derive(clap::Args)]
#[command(after_help = "A square's distance is the fewest moves that reach it. With --end, only end squares count.

Examples:
  turanga reach --board infinite --steps 0..40
  turanga reach --board 8 --start a1 --steps 0..6 --cumulative --format data")]
pub struct Arguments {
    #[command(flatten)]
    walks: WalkArguments,

    /// The distances, in moves: 10, 1,10,20, 0..40, or n-1 (n is the board's side)
    #[arg(long, short, allow_hyphen_values = true)]
    steps: StepsRule,

    /// Count the squares at most that far
    #[arg(long)]
    cumulative: bool,

    #[command(flatten)]
    resources: ResourceArguments,

    #[command(flatten)]
    output: OutputArguments<TableFormat>,

    /// Number the rows of a b-file (the OEIS's list of terms) K, K+1, ...
    #[arg(long, value_name = "K", allow_hyphen_values = true, help_heading = "Output")]
    offset: Option<i64>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    const LEAST_ROW_BYTES: f64 = 3.0;
    let counter = arguments.resources.counter();
    let format = arguments.output.format()?;
    let mut request = arguments.walks.request(|walks| walks.cumulative(arguments.cumulative))?;
    request.steps = arguments.steps.clone();
    request.listing = Listing::Reach;
    let mut row_count = 0.0;
    for (_, board) in request.boards.iter() {
        row_count += request.steps.for_board(&board)?.map_or(0.0, |steps| steps.max_len() as f64);
    }
    let out = arguments.output.open()?;
    out.check_room(LEAST_ROW_BYTES * row_count)?;
    rows::write(&counter, &request, out, format, arguments.offset)
}
