//! A long strip as a weighted graph of states, whose walks are its tours.

use std::collections::HashMap;
use std::mem::swap;

use num_bigint::BigUint;
use turanga_core::{Result, Task};

use crate::count::frontier::StripSteps;
use crate::count::state::BLANK;
use crate::count::step::Step;

/// A vertex with its edges, its weights and its places in hash tables.
const BYTES_PER_VERTEX: f64 = 300.0;
const VERTICES_PER_CHECK: usize = 1 << 14;
/// The class of the vertices from which no walk reaches a final weight.
const DEAD: u32 = 0;

/// A walk counts as the initial weight of its first vertex times the final weight of its last. A vertex is a state
/// before one step of the column that repeats, so a walk has an edge for each square of the columns that it adds.
#[derive(Default)]
pub struct Automaton {
    /// An edge is listed as often as it counts.
    pub successors: Vec<Vec<u32>>,
    pub initial: Vec<BigUint>,
    pub last: Vec<BigUint>,
}

/// Takes the number of states that one step has been seen to have, and refuses too many.
pub type CheckStates<'a> = &'a dyn Fn(usize) -> Result<()>;

impl Automaton {
    /// For the boards that have the middle column of `steps` any number of times, none included.
    pub fn new(task: &Task, steps: &StripSteps, check_states: CheckStates) -> Result<Self> {
        let middle = steps.columns.len() / 2;
        let check = |states: usize, vertices: usize| {
            task.poll()?;
            check_states(states)?;
            task.check_memory("the transfer matrix", vertices as f64 * BYTES_PER_VERTEX)
        };
        let mut states = vec![BLANK];
        let mut initial = vec![BigUint::from(1u8)];
        for step in (0..middle).flat_map(|column| steps.column(column)) {
            let successors = advance(&mut states, step);
            check(states.len(), successors.len() + states.len())?;
            let mut counts = vec![BigUint::ZERO; states.len()];
            for (targets, count) in successors.iter().zip(&initial) {
                targets.iter().for_each(|&target| counts[target as usize] += count);
            }
            initial = counts;
        }

        let column = Vec::from_iter(steps.column(middle).iter().map(Step::prepare::<u128>));
        let mut vertices = Numbering::default();
        for state in states {
            vertices.number((0, state));
        }
        let mut successors = Vec::new();
        while let Some(&(square, state)) = vertices.items.get(successors.len()) {
            if successors.len() % VERTICES_PER_CHECK == 0 {
                check(vertices.items.len() / column.len(), vertices.items.len())?;
            }
            let mut targets = Vec::new();
            column[square].of(state, |next| targets.push(vertices.number(((square + 1) % column.len(), next))));
            successors.push(targets);
        }
        initial.resize(successors.len(), BigUint::ZERO);

        let between_columns = || vertices.items.iter().enumerate().filter(|(_, (square, _))| *square == 0);
        let states = between_columns().map(|(_, &(_, state))| state).collect();
        let endings = endings(steps, states, |more| check(0, successors.len() + more))?;
        let mut last = vec![BigUint::ZERO; successors.len()];
        between_columns().zip(endings).for_each(|((vertex, _), count)| last[vertex] = count);
        Ok(Self { successors, initial, last })
    }

    /// A smaller one with the same counts. Vertices with the same future are merged, and then those with the same past.
    pub fn reduced(self, task: &Task) -> Result<Self> {
        Ok(self.merged(task)?.reversed().merged(task)?.reversed())
    }

    fn merged(self, task: &Task) -> Result<Self> {
        let classes = self.classes(task)?;
        let count = classes.iter().copied().max().unwrap_or(DEAD) as usize;
        let zeros = vec![BigUint::ZERO; count];
        let mut merged = Self { successors: vec![Vec::new(); count], initial: zeros.clone(), last: zeros };
        let live = |vertex: usize| classes[vertex].checked_sub(1);
        for (vertex, targets) in self.successors.iter().enumerate() {
            if let Some(class) = live(vertex).map(|class| class as usize) {
                merged.successors[class] = targets.iter().filter_map(|&target| live(target as usize)).collect();
                merged.initial[class] += &self.initial[vertex];
                merged.last[class].clone_from(&self.last[vertex]);
            }
        }
        Ok(merged)
    }

