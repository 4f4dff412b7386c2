use super::ClassGraph;
use crate::colour::{FAINT_INK, INK, PAPER, class_colour};
use crate::text::{Style, printable};

/// Graphviz rejects a very long string.
const MAX_TITLE_WIDTH: f64 = 2000.0;

pub fn dot(graph: &ClassGraph, title: &str) -> String {
    let title = escape(&Style::TITLE.elide(title, MAX_TITLE_WIDTH));
    let mut dot = format!(
        r#"digraph classes {{
  graph [label="{title}", labelloc=t, rankdir=LR, bgcolor="{PAPER}", fontname=Helvetica, fontcolor="{INK}"];
  node [shape=circle, style=filled, penwidth=0, fontname=Helvetica, fontsize=12];
  edge [color="{FAINT_INK}", arrowsize=0.7, fontname=Helvetica, fontsize=11, fontcolor="{INK}"];
"#
    );
    for (class, size) in graph.sizes.iter().enumerate() {
        let (fill, ink) = (class_colour(class), class_colour(class).text_colour());
        dot += &format!("  {class} [label=\"{class}\\n×{size}\", fillcolor=\"{fill}\", fontcolor=\"{ink}\"];\n");
    }
    for ((from, to), moves) in &graph.moves {
        dot += &format!("  {from} -> {to} [label={moves}];\n");
    }
    dot + "}\n"
}

/// Graphviz expands both backslash sequences and HTML entities in a quoted label.
fn escape(text: &str) -> String {
    printable(text).replace('\\', r"\\").replace('"', r#"\""#).replace('&', "&amp;")
}
