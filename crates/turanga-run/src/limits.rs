//! The limits of time and memory, and the words for a job that is past them.

use turanga_core::Problem;
use turanga_core::text::{format_bytes, format_seconds, quantity};

use crate::cost::Cost;
use crate::machine::Machine;

/// The longest job that is started on one machine: thirty days.
const MAX_SECONDS: f64 = 30.0 * 86_400.0;

fn time_limit(machine: &Machine) -> f64 {
    MAX_SECONDS * machine.settings.machines.max(1) as f64
}

/// How far a job is past the limit of time or memory; at most 1 if it is within both.
pub(crate) fn strain(machine: &Machine, cost: Cost, more_seconds: f64) -> f64 {
    cost.memory_pressure.max((cost.seconds() + more_seconds) / time_limit(machine))
}

/// Says which limits a job is past.
pub(crate) fn excess(machine: &Machine, cost: Cost, more_seconds: f64) -> String {
    let seconds = cost.seconds() + more_seconds;
    let (needed, allowed) = (format_bytes(cost.memory_pressure * machine.memory()), format_bytes(machine.memory()));
    let memory = (cost.memory_pressure > 1.0).then(|| format!("needs {needed} of memory (the limit is {allowed})"));
    let time = (seconds > time_limit(machine)).then(|| {
        format!("would take {} (the limit is {})", format_seconds(seconds), format_seconds(time_limit(machine)))
    });
    memory.into_iter().chain(time).collect::<Vec<_>>().join(" and ")
}

pub(crate) fn describe(problem: &Problem, steps: u64) -> String {
    let board = problem.board();
    let name = board.size().map_or_else(|| format!("the {board} board"), |(rows, columns)| format!("{rows}x{columns}"));
    format!("{name} to {} steps", quantity(steps as f64))
}
