//! The flags that say how a count of tours or paths is run.

use std::path::PathBuf;

use turanga::Counter;

use crate::resources::ResourceArguments;

#[derive(clap::Args)]
#[command(next_help_heading = "How to run")]
pub struct CheckedArguments {
    /// Check the result against a second count, with the squares in another order and no use of symmetry
    #[arg(long)]
    verify: bool,

    /// Save the work in this folder as it goes, and resume from what is there
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,

    #[command(flatten)]
    resources: ResourceArguments,
}

impl CheckedArguments {
    pub fn counter(&self) -> Counter {
        let counter = self.resources.counter().verify(self.verify);
        if let Some(folder) = &self.checkpoint { counter.checkpoint(folder) } else { counter }
    }
}
