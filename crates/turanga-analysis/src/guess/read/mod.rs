//! Reading a b-file, pairs of index and term, or a list of terms. What may be meant in two ways is refused.

mod dress;
mod line;

use num_bigint::BigInt;
use num_traits::One;
use turanga_core::text::decode;
use turanga_core::{Result, bail, error};

use self::line::{Entry, Line};
use super::Terms;

pub fn read(file: &[u8]) -> Result<Terms> {
    let text = decode(file)?.replace('\u{2212}', "-");
    // The character 26 may end an old file.
    let mut lines = line::lines(text.trim_end().trim_end_matches('\u{1a}'));
    let first = dress::remove(&mut lines)?;
    let entries = line::entries(&lines)?;
    if let Some(first) = first {
        return listed(first, &entries);
    }
    let groups = Vec::from_iter(entries.chunk_by(|a, b| a.brackets == b.brackets));
    if groups.len() > 1 && groups.len() < entries.len() {
        return indexed(&groups);
    }
    let rows = Vec::from_iter(entries.chunk_by(|a, b| a.line == b.line));
    if is_indexed(&lines, &rows) {
        return indexed(&rows);
    }
    if let [above, below] = rows[..]
        && above.len() == below.len()
        && above.windows(2).all(|pair| pair[1].follows(&pair[0]))
        && above.len() > 2
    {
        bail!(InvalidInput, "line {}: these may be indices or terms; give only terms, on one line", above[0].line);
    }
    listed(0, &entries)
}

fn listed<'a>(first: i32, entries: impl IntoIterator<Item = &'a Entry>) -> Result<Terms> {
    Terms::from_fractions(first, &Vec::from_iter(entries.into_iter().map(|entry| &entry.value)))
}

/// A damaged b-file must not pass for a list, so it is enough that most lines look like a b-file's.
fn is_indexed(lines: &[Line], rows: &[&[Entry]]) -> bool {
    let pairs = lines.iter().filter(|line| line.words().count() == 2 && !line.text.ends_with(',')).count();
    let numbered = rows.windows(2).filter(|pair| pair[0].len() > 1 && pair[1][0].follows(&pair[0][0])).count();
    rows.len() > 1 && 2 * pairs.max(numbered) > rows.len()
}

fn indexed(rows: &[&[Entry]]) -> Result<Terms> {
    let first = &rows[0][0].value.numerator;
    for (position, row) in rows.iter().enumerate() {
        let Entry { line, value: index, .. } = &row[0];
        if row.len() != 2 || !index.denominator.is_one() {
            bail!(
                InvalidInput,
                "line {line} is not an index and a term, as each line of a b-file and each inner bracket must be; \
                 give such pairs, or one plain list"
            );
        }
        let expected: BigInt = first + position;
        if index.numerator != expected {
            let index = &index.numerator;
            let fault = if *index > expected { "there is a gap in the indices" } else { "the indices do not rise" };
            bail!(
                InvalidInput,
                "line {line}: {fault}, with {index} after {}; number the terms consecutively, \
                 or list them without indices on one line",
                expected - 1
            );
        }
    }
    let first = i32::try_from(first).map_err(|_| error!(InvalidInput, "the first index, {first}, is past 2^31"))?;
    listed(first, rows.iter().map(|row| &row[1]))
}
