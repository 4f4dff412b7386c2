//! Growth rates, mean times, distances, guessed equations and asymptotics.
//!
//! Internal to turanga: use the `turanga` crate.
//!
//! Nothing here runs an engine. Each entry point takes a [`Task`](turanga_core::Task), which holds the limits and the
//! hooks, and works on the threads of the pool in which it is called.

pub mod asymptotics;
mod envelope;
mod expect;
mod graph;
mod growth;
pub mod guess;
mod lift;
mod polynomial;
mod rational;
mod reach;
mod refusals;
mod routes;
mod squares;

pub use expect::{Mean, expect};
pub use growth::{Distribution, Growth, distribution, growth};
pub use reach::{Reach, reach};
pub use routes::{Routes, routes, verify_routes};
