//! What is known about the knight on a rectangle without a search.

use crate::NoTour;
use crate::query::Setting;

/// Why the knight has no such tour of a rectangle. Only boards of under 30 squares can have another reason.
pub fn obstacle(setting: &Setting) -> Option<NoTour> {
    if !setting.is_knight_on_rectangle() || setting.board.cells() == 1 {
        return None;
    }
    let (rows, columns) = setting.board.size();
    match (rows.min(columns), rows.max(columns)) {
        (1 | 2, _) | (3, 3) => Some(NoTour(format!("the knight cannot reach every square of {rows}x{columns}"))),
        (3, 6 | 8) if setting.is_closed => {
            Some(NoTour(format!("by Schwenk's theorem, {rows}x{columns} has no closed tour; 3x10 is the shortest")))
        }
        _ => colour_count(setting).or_else(|| four_lines(setting)),
    }
}

/// The knight changes colour with every move.
pub fn colour_count(setting: &Setting) -> Option<NoTour> {
    let (rows, columns) = setting.board.size();
    if !setting.is_knight_on_rectangle() || rows % 2 == 0 || columns % 2 == 0 {
        return None;
    }
    let reason = format!("every move changes colour, and {rows}x{columns} has one more square of its corners' colour");
    match setting.start {
        _ if setting.is_closed => Some(NoTour(format!("{reason}, so no tour closes (Schwenk's theorem)"))),
        Some((row, column)) if (row + column) % 2 == 1 => {
            Some(NoTour(format!("{reason}, so a tour starts on that colour, and {row},{column} has the other")))
        }
        _ => None,
    }
}

/// On four rows, half the squares are outer, and no move joins two of those.
fn four_lines(setting: &Setting) -> Option<NoTour> {
    let axes = [
        ("rows", setting.board.size().0, setting.start.map(|(row, _)| row)),
        ("columns", setting.board.size().1, setting.start.map(|(_, column)| column)),
    ];
    axes.into_iter().filter(|&(_, side, _)| side == 4).find_map(|(lines, _, start)| {
        let (tour, credit) = match start {
            _ if setting.is_closed => ("a closed tour".into(), " (Schwenk's theorem)"),
            Some(1 | 2) => (format!("a tour from one of the inner {lines}"), ""),
            _ => return None,
        };
        Some(NoTour(format!(
            "on four {lines}, every move from the outer two leads to the inner two, so {tour} would take them by turns \
             and visit outer squares of one colour only{credit}"
        )))
    })
}
