//! Exact counts of knight walks, and of other lattice walks, on the GPU and the CPU.
//!
//! Describe a [`Problem`], then [`count`] it:
//!
//! ```
//! use turanga::{Board, Problem};
//!
//! let problem = Problem::builder(Board::square(5)?).build()?; // a knight, from the centre
//! assert_eq!(turanga::count(&problem, 10)?, 2_807_808u32.into());
//! # Ok::<(), turanga::Error>(())
//! ```
//!
//! A [`Counter`] makes whole tables, and chooses how the work is done:
//!
//! ```
//! use std::ops::ControlFlow;
//! use turanga::{Counter, Piece, Problem, Square};
//!
//! let camel = Problem::builder("41x81".parse()?).piece(Piece::CAMEL).start(Square::TopLeft).build()?;
//! let counter = Counter::new().on_progress(|progress| {
//!     eprint!("\r{:.0}%", 100.0 * progress.fraction());
//!     ControlFlow::Continue(()) // Break cancels the run
//! });
//! for row in counter.table(&camel, 0..=100)? {
//!     let row = row?; // rows stream, so a failure can come late
//!     println!("{} {}", row.steps(), turanga::to_decimal(row.count()));
//! }
//! # Ok::<(), turanga::Error>(())
//! ```
//!
//! A [`Request`] asks for the same walks on many boards, as the command line and Python do: see [`Counter::respond`].
//!
//! On a bounded board the counts obey a linear [`Recurrence`], which makes even step 10^18 quick modulo a number:
//!
//! ```
//! use turanga::{Board, Counter, Problem};
//!
//! let problem = Problem::builder(Board::square(5)?).build()?;
//! assert_eq!(Counter::new().recurrence(&problem)?.formula(), "a(t) = 24 a(t-2) - 112 a(t-4) for t >= 5");
//!
//! let modular = problem.to_builder().modulus(1_000_000_007u32).build()?;
//! assert_eq!(turanga::count(&modular, 10u64.pow(18))?, 124_787_784u32.into());
//! # Ok::<(), turanga::Error>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `draw` | Charts of tables, and pictures of maps, classes, tours, verses and converging estimates |
//! | `sweep` | Thousands of problems from one file, with resume, shards and Slurm |
//! | `bench` | The GPU timed against the CPU |
//! | `verse` | Verses that hide a tour |
//!
//! This crate is the public API. The `turanga-*` crates behind it are internal, and may change in any release.

mod analysis;
pub mod asymptotics;
#[cfg(feature = "bench")]
pub mod bench;
mod counter;
mod devices;
#[cfg(feature = "draw")]
pub mod draw;
pub mod guess;
mod latex;
mod response;
mod rows;
#[cfg(feature = "sweep")]
pub mod sweep;
pub mod text;
pub mod tour;
#[cfg(feature = "verse")]
pub mod verse;

pub use counter::Counter;
pub use devices::{Adapter, Devices, KernelCheck, Verdict, devices};
pub use num_bigint::{BigInt, BigUint};
pub use response::{Chunk, Response};
pub use rows::{Rows, Tables};
pub use turanga_analysis::{Distribution, Growth, Mean, Reach, Routes};
pub use turanga_core::{
    Board, BoardList, Classes, Condition, Coordinates, End, Error, ErrorKind, Job, Listing, Piece, Problem,
    ProblemBuilder, Provenance, Remedy, Request, Result, Square, Start, Steps, StepsRule, Subject, Tally, Transition,
    Wrap,
};
pub use turanga_crt::to_decimal;
pub use turanga_recurrence::{Form, Recurrence};
pub use turanga_run::{Backend, Estimate, Map, Method, Natural, Probability, Progress, Question, Row};
#[doc(hidden)]
pub use turanga_run::{allow_late_gpus, wait_for_late_gpus};

/// Counts a problem's walks of `steps` steps with a default [`Counter`]. Fails if the job is past the limits of memory
/// or time.
pub fn count(problem: &Problem, steps: u64) -> Result<BigUint> {
    Counter::new().count(problem, steps)
}

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct ReadmeExamples;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct CrateReadmeExamples;
