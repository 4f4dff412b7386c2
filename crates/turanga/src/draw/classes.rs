use std::fmt;

use turanga_draw::{ClassGraph, write_dot};

use super::too_large;
use crate::{Classes, Result};

/// A picture of a board's [`Classes`], and of the graph of the moves between them.
#[derive(Clone, Debug)]
#[must_use]
pub struct ClassesPicture<'a> {
    classes: &'a Classes,
    title: String,
}

impl<'a> ClassesPicture<'a> {
    /// Makes a picture of the classes, with no title.
    pub fn new(classes: &'a Classes) -> Self {
        Self { classes, title: String::new() }
    }

    /// Sets the heading.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// An SVG document with the board beside the graph. Fails past 128 classes or 2048 transitions.
    pub fn svg(&self) -> Result<String> {
        self.graph()?.svg(&self.title, self.classes.board_size(), self.class_at()).map_err(too_large)
    }

    /// A PNG file with the board beside the graph. Fails past 128 classes or 2048 transitions.
    pub fn png(&self) -> Result<Vec<u8>> {
        self.graph()?.png(&self.title, self.classes.board_size(), self.class_at()).map_err(too_large)
    }

    /// The graph alone, in Graphviz's DOT language. The text is streamed, so the graph may have any size.
    pub fn dot(&self) -> impl fmt::Display {
        Dot(self)
    }

    fn graph(&self) -> Result<ClassGraph> {
        ClassGraph::new(self.classes.sizes(), self.transitions()).map_err(too_large)
    }

    fn class_at(&self) -> impl Fn(usize, usize) -> Option<usize> {
        |row, column| self.classes.class_at(row as u64, column as u64)
    }

    fn transitions(&self) -> impl ExactSizeIterator<Item = (usize, usize, u64)> {
        self.classes.transitions().iter().map(|edge| (edge.from, edge.to, edge.moves))
    }
}

struct Dot<'a>(&'a ClassesPicture<'a>);

impl fmt::Display for Dot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_dot(f, &self.0.title, self.0.classes.sizes(), self.0.transitions())
    }
}
