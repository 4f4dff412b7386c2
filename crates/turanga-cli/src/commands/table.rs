//! `turanga count` and `turanga table`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use turanga::{Counter, End, Listing, Method, Request, StepsRule};

use crate::arguments::{ChanceArguments, ModulusArgument, RunArguments, WalkArguments, method_parser};
use crate::bfile::OFFSET_WITHOUT_BFILE;
use crate::failure::{Outcome, refuse};
use crate::output::OutputArguments;
use crate::picture::ChartFormat;
use crate::table_writer::TableFormat;
use crate::{console, rows};

pub const COUNT_EXAMPLES: &str = "Examples:
  turanga count --board 5 --steps 100
  turanga count --board 5 --steps 10^18 --mod 10^9+7
  turanga count --board 8 --start a1 --end h8 --steps shortest
  turanga count --board 3 --start corner --steps 2 --probability
  turanga count --board 8 --start corner --end start --steps 20 --probability --legal";

pub const TABLE_EXAMPLES: &str = "Examples:
  turanga table --board 1001 --steps 0..1000 --output counts.csv
  turanga table --board 5..101:2 --steps 1,10,100 --verify
  turanga table --board 5..13:2 --steps 0..40 --output chart.svg
  turanga table --board 1..20 --steps n-1 --piece king --start all --format bfile
  turanga table --board infinite --end start --steps 0..200:2 --offset 0 --format bfile
  turanga table --board octant --moves \"-1,-1,1 -1,1,0 0,1,-1 1,0,1\" --steps 0..100
  turanga table --board infinite --each-end \"0<=y<=x<=7\" --steps shortest";

#[derive(clap::Args)]
pub struct Arguments<F: ValueEnum + Send + Sync + 'static> {
    #[command(flatten)]
    walks: WalkArguments,

    /// The number of moves: 100, 1e6, 10^18, n-1 (n is the board's side), shortest, or any (all lengths together). A
    /// table also takes lists and ranges: 1,10,20 or 0..200:2 (every second number)
    #[arg(long, short, allow_hyphen_values = true)]
    steps: StepsRule,

    /// In a table, give separate rows for each end square that meets a condition, such as "y=0 and 0<=x<=20"
    #[arg(long, value_name = "CONDITION", conflicts_with = "end", allow_hyphen_values = true)]
    each_end: Option<End>,

    #[command(flatten)]
    modulus: ModulusArgument,

    /// Count the walks of at most that many steps
    #[arg(long)]
    cumulative: bool,

    #[command(flatten)]
    chance: ChanceArguments,

    #[command(flatten)]
    run: RunArguments,

    /// How to count. auto picks the fastest; stencil steps modulo many primes, limbs steps in exact numbers, and
    /// recurrence jumps to far steps on a bounded board
    #[arg(long, default_value = "auto", value_parser = method_parser())]
    method: Method,

    /// Save the work in this folder as it goes, and resume from what is there
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArguments<F>,

    /// Number the rows of a b-file (the OEIS's list of terms) K, K+1, ...
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    offset: Option<i64>,

    /// In a table, read the array of boards by steps along its complete antidiagonals, with the board rising along each
    #[arg(long, conflicts_with = "each_end")]
    antidiagonals: bool,
}

/// Those of `table`.
#[derive(Clone, Copy)]
pub enum Format {
    Rows(TableFormat),
    Chart(ChartFormat),
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Format>> = LazyLock::new(|| {
            let of_rows = TableFormat::value_variants().iter().copied().map(Format::Rows);
            of_rows.chain(ChartFormat::value_variants().iter().copied().map(Format::Chart)).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Rows(format) => format.to_possible_value(),
            Self::Chart(format) => format.to_possible_value(),
        }
    }
}

pub fn count(arguments: &Arguments<TableFormat>) -> Outcome {
    if arguments.each_end.is_some() {
        refuse!("`count` gives one number; `turanga table` takes --each-end, and --end sums over the ends");
    }
    if arguments.antidiagonals {
        refuse!("`count` gives one number; `turanga table` takes --antidiagonals");
    }
    let counter = arguments.counter();
    let request = arguments.request(Listing::One)?;
    let format = arguments.output.format()?;
    let mut out = arguments.output.open()?;
    if format != TableFormat::Text || arguments.offset.is_some() {
        return rows::write(&counter, &request, out, format, arguments.offset);
    }
    for chunk in rows::respond(&counter, &request)? {
        for row in chunk?.rows {
            console::hide_progress();
            match row.probability() {
                Some(chance) => writeln!(out, "{chance} {}", chance.decimal())?,
                None => writeln!(out, "{}", row.count)?,
            }
        }
    }
    out.finish()
}

pub fn table(arguments: &Arguments<Format>) -> Outcome {
    let counter = arguments.counter();
    let format = arguments.output.format()?;
    let request = arguments.request(match arguments.each_end {
        Some(_) => Listing::EachEnd,
        None if arguments.antidiagonals => Listing::Antidiagonals,
        None => Listing::Table,
    })?;
    let out = arguments.output.open()?;
    match format {
        Format::Rows(format) => rows::write(&counter, &request, out, format, arguments.offset),
        Format::Chart(_) if arguments.offset.is_some() => refuse!("{OFFSET_WITHOUT_BFILE}"),
        Format::Chart(format) => {
            let chart = counter.chart(&request)?;
            console::hide_progress();
            format.write(out, &chart)
        }
    }
}

impl<F: ValueEnum + Send + Sync + 'static> Arguments<F> {
    fn request(&self, listing: Listing) -> Outcome<Request> {
        let mut request = self.walks.request(|walks| {
            let walks = self.chance.apply(self.modulus.apply(walks)).cumulative(self.cumulative);
            if let Some(ends) = &self.each_end { walks.end(ends.clone()) } else { walks }
        })?;
        request.steps = self.steps.clone();
        request.listing = listing;
        Ok(request)
    }

    fn counter(&self) -> Counter {
        let counter = self.run.counter().method(self.method);
        if let Some(folder) = &self.checkpoint { counter.checkpoint(folder) } else { counter }
    }
}
