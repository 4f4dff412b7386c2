//! A recurrence as text, for people and for other programs. It may be very long, so it is written a number at a time.

use std::fmt::{self, Display, Formatter};

use num_bigint::{BigInt, Sign};
use num_traits::{One, Zero};
use turanga_crt::to_decimal;

use crate::Recurrence;

/// Python refuses decimal literals of more than 4300 digits, but takes hexadecimal ones of any length.
const PYTHON_DECIMAL_BITS: u64 = 14_000;

/// A notation for [`Recurrence::format`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// Plain text: the formula, the order, the signature, the generating function and the growth rate.
    Text,
    /// Lines for an OEIS entry: the index link with the signature, the `G.f.` line and the `a(n)` formula.
    Oeis,
    /// PARI/GP code that defines the generating function `gf` and the terms `a(n)`.
    Pari,
    /// Mathematica code that defines the generating function `gf` and the terms `a[n]`.
    Mathematica,
    /// SymPy code that defines the generating function `gf`, an expression in the symbol `x`.
    Sympy,
    /// LaTeX for the recurrence and the generating function, as two displayed equations.
    Latex,
    /// Maple code that defines the generating function `gf` and the terms `a(n)`.
    Maple,
}

/// How to write the parts of a formula.
#[derive(Clone, Copy)]
struct Notation {
    times: &'static str,
    power: fn(usize) -> String,
    earlier_term: fn(usize) -> String,
}

const PLAIN: Notation =
    Notation { times: " ", power: |power| format!("x^{power}"), earlier_term: |lag| format!("a(t-{lag})") };
const STARRED: Notation = Notation { times: "*", earlier_term: |lag| format!("a(n-{lag})"), ..PLAIN };
const LATEX: Notation =
    Notation { times: " ", power: |power| format!("x^{{{power}}}"), earlier_term: |lag| format!("a_{{t-{lag}}}") };

impl Recurrence {
    /// The recurrence in plain text, such as `a(t) = 24 a(t-2) - 112 a(t-4) for t >= 5`.
    pub fn formula(&self) -> String {
        format!("a(t) = {} for t >= {}", PLAIN.earlier_terms(self), self.valid_from())
    }

    /// Writes the recurrence in a notation, as a few lines with no newline after the last.
    ///
    /// PARI/GP and SymPy get lists of coefficients, since their parsers give up on a sum of a few thousand terms.
    pub fn format(&self, form: Form) -> impl Display {
        Lazy(move |f: &mut Formatter<'_>| self.write(f, form))
    }

    fn write(&self, f: &mut Formatter<'_>, form: Form) -> fmt::Result {
        let sides = [self.numerator(), self.denominator()];
        let order = self.order();
        let from = self.valid_from();
        let fraction = STARRED.fraction(self);
        match form {
            Form::Text => {
                writeln!(f, "a(t) = {} for t >= {from}\n", PLAIN.earlier_terms(self))?;
                writeln!(f, "order                {order}")?;
                writeln!(f, "signature            ({})", list(self.signature(), decimal, ", "))?;
                writeln!(f, "generating function  {}", PLAIN.fraction(self))?;
                write!(f, "growth rate          {:.11}", self.growth())
            }
            Form::Oeis => {
                const TITLE: &str = "Index entries for linear recurrences with constant coefficients";
                // A sequence that dies out has no signature to index.
                if order > 0 {
                    let signature = list(self.signature(), decimal, ",");
                    writeln!(f, "<a href=\"/index/Rec#order_{order:02}\">{TITLE}</a>, signature ({signature}).")?;
                }
                writeln!(f, "G.f.: {fraction}.")?;
                write!(f, "a(n) = {} for n >= {from}.", STARRED.earlier_terms(self))
            }
            Form::Pari => {
                let [above, below] = sides.map(|side| list(side, decimal, ", "));
                writeln!(f, "gf = Polrev([{above}]) / Polrev([{below}]);")?;
                f.write_str("a(n) = polcoef(gf + O('x^(n + 1)), n);")
            }
            Form::Mathematica => write!(f, "gf = {fraction};\na[n_Integer] := SeriesCoefficient[gf, {{x, 0, n}}]"),
            Form::Maple => write!(f, "gf := {fraction}:\na := n -> coeff(series(gf, x, n + 1), x, n):"),
            Form::Sympy => {
                let [above, below] = sides.map(|side| list(side, python, ", "));
                f.write_str("from sympy import Poly, Symbol\nx = Symbol(\"x\")\n")?;
                write!(f, "gf = Poly([{above}][::-1], x).as_expr() / Poly([{below}][::-1], x).as_expr()")
            }
            Form::Latex => {
                let [above, below] = sides.map(|side| LATEX.polynomial(side));
                writeln!(f, r"\[ a_t = {} \qquad (t \ge {from}) \]", LATEX.earlier_terms(self))?;
                write!(f, r"\[ \sum_{{t \ge 0}} a_t x^t = \frac{{{above}}}{{{below}}} \]")
            }
        }
    }
}

/// Text that a function writes when it is displayed.
struct Lazy<F>(F);

impl<F: Fn(&mut Formatter<'_>) -> fmt::Result> Display for Lazy<F> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}

impl Notation {
    fn earlier_terms(self, recurrence: &Recurrence) -> impl Display {
        self.sum(recurrence.signature(), move |i| (self.earlier_term)(i + 1))
    }

    fn polynomial(self, coefficients: &[BigInt]) -> impl Display {
        self.sum(coefficients, move |power| match power {
            0 => String::new(),
            1 => "x".to_owned(),
            _ => (self.power)(power),
        })
    }

    fn fraction(self, recurrence: &Recurrence) -> impl Display {
        Lazy(move |f: &mut Formatter<'_>| {
            let above = self.polynomial(recurrence.numerator());
            let below = self.polynomial(recurrence.denominator());
            let is_sum = recurrence.numerator().iter().filter(|coefficient| !coefficient.is_zero()).count() > 1;
            match recurrence.order() {
                0 => write!(f, "{above}"),
                _ if is_sum => write!(f, "({above})/({below})"),
                _ => write!(f, "{above}/({below})"),
            }
        })
    }

    /// The sum of `coefficients[i]` times `symbol(i)`, without zero terms or factors of one.
    fn sum(self, coefficients: &[BigInt], symbol: impl Fn(usize) -> String) -> impl Display {
        Lazy(move |f: &mut Formatter<'_>| {
            let mut is_first = true;
            for (i, coefficient) in coefficients.iter().enumerate().filter(|(_, coefficient)| !coefficient.is_zero()) {
                f.write_str(match (is_first, coefficient.sign() == Sign::Minus) {
                    (true, false) => "",
                    (true, true) => "-",
                    (false, false) => " + ",
                    (false, true) => " - ",
                })?;
                is_first = false;
                let size = coefficient.magnitude();
                match symbol(i) {
                    symbol if symbol.is_empty() => f.write_str(&to_decimal(size))?,
                    symbol if size.is_one() => f.write_str(&symbol)?,
                    symbol => write!(f, "{}{}{symbol}", to_decimal(size), self.times)?,
                }
            }
            if is_first { f.write_str("0") } else { Ok(()) }
        })
    }
}

