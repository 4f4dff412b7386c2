//! Tables whose rows are not one for each length: those of `--each-end` and `--steps any`.

use std::io::Write;

use turanga::{BoardList, Counter, EndRow, Problem, StepsRule, to_decimal};

use super::Arguments;
use crate::bfile::{Index, outer_sides};
use crate::console;
use crate::failure::{Outcome, refuse};
use crate::table_writer::{Column, Kind, TableFormat, TableWriter};

/// With `is_count`, plain text is the bare number.
pub fn write(arguments: &Arguments, counter: &Counter, boards: &BoardList, is_count: bool) -> Outcome {
    let (format, has_ends) = (arguments.output.format()?, arguments.each_end.is_some());
    arguments.check_format(format)?;
    if has_ends && format == TableFormat::Bfile && arguments.offset.is_none() {
        refuse!("ends have no index of their own in a b-file; give --offset K to number the rows K, K+1, ...");
    }
    let index = Index::choose(format, arguments.offset, boards.iter().map(|(_, board)| outer_sides(&board)), false)?;
    boards.iter().try_for_each(|(_, board)| arguments.problem(board).map(drop))?;
    let mut out = arguments.output.open()?;

    let mut rows = Vec::new();
    for (label, board) in boards.iter() {
        let (sides, problem) = (outer_sides(&board), arguments.problem(board)?);
        let cells = cells(counter, &problem, arguments)?.into_iter();
        rows.extend(cells.map(|cells| (sides, [vec![label.clone()], cells].concat())));
    }
    console::hide_progress();
    if let ([(_, cells)], true) = (&rows[..], is_count && format == TableFormat::Text) {
        writeln!(out, "{}", cells[cells.len() - 1])?;
        return out.finish();
    }

    let columns = [
        ("board", Kind::Label, true),
        ("end", Kind::Square, has_ends),
        ("steps", Kind::Number, true),
        ("count", Kind::Count, true),
        ("probability", Kind::Figure, arguments.chance.probability),
        ("decimal", Kind::Figure, arguments.chance.probability),
    ];
    let columns = columns.into_iter().filter(|column| column.2).enumerate().map(|(place, (name, kind, _))| Column {
        name,
        kind,
        width: rows.iter().map(|(_, cells)| cells[place].chars().count()).max().unwrap_or(0),
    });
    let mut writer = TableWriter::new(out, format, columns.collect());
    for ((sides, cells), written) in rows.iter().zip(0..) {
        writer.row(index.of(*sides, 0, written), &Vec::from_iter(cells.iter().map(String::as_str)))?;
    }
    writer.finish()
}

/// The rows of one board, from the second column on.
fn cells(counter: &Counter, problem: &Problem, arguments: &Arguments) -> Outcome<Vec<Vec<String>>> {
    if arguments.each_end.is_none() && arguments.steps == StepsRule::Any {
        return Ok(vec![vec![String::new(), to_decimal(&counter.total(problem)?)]]);
    }
    let cells = |row: &EndRow| {
        let steps = row.steps().map(|steps| steps.to_string()).unwrap_or_default();
        let chance = row.probability().into_iter().flat_map(|chance| [chance.to_string(), chance.decimal()]);
        [row.end().to_string(), steps, to_decimal(row.count())].into_iter().chain(chance).collect()
    };
    Ok(counter.each_end(problem, &arguments.steps)?.iter().map(cells).collect())
}
