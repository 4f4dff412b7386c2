//! Linear programs in the four coordinates and the step, solved exactly by the dual simplex method.

use num_bigint::{BigInt, Sign};
use num_integer::Integer;

use super::half_space::HalfSpace;
use super::vector::Vector;

/// Every variable is first held within two to this power. No vertex of the given half-spaces is nearly as far out.
const ARTIFICIAL_BITS: u32 = 300;

/// In ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Optimum {
    Empty,
    At(i128),
    Unbounded,
}

/// The greatest value of `direction . p + rate * step` within some half-spaces, rounded down.
pub fn maximise(direction: Vector, rate: i64, half_spaces: &[HalfSpace]) -> Optimum {
    let join = |[x, y, z, w]: Vector, rate| [x, y, z, w, rate];
    let given = half_spaces.iter().map(|half_space| (join(half_space.normal, half_space.rate), half_space.offset));
    let (given, objective) = (Vec::from_iter(given), join(direction, rate));
    let used = |&variable: &usize| objective[variable] != 0 || given.iter().any(|(row, _)| row[variable] != 0);
    let (variables, far) = (Vec::from_iter((0..5).filter(used)), BigInt::from(1) << ARTIFICIAL_BITS);

    // Each row is a constant and then a coefficient for each basic slack, over one denominator. The first slacks are
    // the distances from the corner of the artificial box at which the objective is greatest.
    let in_slacks = |entries: [i64; 5], constant: i128| {
        let signed = variables.iter().map(|&at| if objective[at] < 0 { -entries[at] } else { entries[at] });
        let at_corner = &far * signed.clone().sum::<i64>() + constant;
        Vec::from_iter([at_corner].into_iter().chain(signed.map(|entry| BigInt::from(-entry))))
    };
    let mut rows =
        Vec::from_iter([(objective, 0)].into_iter().chain(given.iter().copied()).map(|(a, b)| in_slacks(a, b)));
    let slack = |column| Vec::from_iter((0..=variables.len()).map(|other| BigInt::from(u8::from(other == column))));
    let mut basic = Vec::from_iter((0..=variables.len()).map(|column| rows.len() + column - 1));
    rows.extend((1..=variables.len()).map(slack));
    let mut denominator = BigInt::from(1);

    // Ties go to the lowest row, which is Bland's rule against cycling.
    while let Some(violated) = (1..rows.len()).find(|&row| rows[row][0].sign() == Sign::Minus) {
        let pivot = rows[violated].clone();
        let by_loss = |&a: &usize, &b: &usize| {
            (&rows[0][b] * &pivot[a]).cmp(&(&rows[0][a] * &pivot[b])).then(basic[a].cmp(&basic[b]))
        };
        let Some(column) = (1..pivot.len()).filter(|&column| pivot[column].sign() == Sign::Plus).min_by(by_loss) else {
            return Optimum::Empty;
        };
        for row in &mut rows {
            for other in (0..pivot.len()).filter(|&other| other != column) {
                row[other] = (&row[other] * &pivot[column] - &row[column] * &pivot[other]) / &denominator;
            }
        }
        (basic[column], denominator) = (violated, pivot[column].clone());
    }
    let best = rows[0][0].div_floor(&denominator);
    i128::try_from(&best)
        .map_or(if best.sign() == Sign::Minus { Optimum::At(i128::MIN + 1) } else { Optimum::Unbounded }, Optimum::At)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lattice::{Region, cube, dot};

    #[test]
    fn known_programs() {
        let half_spaces = |rows: &[(i64, i64, i128)]| {
            Vec::from_iter(rows.iter().map(|&(x, y, offset)| HalfSpace { normal: [x, y, 0, 0], rate: 0, offset }))
        };
        // The triangle with corners 0,0 and 7,0 and 0,14/3.
        let triangle = half_spaces(&[(1, 0, 0), (0, 1, 0), (-2, -3, 14)]);
        let optima = [[0, 3], [0, 1], [1, 1], [-1, -1]].map(|[x, y]| maximise([x, y, 0, 0], 0, &triangle));
        assert_eq!(optima, [14, 4, 7, 0].map(Optimum::At));
        assert_eq!(maximise([1, 0, 0, 0], 0, &triangle[..2]), Optimum::Unbounded);
        assert_eq!(maximise([1, 0, 0, 0], 0, &half_spaces(&[(0, 1, -1), (0, -1, 0)])), Optimum::Empty);
    }

    /// With coefficients of one sign each way, as in a network's constraints, every vertex is whole.
    #[test]
    fn differences_agree_with_a_search_of_every_point() {
        let mut random = fastrand::Rng::with_seed(15);
        for _ in 0..200 {
            let mut piece = Region::of_box([[-3, -3, -3, 0], [3, 3, 3, 0]], 3).pieces()[0].clone();
            for _ in 0..random.usize(..5) {
                let mut normal = [0; 4];
                normal[random.usize(..3)] += 1;
                normal[random.usize(..3)] -= 1;
                piece.push(HalfSpace::new(normal, random.i128(-3..4)));
            }
            let (direction, region) =
                ([random.i64(-5..6), random.i64(-5..6), random.i64(-5..6), 0], Region::new([piece.clone()]));
            let best = cube(3, 3).filter(|&point| region.contains(point)).map(|point| dot(point, direction)).max();
            assert_eq!(maximise(direction, 0, &piece), best.map_or(Optimum::Empty, |best| Optimum::At(best.into())));
        }
    }
}
