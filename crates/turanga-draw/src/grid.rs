/// A rectangle of values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    rows: usize,
    columns: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// `cell` takes a row and a column.
    pub fn from_fn(rows: usize, columns: usize, mut cell: impl FnMut(usize, usize) -> T) -> Self {
        let cells = (0..rows * columns).map(|index| cell(index / columns, index % columns)).collect();
        Self { rows, columns, cells }
    }

    /// The cell in a row and a column.
    pub fn at_mut(&mut self, (row, column): (usize, usize)) -> &mut T {
        &mut self.cells[row * self.columns + column]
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

    /// The largest value in each block of `side` by `side` cells, of a grid that is never held whole.
    pub(crate) fn block_maxima(
        (rows, columns): (usize, usize),
        side: usize,
        mut cell: impl FnMut(usize, usize) -> T,
    ) -> Self
    where
        T: PartialOrd,
    {
        Self::from_fn(rows.div_ceil(side), columns.div_ceil(side), |block_row, block_column| {
            let (top, left) = (block_row * side, block_column * side);
            (top..rows.min(top + side))
                .flat_map(|row| (left..columns.min(left + side)).map(move |column| (row, column)))
                .map(|(row, column)| cell(row, column))
                .reduce(|largest, cell| if cell > largest { cell } else { largest })
                .expect("a block has a cell")
        })
    }
}
