//! `turanga verse`.

use crate::failure::Outcome;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments) -> Outcome {
    Ok(())
}
