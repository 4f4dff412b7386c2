//! The records of format 1. Every later release reads these fields; it may add others.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use turanga_core::{Facts, Problem};
use turanga_crt::to_decimal;
use turanga_store::segment::Checksum;

/// Some rows of one job. A reader that only wants to know which leaves the `Rows` unread.
#[derive(Serialize, Deserialize)]
pub struct Record<Rows = BTreeMap<u64, SavedRow>> {
    pub question: RowKey,
    /// The keys of `rows`, as [`list_steps`] writes them.
    pub steps: String,
    pub verified: bool,
    pub version: String,
    pub method: String,
    pub engines: Vec<EngineRecord>,
    pub rows: Rows,
}

/// All that decides a row, apart from its steps.
#[derive(Serialize, Deserialize)]
pub struct RowKey {
    problem: String,
    #[serde(rename = "mod")]
    modulus: Option<String>,
    probability: bool,
    shortest: bool,
}

#[derive(Serialize, Deserialize)]
pub struct EngineRecord {
    pub engine: String,
    pub device: String,
}

/// A row as it is printed, so that an export copies checked digits and computes nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedRow {
    /// The count.
    pub count: String,
    /// The probability as a fraction and as a decimal, if the sweep asks for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probability: Option<[String; 2]>,
}

impl RowKey {
    pub fn new(problem: &Problem, shortest: bool) -> Self {
        let (modulus, probability) = (problem.modulus().map(to_decimal), problem.has_probability());
        let walk = if probability && problem.is_legal() { " legal" } else { "" };
        Self { problem: Facts(problem).identity() + walk, modulus, probability, shortest }
    }

    /// Stands for the question in memory, since a mask makes it long.
    pub fn key(&self) -> Checksum {
        let Self { problem, modulus, probability, shortest } = self;
        Checksum::of(format!("{problem}\n{modulus:?} {probability} {shortest}"))
    }
}

/// Writes ascending steps as `Steps` parses them, with a range for each evenly spaced run.
pub fn list_steps(steps: impl IntoIterator<Item = u64>) -> String {
    let (mut steps, mut runs) = (steps.into_iter().peekable(), Vec::new());
    while let Some(first) = steps.next() {
        let (mut last, stride) = (first, steps.peek().map_or(0, |second| second - first));
        while let Some(next) = steps.next_if(|next| next - last == stride) {
            last = next;
        }
        runs.push(match stride {
            0 => first.to_string(),
            1 => format!("{first}..{last}"),
            _ => format!("{first}..{last}:{stride}"),
        });
    }
    runs.join(",")
}

#[cfg(test)]
mod tests {
    use turanga_core::Steps;

    use super::*;

    #[test]
    fn listed_steps_read_back() {
        assert_eq!(list_steps([0, 1, 2, 10, 20, 30, 31]), "0..2,10..30:10,31");
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let steps: Vec<u64> = (0..40).filter(|_| rng.bool()).chain([u64::MAX]).collect();
            assert_eq!(list_steps(steps.iter().copied()).parse::<Steps>().unwrap().iter().collect::<Vec<_>>(), steps);
        }
    }
}
