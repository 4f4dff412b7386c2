//! A file of step sets, one to a line, each with an optional name.

use std::collections::HashMap;

use turanga_core::{Piece, Result, bail};

const LONGEST_NAME: usize = 100;
const OPENING: [char; 3] = ['(', '[', '{'];
const CLOSING: [char; 3] = [')', ']', '}'];

/// A piece, and what a file calls it.
#[derive(Clone, Debug, Default)]
pub struct NamedPiece {
    pub name: Option<String>,
    pub piece: Piece,
}

impl NamedPiece {
    /// The line that stands for a step set in a stored spec. It has no brackets, so it has one reading.
    pub fn line(&self) -> String {
        let steps = self.piece.to_string().replace(['{', '}'], "");
        if let Some(name) = &self.name { format!("{name}: {steps}") } else { steps }
    }
}

/// A line, or several if a bracket stays open.
struct Entry {
    number: usize,
    indent: usize,
    text: String,
    /// It ends in a comma or `and`, as a list does that goes on.
    is_unfinished: bool,
}

/// Blank lines, comments from a `#` on, and headings above the first step set are passed over.
pub fn read(text: &str, mut note: impl FnMut(String)) -> Result<Vec<NamedPiece>> {
    let mut sets = Vec::<NamedPiece>::new();
    let mut lines_by_name = HashMap::new();
    let mut previous = None::<Entry>;
    for entry in entries(text) {
        let number = entry.number;
        let (name, steps) = split_name(&entry.text);
        let set = match parse(name, steps) {
            Err(_) if sets.is_empty() && is_heading(&entry.text) => {
                note(format!("line {number} of the step sets, `{:.40}`, is taken for a heading", entry.text));
                continue;
            }
            set => set.map_err(|cause| cause.context(format!("line {number}")))?,
        };
        set.piece.note_on(steps).into_iter().for_each(&mut note);
        if let Some(previous) = previous.filter(|previous| name.is_none() && entry.may_continue(previous)) {
            bail!(
                InvalidInput,
                "line {number} may go on with the step set of line {}, or be a new one; put brackets around each set, \
                 or give each a line and a name",
                previous.number
            );
        }
        if name.is_none() && sets.last().is_some_and(|last| last.name.is_some()) {
            note(format!("line {number} of the step sets has no name, and is taken for a set of its own"));
        }
        if let Some(name) = name
            && let Some(earlier) = lines_by_name.insert(name.to_owned(), number)
        {
            bail!(InvalidInput, "line {number}: `{name}` is also the name on line {earlier}; give each set its own");
        }
        if sets.first().is_some_and(|first| first.piece.dimensions() != set.piece.dimensions()) {
            bail!(
                InvalidInput,
                "line {number}: `{steps:.80}` has other dimensions than the first step set; write all of them alike, \
                 a lone step like (1,0), and # before a title"
            );
        }
        sets.push(set);
        previous = Some(entry);
    }
    if sets.is_empty() {
        bail!(InvalidInput, "there is no step set; write one on each line, like `gessel: 1,0 -1,0 1,1 -1,-1`");
    }
    Ok(sets)
}

fn entries(text: &str) -> Vec<Entry> {
    let mut entries = Vec::<Entry>::new();
    let mut depth = 0;
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        match entries.last_mut() {
            Some(entry) if depth > 0 => entry.text.extend(["\n", line]),
            _ => {
                let indent = line.chars().take_while(|c| c.is_whitespace()).count();
                let is_unfinished = !line.contains('"') && (line.ends_with(',') || line.ends_with(" and"));
                entries.push(Entry { number, indent, text: line.into(), is_unfinished });
            }
        }
        depth = (depth + line.matches(OPENING).count()).saturating_sub(line.matches(CLOSING).count());
    }
    for entry in &mut entries {
        entry.text = without_cells(&entry.text);
    }
    entries.retain(|entry| !entry.text.is_empty());
    entries
}

/// Without a spreadsheet's quotes and empty cells. A quoted cell follows a tab.
fn without_cells(line: &str) -> String {
    let line = line.replace(",\"", "\t").replace(";\"", "\t").replace(['"', '\u{201c}', '\u{201d}'], "");
    line.trim_matches(|c: char| c.is_whitespace() || ",;".contains(c)).into()
}

impl Entry {
    fn may_continue(&self, previous: &Self) -> bool {
        (previous.is_unfinished || self.indent > previous.indent) && !is_in_brackets(&self.text)
    }
}

/// Whether one pair of brackets holds several steps.
fn is_in_brackets(text: &str) -> bool {
    let inner = text.strip_prefix(OPENING).and_then(|rest| rest.strip_suffix(CLOSING));
    inner.is_some_and(|inner| Piece::parse_moves(inner).is_ok_and(|piece| has_several_steps(&piece)))
        && Piece::parse_moves(text).is_ok_and(|piece| has_several_steps(&piece))
}

pub fn has_several_steps(piece: &Piece) -> bool {
    piece.to_string().contains(' ')
}

/// Whether a line has no digit, no sum and no compass point, and so is no step set with a slip in it.
fn is_heading(line: &str) -> bool {
    let is_compass = |word: &str| (1..=2).contains(&word.len()) && word.chars().all(|c| "NESW".contains(c));
    !line.contains(|c: char| c.is_numeric() || c == '+' || c == '\n')
        && !line.split(|c: char| !c.is_alphabetic()).any(is_compass)
}

