//! The job that turanga is for: every count up to 1000 steps on a board of 1001 x 1001.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell;

/// The counts are compared modulo this prime.
const PRIME: u128 = (1 << 61) - 1;
/// From the centre, no knight leaves the board in fewer steps.
const FIRST_EXIT: usize = 251;

/// Has a `turanga` command run it in an empty folder, and checks the counts that have a closed form.
pub fn check(mut turanga: Command) -> Result<()> {
    let folder = tempfile::tempdir()?;
    turanga.args(["table", "--board", "1001", "--steps", "0..1000", "--output", "counts.csv"]);
    shell::run(turanga.current_dir(&folder))?;
    let table = fs::read_to_string(folder.path().join("counts.csv"))?;
    let rows = Vec::from_iter(table.lines().skip(1));
    ensure!(rows.len() == 1001, "{turanga:?} wrote {} rows", rows.len());
    for (steps, row) in rows.iter().enumerate().take(FIRST_EXIT + 1) {
        let count = row.strip_prefix(&format!("1001x1001,{steps},")).and_then(residue);
        ensure!(count.context("a row is malformed")? == expected(steps), "{turanga:?} wrote {row}");
    }
    Ok(())
}

/// The first walks to leave by one of the 4 sides take long strides towards it, with at most one short stride. Each
/// stride has two moves.
fn expected(steps: usize) -> u128 {
    let power = |base| (0..steps).fold(1, |power, _| power * base % PRIME);
    let exits = if steps == FIRST_EXIT { 4 * (1 + steps as u128) * power(2) % PRIME } else { 0 };
    (power(8) + PRIME - exits) % PRIME
}

fn residue(digits: &str) -> Option<u128> {
    digits.chars().try_fold(0, |residue, digit| Some((10 * residue + u128::from(digit.to_digit(10)?)) % PRIME))
}
