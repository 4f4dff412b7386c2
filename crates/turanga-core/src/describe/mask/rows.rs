//! Splitting a mask's text into rows, and a row into cells.

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
const QUOTES: [char; 2] = ['"', '\''];

/// Beside `.`, any one of these is the hole without being named.
pub const USUAL_HOLES: [&str; 4] = ["#", "*", "X", "x"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cell {
    Square,
    Hole,
    /// Nothing between two separators.
    Empty,
    Unknown,
}

/// A line, or what stands between two brackets. It may yet turn out to be a title.
pub struct Row<'a> {
    pub line: usize,
    pub text: &'a str,
    pub hole: Option<&'a str>,
    pub cells: Vec<Cell>,
    /// The spaces before each cell, where they could be part of the drawing.
    pub gaps: Vec<u8>,
    /// The characters in the longest symbol.
    pub longest: usize,
}

impl<'a> Row<'a> {
    pub fn new(line: usize, text: &'a str, hole: Option<&'a str>) -> Self {
        let mut row = Self { line, text, hole, cells: Vec::new(), gaps: Vec::new(), longest: 1 };
        for (gap, symbol) in row.spaced_symbols() {
            row.cells.push(cell(symbol, hole));
            row.gaps.push(gap.try_into().unwrap_or(u8::MAX));
            if symbol.len() > row.longest {
                row.longest = row.longest.max(symbol.chars().count());
            }
        }
        row
    }

    /// One for each cell.
    pub fn symbols(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.spaced_symbols().map(|(_, symbol)| symbol)
    }

    pub fn count(&self, cell: Cell) -> usize {
        self.cells.iter().filter(|&&own| own == cell).count()
    }

    pub fn filled(&self) -> usize {
        self.cells.len() - self.count(Cell::Empty)
    }

    /// Whether a separator stands between every two cells.
    pub fn is_delimited(&self) -> bool {
        self.filled() > 1 && self.text.split(SEPARATORS).count() == self.cells.len()
    }

    fn spaced_symbols(&self) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        let Self { text, hole, .. } = *self;
        let is_separator = move |c| SEPARATORS.contains(&c) && !hole.is_some_and(|hole| hole.contains(c));
        // Only with a named hole can a cell be longer than a character, as -1 is.
        let has_words = hole.is_some_and(|hole| {
            let mut words = text.split(|c: char| c.is_whitespace() || is_separator(c)).filter(|word| !word.is_empty());
            hole.chars().count() > 1 || words.nth(1).is_some()
        });
        let is_separated = text.contains(is_separator);
        text.split(is_separator).flat_map(move |field| {
            let unquoted = field.trim().strip_prefix(QUOTES).and_then(|field| field.strip_suffix(QUOTES));
            let field = unquoted.unwrap_or(field);
            let is_one_cell = is_separated && field.trim().chars().nth(1).is_none();
            let mut rest = Some(if is_one_cell || field.trim().is_empty() { field.trim() } else { field.trim_end() });
            std::iter::from_fn(move || {
                let (spaced, text) = rest.map(|spaced| (spaced, spaced.trim_start()))?;
                let end = match has_words {
                    true => text.find(char::is_whitespace).unwrap_or(text.len()),
                    false => text.chars().next().map_or(0, char::len_utf8),
                };
                rest = Some(&text[end..]).filter(|rest| !rest.is_empty());
                Some((spaced[..spaced.len() - text.len()].chars().count(), &text[..end]))
            })
        })
    }
}

fn cell(symbol: &str, hole: Option<&str>) -> Cell {
    match (symbol, hole) {
        ("", _) => Cell::Empty,
        (".", None) => Cell::Square,
        (_, None) if USUAL_HOLES.contains(&symbol) => Cell::Hole,
        (_, Some(hole)) if symbol == hole => Cell::Hole,
        // Beside the hole 1, `0101` could be one cell or four.
        (_, Some(hole)) if symbol.len() == 1 || hole.chars().count() > 1 || !symbol.contains(hole) => Cell::Square,
        _ => Cell::Unknown,
    }
}

/// The text of each row, with the number of its line.
pub fn split(text: &str) -> Vec<(usize, &str)> {
    let is_nested = text.split(OPENING).skip(1).any(|inside| inside.trim().is_empty()) && text.contains(CLOSING);
    if is_nested {
        return bracketed(text, 1);
    }
    let rows = |(line, text): (usize, _)| match str::trim_start(text).starts_with(OPENING) {
        true => bracketed(text, line),
        false => vec![(line, text.trim_end_matches(CLOSING))],
    };
    (1..).zip(text.lines()).flat_map(rows).collect()
}

/// The innermost lists. One that holds long strings is a list of rows.
fn bracketed(text: &str, mut line: usize) -> Vec<(usize, &str)> {
    let mut rows = Vec::new();
    for piece in text.split(CLOSING) {
        if let Some((before, list)) = piece.rsplit_once(OPENING) {
            let (line, strings) = (line + before.matches('\n').count(), list.split(QUOTES).skip(1).step_by(2));
            let is_drawn = |string: &str| string.trim().len() > 1 && !string.contains(char::is_lowercase);
            match strings.clone().any(is_drawn) {
                true => rows.extend(strings.map(|string| (line, string))),
                false => rows.push((line, list)),
            }
        }
        line += piece.matches('\n').count();
    }
    rows
}
