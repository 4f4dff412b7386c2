use turanga_draw::ClassGraph;

use super::too_large;
use crate::{Classes, Result};

/// The graph of the transitions between classes.
#[derive(Clone, Debug)]
#[must_use]
pub struct ClassesPicture<'a> {
    classes: &'a Classes,
    title: String,
}

impl<'a> ClassesPicture<'a> {
    /// With no title.
    pub fn new(classes: &'a Classes) -> Self {
        Self { classes, title: String::new() }
    }

    /// Sets the heading.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// An SVG document with the board beside the graph, for up to 128 classes and 2048 transitions.
    pub fn svg(&self) -> Result<String> {
        let class_at = |row, column| self.classes.class_at(row as u64, column as u64);
        self.graph().svg(&self.title, self.classes.board_size(), class_at).map_err(too_large)
    }

    /// The graph alone, of any size, in Graphviz's language.
    pub fn dot(&self) -> String {
        self.graph().dot(&self.title)
    }

    fn graph(&self) -> ClassGraph {
        let transitions = self.classes.transitions().iter().map(|edge| (edge.from, edge.to, edge.moves));
        ClassGraph::new(self.classes.sizes().to_vec(), transitions)
    }
}
