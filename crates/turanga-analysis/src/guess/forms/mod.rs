//! A guessed equation as text, for people and for other programs.

mod recurrence;
mod series;

use std::fmt;

use num_bigint::BigInt;

use super::{Conjecture, Kind};
use crate::polynomial::notation::{Notation, is_small, list, offset, sum};

/// A notation for [`Conjecture::format`]. Each labels the equation as a conjecture.
///
/// All but [`Form::Text`] and [`Form::Oeis`] take the linear factors out of small exact coefficients. A recurrence with
/// constant coefficients also gets its generating function, `gf`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// Plain text: the equation, its order and degree, and its checks.
    Text,
    /// A formula line for an OEIS entry.
    Oeis,
    /// PARI/GP code that defines the polynomials as `rec`, `ode` or `alg`; `terms(last)`, the terms up to that index;
    /// and `a(n)`.
    Pari,
    /// Maple code that defines the equation as `rec`, `ode` or `alg`, and for a recurrence the procedure `a`.
    Maple,
    /// Sage code that defines `rec` or `ode`, an operator of ore_algebra, or the polynomial `alg`; and the list
    /// `initial`.
    Sage,
    /// Mathematica code that defines the equation as `rec`, `ode` or `alg`, and for a recurrence the function `a`.
    Mathematica,
    /// A displayed equation in LaTeX.
    Latex,
}

impl fmt::Display for Conjecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let writer = Writer::new(self, Form::Text);
        let modulo = writer.modulo(|prime| format!(" (mod {prime})"));
        match self.kind() {
            Kind::Recurrence => {
                write!(f, "{} = 0{modulo} for n >= {}", recurrence::forward(&writer), self.valid_from())
            }
            _ => write!(f, "{} = 0{modulo}", series::left_side(&writer)),
        }
    }
}

impl Conjecture {
    /// Writes the conjecture in a notation, as a few lines with no newline after the last.
    pub fn format(&self, form: Form) -> String {
        let writer = Writer::new(self, form);
        let modulo = writer.modulo(|prime| format!(" modulo {prime}"));
        let caution = format!("Conjecture{modulo}, guessed from the terms for n = {}..{}.", writer.first, self.last);
        let heading = match form {
            Form::Text => return writer.text(),
            Form::Oeis => None,
            Form::Pari => Some(format!(r"\\ {caution}")),
            Form::Maple | Form::Sage => Some(format!("# {caution}")),
            Form::Mathematica => Some(format!("(* {caution} *)")),
            Form::Latex => Some(format!("% {caution}")),
        };
        let body = if self.kind() == Kind::Recurrence { recurrence::lines(&writer) } else { series::lines(&writer) };
        Vec::from_iter(heading.into_iter().chain(body)).join("\n")
    }
}

/// What the kinds share, in one form.
struct Writer<'a> {
    conjecture: &'a Conjecture,
    form: Form,
    notation: Notation,
    first: i64,
    /// The initial terms, with commas between them.
    initial: String,
    known: usize,
}

impl<'a> Writer<'a> {
    fn new(conjecture: &'a Conjecture, form: Form) -> Self {
        let initial = conjecture.initial();
        let notation = Notation {
            variable: if conjecture.kind() == Kind::Recurrence { "n" } else { "x" },
            times: if matches!(form, Form::Text | Form::Latex) { " " } else { "*" },
            power: match form {
                Form::Latex => ["^{", "}"],
                // Sage's `^` is not Python's.
                Form::Sage => ["**", ""],
                _ => ["^", ""],
            },
            is_factored: !matches!(form, Form::Text | Form::Oeis) && initial.modulus().is_none(),
        };
        let known = initial.values().len();
        Self { conjecture, form, notation, first: initial.first().into(), initial: list(initial.to_strings()), known }
    }

    /// Empty unless there is a modulus.
    fn modulo(&self, words: impl Fn(u64) -> String) -> String {
        self.conjecture.initial().modulus().map(words).unwrap_or_default()
    }

