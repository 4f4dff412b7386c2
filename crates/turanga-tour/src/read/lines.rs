//! Finding the rows of a tour among titles, brackets and separators.

use turanga_core::{Result, Square, bail};

use crate::numerals::{parse_decimal, parse_roman};

const CLOSING: [char; 3] = [']', ')', '}'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Number(u32),
    Hole,
    /// As in chess, both from 1.
    Square {
        file: u32,
        rank: u32,
    },
}

pub struct Row {
    pub line: usize,
    pub items: Vec<Item>,
}

/// A line with a word in it: a title, unless it turns out to be a row with a slip of the pen.
struct Prose<'a> {
    line: usize,
    word: &'a str,
    words: usize,
    items: usize,
}

/// Every row has an item, and some row has more than holes.
pub fn rows(text: &str) -> Result<Vec<Row>> {
    let (mut rows, mut prose) = (Vec::<Row>::new(), Vec::new());
    let (mut depth, mut is_unfinished) = (0, false);
    for (line, content) in (1..).zip(text.lines().map(without_labels)) {
        depth += content.matches('[').count() as i64 - content.matches(']').count() as i64;
        let has_digits = words(content).any(|word| parse_decimal(word).is_some());
        let item = |word| parse_item(word, has_digits);
        if let Some(word) = words(content).find(|word| item(word).is_none()) {
            let items = words(content).filter_map(item).count();
            prose.push(Prose { line, word, words: words(content).count() - items, items });
            continue;
        }
        for part in split_rows(content) {
            let items: Vec<Item> = words(part).filter_map(item).collect();
            let has_items = !items.is_empty();
            match rows.last_mut() {
                Some(row) if is_unfinished => row.items.extend(items),
                _ if has_items => rows.push(Row { line, items }),
                _ => {}
            }
            // Programs that print nested lists break their lines anywhere.
            is_unfinished = (is_unfinished || has_items) && depth > 1 && !part.ends_with(CLOSING);
        }
    }
    let has_squares = |row: &Row| row.items.iter().any(|&item| item != Item::Hole);
    let width = rows.iter().find(|row| has_squares(row)).map(|row| row.items.len());
    // A line of `#` that does not fit the grid is an ornament.
    rows.retain(|row| has_squares(row) || Some(row.items.len()) == width);
    let grid_lines = rows.first().zip(rows.last()).map_or(0..0, |(first, last)| first.line..last.line);
    let is_row = |prose: &&Prose| match width {
        _ if grid_lines.contains(&prose.line) => prose.items > 1,
        Some(width) => prose.items > prose.words && prose.items + prose.words >= width,
        None => prose.items > prose.words,
    };
    if let Some(Prose { line, word, .. }) = prose.iter().find(is_row) {
        let word: String = word.chars().take(20).collect();
        bail!(InvalidInput, "line {line}: `{word}` is not a number or a square; correct it, or remove the line");
    }
    Ok(rows)
}

/// Drops what stands around a nested list, such as the keys of a JSON object.
fn without_labels(line: &str) -> &str {
    let start = line.find("[[").or_else(|| line.find("{{")).unwrap_or(0);
    let end = line.rfind("]]").or_else(|| line.rfind("}}")).filter(|&end| end >= start);
    &line[start..end.map_or(line.len(), |end| end + 2)]
}

/// A closing bracket ends a row, and so does a space between pairs: `0,0 1,2`.
fn split_rows(line: &str) -> Vec<&str> {
    let is_pair = |part: &str| part.contains(',') && words(part).count() == 2;
    if line.split_whitespace().all(is_pair) {
        line.split_whitespace().collect()
    } else {
        line.split_inclusive(CLOSING).collect()
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|c: char| !c.is_alphanumeric() && c != '#' && c != '.');
    parts.flat_map(|part| without_zero_fraction(part).split('.')).filter(|word| !word.is_empty())
}

/// Spreadsheets write 12 as `12.0`. Any other point is a separator.
fn without_zero_fraction(part: &str) -> &str {
    part.split_once('.')
        .filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'))
        .map_or(part, |split| split.0)
}

/// Beside digits, a letter is not a Roman numeral: `4 x 8` is a title.
fn parse_item(word: &str, beside_digits: bool) -> Option<Item> {
    let number = parse_decimal(word).or_else(|| parse_roman(word).filter(|_| !beside_digits));
    number.map(Item::Number).or_else(|| match word {
        "#" | "null" => Some(Item::Hole),
        _ if !word.ends_with(|c: char| c.is_ascii_digit()) => None,
        // Chess players write the knight before its square.
        _ => match word.strip_prefix('N').unwrap_or(word).parse().or_else(|_| word.parse()) {
            Ok(Square::Chess(file, rank @ 1..)) => Some(Item::Square { file, rank }),
            _ => None,
        },
    })
}
