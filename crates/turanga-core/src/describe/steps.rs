//! Lists and ranges of steps.

use std::cmp::Reverse;
use std::collections::binary_heap::{BinaryHeap, PeekMut};
use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use crate::text::{parse_whole, suggestion};
use crate::{Board, Error, Result, Subject, bail, error};

/// A set of walk lengths, in ascending order. A range takes no memory for its members.
///
/// ```
/// # use turanga_core::Steps;
/// let steps: Steps = "0..6:2".parse()?;
/// assert_eq!(Vec::from_iter(steps.iter()), [0, 2, 4, 6]);
/// # Ok::<(), turanga_core::Error>(())
/// ```
///
/// A set converts from a number, a range or a list, and parses from `10`, `1,10,20`, `0..200` (inclusive) or
/// `0..200:2`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Steps(Vec<Run>);

/// `first`, `first + stride`, ... up to `last`, which is a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Run {
    first: u64,
    last: u64,
    stride: u64,
}

impl Run {
    fn single(value: u64) -> Self {
        Self { first: value, last: value, stride: 1 }
    }

    fn parse(text: &str, number: &impl Fn(&str) -> Result<u64>) -> Result<Self> {
        let Some((first, rest)) = text.split_once("..") else { return number(text).map(Self::single) };
        let (last, stride) = rest.split_once(':').unwrap_or((rest, "1"));
        let (first, last, stride) = (number(first)?, number(last.trim_start_matches('='))?, parse_whole(stride)?);
        if last < first {
            bail!(InvalidInput, "the range `{text}` runs backward; write {last}..{first}");
        }
        if stride == 0 {
            bail!(InvalidInput, "the range `{text}` never advances; the stride after `:` must be at least 1");
        }
        Ok(Self { first, last: last - (last - first) % stride, stride })
    }

    fn len(self) -> u64 {
        ((self.last - self.first) / self.stride).saturating_add(1)
    }
}

impl Steps {
    /// The members, ascending, each once.
    pub fn iter(&self) -> impl Iterator<Item = u64> + Clone + Send + use<> {
        let mut runs: BinaryHeap<_> = self.0.iter().copied().map(Reverse).collect();
        let mut previous = None;
        std::iter::from_fn(move || {
            loop {
                let mut lowest = runs.peek_mut()?;
                let Reverse(Run { first, last, stride }) = *lowest;
                if first < last {
                    lowest.0.first += stride;
                } else {
                    PeekMut::pop(lowest);
                }
                if previous.replace(first) != Some(first) {
                    return Some(first);
                }
            }
        })
    }

    /// The largest member, or `None` if there are none.
    pub fn last(&self) -> Option<u64> {
        self.0.iter().map(|run| run.last).max()
    }

    /// An upper bound on the number of members, which is exact unless listed ranges overlap.
    pub fn max_len(&self) -> u64 {
        self.0.iter().fold(0, |total, run| total.saturating_add(run.len()))
    }

    fn parse(text: &str, number: impl Fn(&str) -> Result<u64>) -> Result<Self> {
        let items: Vec<&str> = text.split(',').map(str::trim).collect();
        if items.iter().skip(1).any(|item| item.len() == 3 && item.starts_with('0') && item.parse::<u8>().is_ok()) {
            bail!(InvalidInput, "a comma in `{text}` separates the values of a list; write thousands as 1_000 or 1000");
        }
        items.into_iter().map(|item| Run::parse(item, &number)).collect::<Result<_>>().map(Self)
    }
}

impl FromStr for Steps {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, parse_whole)
    }
}

impl fmt::Display for Steps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let runs = self.0.iter().map(|&Run { first, last, stride }| match stride {
            _ if first == last => first.to_string(),
            1 => format!("{first}..{last}"),
            _ => format!("{first}..{last}:{stride}"),
        });
        f.write_str(&runs.collect::<Vec<_>>().join(","))
    }
}

impl From<u64> for Steps {
    fn from(steps: u64) -> Self {
        Self(vec![Run::single(steps)])
    }
}

impl From<RangeInclusive<u64>> for Steps {
    fn from(range: RangeInclusive<u64>) -> Self {
        Self(Vec::from_iter((!range.is_empty()).then(|| Run { first: *range.start(), last: *range.end(), stride: 1 })))
    }
}

