//! The limits of time and memory, and the words for a job that is past them.

use std::f64::consts::LOG10_2;

use turanga_core::task::{self, MAX_SECONDS};
use turanga_core::text::{format_bytes, format_seconds, quantity};
use turanga_core::{Error, Facts, Problem, Remedy, Result, error};

use super::{Cost, OutputSize, Plan, Question};
use crate::{Backend, Method, Settings};

/// Refuses jobs that one machine is to run, once the first so many of them are past its limit of time.
pub fn check_total_time(jobs: usize, seconds: f64) -> Result<()> {
    if seconds > MAX_SECONDS {
        let (seconds, limit) = (format_seconds(seconds), format_seconds(MAX_SECONDS));
        let cause = error!(TooLarge, "the first {jobs} jobs alone would take {seconds} (the limit is {limit} in all)");
        return Err(cause.with_remedies([Remedy::Smaller, Remedy::Shards]));
    }
    Ok(())
}

pub(crate) fn check_memory(settings: &Settings, work: &str, bytes: f64) -> Result<()> {
    task::check_memory(work, bytes, settings.memory_limit())
}

fn time_limit(settings: &Settings) -> f64 {
    MAX_SECONDS * settings.machines.max(1) as f64
}

/// The larger of a job's shares of the limits on time and memory: at most 1 if it is within both.
pub(super) fn share_of_limits(settings: &Settings, cost: Cost) -> f64 {
    (cost.least_bytes / settings.memory_limit()).max(cost.seconds() / time_limit(settings))
}

pub(super) fn describe(problem: &Problem, question: &Question) -> String {
    let name = Facts(problem).board_name();
    match question {
        Question::Table(_) if Facts(problem).model().is_any_length() => format!("the walks of any length on {name}"),
        Question::Probes(probes) => format!("{} counts on {name}", quantity(probes.len() as f64)),
        Question::Table(steps) => format!("{name} to {} steps", quantity(steps.last().unwrap_or(0) as f64)),
        Question::Map(steps) => format!("a map of {name} to {} steps", quantity(*steps as f64)),
        Question::Recurrence => format!("the recurrence of {name}"),
    }
}

impl Plan {
    /// The job in a few words.
    pub(crate) fn describe(&self) -> String {
        describe(&self.problem, &self.question)
    }

    /// Says which limits the job is past.
    pub(super) fn refusal(&self, settings: &Settings) -> Error {
        let (cost, memory, time) = (self.cost, settings.memory_limit(), time_limit(settings));
        let exceeded = [
            (cost.least_bytes > memory).then(|| {
                format!("needs {} of memory (the limit is {})", format_bytes(cost.least_bytes), format_bytes(memory))
            }),
            (cost.seconds() > time).then(|| {
                format!("would take {} (the limit is {})", format_seconds(cost.seconds()), format_seconds(time))
            }),
        ];
        let exceeded = Vec::from_iter(exceeded.into_iter().flatten()).join(" and ");
        let digits = digits(&self.question, self.size, if self.known.derived.is_some() { "about" } else { "up to" });
        let can_shard = self.method() == Method::Stencil && self.steps().is_some() && self.problem.modulus().is_none();
        error!(TooLarge, "{} by the {} method {exceeded}{digits}", self.describe(), self.method())
            .with_remedies(remedies(settings, &self.problem, &self.question).chain(can_shard.then_some(Remedy::Shards)))
    }
}

/// For a job that no method can even be priced for. More memory helps only if the cause says so.
pub(super) fn beyond_all(
    settings: &Settings,
    problem: &Problem,
    question: &Question,
    size: OutputSize,
    cause: &Error,
) -> Error {
    error!(TooLarge, "{}: {}{}", describe(problem, question), cause.message(), digits(question, size, "up to"))
        .with_remedies(remedies(settings, problem, question).filter(|&remedy| remedy != Remedy::Memory))
        .with_remedies(cause.remedies().iter().copied().filter(|&remedy| remedy == Remedy::Memory))
}

fn digits(question: &Question, size: OutputSize, about: &str) -> String {
    match (question, size.modulus_bits) {
        (Question::Table(_), None) => {
            format!(", and the count has {about} {} digits", quantity(size.exact_bits * LOG10_2 + 1.0))
        }
        _ => String::new(),
    }
}

fn remedies(settings: &Settings, problem: &Problem, question: &Question) -> impl Iterator<Item = Remedy> {
    let is_exact = problem.modulus().is_none() && !problem.has_probability() && *question != Question::Recurrence;
    let is_forced = settings.method != Method::Auto || settings.backend != Backend::Auto;
    let ways = [
        (Remedy::Smaller, true),
        (Remedy::Modulus, is_exact),
        (Remedy::Auto, is_forced),
        (Remedy::Memory, settings.memory.is_some()),
    ];
    ways.into_iter().filter_map(|(remedy, helps)| helps.then_some(remedy))
}
