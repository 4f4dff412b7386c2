use std::fmt;

use crate::colour::{FAINT_INK, INK, PAPER, class_colour};
use crate::text::{Style, printable};

/// Graphviz rejects a very long string.
const MAX_TITLE_WIDTH: f64 = 2000.0;

/// Writes a graph of any size in Graphviz's language. It takes what [`ClassGraph::new`](super::ClassGraph::new) does.
pub fn write_dot(
    out: &mut impl fmt::Write,
    title: &str,
    sizes: &[u64],
    transitions: impl Iterator<Item = (usize, usize, u64)>,
) -> fmt::Result {
    let title = escape(&Style::TITLE.elide(title, MAX_TITLE_WIDTH));
    write!(
        out,
        r#"digraph classes {{
  graph [label="{title}", labelloc=t, rankdir=LR, bgcolor="{PAPER}", fontname=Helvetica, fontcolor="{INK}"];
  node [shape=circle, style=filled, penwidth=0, fontname=Helvetica, fontsize=12];
  edge [color="{FAINT_INK}", arrowsize=0.7, fontname=Helvetica, fontsize=11, fontcolor="{INK}"];
"#
    )?;
    for (class, size) in sizes.iter().enumerate() {
        let (fill, ink) = (class_colour(class), class_colour(class).text_colour());
        writeln!(out, "  {class} [label=\"{class}\\n×{size}\", fillcolor=\"{fill}\", fontcolor=\"{ink}\"];")?;
    }
    for (from, to, moves) in transitions {
        writeln!(out, "  {from} -> {to} [label={moves}];")?;
    }
    writeln!(out, "}}")
}

/// Graphviz expands both backslash sequences and HTML entities in a quoted label.
fn escape(text: &str) -> String {
    printable(text).replace('\\', r"\\").replace('"', r#"\""#).replace('&', "&amp;")
}
