//! Reading a tour as people write it: a grid of visit numbers, or a list of squares.

mod lines;

use turanga_core::{Piece, Result, bail, text};

use self::lines::{Item, Row};
use crate::tour::Rules;
use crate::{Answer, NoTour, Place, Tour};

impl Tour {
    /// Reads a grid of visit numbers, or a list of squares such as `a1 c2` or `0,0 1,2`, and checks it.
    ///
    /// The text may be UTF-8 or UTF-16, with any separators, brackets and a title. Numbers may count from 0 or 1, in
    /// any of the [`Numerals`](crate::Numerals). In a grid, `#` is a hole. A list's board is the smallest that
    /// holds it.
    pub fn read(file: impl AsRef<[u8]>, piece: &Piece) -> Result<Answer> {
        let rows = lines::rows(&text::decode(file.as_ref())?)?;
        if let Some(path) = chess_squares(&rows).or_else(|| pairs(&rows)) {
            let size = path.iter().fold((1, 1), |size, place| (size.0.max(place.0 + 1), size.1.max(place.1 + 1)));
            return Ok(Rules::new(size, piece)?.check(path, |_| false));
        }
        let Some(first) = rows.first() else {
            bail!(InvalidInput, "there is no tour here; write a grid of visit numbers, or squares such as a1 c2");
        };
        if let Some(row) = rows.iter().find(|row| row.items.len() != first.items.len()) {
            bail!(
                InvalidInput,
                "the row on line {} has {} numbers but the row on line {} has {}; give every square a number, \
                 or `#` for a hole",
                row.line,
                row.items.len(),
                first.line,
                first.items.len()
            );
        }
        let rules = Rules::new((rows.len(), first.items.len()), piece)?;
        let is_hole = |(row, column): Place| rows[row].items[column] == Item::Hole;
        Ok(follow_numbers(&rows, &rules).and_then(|path| rules.check(path, is_hole)))
    }
}

/// The path of a list such as `a1 c2`, whose moves may be numbered.
fn chess_squares(rows: &[Row]) -> Option<Vec<Place>> {
    let square = |item: &Item| match *item {
        Item::Square { file, rank } => Some((rank as usize, file as usize)),
        _ => None,
    };
    let squares: Vec<_> = rows.iter().flat_map(|row| &row.items).filter_map(square).collect();
    let top = squares.iter().map(|&(rank, _)| rank).max()?;
    Some(squares.into_iter().map(|(rank, file)| (top - rank, file - 1)).collect())
}

/// The path of a list of rows and columns. Unlike a grid of two columns, it has no holes and repeats a number.
fn pairs(rows: &[Row]) -> Option<Vec<Place>> {
    let pair = |row: &Row| match row.items[..] {
        [Item::Number(row), Item::Number(column)] => Some((row as usize, column as usize)),
        _ => None,
    };
    let path: Vec<Place> = rows.iter().map(pair).collect::<Option<_>>()?;
    let mut numbers: Vec<_> = path.iter().flat_map(|&(row, column)| [row, column]).collect();
    numbers.sort_unstable();
    let origin = usize::from(*numbers.first()? > 0);
    let repeats = numbers.windows(2).any(|two| two[0] == two[1]);
    repeats.then(|| path.into_iter().map(|(row, column)| (row - origin, column - origin)).collect())
}

/// The squares of a grid in the order of their numbers, or the first gap, repeat or illegal move on the way.
fn follow_numbers(rows: &[Row], rules: &Rules) -> std::result::Result<Vec<Place>, NoTour> {
    let mut visits = Vec::new();
    for (row, Row { items, .. }) in rows.iter().enumerate() {
        for (column, &item) in items.iter().enumerate() {
            if let Item::Number(number) = item {
                visits.push((number as usize, (row, column)));
            }
        }
    }
    visits.sort_unstable();
    let origin = visits.first().map_or(1, |&(number, _)| number.min(1));
    for (index, &(number, place @ (row, column))) in visits.iter().enumerate() {
        let expected = origin + index;
        if number > expected {
            return Err(NoTour(format!("there is a gap: no square has the number {expected}")));
        }
        if let Some((_, other)) = visits.get(index + 1).filter(|&&(next, _)| next == number) {
            return Err(NoTour(format!("{number} is repeated, at {row},{column} and at {},{}", other.0, other.1)));
        }
        if index > 0 {
            rules.check_move(number, visits[index - 1].1, place)?;
        }
    }
    Ok(visits.into_iter().map(|(_, place)| place).collect())
}
