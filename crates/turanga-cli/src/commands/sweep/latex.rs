//! The analysis of a sweep as a table in LaTeX, which needs no package.

use std::io::Write;

use turanga::asymptotics::{Approximation, Asymptotics, Method};
use turanga::sweep::Analysis;

use crate::failure::Outcome;
use crate::output::Output;

/// The most significant digits, so that the table fits a page.
const DIGITS: usize = 6;

const HEAD: &str = r"% Equations are conjectures, given by order and degree. a(n) ~ c rho^n n^alpha, with a c for each remainder of n.
% Figures after \approx are estimates. A last digit may be off by one.
\begin{tabular}{lrccclll}
\hline
Name & Terms & Recurrence & Differential & Algebraic & $\rho$ & $\alpha$ & $c$ \\
\hline";

pub fn write_table(out: &mut Output, rows: &[Analysis]) -> Outcome {
    writeln!(out, "{HEAD}")?;
    for row in rows {
        let shapes =
            row.equations.map(|shape| shape.map_or("--".into(), |[order, degree]| format!("{order}, {degree}")));
        let figures = row.asymptotics.as_ref().map_or("-- & -- & --".into(), figures);
        let note = if row.note.is_empty() { String::new() } else { format!(" % {}", row.note) };
        writeln!(out, r"{} & {} & {} & {figures} \\{note}", escaped(&row.name), row.terms, shapes.join(" & "))?;
    }
    Ok(writeln!(out, "\\hline\n\\end{{tabular}}")?)
}

fn figures(found: &Asymptotics) -> String {
    let mark = if found.method == Method::Estimate { r"{\approx}\," } else { "" };
    let alpha = found.alpha.exact.clone().unwrap_or_else(|| number(&found.alpha));
    let constants = Vec::from_iter(found.constants.iter().map(number)).join(r",\ ");
    [number(&found.rho), alpha, constants].map(|figure| format!("${mark}{figure}$")).join(" & ")
}

fn number(figure: &Approximation) -> String {
    let digits = format!("{figure:.DIGITS$}");
    match digits.split_once('e') {
        Some((significand, exponent)) => format!(r"{significand} \times 10^{{{exponent}}}"),
        None => digits,
    }
}

/// A name is the user's text. A bracket or a star that begins a row would be taken by the line break before it.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!(r"\{c}"),
        '[' | '*' => format!("{{{c}}}"),
        _ if c.is_control() => " ".into(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}
