//! Reading a b-file, or a list of terms.

use num_bigint::BigInt;
use turanga_core::text::decode;
use turanga_core::{Result, bail, error};

use super::Terms;

/// What a spreadsheet writes in place of a number. It must not pass for a comment.
const CELL_ERRORS: [&str; 6] = ["#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"];

/// A line that holds something.
struct Line<'a> {
    number: usize,
    text: &'a str,
    words: Vec<&'a str>,
}

pub fn read(file: &[u8]) -> Result<Terms> {
    let text = decode(file)?.replace('\u{2212}', "-");
    // An ellipsis may end a list, and the character 26 an old file.
    let text = text.trim_end().trim_end_matches('\u{1a}').trim_end().trim_end_matches("...").trim_end_matches('…');
    let lines = (1..).zip(text.lines()).map(|(number, line)| Line::new(number, line));
    let lines = Vec::from_iter(lines.filter(|line| !line.words.is_empty()).skip_while(Line::is_title));
    let rows = lines.iter().map(Line::numbers).collect::<Result<Vec<_>>>()?;
    let has_commas_in_numbers = |line: &&Line| line.groups_digits(lines.len() > 1 && lines[0].words.len() == 1);
    if let Some(Line { number, text, .. }) = lines.iter().find(has_commas_in_numbers) {
        bail!(
            InvalidInput,
            "line {number}: in `{text:.40}` a comma may part two terms or group the digits of one; \
             write each term as plain digits, and part them all in the same way"
        );
    }
    if is_indexed(&lines, &rows) { indexed(&lines, rows) } else { Ok(Terms::new(0, rows.into_iter().flatten())) }
}

/// A damaged b-file must not pass for a list, so it is enough that most lines look like a b-file's.
fn is_indexed(lines: &[Line], rows: &[Vec<BigInt>]) -> bool {
    let pairs = lines.iter().filter(|line| line.words.len() == 2 && !line.text.ends_with(',')).count();
    let numbered = rows.windows(2).filter(|pair| pair[0].len() > 1 && &pair[0][0] + 1 == pair[1][0]).count();
    rows.len() > 1 && 2 * pairs.max(numbered) > rows.len()
}

fn indexed(lines: &[Line], rows: Vec<Vec<BigInt>>) -> Result<Terms> {
    let first = rows[0][0].clone();
    let mut values = Vec::new();
    for (Line { number, .. }, row) in lines.iter().zip(rows) {
        let Ok([index, value]) = <[BigInt; 2]>::try_from(row) else {
            bail!(InvalidInput, "line {number} is not an index and a term, as each line of a b-file must be");
        };
        let expected = &first + values.len();
        if index != expected {
            let fault = if index > expected { "there is a gap in the indices" } else { "the indices do not rise" };
            bail!(
                InvalidInput,
                "line {number}: {fault}, with {index} after {}; number the terms consecutively, \
                 or list them without indices on one line",
                expected - 1
            );
        }
        values.push(value);
    }
    let first = i32::try_from(&first).map_err(|_| error!(InvalidInput, "the first index, {first}, is past 2^31"))?;
    Ok(Terms::new(first, values))
}

impl<'a> Line<'a> {
    fn new(number: usize, line: &'a str) -> Self {
        let comment = line.find('#').filter(|&at| !CELL_ERRORS.iter().any(|error| line[at..].starts_with(error)));
        let text = line[..comment.unwrap_or(line.len())].trim();
        let words = text.split(|c: char| c.is_whitespace() || ",;[]{}\"'\u{feff}".contains(c));
        Self { number, text, words: words.filter(|word| !word.is_empty()).collect() }
    }

    /// Words, and no number: `n a(n)`.
    fn is_title(&self) -> bool {
        self.text.starts_with(|c: char| !c.is_ascii_digit())
            && self.words.iter().any(|word| word.starts_with(char::is_alphabetic))
            && self.words.iter().all(|word| integer(word).is_none())
    }

    /// Whether it has a word such as `1,234`, in a file that parts its terms by something else as well.
    fn groups_digits(&self, has_lone_terms: bool) -> bool {
        let is_grouped = |part: &str| {
            let mut groups = part.trim_matches(|c: char| !c.is_ascii_digit()).split(',');
            groups.next().is_some_and(|first| first.len() <= 3) && {
                let rest = Vec::from_iter(groups);
                !rest.is_empty() && rest.iter().all(|group| group.len() == 3)
            }
        };
        let parts = Vec::from_iter(self.text.split(|c: char| c.is_whitespace() || ";\"".contains(c)));
        (has_lone_terms || parts.len() > 1) && parts.into_iter().any(is_grouped)
    }

    fn numbers(&self) -> Result<Vec<BigInt>> {
        let number = self.number;
        let inner = self.text.trim_end_matches([',', ';', ' ']).trim_start_matches([',', ';', ' ']);
        if inner.split([',', ';']).any(|cell| cell.trim().is_empty()) {
            bail!(InvalidInput, "line {number}: a term is missing between two separators");
        }
        let read = |word: &&str| {
            integer(word).ok_or_else(|| {
                error!(
                    InvalidInput,
                    "line {number}: `{word:.40}` is not an integer in plain digits; give a b-file or a list of terms, \
                     with `#` before any comment"
                )
            })
        };
        self.words.iter().map(read).collect()
    }
}

/// A leading zero is the sign of digits in groups, as in `1 000`.
fn integer(word: &str) -> Option<BigInt> {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit()) && (digits == "0" || !digits.starts_with('0'));
    is_plain.then(|| word.parse().ok())?
}
