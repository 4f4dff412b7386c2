//! Splitting text into the rows of grids, and the lines of words between them.

use crate::numerals::{parse_decimal, parse_roman};

pub const OPENING: [char; 3] = ['[', '(', '{'];
pub const CLOSING: [char; 3] = [']', ')', '}'];
const SEPARATORS: [char; 7] = [',', ';', '\t', '|', '&', '│', '║'];
const HOLES: [&str; 9] = ["#", "##", "*", "**", "x", "xx", "null", "none", "nan"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Number(u32),
    Hole,
    /// -1, which a search also leaves in the squares that it did not reach.
    MinusOne,
    /// The symbol that the user named for a hole, or what a short last row lacks.
    NamedHole,
    /// An empty cell, a dash or a dot: a hole, or only layout.
    Blank,
}

#[derive(Clone)]
pub struct Row<'a> {
    pub line: usize,
    pub items: Vec<Item>,
    /// How many of its words are not items, and the first of them. With any, it is a title or a faulty row.
    pub words: usize,
    pub word: &'a str,
    /// Whether something other than a row came before it, as it does before a new tour.
    pub follows_break: bool,
}

impl Row<'_> {
    pub fn numbers(&self) -> impl Iterator<Item = u32> + Clone {
        self.items.iter().filter_map(|&item| if let Item::Number(number) = item { Some(number) } else { None })
    }
}

/// Every row has an item.
pub fn rows<'a>(text: &'a str, hole: Option<&str>) -> Vec<Row<'a>> {
    let (mut rows, is_roman) = (Vec::<Row>::new(), is_roman(text));
    let (mut depth, mut is_unfinished, mut follows_break) = (0, false, true);
    let pieces = (1..).zip(text.lines()).flat_map(|(line, text)| {
        text.split_inclusive("]]").chain(text.is_empty().then_some("")).map(move |text| (line, text))
    });
    for (line, piece) in pieces {
        let content = without_labels(piece);
        depth += content.matches('[').count() as i64 - content.matches(']').count() as i64;
        let has_digits = content.chars().any(char::is_numeric);
        let read = |part| Row::new(line, part, Symbols { is_roman: is_roman && !has_digits, hole }, depth > 0);
        let parts: Vec<_> =
            content.split_inclusive(CLOSING).map(|part| (read(part), part.ends_with(CLOSING))).collect();
        let is_frame = !has_digits
            && content.contains(['+', '|'])
            && !content.contains(char::is_alphabetic)
            && !content.contains('#');
        if is_frame || parts.iter().any(|(row, _)| row.words > 0) || parts.iter().all(|(row, _)| row.items.is_empty()) {
            rows.extend(Some(read(content)).filter(|row| row.words > 0 && !row.items.is_empty()));
            (follows_break, is_unfinished) = (true, false);
            continue;
        }
        for (row, is_closed) in parts {
            let has_items = !row.items.is_empty();
            match rows.last_mut() {
                Some(last) if is_unfinished => last.items.extend(row.items),
                _ if has_items => rows.push(Row { follows_break: std::mem::take(&mut follows_break), ..row }),
                _ => {}
            }
            // Programs that print nested lists break their lines anywhere.
            is_unfinished = (is_unfinished || has_items) && depth > 1 && !is_closed;
        }
        follows_break |= content.ends_with("]]");
    }
    rows
}

/// Whether Roman numerals outnumber the others. If not, `c` and `d` are labels, and `X` is a hole.
fn is_roman(text: &str) -> bool {
    let words = text
        .split(|c: char| !c.is_ascii_alphabetic())
        .filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("x"));
    let romans = words.filter_map(parse_roman).count();
    romans > 0 && digit_runs(text).nth(romans - 1).is_none()
}

pub fn digit_runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_numeric()).filter(|run| !run.is_empty())
}

