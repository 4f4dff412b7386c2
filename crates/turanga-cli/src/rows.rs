//! The library's rows as the lines of a table.

use turanga::{Counter, Listing, Request, Response, Row, StepsRule};

use crate::bfile::{Index, outer_sides};
use crate::console;
use crate::failure::Outcome;
use crate::output::Output;
use crate::table_writer::{Column, FITTED, Kind, TableFormat, TableWriter};

/// Enough for the squares that a search can reach.
const REACH_DIGITS: usize = 9;

/// Answers a request, with a note on the length of any shortest routes.
pub fn respond(counter: &Counter, request: &Request) -> Outcome<Response> {
    let response = counter.respond(request)?;
    for (length, (label, _)) in response.distances().iter().zip(request.boards.iter()) {
        console::note(&match length {
            Some(length) => format!("on {label} the shortest routes have {length} steps"),
            None => format!("on {label} no route reaches the end"),
        });
    }
    Ok(response.in_decimal())
}

/// Writes the rows of a request as they are made. `offset` numbers those of a b-file.
pub fn write(counter: &Counter, request: &Request, out: Output, format: TableFormat, offset: Option<i64>) -> Outcome {
    let has_probability = request.job(0)?.problem.has_probability();
    if has_probability {
        format.check_probabilities()?;
    }
    let index = Index::for_request(format, offset, request)?;
    let response = respond(counter, request)?;
    out.check_room(response.estimate().total_digits())?;

    let has_ends = request.listing == Listing::EachEnd;
    let is_foreseen = format == TableFormat::Text && !has_ends && request.steps != StepsRule::Any;
    let widths = if is_foreseen { Widths::foresee(request, &response)? } else { Widths::FITTED };
    let mut columns = vec![Column { name: "board", kind: Kind::Label, width: widths.board }];
    columns.extend(has_ends.then_some(Column { name: "end", kind: Kind::Square, width: FITTED }));
    columns.extend(widths.columns(has_probability));

    let mut writer = TableWriter::new(out, format, columns);
    let mut written = 0;
    for chunk in response {
        let chunk = chunk?;
        let sides = outer_sides(&chunk.board);
        for row in &chunk.rows {
            write_row(&mut writer, index.of(sides, row.steps().unwrap_or(0), written), &[&chunk.label], row)?;
            written += 1;
        }
        // An antidiagonal's chunks are single rows, and are ready at once.
        if request.listing != Listing::Antidiagonals {
            writer.flush()?;
        }
    }
    writer.finish()
}

/// Writes the labels, any end, and then the cells of [`Widths::columns`].
pub fn write_row(writer: &mut TableWriter, index: i128, labels: &[&str], row: &Row<Option<u64>>) -> Outcome {
    let end = row.end();
    let steps = row.steps().map_or_else(String::new, |steps| steps.to_string());
    // A table may have millions of rows, and most are of this kind.
    if let ([label], [], None) = (labels, end.as_slice(), row.probability()) {
        return writer.row(index, &[label, &steps, row.count.digits()]);
    }
    let end = Vec::from_iter(end.iter().map(i64::to_string)).join(",");
    let chance = row.probability().map(|chance| [chance.to_string(), chance.decimal()]);
    let mut cells = labels.to_vec();
    cells.extend((!end.is_empty()).then_some(&*end));
    cells.extend([&steps, row.count.digits()]);
    cells.extend(chance.iter().flatten().map(String::as_str));
    writer.row(index, &cells)
}

/// Of the columns of a table in text.
pub struct Widths {
    board: usize,
    steps: usize,
    count: usize,
    probability: usize,
    decimal: usize,
}

impl Widths {
    pub const FITTED: Self = Self { board: FITTED, steps: FITTED, count: FITTED, probability: FITTED, decimal: FITTED };

    /// From bounds, so that each row can be written as soon as it is made.
    fn foresee(request: &Request, response: &Response) -> Outcome<Self> {
        let mut board_width = 1;
        let mut last_step = response.distances().iter().flatten().copied().max();
        for (label, board) in request.boards.iter() {
            board_width = board_width.max(label.chars().count());
            last_step = last_step.max(request.steps.for_board(&board)?.and_then(|steps| steps.last()));
        }
        let digits =
            if request.listing == Listing::Reach { REACH_DIGITS } else { response.estimate().digits() as usize };
        Ok(Self {
            board: board_width,
            steps: last_step.unwrap_or(0).to_string().len(),
            count: digits,
            probability: digits.saturating_mul(2).saturating_add(1),
            decimal: usize::MAX,
        })
    }

    /// The columns of a row's numbers.
    pub fn columns(&self, has_probability: bool) -> Vec<Column> {
        let mut columns = vec![
            Column { name: "steps", kind: Kind::Number, width: self.steps },
            Column { name: "count", kind: Kind::Count, width: self.count },
        ];
        if has_probability {
            columns.push(Column { name: "probability", kind: Kind::Figure, width: self.probability });
            columns.push(Column { name: "decimal", kind: Kind::Figure, width: self.decimal });
        }
        columns
    }
}
