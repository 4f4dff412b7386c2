//! A recurrence as text, for people and for other programs.

use num_bigint::{BigInt, Sign};
use num_traits::{One, Zero};
use turanga_crt::to_decimal;

use crate::Recurrence;

/// Python refuses decimal literals of more than 4300 digits, but takes hexadecimal ones of any length.
const PYTHON_DECIMAL_BITS: u64 = 14_000;

/// A notation that a recurrence can be pasted into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// The index link with the signature, the `G.f.` line and the `a(n)` formula.
    Oeis,
    /// Defines `gf` and `a(n)`.
    Pari,
    /// Defines `gf` and `a[n]`.
    Mathematica,
    /// Defines `gf`, an expression in the symbol `x`.
    Sympy,
    /// The recurrence and the generating function, as two displayed equations.
    Latex,
    /// Defines `gf` and `a(n)`.
    Maple,
}

/// How to write the parts of a formula.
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

    /// The generating function in plain text, such as `(1 + 8 x)/(1 - 24 x^2)`.
    pub fn generating_function(&self) -> String {
        PLAIN.fraction(self)
    }

    /// The same as [`Recurrence::format`].
    pub fn paste(&self, form: Form) -> String {
        self.format(form)
    }

    /// A few lines for another program, with no newline after the last.
    ///
    /// PARI/GP and SymPy get lists of coefficients, since their parsers give up on a sum of a few thousand terms.
    pub fn format(&self, form: Form) -> String {
        let (numerator, denominator, from) = (self.numerator(), self.denominator(), self.valid_from());
        let lines = match form {
            Form::Oeis => {
                let formulas = [
                    format!("G.f.: {}.", STARRED.fraction(self)),
                    format!("a(n) = {} for n >= {from}.", STARRED.earlier_terms(self)),
                ];
                self.oeis_link().into_iter().chain(formulas).collect()
            }
            Form::Pari => {
                let polynomial = |coefficients: &[BigInt]| format!("Polrev([{}])", list(coefficients, decimal, ", "));
                vec![
                    format!("gf = {} / {};", polynomial(numerator), polynomial(denominator)),
                    "a(n) = polcoef(gf + O('x^(n + 1)), n);".to_owned(),
                ]
            }
            Form::Mathematica => vec![
                format!("gf = {};", STARRED.fraction(self)),
                "a[n_Integer] := SeriesCoefficient[gf, {x, 0, n}]".to_owned(),
            ],
            Form::Maple => vec![
                format!("gf := {}:", STARRED.fraction(self)),
                "a := n -> coeff(series(gf, x, n + 1), x, n):".to_owned(),
            ],
            Form::Sympy => {
                let polynomial = |coefficients: &[BigInt]| {
                    format!("Poly([{}][::-1], x).as_expr()", list(coefficients, python, ", "))
                };
                vec![
                    "from sympy import Poly, Symbol".to_owned(),
                    "x = Symbol(\"x\")".to_owned(),
                    format!("gf = {} / {}", polynomial(numerator), polynomial(denominator)),
                ]
            }
            Form::Latex => {
                let (above, below) = (LATEX.polynomial(numerator), LATEX.polynomial(denominator));
                vec![
                    format!(r"\[ a_t = {} \qquad (t \ge {from}) \]", LATEX.earlier_terms(self)),
                    format!(r"\[ \sum_{{t \ge 0}} a_t x^t = \frac{{{above}}}{{{below}}} \]"),
                ]
            }
        };
        lines.join("\n")
    }

    /// A sequence that dies out has no signature to index.
    fn oeis_link(&self) -> Option<String> {
        const TITLE: &str = "Index entries for linear recurrences with constant coefficients";
        let (order, signature) = (self.order(), list(self.signature(), decimal, ","));
        (order > 0).then(|| format!("<a href=\"/index/Rec#order_{order:02}\">{TITLE}</a>, signature ({signature})."))
    }
}

