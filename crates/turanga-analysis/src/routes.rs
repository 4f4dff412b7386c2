//! The distance of every square from the start, and its number of shortest routes.

use std::ops::Range;

use num_bigint::BigUint;
use turanga_core::search::Reached;
use turanga_core::{Coordinates, Facts, Model, Problem, Result, Target, Task, bail};
use turanga_crt::modular::Modulus;
use turanga_crt::primes_below;

use crate::rational::PRIME_BITS;
use crate::refusals::only_start;
use crate::squares::Squares;

/// For each point: its distance, its place in the search, its count with the heap's overhead, and its residue.
const BYTES_PER_POINT: f64 = 64.0;

/// The length and the number of the shortest routes from the start to every square of a bounded board.
/// `Counter::routes` finds them, and has an example.
#[derive(Clone, Debug)]
pub struct Routes {
    squares: Squares,
    distances: Vec<Option<u32>>,
    counts: Vec<BigUint>,
}

impl Routes {
    /// The range of coordinates along each axis.
    pub fn ranges(&self) -> &[Range<i64>] {
        self.squares.ranges()
    }

    /// The fewest moves to a square, or `None` if no walk gets there.
    pub fn distance(&self, square: &[i64]) -> Option<u64> {
        self.distances[self.squares.place(square)?].map(u64::from)
    }

    /// The number of shortest routes to a square, or `None` for a hole or a place off the board.
    pub fn count(&self, square: &[i64]) -> Option<&BigUint> {
        self.squares.place(square).map(|place| &self.counts[place])
    }

    /// Each square that has a route, with its distance and its number of shortest routes, in lexicographic order.
    pub fn iter(&self) -> impl Iterator<Item = (Coordinates, u64, &BigUint)> {
        let all = self.squares.points().zip(&self.distances).zip(&self.counts);
        all.filter_map(|((square, &distance), count)| Some((square, distance?.into(), count)))
    }
}

/// The counts are exact or modulo the problem's modulus. A spare prime checks each.
pub fn routes(task: &Task, problem: &Problem) -> Result<Routes> {
    let model = Facts(problem).model();
    only_start(model)?;
    if model.target != Target::Anywhere || problem.is_cumulative() || problem.has_probability() {
        bail!(InvalidInput(End), "a map of shortest routes has every square as an end; drop the end or `probability`");
    }
    let squares = Squares::new(problem, "a map of shortest routes")?;
    let (work, points) = ("the map of shortest routes", squares.len() as f64);
    task.check(work, seconds(&squares, model), points * (BYTES_PER_POINT + usual_bits(model) / 8.0))?;
    let Reached { distances, order } = squares.reached(task)?;

    let spare = primes_below(PRIME_BITS).find_map(Modulus::new).expect("there are primes");
    let (mut counts, mut residues) = (vec![BigUint::ZERO; squares.len()], vec![0; squares.len()]);
    (counts[order[0] as usize], residues[order[0] as usize]) = (1u8.into(), 1);
    let mut bytes = points * BYTES_PER_POINT;
    for (done, place) in order.iter().map(|&place| place as usize).enumerate() {
        let (count, next) = (std::mem::take(&mut counts[place]), distances[place].map(|distance| distance + 1));
        if spare.reduce_digits(count.iter_u64_digits()) != residues[place] {
            bail!(Mismatch, "a count of routes disagrees with the spare prime; the memory may be faulty, so try again");
        }
        for (target, weight) in squares.moves(place).filter(|&(target, _)| distances[target] == next) {
            match weight {
                1 => counts[target] += &count,
                _ => counts[target] += &count * weight,
            }
            residues[target] = spare.mul_add(weight, residues[place], residues[target]);
        }
        counts[place] = reduced(count, problem);
        bytes += counts[place].bits() as f64 / 8.0;
        if done.is_multiple_of(1024) {
            task.check_memory(work, bytes)?;
            task.progress(done as f64 / order.len() as f64)?;
        }
    }
    Ok(Routes { squares, distances, counts })
}

/// Computes each square's distance and count a second time, backward from the squares that lead to it. By induction
/// on the distance, only the true map agrees everywhere.
pub fn verify_routes(task: &Task, problem: &Problem, routes: &Routes) -> Result<()> {
    let Routes { squares, distances, counts } = routes;
    let model = Facts(problem).model();
    let start = squares.place(&only_start(model)?);
    task.check("verifying the map of shortest routes", seconds(squares, model), 0.0)?;
    for square in squares.points() {
        let Some(place) = squares.place(square.as_slice()) else { continue };
        let nearest = squares.moves_into(place).filter_map(|(source, _)| distances[source]).min();
        let (distance, count) = if Some(place) == start {
            (Some(0), 1u8.into())
        } else {
            let last_moves = squares.moves_into(place).filter(|&(source, _)| distances[source] == nearest);
            (nearest.map(|nearest| nearest + 1), last_moves.map(|(source, weight)| &counts[source] * weight).sum())
        };
        if distance != distances[place] || reduced(count, problem) != counts[place] {
            bail!(
                Mismatch,
                "the two computations of the routes to {square} disagree; do not trust this machine's results"
            );
        }
        if place.is_multiple_of(1024) {
            task.progress(place as f64 / squares.len() as f64)?;
        }
    }
    Ok(())
}

fn reduced(count: BigUint, problem: &Problem) -> BigUint {
    if let Some(modulus) = problem.modulus() { count % modulus } else { count }
}

fn seconds(squares: &Squares, model: &Model) -> f64 {
    (squares.len() * model.moves.len()) as f64 * 40e-9
}

/// About one for each move to a typical square. The run refuses a map that proves to need more.
fn usual_bits(model: &Model) -> f64 {
    let [low, high] = model.bounds().unwrap_or_default();
    let longest = model.moves.iter().flat_map(|step| step.by).fold(1, |most, length| length.abs().max(most));
    let sides = (0..4).map(|axis| high[axis] - low[axis]).filter(|&side| side > 0);
    if model.dimensions == 1 { 0.0 } else { sides.min().unwrap_or(0) as f64 / (4 * longest) as f64 }
}

#[cfg(test)]
mod tests {
    use turanga_core::{Board, ErrorKind};

    use super::*;

    #[test]
    fn verifying_finds_any_one_wrong_value() {
        let task = Task::default();
        let problem = Problem::builder(Board::rectangle(3, 5).unwrap()).build().unwrap();
        let right = routes(&task, &problem).unwrap();
        assert_eq!(verify_routes(&task, &problem, &right), Ok(()));
        for place in 0..15 {
            let mut wrong = [right.clone(), right.clone()];
            wrong[0].counts[place] += 1u8;
            wrong[1].distances[place] = Some(right.distances[place].map_or(1, |distance| distance + 2));
            for routes in &wrong {
                assert_eq!(verify_routes(&task, &problem, routes).unwrap_err().kind(), ErrorKind::Mismatch);
            }
        }
    }
}
