//! The moves of a piece between the squares of a board.

use turanga_core::Point;

use crate::Place;

/// Its vertices are the squares, numbered in reading order.
pub struct Graph {
    pub places: Vec<Place>,
    /// Where the neighbours of each square begin, and where the last ones end.
    offsets: Vec<usize>,
    neighbours: Vec<u32>,
}

impl Graph {
    pub fn new((rows, columns): (usize, usize), moves: &[Point], is_hole: impl Fn(Place) -> bool) -> Self {
        let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        let places: Vec<Place> = cells.filter(|&place| !is_hole(place)).collect();
        let mut squares = vec![None; rows * columns];
        places.iter().zip(0..).for_each(|(&(row, column), square)| squares[row * columns + column] = Some(square));
        let (mut offsets, mut neighbours) = (vec![0], Vec::new());
        for &(row, column) in &places {
            neighbours.extend(moves.iter().filter_map(|step| {
                let row = row.checked_add_signed(step.row as isize).filter(|&row| row < rows)?;
                let column = column.checked_add_signed(step.column as isize).filter(|&column| column < columns)?;
                squares[row * columns + column]
            }));
            offsets.push(neighbours.len());
        }
        Self { places, offsets, neighbours }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// `place` must not be a hole.
    pub fn square(&self, place: Place) -> usize {
        self.places.partition_point(|&earlier| earlier < place)
    }

    pub fn neighbours(&self, square: usize) -> impl ExactSizeIterator<Item = usize> {
        self.neighbours[self.offsets[square]..self.offsets[square + 1]].iter().map(|&neighbour| neighbour as usize)
    }

    pub fn degree(&self, square: usize) -> usize {
        self.neighbours(square).len()
    }

    /// Whether a shortest route from the first square to each is odd, or `None` where there is no route.
    pub fn parities(&self) -> Vec<Option<bool>> {
        let mut parities = vec![None; self.len()];
        let mut queue = std::collections::VecDeque::from([(0, false)]);
        while let Some((square, is_odd)) = queue.pop_front() {
            if parities[square].is_none() {
                parities[square] = Some(is_odd);
                queue.extend(self.neighbours(square).map(|neighbour| (neighbour, !is_odd)));
            }
        }
        parities
    }
}
