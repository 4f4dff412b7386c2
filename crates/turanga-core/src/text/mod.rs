//! Reading and writing what people type: encodings, words, numbers and sizes.

mod cursor;
mod fraction;
mod number;
mod units;

pub(crate) use cursor::Cursor;
pub use fraction::format_fraction;
pub use number::{parse_number, parse_whole};
pub use units::{format_bytes, format_seconds, parse_bytes, quantity};

use crate::{Result, bail};

/// Decodes a user's file: UTF-8 or UTF-16, with a byte-order mark or without. Line ends become `\n`.
pub fn decode(file: &[u8]) -> Result<String> {
    // Every format read here is mostly ASCII, so UTF-16 without a mark shows as zero bytes.
    let guess = match file.iter().take(64).position(|&byte| byte == 0) {
        Some(index) if index % 2 == 0 => encoding_rs::UTF_16BE,
        Some(_) => encoding_rs::UTF_16LE,
        None => encoding_rs::UTF_8,
    };
    let (text, _, malformed) = guess.decode(file);
    if malformed {
        let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().matches('\n').count() + 1;
        bail!(InvalidInput, "line {line} is not UTF-8 or UTF-16 text; save the file as UTF-8");
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The text `" (did you mean ...?)"` if one of `known` is close to `word`, and otherwise an empty string.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let word = word.to_lowercase();
    known
        .into_iter()
        .map(|candidate| (strsim::damerau_levenshtein(&word, candidate), candidate))
        .filter(|&(edits, candidate)| {
            edits <= candidate.len().div_ceil(3) || word.len() > 2 && candidate.starts_with(&word)
        })
        .min_by_key(|&(edits, _)| edits)
        .map_or_else(String::new, |(_, nearest)| format!(" (did you mean `{nearest}`?)"))
}

/// Looks a word up in a table, whatever its case.
pub(crate) fn look_up<T: Clone>(word: &str, table: &[(&str, T)]) -> Option<T> {
    table.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim())).map(|(_, value)| value.clone())
}

/// Reads `row,column`.
pub(crate) fn parse_pair(text: &str) -> Option<(i64, i64)> {
    <[i64; 2]>::try_from(parse_tuple(text)?).ok().map(Into::into)
}

/// Reads whole numbers with commas between them.
pub(crate) fn parse_tuple(text: &str) -> Option<Vec<i64>> {
    text.trim().trim_start_matches('(').trim_end_matches(')').split(',').map(parse_signed).collect()
}

/// The words of a list of tuples. A space after a comma, and brackets around a tuple, are how papers print them.
pub fn split_tuples(text: &str) -> Vec<String> {
    let tighten = |text: &str, sign: &str| Vec::from_iter(text.split(sign).map(str::trim)).join(sign);
    let tight = tighten(&tighten(text, ","), ":").replace("),", ") ").replace(",(", " (").replace("):", ":");
    let words = tight.split(|c: char| c.is_whitespace() || ";(){}".contains(c));
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

fn parse_signed(text: &str) -> Option<i64> {
    let text = text.trim();
    let digits = text.strip_prefix(['-', '\u{2212}']);
    let size = digits.unwrap_or(text.trim_start_matches('+'));
    // A sum after a minus sign would be ambiguous.
    let size = i64::try_from(parse_whole(size).ok().filter(|_| !size.contains(['+', '-']))?).ok()?;
    Some(if digits.is_some() { -size } else { size })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
        for text in ["..\r\n#.", "\u{feff}..\r\n#.", "..\r#."] {
            for file in [text.as_bytes().to_vec(), utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes)] {
                assert_eq!(decode(&file).unwrap(), "..\n#.");
            }
        }
        assert!(decode(b"..\n.\xff").unwrap_err().to_string().contains("line 2"));
    }

    #[test]
    fn only_near_words_are_suggested() {
        assert_eq!(suggestion("Knigth", ["king", "knight"]), " (did you mean `knight`?)");
        assert_eq!(suggestion("elephant", ["king", "knight"]), "");
    }

    #[test]
    fn pairs_may_be_negative() {
        assert_eq!(parse_pair("(-1, +2)"), Some((-1, 2)));
        assert_eq!(parse_pair("1e3,-0"), Some((1000, 0)));
        assert_eq!(parse_pair("1,2,3"), None);
        assert_eq!(parse_pair("-5+1,2"), None);
    }
}
