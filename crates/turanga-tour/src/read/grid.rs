//! One grid of visit numbers.

use turanga_core::{Error, Result, bail, error};

use super::lines::{Item, Row};
use super::visits::Visits;
use super::{Reading, excerpt};

/// With fewer cells, another reading could be a tour by chance.
const MIN_REARRANGED_CELLS: usize = 12;

/// Labels and blanks may or may not be cells. Each way is tried, and the one with the fewest faults gives the answer.
pub fn read(rows: &[Row], reading: Reading) -> Result<Visits> {
    let has_blanks = rows.iter().any(|row| row.items.contains(&Item::Blank));
    let ways = [(false, false), (false, true), (true, false), (true, true)];
    let mut ways = ways.into_iter().filter(|&(keeps_blanks, _)| has_blanks || !keeps_blanks);
    let (mut best, mut first_error) = (None::<Visits>, None);
    for (keeps_blanks, has_labels) in ways.clone() {
        match Grid::new(rows, keeps_blanks, has_labels).and_then(|grid| grid.visits(reading)) {
            Ok(visits) if visits.is_tour() => return Ok(visits),
            Ok(visits) => best = best.into_iter().chain([visits]).min_by_key(Visits::faults),
            Err(cause) => first_error = first_error.or(Some(cause).filter(|_| !has_labels)),
        }
    }
    if let Some(rows) = with_last_row_filled(rows) {
        let read = |(keeps_blanks, has_labels)| Grid::new(&rows, keeps_blanks, has_labels)?.visits(reading);
        if let Some(tour) = ways.find_map(|way| read(way).ok().filter(Visits::is_tour)) {
            return Ok(tour);
        }
    }
    let width = best.as_ref().map_or_else(|| usual_width(rows.iter().map(|row| row.items.len())), |best| best.size.1);
    if let Some(Row { line, word, .. }) = rows.iter().find(|row| is_faulty_row(row, width)) {
        bail!(InvalidInput, "line {line}: `{word:.20}` is not a number or a hole; correct it, or remove the line");
    }
    let visits = match (best, first_error) {
        (Some(visits), error) if error.is_none() || visits.is_understood() => visits,
        (_, error) => return Err(error.expect("some way was tried")),
    };
    if visits.is_understood() {
        return Ok(visits);
    }
    let (size @ (height, width), count) = (visits.size, visits.order.len());
    let shown = rows.iter().filter(|row| row.words == 0).take(3);
    let shown: String = shown.map(|row| format!("\n  line {}: {}", row.line, excerpt(row.numbers()))).collect();
    let doubt = if size.0.min(size.1) == 1 {
        "whose rows are not known".into()
    } else {
        format!("that are far from 1 to {count}")
    };
    bail!(
        InvalidInput,
        "this reads as a {height}x{width} grid of numbers {doubt}; write a grid of visit numbers with a row on each \
         line, or squares such as a1 c2. It begins:{shown}"
    )
}

/// A short last row ends in holes, if that makes a tour.
fn with_last_row_filled<'a>(rows: &[Row<'a>]) -> Option<Vec<Row<'a>>> {
    let mut of_numbers = (0..rows.len()).rev().filter(|&index| rows[index].words == 0);
    let last = of_numbers.next()?;
    let width = rows[of_numbers.next()?].items.len();
    (rows[last].items.len() < width).then(|| {
        let mut rows = rows.to_vec();
        rows[last].items.resize(width, Item::NamedHole);
        rows
    })
}

/// Whether a line with words is rather a row with a slip of the pen than a title.
fn is_faulty_row(row: &Row, width: usize) -> bool {
    let items = row.items.iter().filter(|&&item| item != Item::Blank).count();
    row.words > 0 && (items >= width.max(2) || items > row.words && items + row.words >= width)
}

/// The commonest length, and of those the greatest.
fn usual_width(lengths: impl Iterator<Item = usize>) -> usize {
    let mut lengths = Vec::from_iter(lengths);
    lengths.sort_unstable();
    lengths.chunk_by(|a, b| a == b).max_by_key(|same| same.len() * same[0]).map_or(0, |same| same[0])
}

/// Whether numbers run like the labels of rows or columns: up or down by one, from or to 0 or 1.
pub fn is_labels(numbers: impl Iterator<Item = u32> + Clone) -> bool {
    let steps_by =
        |step: i64| numbers.clone().zip(numbers.clone().skip(1)).all(|(a, b)| i64::from(b) - i64::from(a) == step);
    (steps_by(1) || steps_by(-1)) && numbers.clone().count() > 2 && numbers.min() <= Some(1)
}

