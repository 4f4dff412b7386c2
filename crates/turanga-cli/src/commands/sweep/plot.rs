//! `turanga sweep plot`.

use std::io::Write;
use std::path::PathBuf;

use super::folder::{Missing, create_folder, open};
use crate::console;
use crate::failure::{Outcome, refuse};
use crate::output::Output;
use crate::picture::ChartFormat;

#[derive(clap::Args)]
pub struct Arguments {
    /// A sweep's folder
    dir: PathBuf,

    /// Where the charts `growth` and `counts` go [default: DIR/plots]
    #[arg(long, short, value_name = "FOLDER")]
    output: Option<PathBuf>,

    /// How to write them
    #[arg(long, short, default_value = "svg")]
    format: ChartFormat,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let results = open(&arguments.dir)?;
    let spec = results.spec();
    let missing = Missing::of(&results)?.count;
    if missing > 0 {
        console::note(&format!("the chart of counts lacks {missing} of {} jobs, which are not done", spec.job_count()));
    }
    let charts = [
        ("growth", results.growth_chart()?, "no board is bounded and small enough for a growth rate"),
        ("counts", results.counts_chart()?, "no saved count is exact and above zero"),
    ];
    if let [(_, None, of_growth), (_, None, of_counts)] = &charts {
        refuse!("there is nothing to chart: {of_growth}, and {of_counts}; `sweep export` gives the rows");
    }
    let folder = arguments.output.clone().unwrap_or_else(|| arguments.dir.join("plots"));
    create_folder(&folder)?;
    let mut listing = Output::open(None)?;
    for (name, chart, reason) in charts {
        let name = format!("{name}.{}", arguments.format.extension());
        let Some(chart) = chart else {
            console::note(&format!("{name} is left out: {reason}"));
            continue;
        };
        let path = folder.join(name);
        arguments.format.write(Output::open(Some(&path))?, &chart)?;
        writeln!(listing, "{}", path.display())?;
    }
    listing.finish()
}
