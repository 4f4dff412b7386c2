//! Reading a mask as people and programs write it, and refusing one whose shape is uncertain.

use std::collections::BTreeSet;

use super::rows::{self, Cell, Row, USUAL_HOLES};
use super::{Mask, titles};
use crate::{Error, Remedy, Result, bail, error, text};

const MAX_CELLS: usize = 1 << 24;

impl Mask {
    /// With a `hole`, every other symbol is a square. Without one, `.` is.
    pub fn read(file: &[u8], hole: Option<&str>) -> Result<Self> {
        if hole.is_some_and(|hole| hole.is_empty() || hole.contains(char::is_whitespace)) {
            bail!(InvalidInput, "the symbol for a hole cannot be blank or have a space; give one such as 1 or X");
        }
        let (text, mut rows, mut cells) = (text::decode(file)?, Vec::new(), 0);
        for (line, text) in rows::split(&text) {
            let row = Row::new(line, text, hole);
            cells += row.filled();
            if cells > MAX_CELLS {
                bail!(TooLarge, "line {line}: a mask has at most {MAX_CELLS} cells, such as 4096x4096");
            }
            rows.push(row);
        }
        let first = rows.iter().position(|row| row.filled() > 0 && !titles::has_words(row));
        let Some((first, (a, b))) = first.and_then(|first| Some((first, titles::size_line(&rows[first])?))) else {
            return assemble(&rows);
        };
        match assemble(&rows[first + 1..]) {
            Ok(mask) if [(a, b), (b, a)].contains(&mask.size()) => Ok(mask),
            // The numbers may be a row of cells.
            _ if hole.is_some() => assemble(&rows),
            Ok(mask) => {
                let (line, (rows, columns)) = (rows[first].line, mask.size());
                bail!(
                    InvalidInput,
                    "line {line} gives the size {a}x{b}, but the mask is {rows}x{columns}; correct one of them"
                )
            }
            Err(cause) => assemble(&rows).and(Err(cause)),
        }
    }
}

fn assemble(rows: &[Row]) -> Result<Mask> {
    let rows = titles::remove(rows)?;
    let Some(first) = rows.first() else { return Err(no_squares()) };
    match first.hole {
        None => check_usual_symbols(&rows)?,
        Some(hole) => check_named_symbols(&rows, hole)?,
    }
    let end = |row: &Row| row.cells.iter().rposition(|&cell| cell != Cell::Empty).map_or(0, |last| last + 1);
    let widest =
        rows.iter().copied().reduce(|widest, row| if end(row) > end(widest) { row } else { widest }).unwrap_or(first);
    let (width, longest) = (end(widest), rows.iter().map(|row| row.longest).max().unwrap_or(1));
    // Separators fix the width, and so leave no room for a space to be a cell.
    let is_delimited = rows.iter().any(|row| row.is_delimited());
    for row @ Row { line, cells, gaps, .. } in &rows {
        let other = widest.line;
        if row.filled() == 0 {
            bail!(InvalidInput, "line {line} is blank inside the mask; remove it, or fill it with holes");
        }
        if cells.len() < width {
            bail!(
                InvalidInput,
                "line {line} has {} cells but line {other} has {width}; mark every hole, since a space is not one",
                cells.len()
            );
        }
        // Symbols of unequal length are padded by up to their difference on either side.
        if !is_delimited
            && gaps.iter().zip(&widest.gaps).any(|(&gap, &other)| usize::from(gap.abs_diff(other)) >= longest)
        {
            bail!(
                InvalidInput,
                "line {line} is not spaced as line {other} is, so the shape is uncertain; mark every hole, since a space is not one"
            );
        }
    }
    let is_used = |&column: &usize| rows.iter().any(|row| row.cells[column] != Cell::Empty);
    let columns: Vec<usize> = (0..width).filter(is_used).collect();
    if rows.len() * columns.len() > MAX_CELLS {
        bail!(TooLarge, "a mask has at most {MAX_CELLS} cells, such as 4096x4096");
    }
    let is_hole = rows.iter().flat_map(|row| columns.iter().map(|&column| row.cells[column] != Cell::Square));
    Some(Mask::new(columns.len(), is_hole.collect())).filter(|mask| mask.squares() > 0).ok_or_else(no_squares)
}

fn no_squares() -> Error {
    error!(InvalidInput, "the mask has no squares").with_remedies([Remedy::Hole])
}

fn first_unknown<'a>(rows: &[&Row<'a>]) -> Option<(usize, usize, &'a str)> {
    rows.iter().find_map(|row| {
        let index = row.cells.iter().position(|&cell| cell == Cell::Unknown)?;
        Some((row.line, index + 1, row.symbols().nth(index)?))
    })
}

fn check_usual_symbols(rows: &[&Row]) -> Result<()> {
    let mut holes = USUAL_HOLES.iter().filter(|&hole| rows.iter().any(|row| row.text.contains(hole)));
    let fault = match (first_unknown(rows), holes.next().zip(holes.next())) {
        (Some((line, cell, symbol)), _) => format!("line {line}, cell {cell}: {symbol:?} could be a square or a hole"),
        (None, Some((one, other))) => format!("the mask has both `{one}` and `{other}`, and either could be the hole"),
        (None, None) => return Ok(()),
    };
    Err(error!(InvalidInput, "{fault}").with_remedies([Remedy::Hole]))
}

/// Anything at all passes for a square, so the likely slips are looked for.
fn check_named_symbols(rows: &[&Row], hole: &str) -> Result<()> {
    if let Some((line, _, symbol)) = first_unknown(rows) {
        bail!(InvalidInput, "line {line}: `{symbol:.20}` could be one cell or several; give each cell one character");
    }
    let symbols = |row: &Row| row.symbols().filter(|symbol| !symbol.is_empty()).map(String::from).collect::<Vec<_>>();
    if !rows.iter().any(|row| row.cells.contains(&Cell::Hole)) {
        let kinds: BTreeSet<_> =
            rows.iter().flat_map(|row| row.symbols()).filter(|symbol| !symbol.is_empty()).collect();
        if let [one, other] = Vec::from_iter(kinds)[..] {
            bail!(
                InvalidInput,
                "the mask is drawn in `{one:.20}` and `{other:.20}`, and has no `{hole}`; name one of those as the hole"
            );
        }
    }
    let left =
        rows.iter().filter_map(|row| row.symbols().find(|symbol| !symbol.is_empty())).map(String::from).collect();
    let repeats = |row: &&Row| symbols(row).windows(2).any(|pair| pair[0] == pair[1] && pair[0] != hole);
    if [symbols(rows[0]), left].iter().any(|edge| is_counting(edge)) && rows.iter().any(repeats) {
        bail!(
            InvalidInput,
            "line {}: the rows or columns seem to have labels, which would count as cells; remove them",
            rows[0].line
        );
    }
    Ok(())
}

/// Whether the symbols run like 1 2 3 or c b a, but for a corner.
fn is_counting(symbols: &[String]) -> bool {
    let value =
        |symbol: &String| symbol.parse().ok().or_else(|| symbol.parse::<char>().ok().map(|c| i64::from(u32::from(c))));
    let runs = |symbols: &[String]| {
        let is_step = |step| {
            symbols
                .windows(2)
                .all(|pair| value(&pair[0]).zip(value(&pair[1])).is_some_and(|(a, b)| b.checked_sub(a) == Some(step)))
        };
        symbols.len() > 2 && (is_step(1) || is_step(-1))
    };
    runs(symbols) || symbols.get(1..).is_some_and(runs)
}