impl Notation {
    fn earlier_terms(&self, recurrence: &Recurrence) -> String {
        self.sum(recurrence.signature(), |i| (self.earlier_term)(i + 1))
    }

    fn polynomial(&self, coefficients: &[BigInt]) -> String {
        self.sum(coefficients, |power| match power {
            0 => String::new(),
            1 => "x".to_owned(),
            _ => (self.power)(power),
        })
    }

    fn fraction(&self, recurrence: &Recurrence) -> String {
        let bracketed = |coefficients: &[BigInt]| {
            let is_sum = coefficients.iter().filter(|coefficient| !coefficient.is_zero()).count() > 1;
            if is_sum { format!("({})", self.polynomial(coefficients)) } else { self.polynomial(coefficients) }
        };
        match recurrence.order() {
            0 => self.polynomial(recurrence.numerator()),
            _ => format!("{}/{}", bracketed(recurrence.numerator()), bracketed(recurrence.denominator())),
        }
    }

    /// The sum of `coefficients[i]` times `symbol(i)`, without zero terms or factors of one.
    fn sum(&self, coefficients: &[BigInt], symbol: impl Fn(usize) -> String) -> String {
        let mut text = String::new();
        for (i, coefficient) in coefficients.iter().enumerate().filter(|(_, coefficient)| !coefficient.is_zero()) {
            text += match (text.is_empty(), coefficient.sign() == Sign::Minus) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            let (size, symbol) = (coefficient.magnitude(), symbol(i));
            text += &match (size.is_one(), symbol.is_empty()) {
                (_, true) => to_decimal(size),
                (true, false) => symbol,
                (false, false) => format!("{}{}{symbol}", to_decimal(size), self.times),
            };
        }
        if text.is_empty() { "0".to_owned() } else { text }
    }
}

fn list(values: &[BigInt], literal: fn(&BigInt) -> String, separator: &str) -> String {
    values.iter().map(literal).collect::<Vec<_>>().join(separator)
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
        assert_eq!(recurrence.generating_function(), "(1 + 8 x - x^3)/(1 + x - 24 x^2)");
        assert_eq!(
            recurrence.format(Form::Oeis),
            "<a href=\"/index/Rec#order_02\">Index entries for linear recurrences with constant coefficients</a>, \
             signature (-1,24).\n\
             G.f.: (1 + 8*x - x^3)/(1 + x - 24*x^2).\n\
             a(n) = -a(n-1) + 24*a(n-2) for n >= 4."
        );
        assert!(recurrence.format(Form::Pari).starts_with("gf = Polrev([1, 8, 0, -1]) / Polrev([1, 1, -24]);\n"));
        assert!(recurrence.format(Form::Mathematica).starts_with("gf = (1 + 8*x - x^3)/(1 + x - 24*x^2);\n"));
        assert!(recurrence.format(Form::Maple).starts_with("gf := (1 + 8*x - x^3)/(1 + x - 24*x^2):\n"));
        assert!(recurrence.format(Form::Sympy).ends_with(" / Poly([1, 1, -24][::-1], x).as_expr()"));
        assert!(recurrence.format(Form::Latex).ends_with(r"\frac{1 + 8 x - x^{3}}{1 + x - 24 x^{2}} \]"));
    }

    #[test]
    fn writes_degenerate_sequences() {
        assert_eq!(from_small(&[1], &[1]).format(Form::Oeis), "G.f.: 1.\na(n) = 0 for n >= 1.");
        assert_eq!(from_small(&[], &[1]).format(Form::Oeis), "G.f.: 0.\na(n) = 0 for n >= 0.");
        assert_eq!(from_small(&[0, 2], &[1, -1]).generating_function(), "2 x/(1 - x)");
    }

    #[test]
    fn keeps_python_literals_legal() {
        assert!(python(&((BigInt::one() << PYTHON_DECIMAL_BITS) - 1)).len() <= 4300);
        assert_eq!(python(&(BigInt::from(-1) << 16_000)), format!("-0x1{}", "0".repeat(4000)));
    }
}
