//! `turanga sweep run`.

use std::path::PathBuf;

use turanga::Square;
use turanga_core::text::{format_bytes, format_seconds};
use turanga_run::Plan;
use turanga_sweep::{Backlog, Folder, Shard, Spec, Tally};

use super::notes;
use crate::arguments::RunArguments;
use crate::console;
use crate::failure::Outcome;
use crate::output::Output;
use crate::table_writer::{Column, Kind, TableFormat, TableWriter};

#[derive(clap::Args)]
pub struct Arguments {
    /// A TOML file that lists the problems
    spec: PathBuf,

    /// The folder for the results; what is already there is not computed again
    #[arg(long, required_unless_present = "dry_run")]
    dir: Option<PathBuf>,

    /// Run one of several equal parts, counted from 1, such as 2/8
    #[arg(long, value_name = "I/N", default_value = "1/1", hide_default_value = true)]
    shard: Shard,

    /// Only list the jobs that are left, with estimates of time, memory and disk
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    run: RunArguments,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let settings = arguments.run.settings();
    let spec = Spec::read(&arguments.spec)?;
    note_centre(&spec);
    let Some(dir) = arguments.dir.as_ref().filter(|_| !arguments.dry_run) else {
        let folder = arguments.dir.as_ref().map(|dir| Folder::open(dir, notes())).transpose()?;
        return list(&Backlog::new(&spec, arguments.shard, folder.as_ref(), settings)?);
    };
    let Tally { computed, reused, waiting } =
        turanga_sweep::run(&spec, arguments.shard, &Folder::create(dir, notes())?, settings)?;
    let split = if waiting > 0 { format!(", {waiting} split and waiting for other shards") } else { String::new() };
    console::say("jobs", &format!("{computed} computed, {reused} done before{split}"));
    Ok(())
}

fn note_centre(spec: &Spec) {
    let mut problems = spec.jobs().take(spec.variant_count()).flatten().map(|job| job.problem);
    let mut sizes = spec.boards().iter().filter_map(|(_, board)| board.size());
    if problems.any(|problem| problem.start() == Square::Centre.into() || problem.end() == Square::Centre.into())
        && sizes.any(|(rows, columns)| rows % 2 == 0 || columns % 2 == 0)
    {
        console::note("an even side has no middle, so the centre is rows/2,columns/2");
    }
}

fn list(backlog: &Backlog<'_>) -> Outcome {
    let figure = |name| Column { name, kind: Kind::Figure, width: 9 };
    let label = |name, width| Column { name, kind: Kind::Label, width };
    let columns = vec![figure("time"), figure("memory"), figure("disk"), label("method", 11), label("job", usize::MAX)];
    let mut writer = TableWriter::new(Output::open(None)?, TableFormat::Text, columns);
    let (mut jobs, mut seconds, mut peak_memory, mut disk) = (0, 0.0, 0.0f64, 0.0);
    for task in backlog.tasks() {
        let task = task?;
        let memory = task.plan.as_ref().map_or(0.0, Plan::memory);
        let method = task.plan.as_ref().map_or("no route".into(), |plan| plan.method().to_string());
        let share = if task.share == Shard::WHOLE { String::new() } else { format!(", share {}", task.share) };
        let name = format!("{}{share}", task.job);
        writer.row(
            0,
            &[&format_seconds(task.seconds()), &format_bytes(memory), &format_bytes(task.disk_bytes()), &method, &name],
        )?;
        jobs += 1;
        seconds += task.seconds();
        peak_memory = peak_memory.max(memory);
        disk += task.disk_bytes();
    }
    let name = format!("{jobs} to run");
    writer.row(0, &[&format_seconds(seconds), &format_bytes(peak_memory), &format_bytes(disk), "in all", &name])?;
    writer.finish()
}
