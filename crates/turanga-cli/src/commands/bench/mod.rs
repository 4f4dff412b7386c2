//! `turanga bench`: the GPU against the CPU, on this machine.

mod report;

use std::io::Write;

use turanga::bench::Benchmark;
use turanga::{Problem, StepsRule};

use crate::arguments::counter;
use crate::console;
use crate::environment::quieten_mesa;
use crate::failure::{Outcome, refuse};
use crate::input::MaskArguments;
use crate::output::OutputArguments;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  turanga bench
  turanga bench --board 4001 --steps 4000 --seconds 600 --output gpu.json")]
pub struct Arguments {
    /// The boards, each with a knight in the centre
    #[arg(long, short, value_name = "LIST", default_value = "17,33,65,129,257,501,1001,2001,4001")]
    board: String,

    #[command(flatten)]
    mask: MaskArguments,

    /// The steps on each board
    #[arg(long, short, default_value = "n-1")]
    steps: StepsRule,

    /// Timed runs of each engine on each board, after one to warm up
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeats: u32,

    /// Stop before a board that would take longer than this
    #[arg(long, value_name = "N", default_value_t = 30)]
    seconds: u32,

    /// CPU threads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// Part of an adapter's name, or its number in `turanga devices` [default: the best]
    #[arg(long, value_name = "NAME")]
    device: Option<String>,

    #[command(flatten)]
    output: OutputArguments<Format>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A table for reading
    Text,
    /// One object
    Json,
    /// A chart of time against board size
    Svg,
}

pub fn run(arguments: &Arguments) -> Outcome {
    quieten_mesa();
    let format = arguments.output.format()?;
    let mut out = arguments.output.open()?;
    let mut cases = Vec::new();
    for (label, board) in arguments.mask.boards(&arguments.board)? {
        let Some(steps) = arguments.steps.for_board(&board)?.and_then(|steps| steps.last()) else {
            refuse!("a benchmark needs a number of steps");
        };
        cases.push((label, Problem::builder(board).build()?, steps));
    }

    let mut benchmark = Benchmark::new(&counter(arguments.threads, arguments.device.as_deref()))?;
    for (label, problem, steps) in cases {
        if let Some(seconds) =
            benchmark.forecast(&problem, steps)?.filter(|&seconds| seconds > arguments.seconds.into())
        {
            console::note(&format!(
                "stopping before {label}, which would take about {seconds:.0} s; raise --seconds to go on"
            ));
            break;
        }
        benchmark.run(&label, &problem, steps, arguments.repeats)?;
    }

    match format {
        Format::Text => report::write_text(&mut out, &benchmark)?,
        Format::Json => writeln!(out, "{:#}", report::json(&benchmark))?,
        Format::Svg => out.write_all(benchmark.svg().as_bytes())?,
    }
    out.finish()
}
