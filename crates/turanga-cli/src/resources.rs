//! The flags of the commands that run no engine.

use turanga::Counter;
use turanga::text::parse_bytes;

use crate::{arguments, console};

#[derive(clap::Args)]
#[command(next_help_heading = "How to run")]
pub struct ResourceArguments {
    /// CPU threads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// The most memory to use, such as 4GB [default: four fifths of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    memory: Option<u64>,

    /// Say what each stage is estimated to take
    #[arg(long, short)]
    verbose: bool,
}

impl ResourceArguments {
    /// With notes and progress going to standard error.
    pub fn counter(&self) -> Counter {
        let bar = console::progress_bar();
        let counter = self.memory.into_iter().fold(arguments::counter(self.threads, None), Counter::memory);
        let counter = counter.on_progress(move |progress| bar(progress.fraction()));
        if self.verbose { counter.on_detail(console::note) } else { counter }
    }
}
