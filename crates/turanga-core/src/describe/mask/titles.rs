//! Telling a mask's rows from its titles and comments. In doubt a line is a row, since a bad row is refused and a lost
//! one would go unseen.

use super::rows::{Cell, Row};
use crate::{Result, bail};

const COMMENT_MARKS: [&str; 3] = ["#", "//", "%"];

/// Leaves the rows from the first to the last, without the comments among them.
pub fn remove<'a>(rows: &'a [Row<'a>]) -> Result<Vec<&'a Row<'a>>> {
    let sure: Vec<&Row> = rows.iter().filter(|row| row.filled() > 0 && is_surely_a_row(row)).collect();
    let width = sure.get(sure.len() / 2).map(|row| row.filled());
    let mut marked = Vec::new();
    for row in rows {
        let is_title = row.filled() > 0 && !is_surely_a_row(row) && is_title(row, width, &sure)?;
        marked.push((row, is_title));
    }
    let is_comment = |row: &Row| COMMENT_MARKS.iter().any(|mark| row.text.trim_start().starts_with(mark));
    let has_comments = marked.iter().any(|&(row, is_title)| is_title && is_comment(row));
    let is_bare_comment = |row: &Row| has_comments && row.text.trim() == "#" && width != Some(1);
    marked.retain(|&(row, is_title)| !(is_title && is_comment(row) || is_bare_comment(row) || is_rule(row)));

    let is_row = |&(row, is_title): &(&Row, bool)| !is_title && row.filled() > 0;
    let ends = marked.iter().position(is_row).zip(marked.iter().rposition(is_row));
    Ok(ends.map_or(&[][..], |(first, last)| &marked[first..=last]).iter().map(|&(row, _)| row).collect())
}

/// The one or two numbers of a line such as `4 5` or `4x5`.
pub fn size_line(row: &Row) -> Option<(u64, u64)> {
    let numbers = row.text.split(|c: char| c.is_whitespace() || ",;xX×\"".contains(c)).filter(|word| !word.is_empty());
    match numbers.take(3).map(|word| word.parse().ok()).collect::<Option<Vec<u64>>>()?[..] {
        [side] => Some((side, side)),
        [rows, columns] => Some((rows, columns)),
        _ => None,
    }
}

/// Whether two different letters stand together, and neither is a hole.
pub fn has_words(row: &Row) -> bool {
    let mut runs = row.text.split(|c| !is_letter(c, row));
    runs.any(|run| run.chars().zip(run.chars().skip(1)).any(|(a, b)| a != b))
}

fn is_letter(c: char, row: &Row) -> bool {
    c.is_alphabetic() && !row.hole.unwrap_or("Xx").contains(c)
}

fn is_surely_a_row(row: &Row) -> bool {
    match row.hole {
        None => !row.cells.contains(&Cell::Unknown),
        Some(hole) => !has_words(row) || hole.chars().count() > 1 && row.cells.contains(&Cell::Hole),
    }
}

fn is_title(row: &Row, width: Option<usize>, sure: &[&Row]) -> Result<bool> {
    let Some(width) = width else { return Ok(has_words(row)) };
    let is_known = |symbol| sure.iter().any(|row| row.symbols().any(|known| known == symbol));
    let is_whole_row = |text| {
        let run = Row::new(row.line, text, row.hole);
        let squares =
            run.symbols().zip(&run.cells).filter(|&(symbol, &cell)| cell == Cell::Square && is_known(symbol)).count();
        squares > 0 && squares + run.count(Cell::Hole) >= width
    };
    if row.text.split(|c| is_letter(c, row) || c == ':').any(is_whole_row) {
        return Ok(false);
    }
    if row.hole.is_none() {
        return Ok(2 * row.count(Cell::Square) < row.filled() && (has_words(row) || row.filled() != width));
    }
    if row.filled() == width && !row.symbols().all(is_known) {
        bail!(InvalidInput, "line {} could be a title or a row; remove it, or put spaces between its cells", row.line);
    }
    Ok(row.filled() != width)
}

/// A line of a table's frame, such as `+---+` or `|---|`, or a fence of Markdown.
fn is_rule(row: &Row) -> bool {
    let is_drawn =
        row.text.contains("--") && row.text.contains(['+', '|']) && row.text.chars().all(|c| "+|-: ".contains(c));
    (is_drawn || row.text.starts_with("```")) && !row.hole.is_some_and(|hole| row.text.contains(hole))
}
