//! The `turanga` binary.

use std::env::{args_os, current_exe};

fn main() {
    turanga::allow_late_gpus();
    turanga_cli::exit(turanga_cli::run(current_exe().ok(), args_os().skip(1).collect()).into())
}