    /// The right side of the equation in the OEIS or in LaTeX.
    fn equals_zero(&self) -> String {
        match (self.conjecture.initial().modulus(), self.form) {
            (None, _) => "= 0".into(),
            (Some(prime), Form::Latex) => format!(r"\equiv 0 \pmod{{{prime}}}"),
            (Some(prime), _) => format!("== 0 (mod {prime})"),
        }
    }

    /// The sum of each p_i times what it multiplies, from the last down.
    fn sum(&self, multiplied: impl Fn(usize) -> String) -> String {
        let polynomials = self.conjecture.coefficients().iter().enumerate().rev();
        sum(polynomials.filter_map(|(i, polynomial)| self.notation.product(polynomial, &multiplied(i))))
    }

    /// The polynomials. A large one goes by its coefficients, since parsers give up on a long sum.
    fn polynomials(&self, of_coefficients: impl Fn(String) -> String) -> String {
        let write = |polynomial: &Vec<BigInt>| {
            if is_small(polynomial) {
                sum(self.notation.product(polynomial, ""))
            } else {
                of_coefficients(list(polynomial))
            }
        };
        list(self.conjecture.coefficients().iter().map(write))
    }

    /// Defines the polynomials under a name, and `initial`.
    fn pari_definitions(&self, name: &str) -> [String; 2] {
        let variable = self.notation.variable;
        let unit = self.modulo(|prime| format!(" * Mod(1, {prime})"));
        let polynomials = self.polynomials(|values| format!("Polrev([{values}], {variable})"));
        [
            format!("{{ my({variable} = '{variable}); {name} = [{polynomials}]{unit}; }}"),
            format!("initial = [{}]{unit};", self.initial),
        ]
    }

    /// Defines `terms` and `a`. `step` sets `v[k]`, the term of index `n`, from those before it.
    fn pari_terms(&self, step: &str) -> [String; 2] {
        let count = offset("last", 1 - self.first);
        let n = offset("k", self.first - 1);
        let place = offset("n", 1 - self.first);
        let known = self.known;
        [
            format!(
                "terms(last) = my(v = Vec(initial, max({count}, {known}))); \
                 for(k = {}, #v, my(n = {n}); {step}); liftint(v)[1..{count}];",
                known + 1
            ),
            format!("a(n) = terms(n)[{place}];"),
        ]
    }

    fn sage_ring(&self) -> String {
        let ring = self.conjecture.initial().modulus().map_or("ZZ".into(), |prime| format!("GF({prime})"));
        let variable = self.notation.variable;
        format!("R = PolynomialRing({ring}, '{variable}')\n{variable} = R.gen()")
    }

    fn sage_polynomials(&self) -> String {
        format!("[R(p) for p in [{}]]", self.polynomials(|values| format!("[{values}]")))
    }

    fn text(&self) -> String {
        let conjecture = self.conjecture;
        let mut lines = vec![format!("Conjecture, from {} terms\n\n{conjecture}\n", conjecture.last + 1 - self.first)];
        if conjecture.kind() != Kind::Recurrence {
            lines.push("series   F(x) is the sum of a(n) x^n".into());
        }
        lines.push(format!("offset   the first term is a({})", self.first));
        lines.push(format!("order    {}\ndegree   {}", conjecture.order(), conjecture.degree()));
        lines.push(format!("checked  {} equations that were not used to find it", conjecture.checked()));
        if let Some(signature) = conjecture.signature() {
            lines.push(format!("\nsignature            ({})", list(signature.to_strings())));
        }
        if let Some([above, below]) = self.generating_function() {
            lines.push(format!("generating function  ({above})/({below})"));
        }
        lines.join("\n")
    }

    fn generating_function(&self) -> Option<[String; 2]> {
        let notation = Notation { variable: "x", ..self.notation };
        Some(self.conjecture.generating_function()?.map(|side| notation.series(&side)))
    }
}
