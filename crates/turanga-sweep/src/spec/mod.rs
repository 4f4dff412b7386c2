//! A spec: lists of choices, every combination of which is a job.

mod document;
mod files;
mod read;
mod sequence;
mod step_sets;

use num_bigint::BigUint;
pub use sequence::Sequence;
use turanga_core::{BoardList, Condition, End, ProblemBuilder, Request, Result, Start, StepsRule, Wrap};

use self::step_sets::NamedPiece;
use crate::Job;

/// The specification of a sweep: lists of boards, pieces, starts and so on, with a job for each combination. A spec
/// parses from TOML. Jobs are made on demand, so a spec is small however many it has.
///
/// A *variant* is one choice from each list but the boards, and so one [`Request`]. Jobs are numbered by board, then by
/// variant.
#[derive(Clone, Debug)]
pub struct Spec {
    boards: BoardList,
    conditions: Vec<Option<Condition>>,
    wraps: Vec<Wrap>,
    pieces: Vec<NamedPiece>,
    starts: Vec<Start>,
    ends: Vec<End>,
    moduli: Vec<Option<BigUint>>,
    cumulative: Vec<bool>,
    steps: StepsRule,
    probability: bool,
    legal: bool,
    verify: bool,
    toml: String,
    notes: Vec<String>,
    /// Those of the first variants, so that each of many small jobs need not make its own.
    requests: Vec<Request>,
}

impl Spec {
    /// The number of jobs.
    pub fn job_count(&self) -> usize {
        self.boards.count() * self.variant_count()
    }

    /// One job for each variant, on the first board. Every other board has the same variants.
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

    /// Consumes the spec, and yields every job in the order of [`Spec::jobs`].
    pub fn into_jobs(self) -> impl Iterator<Item = Result<Job>> + Send {
        (0..self.job_count()).map(move |number| self.job(number))
    }

    /// Notes for the user on parts of the spec that may not mean what was intended.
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

    pub(crate) fn job(&self, number: usize) -> Result<Job> {
        self.job_at(number / self.variant_count(), number % self.variant_count())
    }

    pub(crate) fn job_at(&self, board: usize, variant: usize) -> Result<Job> {
        let mut job = match self.requests.get(variant) {
            Some(request) => request.job(board)?,
            None => self.request(variant).job(board)?,
        };
        job.name.clone_from(self.name(variant));
        Ok(job)
    }

    pub(crate) fn request(&self, variant: usize) -> Request {
        let [condition, wrap, piece, start, end, modulus, cumulative] = self.picks(variant);
        let mut walks = ProblemBuilder::default()
            .wrap(self.wraps[wrap])
            .piece(self.pieces[piece].piece.clone())
            .start(self.starts[start])
            .end(self.ends[end].clone())
            .cumulative(self.cumulative[cumulative])
            .probability(self.probability)
            .legal(self.legal);
        if let Some(condition) = &self.conditions[condition] {
            walks = walks.condition(condition.clone());
        }
        if let Some(modulus) = &self.moduli[modulus] {
            walks = walks.modulus(modulus.clone());
        }
        let mut request = Request::new(self.boards.clone(), walks);
        request.steps = self.steps.clone();
        request
    }

    /// That of a variant's step set, if a file gave one.
    fn name(&self, variant: usize) -> &Option<String> {
        let [_, _, piece, ..] = self.picks(variant);
        &self.pieces[piece].name
    }

    /// A variant's place in each of the [`choices`](Self::choices).
    fn picks(&self, variant: usize) -> [usize; 7] {
        let mut picks = self.choices();
        let mut rest = variant;
        for pick in picks.iter_mut().rev() {
            (*pick, rest) = (rest % *pick, rest / *pick);
        }
        picks
    }

    /// The lengths of the lists that make a variant.
    fn choices(&self) -> [usize; 7] {
        let Self { conditions, wraps, pieces, starts, ends, moduli, cumulative, .. } = self;
        [conditions.len(), wraps.len(), pieces.len(), starts.len(), ends.len(), moduli.len(), cumulative.len()]
    }
}