/// Drops what stands around a nested list, such as the keys of a JSON object, and before a row, as `[1,]` or `Row 1:`.
fn without_labels(line: &str) -> &str {
    let start = line.find("[[").or_else(|| line.find("{{")).unwrap_or(0);
    let end = line.rfind("]]").or_else(|| line.rfind("}}")).filter(|&end| end >= start);
    let line = &line[start..end.map_or(line.len(), |end| end + 2)];
    let is_label = |label: &str| !label.contains(',') && label.split_whitespace().count() <= 2;
    let labelled = line.split_once(",]").or_else(|| line.split_once(": ")).filter(|(label, rest)| {
        is_label(label)
            && label.contains(char::is_numeric)
            && !rest.contains(char::is_alphabetic)
            && !rest.contains(':')
    });
    labelled.map_or(line, |(_, rest)| rest)
}

impl<'a> Row<'a> {
    fn new(line: usize, text: &'a str, symbols: Symbols, is_in_list: bool) -> Self {
        let is_separated =
            !is_in_list && text.contains(SEPARATORS) && !text.contains(OPENING) && !text.contains(CLOSING);
        let (mut items, mut letters) = (Vec::new(), Vec::new());
        for field in text.split(SEPARATORS) {
            if is_separated && field.trim().trim_matches('"').is_empty() {
                items.push(Item::Blank);
            }
            // A backslash begins a command of TeX.
            for word in field.split_whitespace().filter(|word| !word.starts_with('\\')) {
                let word = word.trim_matches(|c| OPENING.contains(&c) || CLOSING.contains(&c) || c == '"' || c == '\'');
                if let Some(item) = symbols.item(word) {
                    items.push(item);
                    continue;
                }
                for part in word.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()) {
                    match symbols.item(part) {
                        Some(item) => items.push(item),
                        None => letters.push((items.len(), part)),
                    }
                }
            }
        }
        // One letter before or after a row of numbers is its label.
        let is_number = |item: &Item| matches!(item, Item::Number(_));
        let is_label = |&(at, word): &(usize, &str)| {
            let (before, after) = items.split_at(at);
            word.len() == 1 && before.iter().any(is_number) != after.iter().any(is_number)
        };
        if letters.len() <= 2 && letters.iter().all(is_label) {
            letters.clear();
        }
        Self {
            line,
            items,
            words: letters.len(),
            word: letters.first().map_or("", |&(_, word)| word),
            follows_break: false,
        }
    }
}

/// What the words of a row stand for.
#[derive(Clone, Copy)]
struct Symbols<'a> {
    is_roman: bool,
    hole: Option<&'a str>,
}

impl Symbols<'_> {
    fn item(self, word: &str) -> Option<Item> {
        let item = item(word, self.is_roman);
        let is_number = matches!(item, Some(Item::Number(_) | Item::MinusOne));
        // The hole `0` may be written `00` or `0.0`.
        let is_hole = |hole| word == hole || is_number && item == self::item(hole, false);
        if self.hole.is_some_and(is_hole) { Some(Item::NamedHole) } else { item }
    }
}

fn item(word: &str, is_roman: bool) -> Option<Item> {
    if word.is_empty() {
        return None;
    }
    // Spreadsheets and NumPy write 12 as `12.0` or `1.2e+01`.
    let whole = || word.parse::<f64>().ok().filter(|value| value.fract() == 0.0 && word.contains(['.', '+', '-']));
    match parse_decimal(word).or_else(|| parse_roman(word).filter(|_| is_roman)) {
        Some(number) => Some(Item::Number(number)),
        None if HOLES.iter().any(|hole| hole.eq_ignore_ascii_case(word)) => Some(Item::Hole),
        None if word.chars().all(|c| "-–—._·".contains(c)) => Some(Item::Blank),
        None => match whole()? {
            -1.0 => Some(Item::MinusOne),
            value => (value >= 0.0).then_some(Item::Number(value as u32)),
        },
    }
}