    /// The coarsest classes whose members have the same final weight, and as many edges into each live class.
    fn classes(&self, task: &Task) -> Result<Vec<u32>> {
        let zero = BigUint::ZERO;
        let mut weights = Numbering::default();
        weights.number(&zero);
        let weights = Vec::from_iter(self.last.iter().map(|weight| weights.number(weight)));
        let mut classes = vec![DEAD; weights.len()];
        let mut count = 1;
        let mut signature = Vec::new();
        loop {
            task.poll()?;
            let mut signatures = HashMap::from([(vec![0], DEAD)]);
            let classify = |(targets, &weight): (&Vec<u32>, &u32)| {
                signature.clear();
                signature.extend(targets.iter().map(|&target| classes[target as usize]).filter(|&class| class != DEAD));
                signature.sort_unstable();
                signature.push(weight);
                let fresh = signatures.len() as u32;
                signatures
                    .get(&signature)
                    .copied()
                    .unwrap_or_else(|| *signatures.entry(signature.clone()).or_insert(fresh))
            };
            classes = self.successors.iter().zip(&weights).map(classify).collect();
            // Each round splits the classes of the one before, so the same number means the same classes.
            if signatures.len() == count {
                return Ok(classes);
            }
            count = signatures.len();
        }
    }

    fn reversed(mut self) -> Self {
        swap(&mut self.initial, &mut self.last);
        Self { successors: self.predecessors(), ..self }
    }

    pub fn predecessors(&self) -> Vec<Vec<u32>> {
        let mut predecessors = vec![Vec::new(); self.successors.len()];
        for (vertex, targets) in (0..).zip(&self.successors) {
            targets.iter().for_each(|&target| predecessors[target as usize].push(vertex));
        }
        predecessors
    }
}

/// The ways in which the columns after the middle complete each state. `check` takes the vertices that are held.
fn endings(steps: &StripSteps, mut states: Vec<u128>, check: impl Fn(usize) -> Result<()>) -> Result<Vec<BigUint>> {
    let length = steps.columns.len();
    let mut layers = Vec::new();
    for step in (length / 2 + 1..length).flat_map(|column| steps.column(column)) {
        layers.push(advance(&mut states, step));
        // These have edges, and no weights.
        check(layers.iter().map(Vec::len).sum::<usize>() / 4)?;
    }
    let mut counts = Vec::from_iter(states.iter().map(|&state| BigUint::from(state == steps.complete)));
    for layer in layers.iter().rev() {
        counts = layer.iter().map(|targets| targets.iter().map(|&target| &counts[target as usize]).sum()).collect();
    }
    Ok(counts)
}

/// Replaces states with those after a step, and returns where each went.
fn advance(states: &mut Vec<u128>, step: &Step) -> Vec<Vec<u32>> {
    let successors = step.prepare();
    let mut next = Numbering::default();
    let targets = |&state: &u128| {
        let mut targets = Vec::new();
        successors.of(state, |state| targets.push(next.number(state)));
        targets
    };
    let targets = states.iter().map(targets).collect();
    *states = next.items;
    targets
}

/// Numbers things from 0, in the order in which they are first seen.
struct Numbering<T> {
    items: Vec<T>,
    numbers: HashMap<T, u32>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: HashMap::new() }
    }
}

impl<T: Copy + Eq + std::hash::Hash> Numbering<T> {
    fn number(&mut self, item: T) -> u32 {
        *self.numbers.entry(item).or_insert_with(|| {
            self.items.push(item);
            self.items.len() as u32 - 1
        })
    }
}
