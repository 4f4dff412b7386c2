//! The forms of a recurrence.

use num_bigint::BigInt;

use super::{Form, Writer};
use crate::polynomial::notation::{list, offset, sum};

pub fn lines(writer: &Writer) -> Vec<String> {
    let Writer { conjecture, first, initial, known, .. } = writer;
    let order = conjecture.order();
    let from = conjecture.valid_from();
    let first_unknown = first + *known as i64;
    let values = || (*first..).zip(conjecture.initial().to_strings());
    let leading = || sum(writer.notation.product(&shifted(writer, order), ""));
    let mut lines = match writer.form {
        Form::Text | Form::Oeis => {
            let sum = backward(writer, 0);
            vec![format!(
                "Conjecture: D-finite with recurrence {sum} {} for n >= {}.",
                writer.equals_zero(),
                from + order as i64
            )]
        }
        Form::Latex => vec![format!(r"\[ {} {} \qquad (n \ge {from}) \]", forward(writer), writer.equals_zero())],
        Form::Pari => {
            let step = format!(
                "my(p = subst(rec, 'n, n - {order})); v[k] = -sum(i = 1, {order}, p[i] * v[k - {} + i]) / p[#p]",
                order + 1
            );
            [writer.pari_definitions("rec"), writer.pari_terms(&step)].concat()
        }
        Form::Maple => {
            let values = list(values().map(|(n, value)| format!("u({n}) = {value}")));
            vec![
                format!("rec := {{{} = 0, {values}}}:", forward(writer)),
                format!(
                    "a := proc(n) option remember; if n < {first_unknown} then [{initial}][{}] \
                     else (-({})/({})){} end if end proc:",
                    offset("n", 1 - first),
                    backward(writer, 1),
                    leading(),
                    writer.modulo(|prime| format!(" mod {prime}"))
                ),
            ]
        }
        Form::Mathematica => {
            let earlier = backward(writer, 1);
            let next = match conjecture.initial().modulus() {
                Some(prime) => format!("Mod[-({earlier})*PowerMod[{}, -1, {prime}], {prime}]", leading()),
                None => format!("-({earlier})/({})", leading()),
            };
            vec![
                format!("rec = {} == 0; (* for n >= {from} *)", forward(writer)),
                Vec::from_iter(values().map(|(n, value)| format!("a[{n}] = {value};"))).join(" "),
                format!("a[n_Integer /; n >= {first_unknown}] := a[n] = {next}"),
            ]
        }
        Form::Sage => vec![
            "from ore_algebra import OreAlgebra".into(),
            writer.sage_ring(),
            format!("rec = OreAlgebra(R, 'Sn')({})", writer.sage_polynomials()),
            format!("initial = [{initial}]  # rec.to_list(initial, 100, start={first}) gives 100 terms"),
        ],
    };
    lines.extend(generating_function(writer));
    lines
}

fn generating_function(writer: &Writer) -> Option<String> {
    let [above, below] = writer.generating_function()?;
    let [above_list, below_list] = writer.conjecture.generating_function()?.map(list);
    Some(match writer.form {
        Form::Text | Form::Oeis => {
            let signature = writer.conjecture.signature()?.to_strings().join(",");
            let modulo = writer.modulo(|prime| format!(" (mod {prime})"));
            format!("Conjecture: g.f.: ({above})/({below}){modulo}, with signature ({signature}).")
        }
        Form::Latex => {
            let modulo = writer.modulo(|prime| format!(r" \pmod{{{prime}}}"));
            format!(r"\[ \sum_{{n \ge {}}} a_n x^n = \frac{{{above}}}{{{below}}}{modulo} \]", writer.first)
        }
        Form::Pari => {
            let unit = writer.modulo(|prime| format!(" * Mod(1, {prime})"));
            format!("gf = Polrev([{above_list}]{unit}) / Polrev([{below_list}]{unit});")
        }
        Form::Maple => format!("gf := ({above})/({below}):"),
        Form::Mathematica => format!("gf = ({above})/({below});"),
        Form::Sage => {
            format!("X = PolynomialRing(R.base_ring(), 'x')\ngf = X([{above_list}]) / X([{below_list}])")
        }
    })
}

fn term(form: Form, name: &str, shift: i64) -> String {
    let index = offset("n", shift);
    match form {
        Form::Latex => format!("{name}_{{{index}}}"),
        Form::Mathematica => format!("{name}[{index}]"),
        _ => format!("{name}({index})"),
    }
}

/// The sum in a(n+r) down to a(n). Where `a` is defined as a function, the unknown is `u`.
pub fn forward(writer: &Writer) -> String {
    let name = if matches!(writer.form, Form::Maple | Form::Mathematica) { "u" } else { "a" };
    writer.sum(|i| term(writer.form, name, i as i64))
}

/// The sum in a(n-lag) down to a(n-r).
fn backward(writer: &Writer, lag: usize) -> String {
    let order = writer.conjecture.order();
    let product = |lag| writer.notation.product(&shifted(writer, order - lag), &term(writer.form, "a", -(lag as i64)));
    sum((lag..=order).filter_map(product))
}

/// p_i(n - r).
fn shifted(writer: &Writer, i: usize) -> Vec<BigInt> {
    let conjecture = writer.conjecture;
    let mut shifted = conjecture.coefficients()[i].clone();
    for low in 0..shifted.len() {
        for power in (low + 1..shifted.len()).rev() {
            let carried = &shifted[power] * conjecture.order();
            shifted[power - 1] -= carried;
        }
    }
    shifted.into_iter().map(|value| conjecture.reduced(value)).collect()
}
