//! The step polynomial, such as `x*y + 1/x + 2*y^-1`: a term's exponents are a step, and its coefficient a weight.

use std::collections::BTreeMap;

use super::Step;
use crate::describe::coordinates::VARIABLES;
use crate::lattice::Vector;
use crate::text::Cursor;
use crate::{Coordinates, Error, Result, bail};

/// The most products of two terms in multiplying it out.
const MAX_PRODUCTS: usize = 500_000;

/// The coefficients, by their exponents.
type Polynomial = BTreeMap<Vector, i64>;

pub fn read(cursor: Cursor) -> Result<Vec<Step>> {
    let mut parser = Parser { cursor, dimensions: 1, products: 0 };
    let polynomial = parser.sum()?;
    if parser.cursor.peek().is_some() {
        return Err(parser.cursor.fault("expected `+` or the end of the polynomial"));
    }
    let step = |(exponents, coefficient): (Vector, i64)| {
        let step = Coordinates::of(exponents, parser.dimensions);
        let Ok(weight) = u64::try_from(coefficient) else {
            bail!(InvalidInput, "the step {step} has the coefficient {coefficient}; a weight must be positive");
        };
        Ok((step, weight))
    };
    polynomial.into_iter().map(step).collect()
}

struct Parser {
    cursor: Cursor,
    /// One more than the last axis that was named.
    dimensions: usize,
    products: usize,
}

impl Parser {
    fn sum(&mut self) -> Result<Polynomial> {
        let mut sum = self.product()?;
        while let Some((_, sign)) = [("+", 1), ("-", -1)].into_iter().find(|(sign, _)| self.cursor.take(sign)) {
            let term = self.product()?;
            self.add_product(&mut sum, &constant(sign), &term)?;
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Polynomial> {
        let mut product = self.power()?;
        loop {
            let factor = if self.cursor.take("/") {
                let divisor = self.power()?;
                if self.sees_factor() {
                    return Err(self.cursor.fault("this may multiply or divide; write 1/(x*y), or y/x"));
                }
                self.inverse(&divisor)?
            } else if self.cursor.take("*") || self.cursor.take("\u{b7}") || self.sees_factor() {
                self.power()?
            } else {
                return Ok(product);
            };
            product = self.times(&product, &factor)?;
        }
    }

    fn sees_factor(&mut self) -> bool {
        self.cursor.peek().is_some_and(|c| c == '(' || VARIABLES.contains(&c))
    }

    fn power(&mut self) -> Result<Polynomial> {
        let mut base = self.factor()?;
        if !self.cursor.take("^") && !self.cursor.take("**") {
            return Ok(base);
        }
        let exponent = self.exponent()?;
        if exponent < 0 {
            base = self.inverse(&base)?;
        }
        // By squaring, so that a long step takes few products.
        let mut power = constant(1);
        for bit in (0..i64::BITS - exponent.abs().leading_zeros()).rev() {
            power = self.times(&power, &power)?;
            if exponent.abs() >> bit & 1 == 1 {
                power = self.times(&power, &base)?;
            }
        }
        Ok(power)
    }

    fn exponent(&mut self) -> Result<i64> {
        for (opening, closing) in [("(", ")"), ("{", "}")] {
            if self.cursor.open(opening)? {
                let exponent = self.exponent()?;
                return self.cursor.close(closing).map(|()| exponent);
            }
        }
        let sign = if self.cursor.take("-") { -1 } else { 1 };
        Ok(sign * self.number("expected a whole exponent")?)
    }

    fn factor(&mut self) -> Result<Polynomial> {
        if self.cursor.open("(")? {
            let sum = self.sum()?;
            return self.cursor.close(")").map(|()| sum);
        }
        let Some(axis) = VARIABLES.iter().position(|variable| self.cursor.take(&variable.to_string())) else {
            return self.number("expected x, y, z, w or a whole number, as in \"x*y + 1/x + 2*y^-1\"").map(constant);
        };
        self.dimensions = self.dimensions.max(axis + 1);
        Ok(Polynomial::from([(std::array::from_fn(|index| (index == axis).into()), 1)]))
    }

    fn number(&mut self, cause: &str) -> Result<i64> {
        let at = self.cursor.place();
        self.cursor.take_while(|c| c.is_ascii_digit()).parse().map_err(|_| self.cursor.fault_at(at, cause))
    }

    fn inverse(&self, divisor: &Polynomial) -> Result<Polynomial> {
        match divisor.first_key_value() {
            Some((exponents, 1)) if divisor.len() == 1 => {
                Ok(Polynomial::from([(exponents.map(i64::saturating_neg), 1)]))
            }
            _ => Err(self.cursor.fault("weights are whole numbers, so divide only by x, y, z, w and their products")),
        }
    }

    fn times(&mut self, left: &Polynomial, right: &Polynomial) -> Result<Polynomial> {
        let mut product = Polynomial::new();
        self.add_product(&mut product, left, right).map(|()| product)
    }

    fn add_product(&mut self, sum: &mut Polynomial, left: &Polynomial, right: &Polynomial) -> Result<()> {
        self.products += left.len() * right.len();
        if self.products > MAX_PRODUCTS {
            return Err(self.too_large());
        }
        for (left_exponents, left_coefficient) in left {
            for (right_exponents, right_coefficient) in right {
                let mut exponents = *left_exponents;
                for (exponent, more) in exponents.iter_mut().zip(right_exponents) {
                    *exponent = exponent.checked_add(*more).ok_or_else(|| self.too_large())?;
                }
                let earlier = sum.remove(&exponents).unwrap_or(0);
                match left_coefficient.checked_mul(*right_coefficient).and_then(|term| term.checked_add(earlier)) {
                    None => return Err(self.too_large()),
                    Some(0) => {}
                    Some(coefficient) => _ = sum.insert(exponents, coefficient),
                }
            }
        }
        Ok(())
    }

    fn too_large(&self) -> Error {
        self.cursor.fault(&format!("it is past {MAX_PRODUCTS} products or 63 bits when multiplied out; list the steps"))
    }
}

fn constant(value: i64) -> Polynomial {
    Polynomial::from_iter((value != 0).then_some(([0; 4], value)))
}
