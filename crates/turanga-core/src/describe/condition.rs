//! Linear conditions on the coordinates, and their parser.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::coordinates::in_words;
use crate::lattice::{HalfSpace, Region, Vector};
use crate::{Error, Result, bail, error};

const MAX_CHARACTERS: usize = 1000;
const MAX_NESTING: usize = 16;
/// With every `and` multiplied out over the `or`s.
const MAX_ALTERNATIVES: usize = 64;
const MAX_COEFFICIENT: i128 = 1_000_000;
const MAX_CONSTANT: i128 = 10i128.pow(18);

const VARIABLES: [char; 4] = ['x', 'y', 'z', 'w'];

/// Comparisons that are linear in x, y, z and w, with `and`, `or` and brackets: `0<=y<=2x`, `x>=0 or y>=0`.
///
/// It may have 1000 characters, 16 levels of brackets, 64 alternatives once it is multiplied out, and coefficients
/// of up to a million. It displays as it was written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    text: Arc<str>,
    region: Arc<Region>,
    /// One more than the last axis that it names.
    dimensions: usize,
}

impl Condition {
    /// The points of a lattice of so many dimensions that meet it.
    pub(crate) fn region(&self, dimensions: usize) -> Result<&Region> {
        if self.dimensions > dimensions {
            let (variable, has) = (VARIABLES[self.dimensions - 1], in_words(dimensions));
            bail!(InvalidInput, "`{self}` speaks of {variable}, but the board has {has}; give the dimensions");
        }
        Ok(&self.region)
    }
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        let characters =
            Vec::from_iter(text.chars().map(|c| if c == '\u{2212}' { '-' } else { c.to_ascii_lowercase() }));
        if characters.len() > MAX_CHARACTERS {
            bail!(TooLarge, "the condition has {} characters, and the limit is {MAX_CHARACTERS}", characters.len());
        }
        let mut parser = Parser { text: &text, characters, at: 0, depth: 0, dimensions: 0 };
        let value = parser.alternatives()?;
        if parser.peek().is_some() {
            return Err(parser.fault("expected `and`, `or` or the end"));
        }
        let region = Arc::new(parser.set(value)?);
        Ok(Self { dimensions: parser.dimensions, text: text.into(), region })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The coefficients of x, y, z and w, and the constant.
type Linear = [i128; 5];

/// A bracket may hold either, which shows only once it is read.
enum Value {
    Number(Linear),
    Set(Region),
}

/// Each way to write a comparison, the longer first, with whether it allows less, equal and greater.
const RELATIONS: [(&str, [bool; 3]); 10] = [
    ("<=", [true, true, false]),
    (">=", [false, true, true]),
    ("==", [false, true, false]),
    ("!=", [true, false, true]),
    ("\u{2264}", [true, true, false]),
    ("\u{2265}", [false, true, true]),
    ("\u{2260}", [true, false, true]),
    ("<", [true, false, false]),
    (">", [false, false, true]),
    ("=", [false, true, false]),
];

struct Parser<'a> {
    text: &'a str,
    characters: Vec<char>,
    at: usize,
    depth: usize,
    dimensions: usize,
}

