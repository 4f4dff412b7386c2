//! A bitmap font for printable ASCII, so that a PNG needs no font from the system.

/// Bands of sixteen glyphs in ASCII order, with a blank line after each band. `#` is a dot.
const SHEET: &str = include_str!("font.txt");
const GLYPHS_A_BAND: usize = 16;
const HEIGHT: usize = 9;
pub const CAPITAL_HEIGHT: usize = 7;
/// Five columns of dots and a gap.
pub const ADVANCE: usize = 6;

/// The row and column of each dot. A character that the font lacks is drawn as a box.
pub fn dots(character: char) -> impl Iterator<Item = (usize, usize)> {
    let index = match character {
        ' '..='~' => character,
        '×' => 'x',
        '−' | '–' | '—' => '-',
        '·' | '…' => '.',
        _ => '\u{7f}',
    } as usize
        - ' ' as usize;
    let band = SHEET.lines().skip(index / GLYPHS_A_BAND * (HEIGHT + 1)).take(HEIGHT);
    band.enumerate().flat_map(move |(row, line)| {
        let marks = line.bytes().skip(index % GLYPHS_A_BAND * ADVANCE).take(ADVANCE);
        marks.enumerate().filter(|&(_, mark)| mark == b'#').map(move |(column, _)| (row, column))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_character_has_its_own_glyph() {
        let glyphs: HashSet<Vec<_>> = (' '..='~').chain(['स']).map(|character| dots(character).collect()).collect();
        assert_eq!(glyphs.len(), 96);
    }

    #[test]
    fn glyphs_are_read_from_the_right_place() {
        assert_eq!(dots(' ').count(), 0);
        assert!(dots('|').eq((0..8).map(|row| (row, 2))));
        assert!(dots('-').eq((0..5).map(|column| (3, column))));
    }
}
