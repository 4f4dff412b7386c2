//! A file of step sets, one to a line, each with an optional name.

use std::collections::HashMap;

use turanga_core::{Piece, Result, bail};

const LONGEST_NAME: usize = 100;

/// A piece, and what a file calls it.
#[derive(Clone, Debug, Default)]
pub struct NamedPiece {
    pub name: Option<String>,
    pub piece: Piece,
}

impl NamedPiece {
    /// The line that stands for a step set in a stored spec.
    pub fn line(&self) -> String {
        self.name.as_ref().map_or_else(|| self.piece.to_string(), |name| format!("{name}: {}", self.piece))
    }
}

/// Blank lines, comments from a `#` on, and headings with no digit above the first step set are passed over.
pub fn read(text: &str, mut note: impl FnMut(String)) -> Result<Vec<NamedPiece>> {
    let (mut sets, mut lines_by_name) = (Vec::<NamedPiece>::new(), HashMap::new());
    for (number, line) in (1..).zip(text.lines()) {
        let line = tidy(line);
        if line.is_empty() || sets.is_empty() && !line.contains(char::is_numeric) {
            continue;
        }
        let (name, steps) = split_name(&line);
        let set = parse(name, steps).map_err(|cause| cause.context(format!("line {number}")))?;
        set.piece.note_on(steps).into_iter().for_each(&mut note);
        if let Some((name, earlier)) =
            name.and_then(|name| Some((name, lines_by_name.insert(name.to_owned(), number)?)))
        {
            bail!(InvalidInput, "line {number}: `{name}` is also the name on line {earlier}; give each set its own");
        }
        if sets.first().is_some_and(|first| first.piece.dimensions() != set.piece.dimensions()) {
            bail!(
                InvalidInput,
                "line {number}: `{steps}` has other dimensions than the first step set; write all of them alike, \
                 and put # before a title"
            );
        }
        sets.push(set);
    }
    if sets.is_empty() {
        bail!(InvalidInput, "there is no step set; write one on each line, like `gessel: 1,0 -1,0 1,1 -1,-1`");
    }
    Ok(sets)
}

/// Without its comment, a spreadsheet's quotes and empty cells, and with every bracket round. A quoted cell
/// follows a tab.
fn tidy(line: &str) -> String {
    let line = line.split('#').next().unwrap_or_default().replace(",\"", "\t").replace(";\"", "\t");
    let line = line.replace(['"', '\u{201c}', '\u{201d}'], "");
    let line = line.replace(['[', '{'], "(").replace([']', '}'], ")");
    line.trim_matches(|c: char| c.is_whitespace() || ",;".contains(c)).into()
}

/// A name ends at `: `, `=` or a tab. One that begins with a letter may also be just the first word.
fn split_name(line: &str) -> (Option<&str>, &str) {
    let is_number = |word: &&str| !word.contains(char::is_alphabetic);
    let begins_with_letter = line.starts_with(char::is_alphabetic);
    // What has a comma, or two numbers, has reached the steps.
    let is_name = |name: &str| {
        let is_serial = name.trim().chars().all(|c| c.is_ascii_digit() || c == '.');
        let numbers = name.split_whitespace().filter(is_number).count();
        (begins_with_letter || is_serial) && !name.contains([',', ';', '(']) && numbers <= 1
    };
    let marked = [": ", ":\t", "=", "\t"].into_iter().filter_map(|mark| line.split_once(mark));
    let first_word = || line.split_once(|c: char| c.is_whitespace() || ":,;(".contains(c)).or(Some((line, "")));
    let split = marked.filter(|(name, _)| is_name(name)).min_by_key(|(name, _)| name.len());
    match split.or_else(|| first_word().filter(|_| begins_with_letter)) {
        Some((name, steps)) => {
            (Some(name.trim()), steps.trim_start_matches(|c: char| c.is_whitespace() || ":,;".contains(c)))
        }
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
        ] {
            assert_eq!(lines(text).unwrap(), ["A1: {-1,1:2 1,0}"], "{text}");
        }
        let all = lines("[(0, 1)]\n17: 0,1\nreverse Kreweras 2: 0,1\n0,1: 3\nsimple walk,\"0,1\"").unwrap();
        assert_eq!(all, ["{0,1}", "17: {0,1}", "reverse Kreweras 2: {0,1}", "{0,1:3}", "simple walk: {0,1}"]);
        assert_eq!(lines(&all.join("\n")).unwrap(), all);
        assert_eq!(lines("motzkin 1 -1 0: 4\n1:2 -1").unwrap(), ["motzkin: {-1 0:4 1}", "{-1 1:2}"]);
    }

    #[test]
    fn what_is_unclear_is_refused_with_its_line() {
        for (text, fault) in [
            ("# nothing", "no step set"),
            ("a: 0,1\nb:", "line 2"),
            ("a: 0,1\n\na: 1,0", "line 3: `a` is also the name on line 1"),
            ("Table 1\n0,1", "line 2: `0,1` has other dimensions"),
            ("17 0,1 1,0", "line 1"),
            ("3: 1 -1", "could be a step"),
            ("dyck 1\t-1", "could be a step"),
        ] {
            assert!(lines(text).unwrap_err().to_string().contains(fault), "{text}");
        }
    }
}
