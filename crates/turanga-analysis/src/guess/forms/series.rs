//! The forms of a differential or an algebraic equation.

use super::{Form, Writer};
use crate::guess::Kind;
use crate::polynomial::notation::offset;

/// Higher derivatives are written with their number.
const MOST_PRIMES: usize = 3;

pub fn lines(writer: &Writer) -> Vec<String> {
    let Writer { conjecture, first, initial, .. } = writer;
    let is_algebraic = conjecture.kind() == Kind::Algebraic;
    let name = if is_algebraic { "alg" } else { "ode" };
    let meaning = format!("the coefficients of F, from x^{first} on");
    match writer.form {
        Form::Text | Form::Oeis => {
            vec![format!("Conjecture: g.f. A(x) satisfies {} {}.", left_side(writer), writer.equals_zero())]
        }
        Form::Latex => vec![format!(r"\[ {} {} \]", left_side(writer), writer.equals_zero())],
        Form::Pari => {
            let residual = if is_algebraic {
                "residual(F) = my(s = 0); forstep(i = #alg, 1, -1, s = s * F + alg[i]); s;"
            } else {
                "residual(F) = my(s = 0); for(i = 1, #ode, s += ode[i] * F; F = deriv(F, 'x)); s;"
            };
            // The first coefficient of the residual that a term reaches is linear in it.
            let power = offset("n", conjecture.lag);
            let precision = offset("n", conjecture.lag.max(0) + conjecture.order() as i64 + 1);
            let step = format!(
                "my(F = 'x^{first} * Polrev(v[1..k-1]) + O('x^({precision})), c = polcoef(residual(F), {power})); \
                 v[k] = c / (c - polcoef(residual(F + 'x^n), {power}))"
            );
            [&writer.pari_definitions(name)[..], &[residual.into()], &writer.pari_terms(&step)].concat()
        }
        Form::Maple => {
            vec![format!("{name} := {} = 0:", left_side(writer)), format!("initial := [{initial}]:  # {meaning}")]
        }
        Form::Mathematica => {
            vec![format!("{name} = {} == 0;", left_side(writer)), format!("initial = {{{initial}}}; (* {meaning} *)")]
        }
        Form::Sage => {
            let import = (!is_algebraic).then(|| "from ore_algebra import OreAlgebra".to_owned());
            let ring = if is_algebraic { "PolynomialRing(R, 'F')" } else { "OreAlgebra(R, 'Dx')" };
            let equation = format!("{name} = {ring}({})", writer.sage_polynomials());
            import
                .into_iter()
                .chain([writer.sage_ring(), equation, format!("initial = [{initial}]  # {meaning}")])
                .collect()
        }
    }
}

pub fn left_side(writer: &Writer) -> String {
    let name = if writer.form == Form::Oeis { "A" } else { "F" };
    let argument = if writer.form == Form::Mathematica { "[x]" } else { "(x)" };
    writer.sum(|i| match (writer.conjecture.kind(), writer.form) {
        (Kind::Algebraic, _) => writer.notation.raised(&format!("{name}{argument}"), i),
        (_, Form::Maple) if i > 0 => format!("diff(F(x), x${i})"),
        _ if i <= MOST_PRIMES => format!("{name}{}{argument}", "'".repeat(i)),
        (_, Form::Mathematica) => format!("Derivative[{i}][F][x]"),
        (_, Form::Latex) => format!("F^{{({i})}}(x)"),
        _ => format!("{name}^({i})(x)"),
    })
}
