use crate::Error;

/// A rectangle of values, with at least one row and one column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    rows: usize,
    columns: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// Takes exactly `rows * columns` cells, in reading order.
    pub fn new(rows: usize, columns: usize, cells: Vec<T>) -> Result<Self, Error> {
        if rows == 0 || columns == 0 {
            return Err(Error::EmptyGrid);
        }
        if rows.checked_mul(columns) != Some(cells.len()) {
            return Err(Error::GridShape { rows, columns, cells: cells.len() });
        }
        Ok(Self { rows, columns, cells })
    }

    pub(crate) fn from_fn(rows: usize, columns: usize, cell: impl Fn(usize, usize) -> T) -> Self {
        let cells = (0..rows * columns).map(|index| cell(index / columns, index % columns)).collect();
        Self { rows, columns, cells }
    }

    /// Rows, then columns.
    pub(crate) fn shape(&self) -> (usize, usize) {
        (self.rows, self.columns)
    }

    pub(crate) fn cells(&self) -> &[T] {
        &self.cells
    }

    pub(crate) fn at(&self, row: usize, column: usize) -> &T {
        &self.cells[row * self.columns + column]
    }

    /// Every row and column, in reading order.
    pub(crate) fn squares(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.rows).flat_map(|row| (0..self.columns).map(move |column| (row, column)))
    }

    pub(crate) fn map<U>(&self, convert: impl Fn(&T) -> U) -> Grid<U> {
        Grid { rows: self.rows, columns: self.columns, cells: self.cells.iter().map(convert).collect() }
    }

    /// Keeps the largest value of each block of `side` by `side` cells.
    pub(crate) fn block_maxima(&self, side: usize) -> Self
    where
        T: Copy + PartialOrd,
    {
        Self::from_fn(self.rows.div_ceil(side), self.columns.div_ceil(side), |block_row, block_column| {
            let (top, left) = (block_row * side, block_column * side);
            (top..self.rows.min(top + side))
                .flat_map(|row| (left..self.columns.min(left + side)).map(move |column| *self.at(row, column)))
                .fold(*self.at(top, left), |largest, cell| if cell > largest { cell } else { largest })
        })
    }
}
