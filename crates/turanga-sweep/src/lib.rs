//! Internal to turanga: sweeps. Its API may change in any release; the files that it writes may not.
//!
//! A [`Spec`] lists [`Job`]s. The [`Backlog`] of a [`Shard`] is what a [`Folder`] still lacks of them, [`run()`] works
//! through it, and [`Results`] yields the saved rows. A [`Submission`] hands the shards to Slurm. Nothing here prints.

mod backlog;
mod cost;
mod folder;
mod job;
mod plot;
mod run;
mod shard;
mod slurm;
mod spec;

pub use backlog::{Backlog, Task};
pub use folder::{CheckpointDir, Folder, Notes, Results, SavedRow};
pub use job::Job;
pub use plot::{counts_chart, growth_chart};
pub use run::{Tally, run};
pub use shard::Shard;
pub use slurm::Submission;
pub use spec::{Sequence, Spec};
