//! From lines of text to numbers, each with its line and its brackets.

use num_bigint::BigInt;
use num_traits::One;
use turanga_core::{Result, bail};

use crate::guess::terms::Fraction;

pub const OPENING: [char; 3] = ['[', '{', '('];
pub const CLOSING: [char; 3] = [']', '}', ')'];
/// What a spreadsheet writes in place of a number. It must not pass for a comment.
const CELL_ERRORS: [&str; 6] = ["#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"];
/// These part terms, and they also group digits: `1,234`, `1 234`, `1'234`.
const GROUP_MARKS: [char; 6] = [',', ' ', '\'', '\u{a0}', '\u{2009}', '\u{202f}'];
/// Reading a number takes time as the square of its length.
const MAX_DIGITS: usize = 1_000_000;

/// A line without its comment.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

pub struct Entry {
    pub line: usize,
    /// How many brackets come before it, so that the entries of one bracket have the same.
    pub brackets: usize,
    pub value: Fraction,
}

impl Entry {
    /// Whether it may be the index after `other`.
    pub fn follows(&self, other: &Self) -> bool {
        self.value.numerator == &other.value.numerator + 1 && self.value.denominator.is_one()
    }
}

/// Those that hold more than separators.
pub fn lines(text: &str) -> Vec<Line<'_>> {
    let lines = (1..).zip(text.lines()).map(|(number, line): (usize, &str)| {
        let comment = line.find('#').filter(|&at| !CELL_ERRORS.iter().any(|error| line[at..].starts_with(error)));
        Line { number, text: line[..comment.unwrap_or(line.len())].trim() }
    });
    lines.filter(|line| !line.text.chars().all(is_separator)).collect()
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;\"'\u{feff}".contains(c)
}

fn is_bracket(c: char) -> bool {
    OPENING.contains(&c) || CLOSING.contains(&c)
}

pub fn entries(lines: &[Line]) -> Result<Vec<Entry>> {
    let has_lone_terms = lines.len() > 1 && lines[0].words().count() == 1;
    let mut entries = Vec::new();
    let mut brackets = 0;
    let mut open = Vec::new();
    for line in lines {
        line.check_separators(has_lone_terms)?;
        let number = line.number;
        for part in line.text.split_inclusive(is_bracket) {
            let text = if open.len() == 1 { part.strip_suffix(CLOSING).map_or(part, without_ellipsis) } else { part };
            for word in (Line { number, text }).words() {
                entries.push(Entry { line: number, brackets, value: term(number, word)? });
            }
            if part.ends_with(OPENING) {
                open.push(number);
            } else if part.ends_with(CLOSING) && open.pop().is_none() {
                bail!(InvalidInput, "line {number}: a bracket closes that was never opened; copy the whole list");
            }
            brackets += usize::from(part.ends_with(is_bracket));
        }
    }
    if let Some(number) = open.pop() {
        bail!(
            InvalidInput,
            "line {number}: a bracket is never closed, so a term may be cut short; copy the whole list"
        );
    }
    Ok(entries)
}

/// After a separator, since `12...` may be a term that was cut short.
pub fn without_ellipsis(text: &str) -> &str {
    let rest = text.trim_end().strip_suffix("...").or_else(|| text.trim_end().strip_suffix('…'));
    rest.filter(|rest| rest.is_empty() || rest.ends_with(is_separator)).map_or(text, str::trim_end)
}

fn term(line: usize, word: &str) -> Result<Fraction> {
    if word.len() > MAX_DIGITS {
        bail!(
            TooLarge,
            "line {line}: a term has over {MAX_DIGITS} digits; give fewer terms, or residues modulo a prime"
        );
    }
    let Some((numerator, denominator)) = fraction(word) else {
        bail!(
            InvalidInput,
            "line {line}: `{word:.40}` is not an integer or a fraction in plain digits; give a b-file or a list of \
             terms, with `#` before any comment"
        );
    };
    let number = |digits: &str| digits.parse::<BigInt>().expect("the digits were checked");
    Ok(Fraction { numerator: number(numerator), denominator: number(denominator) })
}

/// The numerator and the denominator of a word that is a term.
pub fn fraction(word: &str) -> Option<(&str, &str)> {
    // A leading zero is the sign of digits in groups, as in `1 000`.
    let is_positive =
        |digits: &str| digits.starts_with(|c| c != '0') && digits.bytes().all(|byte| byte.is_ascii_digit());
    let (numerator, denominator) = word.split_once('/').unwrap_or((word, "1"));
    let size = numerator.strip_prefix(['-', '+']).unwrap_or(numerator);
    ((size == "0" || is_positive(size)) && is_positive(denominator)).then_some((numerator, denominator))
}

impl<'a> Line<'a> {
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.text.split(|c| is_separator(c) || is_bracket(c)).filter(|word| !word.is_empty())
    }

    fn check_separators(&self, has_lone_terms: bool) -> Result<()> {
        let number = self.number;
        let cells = Vec::from_iter(self.text.trim_matches([',', ';', ' ']).split([',', ';']));
        if cells.len() > 1 && cells.iter().any(|cell| cell.trim().is_empty()) {
            bail!(InvalidInput, "line {number}: a term is missing between two separators");
        }
        let is_crowded =
            |text: &&str| cells.len() > 1 && Line { number, text }.words().filter_map(fraction).count() > 1;
        let crowded = cells.iter().copied().flat_map(|cell| cell.split(is_bracket)).find(is_crowded);
        let grouped = GROUP_MARKS.into_iter().find_map(|mark| self.grouped_by(mark, has_lone_terms));
        if let Some(part) = grouped.or(crowded) {
            bail!(
                InvalidInput,
                "line {number}: in `{:.40}` a separator may part two terms or group the digits of one; \
                 write each term as plain digits, and part them all in the same way",
                part.trim()
            );
        }
        Ok(())
    }

    /// A word such as `1,234`, in a file that parts its terms by something else as well.
    fn grouped_by(&self, mark: char, has_lone_terms: bool) -> Option<&'a str> {
        let is_grouped = |part: &&str| {
            let mut groups = part.trim_matches(|c: char| !c.is_ascii_digit()).split(mark).peekable();
            groups.next().is_some_and(|first| first.len() <= 3 && first != "0")
                && groups.peek().is_some()
                && groups.all(|group| group.len() == 3)
        };
        let parts = self.text.split(|c| c != mark && is_separator(c)).filter(|part| !part.is_empty());
        let is_parted = has_lone_terms || self.text.contains('"') || parts.clone().nth(1).is_some();
        parts.filter(|_| is_parted).find(is_grouped)
    }
}
