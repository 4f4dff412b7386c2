//! The second computation of a legal walk. It shares no classes, chain, common multiple or prime with the first.

use std::collections::HashMap;
use std::sync::Arc;

use turanga_core::lattice::{Vector, moved, points};
use turanga_core::{Model, Result, Task};
use turanga_crt::modular::{self, Modulus};
use turanga_crt::primes_below;

const PRIME_BITS: u32 = 61;
/// In two maps, while one grows.
const BYTES_PER_SQUARE: f64 = 250.0;
const SECONDS_PER_MOVE: f64 = 60e-9;

/// The walk, square by square and modulo a prime.
#[derive(Clone, Debug)]
pub struct PlainWalk {
    model: Arc<Model>,
    steps: u64,
    pub prime: Modulus,
    /// The probability of each square that has any, times the number of starts.
    pub chances: HashMap<Vector, u64>,
}

impl PlainWalk {
    pub fn seconds(model: &Model, steps: u64) -> f64 {
        model.squares_in_reach(steps) * model.moves.len() as f64 * steps as f64 * SECONDS_PER_MOVE
    }

    pub fn bytes(model: &Model, steps: u64) -> f64 {
        model.squares_in_reach(steps) * BYTES_PER_SQUARE
    }

    pub fn new(model: &Arc<Model>) -> Self {
        let starts = points(model.start.map_or(model.bounds().unwrap_or_default(), |start| [start; 2]));
        Self {
            model: model.clone(),
            steps: 0,
            prime: primes_below(PRIME_BITS).find_map(Modulus::new).expect("there are primes"),
            chances: starts.filter(|&point| model.is_square(point)).map(|square| (square, 1)).collect(),
        }
    }

    /// Goes on to a later step.
    pub fn advance(&mut self, task: &Task, steps: u64) -> Result<()> {
        let model = &*self.model;
        let prime = self.prime;
        let mut inverses = HashMap::new();
        while self.steps < steps && !self.chances.is_empty() {
            let mut next = HashMap::with_capacity(self.chances.len());
            for (done, (&square, &chance)) in self.chances.iter().enumerate() {
                let moves = model
                    .moves
                    .iter()
                    .filter_map(|step| Some((model.land(moved(square, 1, step.by))?, u64::from(step.weight))));
                let degree = moves.clone().map(|(_, weight)| weight).sum();
                let inverse = *inverses.entry(degree).or_insert_with(|| modular::inverse(degree, prime.get()));
                let share = prime.mul(chance, inverse.unwrap_or(0));
                for (landing, weight) in moves {
                    let sum = next.entry(landing).or_default();
                    *sum = prime.mul_add(weight, share, *sum);
                }
                if done.is_multiple_of(1024) {
                    task.poll()?;
                }
            }
            self.chances = next;
            self.steps += 1;
        }
        Ok(())
    }

    /// The sum of the chances on the ends.
    pub fn on_ends(&self) -> u64 {
        let on_ends = self.chances.iter().filter(|(square, _)| self.model.is_end(**square));
        on_ends.fold(0, |sum, (_, &chance)| modular::add(sum, chance, self.prime.get()))
    }
}
