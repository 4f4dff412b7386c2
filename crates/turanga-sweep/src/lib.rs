//! Internal to turanga: sweeps. Its API may change in any release; the files that it writes may not.
//!
//! A [`Spec`] lists jobs. The [`Queue`] of a [`Shard`] is what a folder still lacks of them, [`run()`] works
//! through it, and [`Results`] yields the saved rows. [`Slurm`] hands the shards to a cluster. Nothing here prints.

mod analyse;
mod cost;
mod folder;
mod queue;
mod results;
mod run;
mod shard;
mod slurm;
mod spec;

pub use analyse::{Analysis, analyse};
pub use queue::{Pending, Queue};
pub use results::{Results, open_results};
pub use run::{Summary, run};
pub use shard::Shard;
pub use slurm::{Slurm, Submission};
pub use spec::{Sequence, Spec};
use turanga_core::Job;
