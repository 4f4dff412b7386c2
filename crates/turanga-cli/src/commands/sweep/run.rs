//! `turanga sweep run`.

use std::path::PathBuf;

use turanga::sweep::{Pending, Shard, Summary, pending};
use turanga::text::{format_bytes, format_seconds};

use super::folder::read_spec;
use crate::arguments::RunArguments;
use crate::console;
use crate::failure::Outcome;
use crate::output::Output;
use crate::table_writer::{Column, Kind, TableFormat, TableWriter};

#[derive(clap::Args)]
pub struct Arguments {
    /// The spec: a TOML file that lists the boards, pieces, starts and steps
    spec: PathBuf,

    /// The folder for the results; what is already there is not computed again
    #[arg(long, required_unless_present = "dry_run")]
    dir: Option<PathBuf>,

    /// Run only one shard, an equal part of the work: 2/8 is the second of eight
    #[arg(long, value_name = "I/N", default_value = "1/1", hide_default_value = true)]
    shard: Shard,

    /// Only list the jobs that are left, with estimates of time, memory and disk
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    run: RunArguments,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let counter = arguments.run.counter();
    let spec = read_spec(&arguments.spec)?;
    let Some(dir) = arguments.dir.as_ref().filter(|_| !arguments.dry_run) else {
        return list(pending(&counter, &spec, arguments.dir.as_deref(), arguments.shard)?);
    };
    let Summary { computed, reused, waiting, .. } = counter.sweep(&spec, dir, arguments.shard)?;
    let split = if waiting > 0 { format!(", {waiting} split and waiting for other shards") } else { String::new() };
    console::say("jobs", &format!("{computed} computed, {reused} done before{split}"));
    Ok(())
}

fn list(left: impl Iterator<Item = turanga::Result<Pending>>) -> Outcome {
    let figure = |name| Column { name, kind: Kind::Figure, width: 9 };
    let label = |name, width| Column { name, kind: Kind::Label, width };
    let columns = vec![figure("time"), figure("memory"), figure("disk"), label("method", 11), label("job", usize::MAX)];
    let mut writer = TableWriter::new(Output::open(None)?, TableFormat::Text, columns);
    let mut jobs = 0;
    let mut seconds = 0.0;
    let mut peak_memory = 0.0f64;
    let mut disk = 0.0;
    for job in left {
        let job = job?;
        let memory = job.estimate().map_or(0.0, |estimate| estimate.bytes());
        let method = job.estimate().map_or("no route".into(), |estimate| estimate.method().to_string());
        let share = if job.share() == Shard::WHOLE { String::new() } else { format!(", share {}", job.share()) };
        let name = format!("{}{share}", job.job());
        writer.row(
            0,
            &[&format_seconds(job.seconds()), &format_bytes(memory), &format_bytes(job.disk_bytes()), &method, &name],
        )?;
        jobs += 1;
        seconds += job.seconds();
        peak_memory = peak_memory.max(memory);
        disk += job.disk_bytes();
    }
    let name = format!("{jobs} to run");
    writer.row(0, &[&format_seconds(seconds), &format_bytes(peak_memory), &format_bytes(disk), "in all", &name])?;
    writer.finish()
}