impl From<Range<u64>> for Steps {
    fn from(range: Range<u64>) -> Self {
        range.end.checked_sub(1).map_or(Self(Vec::new()), |last| (range.start..=last).into())
    }
}

impl<const N: usize> From<[u64; N]> for Steps {
    fn from(steps: [u64; N]) -> Self {
        steps.into_iter().collect()
    }
}

impl FromIterator<u64> for Steps {
    fn from_iter<I: IntoIterator<Item = u64>>(steps: I) -> Self {
        Self(steps.into_iter().map(Run::single).collect())
    }
}

/// A rule that gives the numbers of steps once the board is known. A rule parses from a list of [`Steps`], `n-1`,
/// `shortest` or `any`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StepsRule {
    /// These steps on every board.
    Fixed(Steps),
    /// The text of a list of [`Steps`] in which n is the side of a square board: `n`, `n-1`, `0..2n`, `n^2`.
    OfSide(String),
    /// The length of a shortest route.
    Shortest,
    /// All lengths together.
    Any,
}

impl StepsRule {
    /// The steps for `board`, or `None` for [`StepsRule::Shortest`] and [`StepsRule::Any`], which depend on the whole
    /// problem. A rule in n fails unless the board's sides are equal.
    pub fn for_board(&self, board: &Board) -> Result<Option<Steps>> {
        let side = || board.sides().filter(|sides| sides.iter().all(|&side| side == sides[0])).map(|sides| sides[0]);
        match (self, matches!(self, Self::OfSide(_)).then(side).flatten()) {
            (Self::Fixed(steps), _) => Ok(Some(steps.clone())),
            (Self::Shortest | Self::Any, _) => Ok(None),
            (Self::OfSide(text), Some(side)) => {
                let steps = Self::substitute(text, side);
                steps
                    .map(Some)
                    .map_err(|cause| cause.context(format!("steps `{text}` at n = {side}")).about(Subject::Steps))
            }
            (Self::OfSide(text), _) => {
                bail!(
                    InvalidInput(Steps),
                    "the steps `{text}` follow the side of a square board; give square boards only"
                )
            }
        }
    }

    fn substitute(text: &str, side: u64) -> Result<Steps> {
        Steps::parse(text, |number| {
            let mut written = String::new();
            for c in number.chars() {
                match c {
                    'n' if written.ends_with(|c: char| c.is_ascii_digit()) => written += &format!("*{side} "),
                    'n' => written += &format!("{side} "),
                    _ => written.push(c),
                }
            }
            parse_whole(written.trim())
        })
    }
}

impl FromStr for StepsRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let word = text.trim().to_lowercase();
        if word == "shortest" {
            Ok(Self::Shortest)
        } else if word == "any" {
            Ok(Self::Any)
        } else if word.contains(|c: char| c.is_alphabetic() && !matches!(c, 'n' | 'e')) {
            let hint = suggestion(&word, ["shortest", "any"]);
            Err(error!(
                InvalidInput,
                "`{text}` is not a number of steps{hint}; write 100, 1e6, 0..100, n-1, shortest or any"
            ))
        } else if word.contains('n') {
            Ok(Self::OfSide(word))
        } else {
            word.parse().map(Self::Fixed)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn members(text: &str, side: u64) -> Result<Vec<u64>> {
        Ok(text.parse::<StepsRule>()?.for_board(&Board::square(side)?)?.unwrap().iter().collect())
    }

    #[test]
    fn steps_are_sorted_and_merged() {
        assert_eq!(members("20, 0..7:3, 2..4, 3", 1).unwrap(), [0, 2, 3, 4, 6, 20]);
        assert_eq!(members("2^64-2..2^64-1", 1).unwrap(), [u64::MAX - 1, u64::MAX]);
        assert_eq!(Steps::from(2..5).iter().collect::<Vec<_>>(), [2, 3, 4]);
    }

    #[test]
    fn steps_follow_the_side() {
        assert_eq!(members("n-1,2n,n^2,n..n+1", 5).unwrap(), [4, 5, 6, 10, 25]);
        for text in ["n-6", "n2", "nn", "5..1", "1..5:0", "1,000", "", "1,,2"] {
            assert!(members(text, 5).is_err(), "{text}");
        }
    }
}
