//! The moves of a piece between the squares of a board.

use turanga_core::search::Reached;
use turanga_core::{FiniteBoard, Place, Point, Result, Task};

/// Its vertices are the squares, numbered in reading order.
pub struct Graph {
    pub(crate) places: Vec<Place>,
    /// Where the neighbours of each square begin, and where the last ones end.
    offsets: Vec<usize>,
    neighbours: Vec<u32>,
}

impl Graph {
    /// With sorted `moves`, the neighbours of a square are sorted too.
    pub fn new(board: &FiniteBoard, moves: &[Point]) -> Self {
        let (places, columns) = (Vec::from_iter(board.places()), board.size().1);
        let mut squares = vec![0; board.cells()];
        places.iter().zip(0..).for_each(|(&(row, column), square)| squares[row * columns + column] = square);
        let (mut offsets, mut neighbours) = (vec![0], Vec::new());
        for &place in &places {
            neighbours.extend(board.neighbours(place, moves).map(|(row, column)| squares[row * columns + column]));
            offsets.push(neighbours.len());
        }
        Self { places, offsets, neighbours }
    }

    /// The squares that are one move from this one.
    pub fn neighbours(&self, square: usize) -> impl ExactSizeIterator<Item = usize> {
        self.neighbours[self.offsets[square]..self.offsets[square + 1]].iter().map(|&neighbour| neighbour as usize)
    }

    /// The number of neighbours.
    pub fn degree(&self, square: usize) -> usize {
        self.neighbours(square).len()
    }

    pub(crate) fn len(&self) -> usize {
        self.places.len()
    }

    /// `place` must not be a hole.
    pub(crate) fn square(&self, place: Place) -> usize {
        self.places.partition_point(|&earlier| earlier < place)
    }

    /// Whether a shortest route from the first square to each is odd, or `None` where there is no route.
    pub(crate) fn parities(&self, task: &Task) -> Result<Vec<Option<bool>>> {
        let mut reached = Reached::new(self.len());
        reached.search(task, [0], |square| self.neighbours(square))?;
        Ok(reached.distances.into_iter().map(|distance| distance.map(|moves| moves % 2 == 1)).collect())
    }
}