fn list(values: &[BigInt], literal: fn(&BigInt) -> String, separator: &'static str) -> impl Display {
    Lazy(move |f: &mut Formatter<'_>| {
        for (place, value) in values.iter().enumerate() {
            write!(f, "{}{}", if place == 0 { "" } else { separator }, literal(value))?;
        }
        Ok(())
    })
}

fn decimal(value: &BigInt) -> String {
    format!("{}{}", if value.sign() == Sign::Minus { "-" } else { "" }, to_decimal(value.magnitude()))
}

fn python(value: &BigInt) -> String {
    if value.bits() <= PYTHON_DECIMAL_BITS { decimal(value) } else { format!("{value:#x}") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recurrence::from_small;

    #[test]
    fn writes_every_form() {
        let recurrence = from_small(&[1, 8, 0, -1], &[1, 1, -24]);
        assert_eq!(recurrence.formula(), "a(t) = -a(t-1) + 24 a(t-2) for t >= 4");
        assert!(recurrence.format(Form::Text).to_string().contains("function  (1 + 8 x - x^3)/(1 + x - 24 x^2)\n"));
        assert_eq!(
            recurrence.format(Form::Oeis).to_string(),
            "<a href=\"/index/Rec#order_02\">Index entries for linear recurrences with constant coefficients</a>, \
             signature (-1,24).\n\
             G.f.: (1 + 8*x - x^3)/(1 + x - 24*x^2).\n\
             a(n) = -a(n-1) + 24*a(n-2) for n >= 4."
        );
        assert!(
            recurrence
                .format(Form::Pari)
                .to_string()
                .starts_with("gf = Polrev([1, 8, 0, -1]) / Polrev([1, 1, -24]);\n")
        );
        assert!(
            recurrence.format(Form::Mathematica).to_string().starts_with("gf = (1 + 8*x - x^3)/(1 + x - 24*x^2);\n")
        );
        assert!(recurrence.format(Form::Maple).to_string().starts_with("gf := (1 + 8*x - x^3)/(1 + x - 24*x^2):\n"));
        assert!(recurrence.format(Form::Sympy).to_string().ends_with(" / Poly([1, 1, -24][::-1], x).as_expr()"));
        assert!(recurrence.format(Form::Latex).to_string().ends_with(r"\frac{1 + 8 x - x^{3}}{1 + x - 24 x^{2}} \]"));
    }

    #[test]
    fn writes_degenerate_sequences() {
        assert_eq!(from_small(&[1], &[1]).format(Form::Oeis).to_string(), "G.f.: 1.\na(n) = 0 for n >= 1.");
        assert_eq!(from_small(&[], &[1]).format(Form::Oeis).to_string(), "G.f.: 0.\na(n) = 0 for n >= 0.");
        assert!(from_small(&[0, 2], &[1, -1]).format(Form::Text).to_string().contains("function  2 x/(1 - x)\n"));
    }

    #[test]
    fn keeps_python_literals_legal() {
        assert!(python(&((BigInt::one() << PYTHON_DECIMAL_BITS) - 1)).len() <= 4300);
        assert_eq!(python(&(BigInt::from(-1) << 16_000)), format!("-0x1{}", "0".repeat(4000)));
    }
}
