//! A spec: lists of choices, every combination of which is a job.

mod document;
mod files;
mod read;
mod sequence;
mod step_sets;

use num_bigint::BigUint;
pub use sequence::{Family, Sequence};
use turanga_core::{Board, Condition, EndSet, Facts, Problem, ProblemBuilder, Result, Start, StepsRule, Wrap};

use self::step_sets::NamedPiece;
use crate::Job;

/// The jobs of a sweep. They are made on demand, so a spec is small however many it has.
///
/// A *variant* is one choice from each list but the boards. Jobs are numbered by board, then by variant.
#[derive(Clone, Debug)]
pub struct Spec {
    boards: Vec<(String, Board)>,
    conditions: Vec<Option<Condition>>,
    wraps: Vec<Wrap>,
    pieces: Vec<NamedPiece>,
    starts: Vec<Start>,
    ends: Vec<EndSet>,
    moduli: Vec<Option<BigUint>>,
    cumulative: Vec<bool>,
    steps: StepsRule,
    probability: bool,
    legal: bool,
    verify: bool,
    toml: String,
    notes: Vec<String>,
}

impl Spec {
    /// The number of jobs.
    pub fn job_count(&self) -> usize {
        self.boards.len() * self.variant_count()
    }

    /// The jobs of the first board. Every other board has the same.
    pub fn variants(&self) -> impl Iterator<Item = Job> {
        self.jobs().take(self.variant_count()).flatten()
    }

    pub(crate) fn variant_count(&self) -> usize {
        self.choices().iter().product()
    }

    /// Every job, in the order of a table's rows.
    pub fn jobs(&self) -> impl Iterator<Item = Result<Job>> {
        (0..self.job_count()).map(|number| self.job(number))
    }

    /// Like [`Spec::jobs`], without a borrow.
    pub fn into_jobs(self) -> impl Iterator<Item = Result<Job>> + Send {
        (0..self.job_count()).map(move |number| self.job(number))
    }

    /// The boards, with their labels.
    pub fn boards(&self) -> impl Iterator<Item = (String, Board)> {
        self.boards.iter().cloned()
    }

    /// What its writer should be told of how it was read.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }

    pub(crate) fn steps(&self) -> &StepsRule {
        &self.steps
    }

    /// Whether each count comes with its probability.
    pub fn has_probability(&self) -> bool {
        self.probability
    }

    /// Whether a result counts only once two computations agree on it.
    pub(crate) fn verifies(&self) -> bool {
        self.verify
    }

    /// The spec as a file that needs no other: its masks and step sets are written out in it.
    pub(crate) fn toml(&self) -> &str {
        &self.toml
    }

    pub(crate) fn job_at(&self, board: usize, variant: usize) -> Result<Job> {
        self.job(board * self.variant_count() + variant)
    }

    pub(crate) fn job(&self, number: usize) -> Result<Job> {
        let ([condition, wrap, piece, start, end, modulus, cumulative], board) = self.picks(number);
        let (label, board) = &self.boards[board];
        let NamedPiece { name, piece } = self.pieces[piece].clone();
        let builder = Problem::builder(board.clone())
            .wrap(self.wraps[wrap])
            .piece(piece)
            .start(self.starts[start])
            .ends(self.ends[end].clone())
            .cumulative(self.cumulative[cumulative])
            .probability(self.probability)
            .legal(self.legal);
        let builder = self.conditions[condition].iter().cloned().fold(builder, ProblemBuilder::condition);
        let problem = self.moduli[modulus].iter().cloned().fold(builder, ProblemBuilder::modulus).build()?;
        let (problem, steps) = match self.steps {
            StepsRule::Any => Facts(&problem).any_length().map(|(total, steps)| (total, Some(steps.into())))?,
            _ => (problem, self.steps.for_board(board)?),
        };
        Ok(Job { board: label.clone(), name, problem, steps })
    }

    /// A job's place in each of the [`choices`](Self::choices), and among the boards.
    fn picks(&self, number: usize) -> ([usize; 7], usize) {
        let (mut picks, mut rest) = (self.choices(), number);
        for pick in picks.iter_mut().rev() {
            (*pick, rest) = (rest % *pick, rest / *pick);
        }
        (picks, rest)
    }

    /// The lengths of the lists that make a variant.
    fn choices(&self) -> [usize; 7] {
        let Self { conditions, wraps, pieces, starts, ends, moduli, cumulative, .. } = self;
        [conditions.len(), wraps.len(), pieces.len(), starts.len(), ends.len(), moduli.len(), cumulative.len()]
    }
}
