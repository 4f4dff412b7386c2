//! An array of boards by steps, as one sequence.

use turanga::{BoardList, Counter, DecimalRow, Steps, StepsRule};

use super::{Arguments, Jobs};
use crate::bfile::Index;
use crate::console;
use crate::failure::{Outcome, refuse};
use crate::table_writer::{TableFormat, TableWriter};

/// The rows are held until the last is made, and no OEIS entry has a hundredth as many as this gives.
const MAX_ANTIDIAGONALS: usize = 2000;

pub fn write(arguments: &Arguments, counter: &Counter, boards: BoardList) -> Outcome {
    let StepsRule::Fixed(steps) = &arguments.steps else {
        refuse!("--antidiagonals needs the same steps on every board; give a range such as 0..20")
    };
    let format = arguments.output.format()?;
    arguments.check_format(format)?;
    let offset = arguments.offset.or((format == TableFormat::Bfile).then_some(0));
    let index = Index::choose(format, offset, std::iter::empty(), true)?;
    let jobs = Jobs::new(arguments, counter, boards)?;
    let steps = Vec::from_iter(steps.iter().take(jobs.count));
    if steps.len() > MAX_ANTIDIAGONALS {
        refuse!("there are {} antidiagonals, and the limit is {MAX_ANTIDIAGONALS}; ask for fewer", steps.len());
    }

    // Each board needs one step fewer than the one before.
    let problems = jobs.problems().zip((1..=steps.len()).rev());
    let tables = counter
        .tables(problems.map(|((problem, _), needed)| (problem, Steps::from_iter(steps[..needed].iter().copied()))))?;
    let (estimate, out) = (tables.estimate(), arguments.output.open()?);
    out.check_room(estimate.total_digits())?;
    let mut array = Vec::new();
    for (job, table) in jobs.iter().zip(tables) {
        let rows = table?.into_decimal().collect::<Result<Vec<_>, _>>()?;
        array.push((job.label, rows.into_iter().flatten()));
    }
    console::hide_progress();

    let mut writer = TableWriter::new(out, format, jobs.columns(estimate));
    for (written, board) in (0..).zip((0..steps.len()).flat_map(|antidiagonal| 0..=antidiagonal)) {
        let (label, rows) = &mut array[board];
        let DecimalRow { steps, count, probability, .. } = rows.next().expect("each board has its rows");
        let cells = [label.clone(), steps.to_string(), count].into_iter().chain(probability.into_iter().flatten());
        writer
            .row(index.of(None, steps, written), &Vec::from_iter(Vec::from_iter(cells).iter().map(String::as_str)))?;
    }
    writer.finish()
}
