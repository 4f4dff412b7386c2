//! Linear conditions on the coordinates, and their parser.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::coordinates::{VARIABLES, in_words};
use super::expression::Expression;
use crate::lattice::{HalfSpace, Region};
use crate::text::Cursor;
use crate::{Error, Result, bail};

const MAX_CHARACTERS: usize = 1000;
/// With every `and` multiplied out over the `or`s.
const MAX_ALTERNATIVES: usize = 64;

/// A set of squares given by linear inequalities, such as `0<=y<=2x` or `x>=0 or y>=0`.
///
/// A condition parses from comparisons that are linear in x, y, z and w, joined by `and`, `or` and brackets. Fractions
/// are exact, as in `y <= 2*x/3`, and `abs(x-y)` or `|x-y|` is an absolute value.
///
/// The limits are 1000 characters, 16 levels of brackets, 64 alternatives in disjunctive normal form, and coefficients
/// of up to a million. A condition displays as it was written.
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
        let cursor = Cursor::new("the condition", &text, MAX_CHARACTERS)?;
        let mut parser = Parser { cursor, dimensions: 0, is_in_bars: false };
        let value = parser.alternatives()?;
        if parser.cursor.peek().is_some() {
            return Err(parser.cursor.fault("expected `and`, `or` or the end"));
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

/// A bracket may hold either, which shows only once it is read.
enum Value {
    Number(Expression),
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

struct Parser {
    cursor: Cursor,
    dimensions: usize,
    /// Whether a `|` after a factor closes an absolute value, or else opens one.
    is_in_bars: bool,
}

impl Parser {
    fn alternatives(&mut self) -> Result<Value> {
        let mut value = self.conjunction()?;
        while self.cursor.take("or") {
            let left = self.set(value)?;
            let right = self.conjunction()?;
            value = Value::Set(self.within_limit(left.union(&self.set(right)?))?);
        }
        Ok(value)
    }

    fn conjunction(&mut self) -> Result<Value> {
        let mut value = self.comparisons()?;
        while self.cursor.take("and") {
            let left = self.set(value)?;
            let right = self.comparisons()?;
            value = Value::Set(self.within_limit(left.intersection(&self.set(right)?))?);
        }
        Ok(value)
    }

    /// A chain such as `0 <= y < x`, or a lone sum.
    fn comparisons(&mut self) -> Result<Value> {
        let mut last = self.sum()?;
        let mut chain = None;
        while let Some((_, allowed)) = RELATIONS.into_iter().find(|(sign, _)| self.cursor.take(sign)) {
            let left = self.number(last)?;
            let right = self.next_number(Self::sum)?;
            let difference = self.checked(right.times(-1, 1).and_then(|right| left.plus(&right)))?;
            let so_far = chain.unwrap_or_else(Region::everywhere);
            chain = Some(self.within_limit(so_far.intersection(&self.compared(&difference, allowed)?))?);
            last = Value::Number(right);
        }
        Ok(chain.map_or(last, Value::Set))
    }

    fn sum(&mut self) -> Result<Value> {
        let is_signed = matches!(self.cursor.peek(), Some('+' | '-'));
        let mut value =
            if is_signed { Value::Number(self.checked(Expression::constant(0, 1))?) } else { self.product()? };
        while let Some((_, sign)) = [("+", 1), ("-", -1)].into_iter().find(|(sign, _)| self.cursor.take(sign)) {
            let left = self.number(value)?;
            let right = self.next_number(Self::product)?;
            value = Value::Number(self.checked(right.times(sign, 1).and_then(|right| left.plus(&right)))?);
        }
        Ok(value)
    }

    fn product(&mut self) -> Result<Value> {
        let mut value = self.factor()?;
        loop {
            let divides = self.cursor.take("/");
            if !divides && !self.cursor.take("*") && !self.sees_factor() {
                return Ok(value);
            }
            let at = self.cursor.place();
            let left = self.number(value)?;
            let right = self.next_number(Self::factor)?;
            let product = match (left.fraction(), right.fraction()) {
                _ if divides && self.sees_factor() => {
                    Err("what follows may multiply or divide; write x/2 for half of x")
                }
                (_, Some((0, _))) if divides => Err("it divides by zero"),
                (_, Some((numerator, denominator))) if divides => left.times(denominator, numerator),
                (_, Some((numerator, denominator))) => left.times(numerator, denominator),
                (Some((numerator, denominator)), _) if !divides => right.times(numerator, denominator),
                _ => Err("it is not linear; multiply or divide a coordinate only by a number"),
            };
            value = Value::Number(product.map_err(|cause| self.cursor.fault_at(at, cause))?);
        }
    }

    fn sees_factor(&mut self) -> bool {
        let begins_factor = |c| c == '(' || c == '|' && !self.is_in_bars || VARIABLES.contains(&c);
        self.cursor.peek().is_some_and(begins_factor) || self.cursor.sees("abs")
    }

    fn factor(&mut self) -> Result<Value> {
        if let Some(axis) = VARIABLES.iter().position(|variable| self.cursor.take(&variable.to_string())) {
            self.dimensions = self.dimensions.max(axis + 1);
            if self.cursor.sees("^") {
                return Err(self.cursor.fault("it is not linear; a coordinate cannot have a power"));
            }
            return Ok(Value::Number(Expression::coordinate(axis)));
        }
        if self.cursor.open("(")? {
            return self.inside(")", Self::alternatives);
        }
        for (opening, closing) in [("|", "|"), ("abs(", ")"), ("abs (", ")")] {
            if self.cursor.open(opening)? {
                let inner = self.inside(closing, Self::sum)?;
                return self.checked(self.number(inner)?.absolute()).map(Value::Number);
            }
        }
        self.constant().map(Value::Number)
    }

    fn inside(&mut self, closing: &str, read: fn(&mut Self) -> Result<Value>) -> Result<Value> {
        let was_in_bars = std::mem::replace(&mut self.is_in_bars, closing == "|");
        let value = read(self)?;
        self.is_in_bars = was_in_bars;
        self.cursor.close(closing).map(|()| value)
    }

    /// `15`, `1.5` or `10^6`. What overflows is past the limits, and is refused there.
    fn constant(&mut self) -> Result<Expression> {
        let mut digits = self.digits()?;
        let decimals = if self.cursor.take(".") { self.digits()? } else { String::new() };
        digits += &decimals;
        let power = if self.cursor.take("^") { self.digits()?.parse().unwrap_or(u32::MAX) } else { 1 };
        let numerator = digits.parse::<i128>().ok().and_then(|base| base.checked_pow(power));
        let denominator = 10i128.checked_pow(power.saturating_mul(decimals.len() as u32));
        let (numerator, denominator) = numerator.zip(denominator).unwrap_or((i128::MAX, 1));
        self.checked(Expression::constant(numerator, denominator))
    }

    fn digits(&mut self) -> Result<String> {
        self.cursor.place();
        let digits = self.cursor.take_while(|c| c.is_ascii_digit());
        if digits.is_empty() { Err(self.cursor.fault("expected x, y, z, w or a number")) } else { Ok(digits) }
    }

    /// The points at which `difference` has one of the allowed signs.
    fn compared(&self, difference: &Expression, [less, equal, greater]: [bool; 3]) -> Result<Region> {
        let above = || self.positive(difference, equal);
        let below = || self.positive(&self.checked(difference.times(-1, 1))?, equal);
        match (less, greater) {
            (true, false) => below(),
            (false, true) => above(),
            (true, true) => Ok(below()?.union(&above()?)),
            (false, false) => Ok(below()?.intersection(&above()?)),
        }
    }

    fn positive(&self, expression: &Expression, or_zero: bool) -> Result<Region> {
        let of = |part| self.positive(part, or_zero);
        self.within_limit(match expression {
            Expression::Linear(form) => {
                // The numerator is whole, so it is positive from 1 on.
                let [x, y, z, w, constant] = form.numerators;
                let normal = [x, y, z, w].map(|coefficient| coefficient as i64);
                Region::new([vec![HalfSpace::new(normal, constant - i128::from(!or_zero))]])
            }
            Expression::Greater(pair) => of(&pair[0])?.union(&of(&pair[1])?),
            Expression::Lesser(pair) => of(&pair[0])?.intersection(&of(&pair[1])?),
        })
    }

    fn within_limit(&self, region: Region) -> Result<Region> {
        if region.pieces().len() > MAX_ALTERNATIVES {
            return Err(self
                .cursor
                .fault(&format!("multiplied out, it has more than {MAX_ALTERNATIVES} alternatives")));
        }
        Ok(region)
    }

    fn checked(&self, outcome: Result<Expression, &str>) -> Result<Expression> {
        outcome.map_err(|cause| self.cursor.fault(cause))
    }

    fn next_number(&mut self, read: fn(&mut Self) -> Result<Value>) -> Result<Expression> {
        read(self).and_then(|value| self.number(value))
    }

    fn number(&self, value: Value) -> Result<Expression> {
        match value {
            Value::Number(number) => Ok(number),
            Value::Set(_) => Err(self.cursor.fault("a comparison stands where a number should")),
        }
    }

    fn set(&self, value: Value) -> Result<Region> {
        match value {
            Value::Set(region) => Ok(region),
            Value::Number(_) => Err(self.cursor.fault("a comparison is missing, such as `>= 0`")),
        }
    }
}
