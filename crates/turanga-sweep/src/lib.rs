//! Internal to turanga: sweeps. Its API may change in any release; the files that it writes may not.
//!
//! A [`Spec`] lists [`Job`]s. A [`Sweep`] runs those of one [`Shard`] that a [`Folder`] still lacks, and [`Results`]
//! yields the saved rows. A [`Submission`] hands the shards to Slurm. Nothing here prints.

mod cost;
mod folder;
mod job;
mod plot;
mod shard;
mod slurm;
mod spec;
mod sweep;

pub use folder::{CheckpointDir, Folder, Notes, Results, SavedRow};
pub use job::Job;
pub use plot::{counts_chart, growth_chart};
pub use shard::Shard;
pub use slurm::Submission;
pub use spec::Spec;
pub use sweep::{Outcome, Sweep, Task};