struct Grid {
    cells: Vec<Vec<Item>>,
    /// The numbers on the lines that were passed over.
    strays: Vec<u32>,
    /// Why the grid is not to be trusted unless it is a tour.
    ragged: Option<Error>,
}

impl Grid {
    fn new(rows: &[Row], keeps_blanks: bool, has_labels: bool) -> Result<Self> {
        let cells =
            |row: &Row| Vec::from_iter(row.items.iter().copied().filter(|&item| keeps_blanks || item != Item::Blank));
        let is_labels_row = |row: &Row| has_labels && is_labels(row.numbers());
        let mut lines: Vec<_> =
            rows.iter().filter(|row| row.words == 0 && !is_labels_row(row)).map(|row| (row, cells(row))).collect();
        let has_numbers = |row: &Row| row.numbers().next().is_some();
        let width = usual_width(lines.iter().filter(|(row, _)| has_numbers(row)).map(|(_, cells)| cells.len()));
        // A line of holes that does not fit the grid is an ornament.
        lines.retain(|(row, cells)| has_numbers(row) || cells.len() == width);
        let Some(model) =
            lines.iter().find(|(_, cells)| cells.len() == width).map(|(row, _)| row.line).filter(|_| width > 0)
        else {
            bail!(InvalidInput, "there is no tour here; write a grid of visit numbers, or squares such as a1 c2");
        };
        let ragged = lines.iter().find(|(_, cells)| cells.len() != width).map(|(row, cells)| {
            let (line, length) = (row.line, cells.len());
            error!(
                InvalidInput,
                "the row on line {line} has {length} numbers but the row on line {model} has {width}; give every \
                 square a number, or `#` for a hole"
            )
        });
        let (fitting, others): (Vec<_>, Vec<_>) = lines.into_iter().partition(|(_, cells)| cells.len() == width);
        let strays = others.into_iter().map(|(row, _)| row).chain(rows.iter().filter(|row| is_faulty_row(row, width)));
        let mut grid = Self {
            strays: strays.flat_map(Row::numbers).collect(),
            cells: fitting.into_iter().map(|(_, cells)| cells).collect(),
            ragged,
        };
        grid.trim(has_labels);
        Ok(grid)
    }

    /// Takes blank rows and columns off the edges, and columns of labels.
    fn trim(&mut self, has_labels: bool) {
        let is_blank = |row: &Vec<Item>| row.iter().all(|&item| item == Item::Blank);
        let is_margin = |cells: &[Vec<Item>], column: usize| {
            let numbers = cells
                .iter()
                .filter_map(move |row| if let Item::Number(number) = row[column] { Some(number) } else { None });
            cells.iter().all(|row| row[column] == Item::Blank)
                || has_labels && numbers.clone().count() == cells.len() && is_labels(numbers)
        };
        for _ in 0..2 {
            while self.cells.pop_if(|row| is_blank(row)).is_some() {}
            while self.cells[0].len() > 1 && is_margin(&self.cells, self.cells[0].len() - 1) {
                self.cells.iter_mut().for_each(|row| _ = row.pop());
            }
            self.cells.reverse();
            self.cells.iter_mut().for_each(|row| row.reverse());
        }
    }

    fn visits(self, reading: Reading) -> Result<Visits> {
        let (items, size) = (self.cells.concat(), (self.cells.len(), self.cells[0].len()));
        let mut visits = Visits::new(&items, size, reading)?;
        if visits.missing == 0 && 2 * visits.illegal_moves > items.len() && items.len() >= MIN_REARRANGED_CELLS {
            // One line may be a square board, and the numbers may be those of the squares in the order of the visits.
            let side = items.len().isqrt();
            let size = if size.0.min(size.1) == 1 && side * side == items.len() { (side, side) } else { size };
            let mut cells = Vec::from_iter(0..items.len() as u32);
            cells.sort_by_key(|&cell| items[cell as usize]);
            let inverse = Vec::from_iter(cells.into_iter().map(|cell| Item::Number(cell + 1)));
            let mut others = [&items, &inverse].into_iter().flat_map(|other| Visits::new(other, size, reading));
            visits = others.find(Visits::is_tour).unwrap_or(visits);
        }
        // A line that would continue the tour is a row of it, and no title.
        let next = visits.order.last().map_or(0, |&(last, _)| last.saturating_add(1));
        visits.missing += usize::from(self.strays.contains(&next));
        match self.ragged {
            Some(cause) if visits.missing > 0 => Err(cause),
            _ => Ok(visits),
        }
    }
}
