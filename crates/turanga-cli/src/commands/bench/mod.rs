//! `turanga bench`: the GPU against the CPU, on this machine.

mod report;

use std::io::Write;

use turanga::bench::Benchmark;
use turanga::{Board, Piece, Problem, StepsRule};

use crate::arguments::counter;
use crate::console;
use crate::environment::quieten_mesa;
use crate::failure::{Outcome, refuse};
use crate::input::MaskArguments;
use crate::output::OutputArguments;

const BOARDS: &str = "17,33,65,129,257,501,1001,2001,4001";
const A150811: &str = "-1,-1,0 -1,1,1 0,1,-1 1,0,0 1,1,1";
const OCTANT_STEPS: [u64; 6] = [25, 50, 100, 200, 300, 500];

#[derive(clap::Args)]
#[command(after_help = "Examples:
  turanga bench
  turanga bench --board 4001 --steps 4000 --seconds 600 --output gpu.json
  turanga bench --board octant --steps 500")]
pub struct Arguments {
    /// The boards, each with a knight in the centre, or `octant` for the walks of OEIS A150811 [default: 17 to 4001,
    /// and the octant]
    #[arg(long, short, value_name = "LIST")]
    board: Option<String>,

    #[command(flatten)]
    mask: MaskArguments,

    /// The steps on each board [default: n-1, and 25 to 500 in the octant]
    #[arg(long, short)]
    steps: Option<StepsRule>,

    /// Timed runs of each engine on each board, after one to warm up
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeats: u32,

    /// Stop before a board that would take longer than this
    #[arg(long, value_name = "N", default_value_t = 30)]
    seconds: u32,

    /// The number of CPU threads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// The GPU to use, by part of its name or by its number in `turanga devices` [default: the best]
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
    /// That chart in pixels
    Png,
}

pub fn run(arguments: &Arguments) -> Outcome {
    quieten_mesa();
    let format = arguments.output.format()?;
    let mut out = arguments.output.open()?;
    let ladders = match arguments.board.as_deref() {
        Some("octant") => vec![octant(arguments.steps.as_ref())?],
        Some(boards) => vec![knights(arguments, boards)?],
        None => vec![knights(arguments, BOARDS)?, octant(None)?],
    };

    let mut benchmark = Benchmark::new(&counter(arguments.threads, arguments.device.as_deref()))?;
    for ladder in ladders {
        for Rung { label, problem, steps } in ladder {
            if let Some(seconds) =
                benchmark.forecast(&problem, steps)?.filter(|&seconds| seconds > arguments.seconds.into())
            {
                console::note(&format!(
                    "stopping before {steps} steps on {label}, which would take about {seconds:.0} s; \
                     raise --seconds to go on"
                ));
                break;
            }
            benchmark.run(&label, &problem, steps, arguments.repeats)?;
        }
    }

    match format {
        Format::Text => report::write_text(&mut out, &benchmark)?,
        Format::Json => writeln!(out, "{:#}", report::json(&benchmark))?,
        Format::Svg => out.write_all(benchmark.svg().as_bytes())?,
        Format::Png => out.write_all(&benchmark.png()?)?,
    }
    out.finish()
}

/// One problem of a ladder, on which each takes longer than the one before.
struct Rung {
    label: String,
    problem: Problem,
    steps: u64,
}

fn last_step(rule: &StepsRule, board: &Board) -> Outcome<u64> {
    let Some(steps) = rule.for_board(board)?.and_then(|steps| steps.last()) else {
        refuse!("a benchmark needs a number of steps");
    };
    Ok(steps)
}

fn knights(arguments: &Arguments, boards: &str) -> Outcome<Vec<Rung>> {
    let rule = arguments.steps.clone().map_or_else(|| "n-1".parse(), Ok)?;
    let mut ladder = Vec::new();
    for (label, board) in arguments.mask.boards(boards)? {
        let steps = last_step(&rule, &board)?;
        ladder.push(Rung { label, problem: Problem::builder(board).build()?, steps });
    }
    Ok(ladder)
}

fn octant(rule: Option<&StepsRule>) -> Outcome<Vec<Rung>> {
    let problem = Problem::builder("octant".parse()?).piece(Piece::parse_moves(A150811)?).build()?;
    let steps = match rule {
        Some(rule) => vec![last_step(rule, problem.board())?],
        None => OCTANT_STEPS.into(),
    };
    Ok(steps.into_iter().map(|steps| Rung { label: "octant".into(), problem: problem.clone(), steps }).collect())
}
