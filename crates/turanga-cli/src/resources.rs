//! The flags of every command that runs a task.

use turanga::Counter;
use turanga::text::parse_bytes;

use crate::console;

#[derive(clap::Args)]
#[command(next_help_heading = "How to run")]
pub struct ResourceArguments {
    /// The number of CPU threads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// The most memory to use, such as 4GB [default: four fifths of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    memory: Option<u64>,

    /// Say what was chosen, and what each stage is estimated to take
    #[arg(long, short)]
    verbose: bool,
}

impl ResourceArguments {
    /// With notes and progress going to standard error.
    pub fn counter(&self) -> Counter {
        let bar = console::progress_bar();
        let mut counter = Counter::new().on_note(console::note).on_progress(move |progress| bar(progress.fraction()));
        if let Some(threads) = self.threads {
            counter = counter.threads(threads);
        }
        if let Some(bytes) = self.memory {
            counter = counter.memory(bytes);
        }
        if self.verbose { counter.on_detail(console::note) } else { counter }
    }
}
