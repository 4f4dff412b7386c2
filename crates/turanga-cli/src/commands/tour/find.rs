//! `turanga tour find`.

use std::time::Duration;

use super::which::WhichArguments;
use super::write::{Entry, StyleArguments};
use crate::console;
use crate::failure::{Failure, Outcome, refuse};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  turanga tour find --board 8 --start a1 --closed
  turanga tour find --board 10 --piece zebra --output zebra.svg
  turanga tour find --board 3x4 --all")]
pub struct Arguments {
    /// Find another tour for each value
    #[arg(long, value_name = "N", conflicts_with = "all")]
    seed: Option<u64>,

    /// List every tour that `tour count` counts, on at most 40 squares
    #[arg(long)]
    all: bool,

    /// Give up a search after this long; masks, other pieces, --all and --start with --end are searched [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, allow_hyphen_values = true)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    which: WhichArguments,

    #[command(flatten)]
    style: StyleArguments,
}

pub fn run(Arguments { seed, all, time_limit, which, style }: &Arguments) -> Outcome {
    let Ok((label, board)) = &which.boards()?.only() else {
        refuse!("`tour find` takes one board; `tour count` takes lists and ranges")
    };
    let tours =
        time_limit.iter().fold(which.kind.tours().seed(seed.unwrap_or(0)), |tours, &limit| tours.time_limit(limit));
    let writer = style.open()?;
    if !all {
        let tour = tours.find_with_progress(board, console::progress_bar())?.map_err(super::no)?;
        console::hide_progress();
        return writer.one(&tour, &format!("A {}'s tour of {label}", which.kind.piece), "");
    }
    if writer.draws() {
        refuse!("a picture shows one tour; drop --all, or list the tours as text or JSON");
    }
    let mut listed = tours.all(board)?.peekable();
    if listed.peek().is_none() {
        tours.find(board)?.map_err(super::no)?;
        return Err(Failure::No("there is no such tour".into()));
    }
    writer.many(listed.map(|tour| Ok(Entry { tour: tour?, copy: None })))
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().trim_end_matches('s').parse().ok().filter(|&seconds| seconds > 0.0);
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or("write a number of seconds, such as 30")
}
