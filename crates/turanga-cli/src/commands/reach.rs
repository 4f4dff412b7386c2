//! `turanga reach`.

use turanga::{Problem, StepsRule};

use super::boards::answer_each;
use crate::arguments::WalkArguments;
use crate::bfile::{Index, outer_sides};
use crate::failure::{Outcome, refuse};
use crate::output::OutputArguments;
use crate::resources::ResourceArguments;
use crate::table_writer::{Column, Kind, TableFormat, TableWriter};

#[derive(clap::Args)]
#[command(after_help = "With --end, only those squares are counted.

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

    /// Number the rows of a b-file K, K+1, ...
    #[arg(long, value_name = "K", allow_hyphen_values = true, help_heading = "Output")]
    offset: Option<i64>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (counter, format, boards) =
        (arguments.resources.counter(), arguments.output.format()?, arguments.walks.boards()?);
    let (mut has_many_rows, mut last_step, mut rows) = (false, 0, 0.0);
    for (_, board) in boards.iter() {
        let Some(steps) = arguments.steps.for_board(&board)? else {
            refuse!("reach takes numbers of steps, such as 0..40; `map --steps shortest` gives every square's distance")
        };
        has_many_rows |= steps.iter().nth(1).is_some();
        (last_step, rows) = (last_step.max(steps.last().unwrap_or(0)), rows + steps.max_len() as f64);
    }
    let by_steps = has_many_rows || boards.iter().nth(1).is_none() && !matches!(arguments.steps, StepsRule::OfSide(_));
    let index = Index::choose(format, arguments.offset, boards.iter().map(|(_, board)| outer_sides(&board)), by_steps)?;
    let out = arguments.output.open()?;
    out.check_room(3.0 * rows)?;

    let reach = |problem: &Problem| {
        let steps = arguments.steps.for_board(problem.board())?.expect("the steps were checked");
        Ok(counter.reach(problem, steps)?)
    };
    let answers =
        answer_each(&boards, |board| arguments.walks.on(board).cumulative(arguments.cumulative).build(), reach)?;
    let label_width = answers.iter().map(|answer| answer.label.chars().count()).max().unwrap_or(0);
    let columns = vec![
        Column { name: "board", kind: Kind::Label, width: label_width },
        Column { name: "steps", kind: Kind::Number, width: last_step.to_string().len() },
        Column { name: "count", kind: Kind::Count, width: 9 },
    ];
    let (mut writer, mut written) = (TableWriter::new(out, format, columns), 0);
    for answer in answers {
        for (steps, count) in answer.value {
            let cells = [answer.label.as_str(), &steps.to_string(), &count.to_string()];
            writer.row(index.of(outer_sides(&answer.board), steps, written), &cells)?;
            written += 1;
        }
    }
    writer.finish()
}