/// A name ends at `: `, `=` or a tab. One that begins with a letter may also be just the first word.
fn split_name(line: &str) -> (Option<&str>, &str) {
    let is_steps = |text| Piece::parse_moves(text).is_ok();
    let begins_with_letter = line.starts_with(char::is_alphabetic);
    if begins_with_letter && is_steps(line) && !line.split_once(": ").is_some_and(|(_, rest)| is_steps(rest)) {
        return (None, line);
    }
    // What has a comma, or two numbers, has reached the steps.
    let is_name = |name: &str| {
        let is_serial = name.trim().chars().all(|c| c.is_ascii_digit() || c == '.');
        let numbers = name.split_whitespace().filter(|word| !word.contains(char::is_alphabetic)).count();
        (begins_with_letter || is_serial) && !name.contains([',', ';']) && !name.contains(OPENING) && numbers <= 1
    };
    let marked = [": ", ":\t", ":=", "=", "\t"].into_iter().filter_map(|mark| line.split_once(mark));
    let split = marked.filter(|(name, _)| is_name(name)).min_by_key(|(name, _)| name.len());
    let is_between = |c: char| c.is_whitespace() || ":,;".contains(c);
    let first_word = line.split_at(line.find(|c| is_between(c) || OPENING.contains(&c)).unwrap_or(line.len()));
    match split.or(begins_with_letter.then_some(first_word)) {
        Some((name, steps)) => (Some(name.trim()), steps.trim_start_matches(is_between).trim_end_matches(':')),
        None => (None, line),
    }
}

fn parse(name: Option<&str>, steps: &str) -> Result<NamedPiece> {
    let piece = Piece::parse_moves(steps)?;
    match name {
        Some(name) if name.chars().count() > LONGEST_NAME || name.contains(char::is_control) => {
            bail!(InvalidInput, "a name has at most {LONGEST_NAME} characters, all of them printable")
        }
        Some(name) if piece.dimensions() == Some(1) && ends_in_number(name) => {
            bail!(InvalidInput, "the number in `{name}` could be a step; begin each word of the name with a letter")
        }
        _ => Ok(NamedPiece { name: name.map(String::from), piece }),
    }
}

fn ends_in_number(name: &str) -> bool {
    name.split_whitespace().next_back().is_some_and(|word| !word.contains(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Result<Vec<String>> {
        Ok(read(text, drop)?.iter().map(NamedPiece::line).collect())
    }

    #[test]
    fn a_name_and_its_steps_may_be_written_in_many_ways() {
        for text in [
            "A1: 1,0 -1,1:2",
            "A1 1,0 -1,1:2  # a comment",
            "A1:1,0 -1,1:2",
            "A1\t1,0\t-1,1:2",
            "A1 = {(1, 0), (-1, 1):2}",
            "A1 {{1, 0}, {-1, 1}:2}",
            "Models\nname,steps\n\n\"A1\",\"1,0 -1,1:2\",,",
            "A1;1,0;\u{2212}1,1:2",
            "A1 := [[1, 0],  # wrapped\n\n  [-1, 1]:2]:",
            "A1: x + 2*y/x",
            "A1 E NW:2",
        ] {
            assert_eq!(lines(text).unwrap(), ["A1: -1,1:2 1,0"], "{text}");
        }
        let all = lines("[(0, 1)]\n17: 0,1\nreverse Kreweras 2: 0,1\n0,1: 3\nsimple walk,\"0,1\"").unwrap();
        assert_eq!(all, ["0,1", "17: 0,1", "reverse Kreweras 2: 0,1", "0,1:3", "simple walk: 0,1"]);
        assert_eq!(lines(&all.join("\n")).unwrap(), all);
        assert_eq!(lines("motzkin 1 -1 0: 4\n1:2 -1\nN: 2").unwrap(), ["motzkin: -1 0:4 1", "-1 1:2", "N: 2"]);
    }

    #[test]
    fn a_line_without_digits_may_be_a_step_set() {
        let all = lines("The knight's kin\nKreweras: W S NE\nN E\nx + y\nS = {N, E},\n[[1,0],[0,1]]\nE 1,0").unwrap();
        assert_eq!(all, ["Kreweras: -1,0 0,-1 1,1", "0,1 1,0", "0,1 1,0", "S: 0,1 1,0", "0,1 1,0", "E: 1,0"]);
    }

    #[test]
    fn what_is_unclear_is_refused_with_its_line() {
        for (text, fault) in [
            ("# nothing", "no step set"),
            ("a: 0,1\nb:", "line 2"),
            ("a: 0,1\n\na: 1,0", "line 3: `a` is also the name on line 1"),
            ("Table 1\n0,1", "line 2: `0,1` has other dimensions"),
            ("Kreweras: W S NO\n0,1", "line 1"),
            ("a = [[1, 0],\n  [0, 1],", "line 1: the step set fails"),
            ("a: (1,0), (0,1),\n(-1,-1)", "line 2 may go on"),
            ("a: 1,0 0,1\n   -1,-1 1,1", "line 2 may go on"),
            ("17 0,1 1,0", "line 1"),
            ("3: 1 -1", "could be a step"),
            ("dyck 1\t-1", "could be a step"),
        ] {
            assert!(lines(text).unwrap_err().to_string().contains(fault), "{text}");
        }
    }
}
