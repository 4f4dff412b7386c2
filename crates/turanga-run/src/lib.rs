//! The planner, and the scheduling of moduli over engines. Internal to turanga: use the `turanga` crate.
//!
//! A count flows one way: [`Runner::plan`] picks a method and refuses what cannot be done, the scheduler gathers
//! residues from the engines, and a [`Table`] turns them into rows as they are asked for.

mod audit;
mod checkpoint;
mod cost;
mod cross_check;
mod demand;
mod derive;
mod limits;
mod machine;
mod map;
mod plan;
mod probability;
mod progress;
mod residues;
mod runner;
mod schedule;
mod settings;
mod system;
mod table;

pub use checkpoint::{Checkpoint, Saved};
pub use cost::primes_for;
pub use machine::Gpu;
pub use map::Map;
pub use plan::Plan;
pub use probability::Probability;
pub use progress::Progress;
pub use runner::Runner;
pub use settings::{Backend, Level, Method, NoteHook, ProgressHook, Settings};
pub use system::{default_memory, processor_name};
pub use table::{Row, Table};
