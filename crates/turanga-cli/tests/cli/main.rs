//! The command line, run as users run it.
#![cfg(unix)]

mod analysis;
mod charts;
mod common;
mod docs;
mod first_release;
mod flags;
mod inputs;
mod lattices;
mod limits;
mod memory;
mod outputs;
mod process;
mod series;
mod sweep;
mod tours;
mod verses;
mod walks;
