//! The lattice that some moves generate, in Hermite's form.
//!
//! A move is lifted to its lag and then its offset. A walk from the origin is then always on the lattice that the lifted
//! moves generate, whose first coordinate is the step. This generalises the knight's colours.

use num_bigint::BigInt;
use num_integer::Integer;

use super::vector::Vector;

/// With entries no larger, coordinates stay within 64 bits.
const MAX_ENTRY: u64 = 1 << 24;

/// A lag, and an offset.
pub type Lifted = [i64; 5];

pub fn lifted(lag: i64, [x, y, z, w]: Vector) -> Lifted {
    [lag, x, y, z, w]
}

pub fn offset([_, x, y, z, w]: Lifted) -> Vector {
    [x, y, z, w]
}

/// Rows in echelon form, each with its pivot: the column of its first entry that is not zero, which is positive.
#[derive(Clone, Debug)]
pub struct Basis(pub Vec<(usize, Lifted)>);

impl Basis {
    /// Every point at every step.
    pub fn whole(dimensions: usize) -> Self {
        Self((0..=dimensions).map(|pivot| (pivot, std::array::from_fn(|column| (column == pivot).into()))).collect())
    }

    /// A lattice that holds the generators: the least one, unless its entries are vast.
    pub fn new(generators: impl IntoIterator<Item = Lifted>, dimensions: usize) -> Self {
        let mut rows: [Option<[BigInt; 5]>; 5] = Default::default();
        let less = |a: &[BigInt; 5], b: &[BigInt; 5], pivot: usize| {
            let times = a[pivot].div_floor(&b[pivot]);
            std::array::from_fn(|column| &a[column] - &times * &b[column])
        };
        for generator in generators {
            let mut rest = generator.map(BigInt::from);
            for (pivot, row) in rows.iter_mut().enumerate() {
                // Euclid's algorithm leaves their common divisor in the row, and zero in the rest.
                while rest[pivot] != BigInt::ZERO {
                    let divisor = if rest[pivot] < BigInt::ZERO { rest.map(|entry| -entry) } else { rest };
                    rest = row.as_ref().map_or_else(Default::default, |row| less(row, &divisor, pivot));
                    *row = Some(divisor);
                }
            }
            for (above, pivot) in (1..5).flat_map(|pivot| (0..pivot).map(move |above| (above, pivot))) {
                if let (Some(row), Some(below)) = (&rows[above], &rows[pivot]) {
                    rows[above] = Some(less(row, below, pivot));
                }
            }
        }
        let rows = rows.iter().enumerate().filter_map(|(pivot, row)| Some((pivot, row.as_ref()?)));
        if rows.clone().flat_map(|(_, row)| row).any(|entry| *entry.magnitude() > MAX_ENTRY.into()) {
            return Self::whole(dimensions);
        }
        Self(
            rows.map(|(pivot, row)| (pivot, row.each_ref().map(|entry| entry.try_into().unwrap_or_default())))
                .collect(),
        )
    }

    /// Whether a point is on the lattice. One too far out to tell counts as on it.
    pub fn holds(&self, point: Lifted) -> bool {
        let reduced = self.0.iter().try_fold(point.map(i128::from), |mut rest, (pivot, row)| {
            let times = rest[*pivot] / i128::from(row[*pivot]);
            for (rest, &entry) in rest.iter_mut().zip(row) {
                *rest = rest.checked_sub(times.checked_mul(entry.into())?)?;
            }
            Some(rest)
        });
        reduced.is_none_or(|rest| rest == [0; 5])
    }
}

/// A vector at right angles to the rows, that is zero outside the columns, of which there is one more than rows.
pub fn perpendicular(rows: &[Lifted], columns: &[usize]) -> [i128; 5] {
    let mut normal = [0; 5];
    for (place, &column) in columns.iter().enumerate() {
        let others: [usize; 4] =
            std::array::from_fn(|at| columns.get(at + usize::from(at >= place)).map_or(0, |&other| other));
        let minor = rows.split_first().map_or(1, |(first, rest)| {
            perpendicular(rest, &others[..rows.len()])
                .iter()
                .zip(first)
                .map(|(cofactor, &entry)| cofactor * i128::from(entry))
                .sum()
        });
        normal[column] = if place % 2 == 0 { minor } else { -minor };
    }
    normal
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_leaper_is_a_wazir_and_a_diagonal_walk_is_a_line() {
        let basis = |moves: &[[i64; 2]]| Basis::new(moves.iter().map(|&[x, y]| [1, x, y, 0, 0]), 2).0;
        assert_eq!(
            basis(&[[0, 1000], [0, -1000], [1000, 0], [-1000, 0]]),
            [(0, [1, 0, 1000, 0, 0]), (1, [0, 1000, 1000, 0, 0]), (2, [0, 0, 2000, 0, 0])]
        );
        assert_eq!(basis(&[[1, 1], [-1, -1]]), [(0, [1, 1, 1, 0, 0]), (1, [0, 2, 2, 0, 0])]);
    }
}
