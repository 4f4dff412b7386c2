//! What is known without a search.

use crate::query::Setting;
use crate::{NoTour, Place};

/// Why there is no such tour. For the knight on a rectangle, only a board of under 30 squares or a pair of given ends
/// can have another reason.
pub fn obstacle(setting: &Setting) -> Option<NoTour> {
    if !setting.is_knight_on_rectangle() || setting.board.cells() == 1 {
        return ends_apart(setting);
    }
    let (rows, columns) = setting.board.size();
    match (rows.min(columns), rows.max(columns)) {
        (1 | 2, _) | (3, 3) => Some(NoTour::new(format!("the knight cannot reach every square of {rows}x{columns}"))),
        (3, 6 | 8) if setting.is_closed => Some(NoTour::new(format!(
            "by Schwenk's theorem, {rows}x{columns} has no closed tour; 3x10 is the shortest"
        ))),
        _ => colour_count(setting).or_else(|| four_lines(setting)).or_else(|| ends_apart(setting)),
    }
}

/// A setting is closed and has an end only if the end is not next to the start.
pub fn ends_apart(setting: &Setting) -> Option<NoTour> {
    let (start, end) = setting.start.zip(setting.end).filter(|_| setting.is_closed)?;
    Some(NoTour::new(format!("no tour closes by a move from {},{} to {},{}", end.0, end.1, start.0, start.1)))
}

/// The knight changes colour with every move.
pub fn colour_count(setting: &Setting) -> Option<NoTour> {
    let (rows, columns) = setting.board.size();
    if !setting.is_knight_on_rectangle() {
        return None;
    }
    let is_odd = |&(row, column): &Place| (row + column) % 2 == 1;
    if rows % 2 == 0 || columns % 2 == 0 {
        let (start, end) = setting.start.zip(setting.end).filter(|(start, end)| is_odd(start) == is_odd(end))?;
        return Some(NoTour::new(format!(
            "every move changes colour, so a tour of {rows}x{columns} ends on the colour that it did not start on, \
             but {},{} and {},{} have the same",
            start.0, start.1, end.0, end.1
        )));
    }
    let reason = format!("every move changes colour, and {rows}x{columns} has one more square of its corners' colour");
    if setting.is_closed {
        return Some(NoTour::new(format!("{reason}, so no tour closes (Schwenk's theorem)")));
    }
    let place @ (row, column) = setting.start.into_iter().chain(setting.end).find(is_odd)?;
    let verb = if setting.is_reversed || Some(place) == setting.end { "ends" } else { "starts" };
    Some(NoTour::new(format!("{reason}, so a tour {verb} on that colour, and {row},{column} has the other")))
}

/// On four rows, half the squares are outer, and no move joins two of those.
fn four_lines(setting: &Setting) -> Option<NoTour> {
    let ends = || setting.start.into_iter().chain(setting.end);
    let axes = [
        ("rows", setting.board.size().0, ends().any(|(row, _)| matches!(row, 1 | 2))),
        ("columns", setting.board.size().1, ends().any(|(_, column)| matches!(column, 1 | 2))),
    ];
    axes.into_iter().filter(|&(_, side, _)| side == 4).find_map(|(lines, _, has_inner_end)| {
        let (tour, credit) = match has_inner_end {
            _ if setting.is_closed => ("a closed tour".into(), " (Schwenk's theorem)"),
            true => (format!("a tour from or to one of the inner {lines}"), ""),
            false => return None,
        };
        Some(NoTour::new(format!(
            "on four {lines}, every move from the outer two leads to the inner two, so {tour} would take them by turns \
             and visit outer squares of one colour only{credit}"
        )))
    })
}