impl Parser<'_> {
    fn alternatives(&mut self) -> Result<Value> {
        let mut value = self.conjunction()?;
        while self.take("or") {
            let (left, right) = (self.set(value)?, self.conjunction()?);
            value = self.within_limit(left.union(&self.set(right)?))?;
        }
        Ok(value)
    }

    fn conjunction(&mut self) -> Result<Value> {
        let mut value = self.comparisons()?;
        while self.take("and") {
            let (left, right) = (self.set(value)?, self.comparisons()?);
            value = self.within_limit(left.intersection(&self.set(right)?))?;
        }
        Ok(value)
    }

    /// A chain such as `0 <= y < x`, or a lone sum.
    fn comparisons(&mut self) -> Result<Value> {
        let (mut last, mut chain) = (self.sum()?, None::<Value>);
        while let Some((_, allowed)) = RELATIONS.into_iter().find(|(sign, _)| self.take(sign)) {
            let left = self.number(last)?;
            let right = self.sum().and_then(|right| self.number(right))?;
            let so_far = chain.map_or_else(|| Ok(Region::everywhere()), |chain| self.set(chain))?;
            chain = Some(self.within_limit(so_far.intersection(&compared(self.added(left, -1, right)?, allowed)))?);
            last = Value::Number(right);
        }
        Ok(chain.unwrap_or(last))
    }

    fn sum(&mut self) -> Result<Value> {
        let is_signed = matches!(self.peek(), Some('+' | '-'));
        let mut value = if is_signed { Value::Number([0; 5]) } else { self.product()? };
        while let Some((_, sign)) = [("+", 1), ("-", -1)].into_iter().find(|(sign, _)| self.take(sign)) {
            let left = self.number(value)?;
            let right = self.product().and_then(|right| self.number(right))?;
            value = Value::Number(self.added(left, sign, right)?);
        }
        Ok(value)
    }

    fn product(&mut self) -> Result<Value> {
        let mut value = self.factor()?;
        while self.take("*") || self.peek().is_some_and(|c| c == '(' || VARIABLES.contains(&c)) {
            self.peek();
            let (left, begin) = (self.number(value)?, self.at);
            let right = self.factor().and_then(|right| self.number(right))?;
            value = Value::Number(match (left, right) {
                ([0, 0, 0, 0, times], other) | (other, [0, 0, 0, 0, times]) => self.added([0; 5], times, other)?,
                _ => return Err(self.fault_at(begin, "it is not linear; multiply a coordinate only by a number")),
            });
        }
        Ok(value)
    }

    fn factor(&mut self) -> Result<Value> {
        let next = self.peek();
        if let Some(axis) = VARIABLES.iter().position(|&variable| next == Some(variable)) {
            (self.at, self.dimensions) = (self.at + 1, self.dimensions.max(axis + 1));
            if self.peek() == Some('^') {
                return Err(self.fault("it is not linear; a coordinate cannot have a power"));
            }
            return Ok(Value::Number(std::array::from_fn(|index| (index == axis).into())));
        }
        if next != Some('(') {
            let (base, power) = (self.digits()?, if self.take("^") { self.digits()? } else { 1 });
            let number = u32::try_from(power).ok().and_then(|power| base.checked_pow(power)).unwrap_or(i128::MAX);
            return self.added([0; 5], number, [0, 0, 0, 0, 1]).map(Value::Number);
        }
        if self.depth == MAX_NESTING {
            return Err(self.fault(&format!("brackets can be {MAX_NESTING} deep at the most")));
        }
        (self.at, self.depth) = (self.at + 1, self.depth + 1);
        let value = self.alternatives()?;
        self.depth -= 1;
        if self.take(")") { Ok(value) } else { Err(self.fault("expected `)`")) }
    }

    fn digits(&mut self) -> Result<i128> {
        self.peek();
        let digits = String::from_iter(self.characters[self.at..].iter().take_while(|c| c.is_ascii_digit()));
        if digits.is_empty() {
            return Err(self.fault("expected x, y, z, w or a whole number"));
        }
        self.at += digits.len();
        Ok(digits.parse().unwrap_or(i128::MAX))
    }

    /// `left + times * right`.
    fn added(&self, left: Linear, times: i128, right: Linear) -> Result<Linear> {
        let sum: Linear = std::array::from_fn(|index| left[index].saturating_add(times.saturating_mul(right[index])));
        let is_within = |value: &i128, limit: i128| (-limit..=limit).contains(value);
        if !sum[..4].iter().all(|value| is_within(value, MAX_COEFFICIENT)) || !is_within(&sum[4], MAX_CONSTANT) {
            return Err(self.fault("a coefficient can be 10^6 at the most, and a constant 10^18"));
        }
        Ok(sum)
    }

    fn within_limit(&self, region: Region) -> Result<Value> {
        if region.pieces().len() > MAX_ALTERNATIVES {
            return Err(self.fault(&format!("multiplied out, it has more than {MAX_ALTERNATIVES} alternatives")));
        }
        Ok(Value::Set(region))
    }

    fn number(&self, value: Value) -> Result<Linear> {
        let Value::Number(number) = value else { return Err(self.fault("a comparison stands where a number should")) };
        Ok(number)
    }

    fn set(&self, value: Value) -> Result<Region> {
        let Value::Set(region) = value else { return Err(self.fault("a comparison is missing, such as `>= 0`")) };
        Ok(region)
    }

    fn peek(&mut self) -> Option<char> {
        self.at += usize::from(self.characters.get(self.at) == Some(&' '));
        self.characters.get(self.at).copied()
    }

    fn take(&mut self, word: &str) -> bool {
        self.peek();
        let is_next = self.characters[self.at..].starts_with(&Vec::from_iter(word.chars()));
        self.at += if is_next { word.chars().count() } else { 0 };
        is_next
    }

    fn fault(&self, cause: &str) -> Error {
        let is_fraction = self.characters.get(self.at).is_some_and(|c| "./".contains(*c));
        self.fault_at(self.at, if is_fraction { "only whole numbers are allowed; multiply both sides" } else { cause })
    }

    fn fault_at(&self, at: usize, cause: &str) -> Error {
        error!(
            InvalidInput,
            "the condition fails at character {}: {cause}\n  {}\n  {}^",
            at + 1,
            self.text,
            " ".repeat(at)
        )
    }
}

/// The points at which `difference` has one of the allowed signs.
fn compared(difference: Linear, [less, equal, greater]: [bool; 3]) -> Region {
    let at_least = |sign: i128, least: i128| {
        let normal: Vector = std::array::from_fn(|axis| (sign * difference[axis]) as i64);
        HalfSpace::new(normal, sign * difference[4] - least)
    };
    let side = |sign, is_allowed: bool| is_allowed.then(|| vec![at_least(sign, (!equal).into())]);
    match (less, greater) {
        (false, false) => Region::new([vec![at_least(1, 0), at_least(-1, 0)]]),
        _ => Region::new([side(-1, less), side(1, greater)].into_iter().flatten()),
    }
}
