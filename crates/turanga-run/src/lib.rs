//! The planner, and the scheduling of moduli over engines. Internal to turanga: use the `turanga` crate.
//!
//! A question flows one way: [`Runner::plan`] picks a method and refuses what cannot be done, the scheduler gathers
//! a source's residues from the engines, and a [`Table`] turns them into rows as they are asked for.

mod adapters;
mod audit;
mod bound;
mod cross_check;
mod demand;
mod derive;
mod ends;
mod engines;
mod gather;
mod legal;
mod limbs;
mod machine;
mod map;
mod moduli;
mod natural;
mod newton;
mod plan;
mod probability;
mod recombine;
mod residues;
mod row;
mod run;
mod runner;
mod schedule;
mod settings;
mod source;
mod system;
mod table;
mod tables;
mod walks;

pub use adapters::chosen_adapters;
pub use bound::primes_for;
pub use ends::EndRows;
pub use engines::Worker;
pub use machine::{allow_late_gpus, wait_for_late_gpus};
pub use map::Map;
pub use natural::{Natural, log10};
pub use plan::{Estimate, Plan, PlannedAhead, Question, check_total_time};
pub use probability::Probability;
pub use row::{Row, saved_row, small_row, with_steps};
pub use runner::Runner;
pub use settings::{Backend, Method, Settings};
pub use system::{memory_limit, processor_name};
pub use table::Table;
pub use tables::Tables;
pub use turanga_core::task::{Level, NoteHook, Progress, ProgressHook};
