//! Three ways to write a number.

use std::str::FromStr;

use turanga_core::text::suggestion;
use turanga_core::{Error, Result, error};

const ARABIC: [char; 10] = ['0', '1', '2', '3', '4', '5', '6', '7', '8', '9'];
const DEVANAGARI: [char; 10] = ['०', '१', '२', '३', '४', '५', '६', '७', '८', '९'];
const ROMAN: [(usize, &str); 13] = [
    (1000, "M"),
    (900, "CM"),
    (500, "D"),
    (400, "CD"),
    (100, "C"),
    (90, "XC"),
    (50, "L"),
    (40, "XL"),
    (10, "X"),
    (9, "IX"),
    (5, "V"),
    (4, "IV"),
    (1, "I"),
];
const MAX_ROMAN: usize = 3999;

/// How a tour's visit numbers are written. Numerals parse from `arabic`, `roman` or `devanagari`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Numerals {
    /// 1, 2, 3.
    #[default]
    Arabic,
    /// I, II, III, up to 3999. Other numbers are written in Arabic numerals.
    Roman,
    /// १, २, ३.
    Devanagari,
}

impl Numerals {
    /// The numeral for `number`.
    pub fn write(self, number: usize) -> String {
        let mut numeral = String::new();
        self.append(number, &mut numeral);
        numeral
    }

    pub(crate) fn append(self, mut number: usize, text: &mut String) {
        match (self, number) {
            (Self::Roman, 1..=MAX_ROMAN) => {
                for (value, letters) in ROMAN {
                    text.extend(std::iter::repeat_n(letters, number / value));
                    number %= value;
                }
            }
            (Self::Devanagari, _) => append_decimal(number, &DEVANAGARI, text),
            _ => append_decimal(number, &ARABIC, text),
        }
    }

    /// The most characters in a numeral from 1 to `last`.
    pub(crate) fn widest(self, last: usize) -> usize {
        (1..last.min(MAX_ROMAN)).chain([last]).map(|number| self.write(number).chars().count()).max().unwrap_or(1)
    }
}

fn append_decimal(number: usize, digits: &[char; 10], text: &mut String) {
    if number >= 10 {
        append_decimal(number / 10, digits, text);
    }
    text.push(digits[number % 10]);
}

/// Reads Arabic or Devanagari digits. A number too large for the type reads as the largest.
pub(crate) fn parse_decimal(word: &str) -> Option<u32> {
    word.chars().try_fold(0u32, |number, digit| {
        let value = digit.to_digit(10).or_else(|| Some(DEVANAGARI.iter().position(|&known| known == digit)? as u32))?;
        Some(number.saturating_mul(10).saturating_add(value))
    })
}

/// Reads a Roman numeral in either case. Only the standard form counts, so that few words pass for one.
pub(crate) fn parse_roman(word: &str) -> Option<u32> {
    let upper = word.to_ascii_uppercase();
    let (mut rest, mut number) = (upper.as_str(), 0);
    for (value, letters) in ROMAN {
        while let Some(shorter) = rest.strip_prefix(letters) {
            (rest, number) = (shorter, number + value);
        }
    }
    (number > 0 && Numerals::Roman.write(number) == upper).then_some(number as u32)
}

impl FromStr for Numerals {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_lowercase().as_str() {
            "arabic" => Ok(Self::Arabic),
            "roman" => Ok(Self::Roman),
            "devanagari" => Ok(Self::Devanagari),
            _ => {
                let hint = suggestion(text, ["arabic", "roman", "devanagari"]);
                Err(error!(InvalidInput, "`{text}` is not a kind of numeral{hint}; write arabic, roman or devanagari"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numerals_are_written_and_read_back() {
        assert_eq!([49, 1994, 4000].map(|number| Numerals::Roman.write(number)), ["XLIX", "MCMXCIV", "4000"]);
        assert_eq!(Numerals::Devanagari.write(1_234_567_890), "१२३४५६७८९०");
        for number in 1..=MAX_ROMAN {
            assert_eq!(parse_roman(&Numerals::Roman.write(number).to_lowercase()), Some(number as u32));
            assert_eq!(parse_decimal(&Numerals::Devanagari.write(number)), Some(number as u32));
        }
        assert_eq!(["civil", "IIII", "VX", "MMMM"].map(parse_roman), [None; 4]);
    }
}
