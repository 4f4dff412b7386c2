//! The GPU engine against the textbook count. These tests need an adapter, and fail without one.
//!
//! Compiling takes most of their time, so most of them run many boards through a few pipelines.
//! `TURANGA_TEST_ROUNDS=10` runs ten times as many random cases.

mod bounds;
mod failures;
mod lattice;
mod limits;
mod random;
mod rig;
mod segments;
mod shapes;
mod sharing;
mod variants;
