//! A guessed recurrence as text, for people and for other programs.

use std::fmt;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::Conjecture;

/// A notation that a [`Conjecture`] can be pasted into. Each says that it is a conjecture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// A formula line, in a(n), a(n-1), ...
    Oeis,
    /// Defines `rec`, the polynomials; `terms(last)`, the terms up to that index; and `a(n)`.
    Pari,
    /// Defines `rec`, the equation and initial values in `u(n)` as gfun takes them, and the procedure `a`.
    Maple,
    /// Defines `rec`, an operator of ore_algebra, and the list `initial`.
    Sage,
}

impl fmt::Display for Conjecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let modulo = self.initial.modulus().map(|prime| format!(" (mod {prime})")).unwrap_or_default();
        write!(f, "{} = 0{modulo} for n >= {}", self.forward("a", " "), self.initial.first())
    }
}

impl Conjecture {
    /// A few lines for another program, with no newline after the last.
    pub fn format(&self, form: Form) -> String {
        let (first, order, modulus) = (i64::from(self.initial.first()), self.order(), self.initial.modulus());
        let (initial, known) = (self.initial.to_strings().join(", "), self.initial.values().len());
        let modulo = |words: &str| modulus.map(|prime| format!(" {words} {prime}")).unwrap_or_default();
        let caution = format!("Conjecture{}, guessed from the terms for n = {first}..{}.", modulo("modulo"), self.last);
        let each = |write: &dyn Fn(String) -> String| {
            Vec::from_iter(self.coefficients().iter().map(|polynomial| write(list(polynomial)))).join(", ")
        };
        let lines = match form {
            Form::Oeis => {
                let zero = modulus.map_or("= 0".into(), |prime| format!("== 0 (mod {prime})"));
                let (sum, from) = (self.backward(0), first + order as i64);
                vec![format!("Conjecture: D-finite with recurrence {sum} {zero} for n >= {from}.")]
            }
            Form::Pari => {
                let (unit, lift) = modulus.map_or((String::new(), "v"), |p| (format!(" * Mod(1, {p})"), "lift(v)"));
                let (count, n) = (offset("last", 1 - first), offset("k", first - 1 - order as i64));
                vec![
                    format!(r"\\ {caution}"),
                    format!("rec = [{}]{unit};", each(&|polynomial| format!("Polrev([{polynomial}], 'n)"))),
                    format!("initial = [{initial}]{unit};"),
                    format!(
                        "terms(last) = my(v = Vec(initial, max({count}, {known})), p); for(k = {}, #v, \
                         p = subst(rec, 'n, {n}); v[k] = -sum(i = 1, {order}, p[i] * v[k - {} + i]) / p[#p]); \
                         {lift}[1..{count}];",
                        known + 1,
                        order + 1
                    ),
                    format!("a(n) = terms(n)[{}];", offset("n", 1 - first)),
                ]
            }
            Form::Maple => {
                let values = (first..).zip(self.initial.to_strings()).map(|(n, value)| format!(", u({n}) = {value}"));
                let (leading, earlier) = (polynomial(&self.shifted(order), "*"), self.backward(1));
                vec![
                    format!("# {caution}"),
                    format!("rec := {{{} = 0{}}}:", self.forward("u", "*"), String::from_iter(values)),
                    format!(
                        "a := proc(n) option remember; if n < {} then [{initial}][{}] \
                         else (-({earlier})/({leading})){} end if end proc:",
                        first + known as i64,
                        offset("n", 1 - first),
                        modulo("mod")
                    ),
                ]
            }
            Form::Sage => vec![
                format!("# {caution}"),
                "from ore_algebra import OreAlgebra".into(),
                format!("R = PolynomialRing({}, 'n')", modulus.map_or("ZZ".into(), |prime| format!("GF({prime})"))),
                format!("rec = OreAlgebra(R, 'Sn')([{}])", each(&|polynomial| format!("R([{polynomial}])"))),
                format!("initial = [{initial}]  # rec.to_list(initial, 100, start={first}) gives 100 terms"),
            ],
        };
        lines.join("\n")
    }

    /// The sum in a(n+r) down to a(n).
    fn forward(&self, name: &str, times: &str) -> String {
        let products = self.coefficients().iter().enumerate().rev();
        sum(products.map(|(i, factor)| product(factor, &format!("{name}({})", offset("n", i as i64)), times)))
    }

    /// The sum in a(n-lag) down to a(n-r).
    fn backward(&self, lag: usize) -> String {
        let term = |lag: usize| format!("a({})", offset("n", -(lag as i64)));
        sum((lag..=self.order()).map(|lag| product(&self.shifted(self.order() - lag), &term(lag), "*")))
    }

    /// p_i(n - r).
    fn shifted(&self, i: usize) -> Vec<BigInt> {
        let mut shifted = self.coefficients()[i].clone();
        for low in 0..shifted.len() {
            for power in (low + 1..shifted.len()).rev() {
                let carried = &shifted[power] * self.order();
                shifted[power - 1] -= carried;
            }
        }
        let reduced = |value: BigInt| self.initial.modulus().into_iter().fold(value, |v, p| v.mod_floor(&p.into()));
        shifted.into_iter().map(reduced).collect()
    }
}

/// Whether a summand is subtracted, and its text. A zero is `None`.
type Summand = Option<(bool, String)>;

fn sum(summands: impl Iterator<Item = Summand>) -> String {
    let signed = summands.flatten().enumerate().map(|(place, (is_negative, text))| match (place, is_negative) {
        (0, false) => text,
        (0, true) => format!("-{text}"),
        (_, false) => format!(" + {text}"),
        (_, true) => format!(" - {text}"),
    });
    Some(String::from_iter(signed)).filter(|text| !text.is_empty()).unwrap_or("0".into())
}

fn polynomial(coefficients: &[BigInt], times: &str) -> String {
    sum(coefficients.iter().enumerate().rev().map(|(power, coefficient)| {
        let (size, variable) = (coefficient.abs(), if power == 1 { "n".into() } else { format!("n^{power}") });
        let text = match power {
            0 => size.to_string(),
            _ if size.is_one() => variable,
            _ => format!("{size}{times}{variable}"),
        };
        (!size.is_zero()).then_some((coefficient.is_negative(), text))
    }))
}

fn product(factor: &[BigInt], term: &str, times: &str) -> Summand {
    let is_negative = factor.iter().rfind(|value| !value.is_zero())?.is_negative();
    let size = Vec::from_iter(factor.iter().map(|value| if is_negative { -value } else { value.clone() }));
    let text = match polynomial(&size, times) {
        one if one == "1" => term.into(),
        sum if size.iter().filter(|value| !value.is_zero()).count() > 1 => format!("({sum}){times}{term}"),
        single => format!("{single}{times}{term}"),
    };
    Some((is_negative, text))
}

fn offset(variable: &str, by: i64) -> String {
    if by == 0 { variable.into() } else { format!("{variable}{by:+}") }
}

fn list(values: &[BigInt]) -> String {
    Vec::from_iter(values.iter().map(BigInt::to_string)).join(", ")
}
