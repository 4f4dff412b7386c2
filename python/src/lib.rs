//! `turanga._native`, the compiled part of the Python package.
//!
//! The package turns Python's values into the flags' text, and this crate's plain records into its result types.
//! Here the text goes through the library's own parsers, and the work runs off the interpreter's thread.

mod analysis;
mod asymptotics;
mod chart;
mod classes;
mod devices;
mod error;
mod fault;
mod guess;
mod integer;
mod job;
mod keywords;
mod map;
mod recurrence;
mod request;
mod rows;
mod stream;
mod sweep;
mod table;
mod terms;
mod tour;
mod verse;
mod worker;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

/// Runs the `turanga` command, and returns its exit status.
#[pyfunction]
fn command(py: Python<'_>, program: Option<PathBuf>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| turanga_cli::run(program, arguments))
}

/// The compiled part of turanga. It is private, and may change in any release.
#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    use crate::{
        analysis::{expect, growth},
        asymptotics::{Asymptotics, find_asymptotics},
        chart::{Chart, chart},
        classes::{Classes, classes},
        command,
        devices::{check_adapter, devices},
        fault::{Fault, tour_fault},
        guess::{Conjecture, guess_equation},
        job::Job,
        map::{Map, map},
        recurrence::{Recurrence, recurrence},
        stream::Stream,
        sweep::{Results, mask_rows, sweep_open, sweep_run},
        table::{count, estimate, reach, table, to_decimal},
        tour::{Tour, tour_counts, tour_find, tour_find_all, tour_named, tour_read, tour_recurrence},
        verse::{Verse, verse_example, verse_patterns, verse_read, verse_solve},
        worker::wait_for_workers,
    };

    /// Nothing here is for `import *`.
    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        turanga::allow_late_gpus();
        module.delattr("__all__")
    }
}
