//! The public API.

mod counter;
mod draw;
mod edges;
mod first_release;
mod requests;
mod sweep;
mod tour;
mod verse;
